//! Rebuilds the files in `data/` from a folder of PGN. The same folder and seed give the same files.
//!
//! This is public only for `plypack-train`, and may change with any release.

mod counts;
mod lookahead;
mod moves;
mod network;
mod numbers;
mod samples;
mod words;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::archive::all_chunks;
use crate::pgn::{Entry, Fitter, Reader};
use crate::{Error, Input, Options, Result};

/// Receives a line of progress.
pub type Progress<'a> = &'a mut dyn FnMut(String);

/// Trains the move model on the games in `corpus`, going through them `epochs` times.
///
/// # Errors
/// If a file cannot be read, or there are too few games.
pub fn move_model(corpus: &Path, epochs: usize, seed: u64, progress: Progress) -> Result<Vec<u8>> {
    moves::train(corpus, epochs, seed, progress)
}

/// Trains the lookahead network likewise. It saves its state to the file `state` as it goes, and
/// goes on from there if that exists, to the same result.
///
/// # Errors
/// If a file cannot be read, there are too few games, or `state` is of another run.
pub fn lookahead_model(corpus: &Path, epochs: usize, seed: u64, state: &Path, progress: Progress) -> Result<Vec<u8>> {
    lookahead::train(corpus, epochs, seed, state, progress)
}

/// Trains the network that predicts clocks and evaluations from the moves, with the built-in lookahead model.
///
/// # Errors
/// If a file cannot be read.
pub fn number_model(corpus: &Path, epochs: usize, seed: u64, progress: Progress) -> Result<Vec<u8>> {
    numbers::train(corpus, epochs, seed, progress)
}

/// Learns the columns' vocabulary, and their starting counts.
///
/// # Errors
/// If a file cannot be read.
pub fn column_models(corpus: &Path, progress: Progress) -> Result<(Vec<u8>, Vec<u8>)> {
    let words = words::learn(corpus)?;
    let counts = counts::learn(corpus, &words, progress)?;
    Ok((words, counts))
}

/// Shows `visit` the games of each PGN file, some `chunk_bytes` at a time, with the file's number.
/// It moves on to the next file when `visit` returns false.
fn each_chunk(
    corpus: &Path,
    chunk_bytes: usize,
    mut visit: impl FnMut(usize, Vec<Entry>) -> Result<bool>,
) -> Result<()> {
    let listing = fs::read_dir(corpus).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listing.map_err(|error| Error::from(error).in_file(corpus))?;
    paths.retain(|path| path.file_name().is_some_and(|name| name.to_string_lossy().contains(".pgn")));
    paths.sort();
    let mut options = Options::default();
    options.chunk_bytes = chunk_bytes.min(2 << 20);
    for (number, path) in paths.iter().enumerate() {
        let mut chunks = all_chunks(Input::new(File::open(path)?).named(path), &options);
        while let Some(chunk) = chunks.next().transpose()?
            && visit(number, Reader::new(&chunk.text, &mut Fitter::default()).collect())?
        {}
    }
    Ok(())
}
