//! A position to look for.

use std::str::FromStr;

use shakmaty::fen::Fen;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{Bitboard, Board, CastlingMode, Color, EnPassantMode, Position, Rank, Square};

use crate::game::{Game, Ply};
use crate::{Error, Result, rules};

/// A position to look for. It parses from a FEN, and the fields that are there must match: pieces,
/// side to move, castling rights, and a possible capture en passant. Move counters never matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PositionPattern {
    board: Board,
    turn: Option<Color>,
    castling: Option<Bitboard>,
    en_passant: Option<Option<Square>>,
}

impl FromStr for PositionPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let invalid = |error| {
            Error::Invalid(format!(
                "{error}; a FEN looks like 'rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -'"
            ))
        };
        let (mut setup, fields) =
            (text.trim().parse::<Fen>().map_err(invalid)?.into_setup(), text.split_whitespace().count());
        // Many programs name a square after every double step, and claim rights that are gone.
        if let Some(position) = rules::from_setup(Variant::Chess, CastlingMode::Standard, setup.clone()) {
            setup = position.to_setup(EnPassantMode::Legal);
        }
        Ok(Self {
            turn: (fields > 1).then_some(setup.turn),
            castling: (fields > 2).then_some(setup.castling_rights),
            en_passant: (fields > 3).then_some(setup.ep_square),
            board: setup.board,
        })
    }
}

impl PositionPattern {
    /// The first ply at which a game's mainline has this position.
    pub fn find_in(&self, game: &Game) -> Option<usize> {
        let (mut position, mut moves) = (game.start().ok()?, game.moves());
        for ply in 0.. {
            if self.is(&position) {
                return Some(ply);
            }
            Ply::play_unmarked(Some(&mut position).filter(|position| self.may_follow(position))?, moves.next()?)?;
        }
        None
    }

    fn is(&self, position: &VariantPosition) -> bool {
        position.board() == &self.board
            && self.turn.is_none_or(|turn| turn == position.turn())
            && self.castling.is_none_or(|rights| rights == position.castles().castling_rights())
            && self.en_passant.is_none_or(|square| square == position.legal_ep_square())
    }

    /// In ordinary chess no piece comes back, and no pawn returns to its first square.
    fn may_follow(&self, position: &VariantPosition) -> bool {
        let VariantPosition::Chess(position) = position else { return true };
        let at_home = |board: &Board| board.pawns() & (board.white() & Rank::Second | board.black() & Rank::Seventh);
        let board = position.board();
        at_home(&self.board).is_subset(at_home(board)) && board.occupied().count() >= self.board.occupied().count()
    }
}
