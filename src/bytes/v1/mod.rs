//! Frozen with format 1: this folder may be made quicker, but none of its results may change.
//!
//! Decimal digits, LEB128 and lists.

pub(crate) mod digits;
pub(crate) mod wire;
