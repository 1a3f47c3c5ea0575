//! What the index beside an archive holds, and what a search learns from it. `docs/architecture.md` explains the design.
//!
//! For each block it has the games' `signatures` and a copy at the fast level. For each segment, which is a run of
//! blocks, it has a `table` with the tree of every common position, and `postings` that say where to look for the others.

mod block;
mod counters;
mod keys;
mod lookup;
mod postings;
mod segment;
mod signatures;
mod table;

pub(super) use block::BlockIndex;
pub(crate) use block::{BlockPieces, read_copy};
pub(super) use lookup::{Lookup, Need};
pub(crate) use segment::{PASSES, Segment, SegmentGames};
pub(super) use signatures::Signatures;
