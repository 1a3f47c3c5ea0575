//! The suffixes, which are all that stands between the moves: comments with their clocks and scores, glyphs and
//! variations.

pub(super) mod decode;
pub(super) mod encode;
mod numbers;
mod phrases;
pub(super) mod remarks;
