//! Some pieces on some squares, whatever else is on the board.

use std::str::FromStr;

use shakmaty::{Bitboard, Board, ByColor, Color, Rank, Role, Square};

use crate::codec::Verdict;
use crate::error::{Error, Result};
use crate::game::AnyPosition;
use crate::rules::View;

/// At least these pieces on these squares. It parses from a FEN. A side to move that it gives must match, and castling
/// rights and a square for a capture en passant that it gives must be there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PiecePattern {
    pub(super) board: Board,
    views: ByColor<View>,
    turn: Option<Color>,
    castling: Bitboard,
    en_passant: Option<Square>,
}

impl From<Board> for PiecePattern {
    fn from(board: Board) -> Self {
        Self {
            views: ByColor::new_with(|mover| View::new(&board, mover)),
            board,
            turn: None,
            castling: Bitboard::EMPTY,
            en_passant: None,
        }
    }
}

impl FromStr for PiecePattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let invalid = |_| Error::Invalid("a pattern is a board as in a FEN, like 8/8/8/3P4/8/8/8/8".to_owned());
        let (setup, fields) = super::position::read_fen(text).map_err(invalid)?;
        if setup.pockets.is_some() || setup.remaining_checks.is_some() {
            return Err(Error::Invalid("a pattern has no pockets and no count of checks; a position may".to_owned()));
        }
        if setup.board.occupied().is_empty() && setup.castling_rights.is_empty() && setup.ep_square.is_none() {
            return Err(Error::Invalid("the pattern is an empty board, so it would hold for every game".to_owned()));
        }
        let turn = (fields > 1).then_some(setup.turn);
        Ok(Self { turn, castling: setup.castling_rights, en_passant: setup.ep_square, ..setup.board.into() })
    }
}

impl PiecePattern {
    pub(super) fn mirrored(&self) -> Self {
        Self {
            turn: self.turn.map(Color::other),
            castling: self.castling.flip_vertical(),
            en_passant: self.en_passant.map(Square::flip_vertical),
            ..self.board.clone().into_mirrored().into()
        }
    }

    fn has_rights(&self, now: &AnyPosition) -> bool {
        self.turn.is_none_or(|turn| {
            turn == now.view().mover
                && self.castling.is_subset(now.castling_rights())
                && self.en_passant.is_none_or(|square| now.en_passant() == Some(square))
        })
    }

    pub(super) fn judge(&self, now: &AnyPosition) -> Verdict {
        let view = now.view();
        let wanted = self.views.get(view.mover);
        let mut missing = wanted.ours & !view.ours | wanted.theirs & !view.theirs;
        (0..6).for_each(|role| missing |= wanted.roles[role] & !view.roles[role]);
        let at_home = wanted.all(Role::Pawn) & (wanted.ours & Rank::Second | wanted.theirs & Rank::Seventh);
        match now {
            _ if missing.is_empty() && self.has_rights(now) => Verdict::Match,
            AnyPosition::Chess(_) if missing.intersects(at_home) => Verdict::NoMatch,
            _ => Verdict::Open,
        }
    }
}
