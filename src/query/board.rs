//! The tests that look at a game's positions.

use super::material::Counts;
use super::position::first_match;
use super::{MaterialPattern, MovesPattern, PiecePattern, PositionPattern};
use crate::codec::{Screen, Verdict};
use crate::game::{AnyPosition, GameRef};
use crate::rules::View;
use shakmaty::Board;

#[derive(Clone, Debug)]
pub(super) enum BoardTest {
    Moves(MovesPattern),
    Position(PositionPattern),
    Material(MaterialPattern),
    Pieces(PiecePattern),
}

impl BoardTest {
    /// The first ply of a game at which the test holds, if there is one.
    pub(super) fn first_match(&self, game: GameRef) -> Option<usize> {
        let mut memory = None;
        first_match(game, |now, ply| self.judge(now, ply, &mut memory))
    }

    /// Whether it holds for a position of a game's mainline or of its variations. It must not be a test of moves.
    pub(super) fn holds_in_any_line(&self, game: GameRef) -> bool {
        let mut holds = false;
        game.follow_lines(true, |_, now| {
            let verdict = self.judge(now, 0, &mut None);
            holds |= verdict == Verdict::Match;
            (!holds && verdict == Verdict::Open).then_some(())
        });
        holds
    }

    /// The same test with the colours and the ranks swapped.
    pub(super) fn mirrored(&self) -> Self {
        match self {
            Self::Moves(moves) => Self::Moves(moves.mirrored()),
            Self::Position(position) => Self::Position(position.mirrored()),
            Self::Material(material) => Self::Material(material.mirrored()),
            Self::Pieces(pieces) => Self::Pieces(pieces.mirrored()),
        }
    }

    /// Whether further moves of the game could not change the answer.
    pub(super) fn is_settled_by(&self, game: GameRef) -> bool {
        matches!(self, Self::Moves(pattern) if pattern.moves.len() <= game.plies.len())
    }

    pub(super) fn screen(&self) -> Screen {
        let with = |board: &Board| {
            let pieces = [board.white(), board.black()];
            Screen {
                pieces,
                pawns: pieces.map(|side| side & board.pawns()),
                least: pieces.map(|side| side.count() as u8),
                ..Screen::default()
            }
        };
        let sums = |counts: &Counts, first: usize| {
            [0, 6]
                .map(|side| counts[side + first..side + 6].iter().fold(0, |sum: u8, &count| sum.saturating_add(count)))
        };
        match self {
            Self::Moves(_) => Screen::default(),
            Self::Position(position) => Screen { most: with(&position.board).least, ..with(&position.board) },
            Self::Material(MaterialPattern { least, most }) => {
                Screen { least: sums(least, 0), most: sums(most, 0), most_officers: sums(most, 1), ..Screen::default() }
            }
            Self::Pieces(pieces) => with(&pieces.board),
        }
    }

    /// Judges a game by its position after `ply` plies. It must be called for each position in turn, with the same
    /// `memory`.
    pub(super) fn judge(&self, now: &AnyPosition, ply: usize, memory: &mut Option<View>) -> Verdict {
        match self {
            Self::Moves(moves) => moves.judge(now, ply, memory),
            Self::Position(position) => position.judge(now),
            Self::Material(material) => material.judge(now),
            Self::Pieces(pieces) => pieces.judge(now),
        }
    }
}
