//! One game's moves on their way through the lanes.

use super::boards::Boards;
use super::step::{CHECKS, MATES, Step};
use crate::rules::{ChessPosition, Legal};

/// One game's moves.
pub(crate) struct Mainline {
    /// The game's index in its block.
    pub(crate) index: usize,
    /// After decoding, the bit after its last.
    pub(crate) first_bit: usize,
    pub(crate) plies: usize,
    /// Whether it is known to have the usual start.
    pub(crate) is_usual: bool,
    /// The start, and after decoding the end.
    pub(crate) position: ChessPosition,
}

impl Mainline {
    pub(crate) fn new(index: usize, first_bit: usize, plies: usize, position: ChessPosition) -> Self {
        Self { index, first_bit, plies, is_usual: false, position }
    }

    /// The position of a lane, so many plies after the start.
    #[inline(always)]
    pub(crate) fn reached(&self, boards: &Boards, lane: usize, plies: usize) -> ChessPosition {
        let start = &self.position;
        boards.position(
            lane,
            start.fullmoves.saturating_add((plies as u32 + u32::from(start.view.mover.is_black())) / 2),
            start.mode,
        )
    }
}

/// A check is a mate if it leaves no move.
#[inline(always)]
pub(crate) fn last_step(step: Step, end: &ChessPosition) -> Step {
    if step.has(CHECKS) && Legal::new(end).is_stuck() { Step(step.0 ^ CHECKS | MATES) } else { step }
}
