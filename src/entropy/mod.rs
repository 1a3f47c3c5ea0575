//! Turning choices into bits and back. Nothing here knows chess.
//!
//! A model is written once for both directions. It hands a coder the value it has, which is
//! a placeholder when decoding, and goes on with the value that the coder returns.

mod bits;
mod context_model;
mod counter;
mod mixer;
pub(crate) mod prior;
mod range;

pub(crate) use bits::{BitDecoder, BitEncoder};
pub(crate) use context_model::{ContextModel, magnitude};
pub(crate) use counter::Counter;
pub(crate) use mixer::Mixer;
pub(crate) use prior::Prior;
pub(crate) use range::{RangeDecoder, RangeEncoder};

/// Probabilities are in units of 2^-16.
pub(crate) const PROBABILITY_BITS: u32 = 16;

/// Codes one of several equally likely choices.
pub(crate) trait Chooser {
    /// Whether the values passed in are placeholders.
    const DECODES: bool;

    /// Codes `index`. `count` is 1 to 2^24, and the result is below it on any input.
    fn choose(&mut self, index: u32, count: u32) -> u32;
}

/// Codes choices of unequal likelihood.
pub(crate) trait Coder: Chooser {
    /// Codes a bit that is set with probability `set`, which is neither 0 nor 1.
    fn bit(&mut self, bit: bool, set: u32) -> bool;

    /// Codes an index into `weights`, which are positive and add up to `total`, at most 2^24.
    fn weighted(&mut self, index: usize, weights: &[u32], total: u32) -> usize;
}

/// Folds a value into a hash. Archives depend on the exact result.
#[inline(always)]
pub(crate) const fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(29) ^ value).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Hashes a byte string. Archives depend on the exact result.
#[inline]
pub(crate) fn hash_bytes(bytes: &[u8]) -> u64 {
    let (words, tail) = bytes.as_chunks::<8>();
    let hash = words.iter().fold(bytes.len() as u64, |hash, word| mix(hash, u64::from_le_bytes(*word)));
    mix(hash, tail.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)))
}
