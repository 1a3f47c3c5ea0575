//! Frozen with format 2: this folder may be made quicker, but none of its results may change.
//!
//! Whole symbols from tables.

pub(super) mod logarithm;
pub(super) mod residual;
pub(super) mod tables;
