//! Frozen with format 1: this folder may be made quicker, but none of its results may change.
//!
//! What the streams hold, and what predicts each value.

pub(super) mod annotations;
pub(super) mod field;
pub(super) mod final_position;
pub(super) mod layouts;
pub(super) mod priors;
pub(super) mod selector;
pub(super) mod shapes;
pub(super) mod streams;
pub(super) mod tags;
pub(super) mod template;
pub(super) mod text_stream;
pub(super) mod variations;

use priors::Priors;

use super::budget;
