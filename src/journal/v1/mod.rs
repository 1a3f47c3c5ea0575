//! Frozen with format 1: this folder may be made quicker, but none of its results may change.
//!
//! The lines of a journal. New kinds of line may be added.

pub(super) mod replay;
