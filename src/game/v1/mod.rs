//! Frozen with format 1: this folder may be made quicker, but none of its results may change.
//!
//! What a decoder works out for itself: starts, the marks of SAN, and the limits of a game.

pub(super) mod cursor;
mod numbering;
pub(super) mod ply;
pub(super) mod start;

/// The most tags, moves and annotations in one game. The rest of a longer game is kept as text.
pub(crate) const MAX_ITEMS: usize = 1 << 20;
