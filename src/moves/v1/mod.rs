//! Frozen with format 1: this folder may be made quicker, but none of its results may change.
//!
//! The plain and piece codecs, and move model 1.

pub(crate) mod model;
pub(super) mod piece;
pub(super) mod plain;
