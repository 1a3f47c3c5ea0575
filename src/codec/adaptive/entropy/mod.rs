//! Turning choices into bits and back. Nothing here knows chess.
//!
//! A model is written once for both directions. It hands a coder the value it has, which is
//! a placeholder when decoding, and goes on with the value that the coder returns.

mod bits;
mod coder;
mod context_model;
mod counter;
mod hash;
mod logarithm;
mod mixer;
mod places;
pub(crate) mod prior;
mod range;
mod residual;
mod tables;

pub(crate) use bits::{BitDecoder, BitEncoder};
pub(crate) use coder::{Coder, Cumulative, Encoder, PROBABILITY_BITS, Predictor, SYMBOL_BITS, SymbolStarts};
pub(crate) use context_model::{ContextModel, magnitude};
pub(crate) use counter::Counter;
pub(crate) use hash::{hash_bytes, mix};
pub(crate) use logarithm::log2;
pub(crate) use mixer::Mixer;
pub(crate) use prior::Prior;
pub(crate) use range::{RangeDecoder, RangeEncoder};
pub(crate) use residual::{Residual, ResidualPrior};
