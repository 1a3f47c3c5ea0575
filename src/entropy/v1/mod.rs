//! Frozen with format 1: this folder may be made quicker, but none of its results may change.
//!
//! The bit coder, the range coder and the context-mixing model.

mod bits;
mod context_model;
mod counter;
mod hash;
mod mixer;
pub(crate) mod prior;
mod range;

pub(crate) use bits::{BitDecoder, BitEncoder, Bits};
pub(crate) use context_model::{ContextModel, magnitude};
pub(crate) use counter::Counter;
pub(crate) use hash::{hash_bytes, mix};
pub(crate) use mixer::Mixer;
pub(crate) use prior::Prior;
pub(crate) use range::{Range, RangeDecoder, RangeEncoder};

use super::{Coder, CoderPair, Encoder};

/// Probabilities are in units of 2^-16.
pub(crate) const PROBABILITY_BITS: u32 = 16;
