//! Frozen with format 2: this folder may be made quicker, but none of its results may change.
//!
//! What format 2 adds to the columns of format 1.

pub(super) mod clocked;
pub(super) mod guide;
pub(super) mod openings;
pub(crate) mod repeats;
mod repertoire;
pub(super) mod starts;
pub(super) mod streams;
