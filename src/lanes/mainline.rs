//! A game's mainline as the lanes take it in and hand it back.

use super::boards::Boards;
use super::step::{CHECKS, MATES, Step};
use crate::rules::{ChessPosition, Legal};

/// Where one game's coded moves lie, how many they are, and the position that they are played from.
pub(crate) struct Mainline {
    /// The game's index in its block.
    pub(crate) index: usize,
    /// The offset of the first bit of its moves. Decoding moves it on to the bit after the last.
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

    /// The position on a lane's board, with the move number that this game has after `plies` plies.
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

/// Gives a game's last step with `#` in place of `+` if the final position `end` has no legal move.
#[inline(always)]
pub(crate) fn last_step(step: Step, end: &ChessPosition) -> Step {
    if step.has(CHECKS) && Legal::new(end).is_stuck() { Step(step.0 ^ CHECKS | MATES) } else { step }
}
