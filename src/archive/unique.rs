//! Leaves the games that were seen before out of a chunk.

use super::pack::read;
use crate::pgn::{Chunk, Fitter, Holds};
use crate::values::duplicates::{Seen, Signature};

/// Gives how many those were.
pub(super) fn drop_duplicates(chunk: &mut Chunk, seen: &mut Seen) -> u64 {
    let (mut text, mut ends, mut dropped) = (Vec::new(), Vec::new(), 0);
    for (range, entry) in read(chunk, &mut Fitter::default()).1 {
        if entry.is_some_and(|entry| !seen.insert(Signature::of(&entry.game))) {
            dropped += 1;
        } else {
            text.extend_from_slice(&chunk.text[range]);
            ends.push(text.len());
        }
    }
    if dropped > 0 {
        (chunk.text, chunk.holds) = (text, Holds::Games(ends));
    }
    dropped
}
