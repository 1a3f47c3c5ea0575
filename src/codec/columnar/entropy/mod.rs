//! The three ways in which a block stores anything: plain bits, series of numbers under static rANS tables, and packed
//! text.

pub(super) mod bits;
pub(super) mod series;
pub(super) mod strings;
