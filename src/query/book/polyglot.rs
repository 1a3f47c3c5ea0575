//! A book in Polyglot's format: entries of 16 bytes in the order of their keys, each a key, a move, a weight and four
//! unused bytes, all big-endian.

use std::cmp::Reverse;

use super::{Book, polyglot_code};

impl Book {
    /// As a Polyglot book. A move weighs 2 for each win of its player and 1 for each draw, and is left out if that is
    /// nothing. Where a weight passes 65,535, those of its position are scaled to fit, and rounded up.
    pub fn to_polyglot(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for moves in self.entries.chunk_by(|one, other| one.key == other.key) {
            let mut moves: Vec<_> = moves.iter().map(|entry| (entry.figures.half_points(entry.mover), entry)).collect();
            moves.sort_by_key(|&(weight, _)| Reverse(weight));
            let most = moves[0].0.max(u16::MAX.into());
            for (weight, entry) in moves.into_iter().filter(|&(weight, _)| weight > 0) {
                let weight = (weight * u64::from(u16::MAX)).div_ceil(most) as u16;
                bytes.extend(entry.key.to_be_bytes());
                bytes.extend([polyglot_code(entry.played), weight, 0, 0].map(u16::to_be_bytes).as_flattened());
            }
        }
        bytes
    }
}
