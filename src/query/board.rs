//! The tests that look at a game's positions.

use super::{MaterialPattern, MovesPattern, PiecePattern, PositionPattern};
use crate::columns::Verdict;
use crate::moves::Walker;
use crate::rules::View;

#[derive(Clone, Debug)]
pub(super) enum BoardTest {
    Moves(MovesPattern),
    Position(PositionPattern),
    Material(MaterialPattern),
    Pieces(PiecePattern),
}

impl BoardTest {
    /// Judges a game by its position after `ply` plies. It must see each in turn, with the same `memory`.
    pub(super) fn judge(&self, walker: &Walker, ply: usize, memory: &mut Option<View>) -> Verdict {
        match self {
            Self::Moves(moves) => moves.judge(walker, ply, memory),
            Self::Position(position) => position.judge(walker),
            Self::Material(material) => material.judge(walker),
            Self::Pieces(pieces) => pieces.judge(walker),
        }
    }
}
