//! Turning choices into bits and back. Nothing here knows chess.
//!
//! A model is written once for both directions. It hands a coder the value it has, which is
//! a placeholder when decoding, and goes on with the value that the coder returns.

mod v1;

#[cfg(feature = "train")]
pub(crate) use v1::prior;
pub(crate) use v1::{
    BitDecoder, BitEncoder, Bits, ContextModel, Counter, Mixer, PROBABILITY_BITS, Prior, Range, RangeDecoder,
    RangeEncoder, hash_bytes, magnitude, mix,
};

/// Codes choices. A coder of whole bits takes all alternatives as equally likely, whatever their odds.
pub(crate) trait Coder {
    /// Whether the values passed in are placeholders.
    const DECODES: bool;

    /// Codes one of equally likely choices. `count` is 1 to 2^24, and the result is below it on any input.
    fn choose(&mut self, index: u32, count: u32) -> u32;

    /// Codes a bit that is set with probability `_set`, which is neither 0 nor 1.
    #[inline(always)]
    fn bit(&mut self, bit: bool, _set: u32) -> bool {
        self.choose(bit.into(), 2) == 1
    }

    /// Codes an index into `weights`, which are positive and add up to `_total`, at most 2^24.
    #[inline(always)]
    fn weighted(&mut self, index: usize, weights: &[u32], _total: u32) -> usize {
        self.choose(index as u32, weights.len() as u32) as usize
    }
}

pub(crate) trait Encoder: Coder + Default {
    fn finish(self) -> Vec<u8>;
}

/// An encoder and its decoder.
pub(crate) trait CoderPair: 'static {
    type Encoder: Encoder;
    type Decoder<'a>: Coder;

    fn decoder(bytes: &[u8]) -> Self::Decoder<'_>;
}
