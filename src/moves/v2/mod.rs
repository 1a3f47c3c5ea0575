//! Frozen with format 2: this folder may be made quicker, but none of its results may change.
//!
//! The codecs that format 2 adds.

pub(crate) mod lookahead;
pub(super) mod quick_piece;
