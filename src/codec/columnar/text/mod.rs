//! Writes the exact text of a block's games.

pub(super) mod restore;
mod suffix_cache;
mod write_spelled;
pub(super) mod writer;
