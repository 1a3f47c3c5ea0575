//! The tests that look at a game's positions.

use super::position::first_match;
use super::{MaterialPattern, MovesPattern, PiecePattern, PositionPattern};
use crate::codec::Verdict;
use crate::game::{AnyPosition, GameRef};
use crate::rules::View;

#[derive(Clone, Debug)]
pub(super) enum BoardTest {
    Moves(MovesPattern),
    Position(PositionPattern),
    Material(MaterialPattern),
    Pieces(PiecePattern),
}

impl BoardTest {
    /// The first ply at which it holds for a game.
    pub(super) fn first_match(&self, game: GameRef) -> Option<usize> {
        let mut memory = None;
        first_match(game, |now, ply| self.judge(now, ply, &mut memory))
    }

    /// Judges a game by its position after `ply` plies. It must see each in turn, with the same `memory`.
    pub(super) fn judge(&self, now: &AnyPosition, ply: usize, memory: &mut Option<View>) -> Verdict {
        match self {
            Self::Moves(moves) => moves.judge(now, ply, memory),
            Self::Position(position) => position.judge(now),
            Self::Material(material) => material.judge(now),
            Self::Pieces(pieces) => pieces.judge(now),
        }
    }
}
