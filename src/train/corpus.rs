//! The games to train on.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::archive::{Options, all_chunks};
use crate::error::{Error, Result};
use crate::input::Input;
use crate::pgn::{Chunk, Entry, Fitter, Reader};

/// Receives a line of progress.
pub type Progress<'a> = &'a mut dyn FnMut(String);

/// Shows `visit` the games of each PGN file, some `chunk_bytes` at a time, with the file's number.
/// It moves on to the next file when `visit` returns false.
pub(super) fn each_chunk(
    corpus: &Path,
    chunk_bytes: usize,
    mut visit: impl FnMut(usize, Vec<Entry>) -> Result<bool>,
) -> Result<()> {
    each_text(corpus, chunk_bytes, |file, chunk| {
        visit(file, Reader::new(&chunk.text, &mut Fitter::default()).collect())
    })
}

/// As `each_chunk`, but gives `visit` the games' text, unparsed.
pub(super) fn each_text(
    corpus: &Path,
    chunk_bytes: usize,
    mut visit: impl FnMut(usize, Chunk) -> Result<bool>,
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
            && visit(number, chunk)?
        {}
    }
    Ok(())
}
