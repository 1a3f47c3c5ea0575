//! Frozen with format 1: this folder may be made quicker, but none of its results may change.
//!
//! Frames and what they hold. `docs/format.md` gives them to the byte.

pub(super) mod block;
pub(super) mod frame;
pub(super) mod index;
pub(super) mod parity;
pub(super) mod pending;
pub(super) mod settings;
pub(super) mod trailer;
