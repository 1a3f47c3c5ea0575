//! The IDs that say how a block's games are coded.

use super::TextMethods;
use crate::moves::MoveCodec;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Coding {
    pub(crate) move_codec: MoveCodec,
    pub(crate) page_order: PageOrder,
    pub(crate) predictor: Predictor,
}

/// The order of the moves within a page.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum PageOrder {
    GameByGame,
}

/// What gives the odds of a column's values.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Predictor {
    /// The counters of all contexts, mixed.
    Mixed,
    /// The counter of the first context.
    Unmixed,
}

/// A coding, and the choices of an encoder that a decoder need not know.
#[derive(Clone, Copy)]
pub(crate) struct Method {
    pub(crate) coding: Coding,
    pub(crate) text: TextMethods,
}
