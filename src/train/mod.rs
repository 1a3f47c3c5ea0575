//! Rebuilds the files in `data/` from a folder of PGN. The same folder and seed give the same files.
//!
//! This is public only for `plypack-train`, and may change with any release.

mod codes;
mod corpus;
mod counts;
mod lookahead;
mod moves;
mod network;
mod numbers;
mod samples;
mod vector;
mod words;

use std::path::Path;

pub use corpus::Progress;
use corpus::each_chunk;

use crate::error::Result;

/// Trains the move model on the games in `corpus`, going through them `epochs` times.
///
/// # Errors
/// If a file cannot be read, or there are too few games.
pub fn move_model(corpus: &Path, epochs: usize, seed: u64, progress: Progress) -> Result<Vec<u8>> {
    moves::train(corpus, epochs, seed, progress)
}

/// Trains the lookahead network on the games in `corpus`, going through them `epochs` times. It saves checkpoints to
/// the file `state`. If that file exists, training resumes from it, to the same result.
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

/// Makes the prefix codes for the moves of the fast level.
///
/// # Errors
/// If a file cannot be read.
pub fn move_codes(corpus: &Path, progress: Progress) -> Result<Vec<u8>> {
    codes::learn(corpus, progress)
}
