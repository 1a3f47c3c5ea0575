//! Frozen with format 1: this folder may be made quicker, but none of its results may change.
//!
//! Packed games and positions, and tokens.

pub(super) mod packed;
