//! A position under any rules. Ordinary chess has a form of its own, which is quicker to play on.

use shakmaty::variant::VariantPosition;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Bitboard, EnPassantMode, Move, Position, Square};
use twox_hash::XxHash3_64;

use super::{Ply, Start};
use crate::rules::{self, ChessPosition, Legal, View};

#[derive(Clone)]
pub(crate) enum AnyPosition {
    Chess(ChessPosition),
    Variant(Box<VariantPosition>),
}

impl AnyPosition {
    pub(crate) fn new(position: VariantPosition) -> Self {
        match position {
            VariantPosition::Chess(chess) => Self::Chess(ChessPosition::new(&chess)),
            variant => Self::Variant(Box::new(variant)),
        }
    }

    /// A game's start, or the usual one if that could not be read.
    pub(crate) fn at(start: &Start) -> Self {
        if let Start::Own(position) = start {
            Self::new(*position.clone())
        } else {
            Self::Chess(ChessPosition::usual())
        }
    }

    pub(crate) fn view(&self) -> View {
        match self {
            Self::Chess(position) => position.view,
            Self::Variant(position) => View::new(position.board(), position.turn()),
        }
    }

    /// The rooks that may castle.
    pub(crate) fn castling_rights(&self) -> Bitboard {
        match self {
            Self::Chess(position) => position.view.mirror_all(position.castling),
            Self::Variant(position) => position.castles().castling_rights(),
        }
    }

    /// Where a capture en passant is legal.
    pub(crate) fn en_passant(&self) -> Option<Square> {
        match self {
            Self::Chess(position) if position.passed.is_empty() => None,
            Self::Chess(position) => position.view.mirror_all(Legal::new(position).en_passant_square()).first(),
            Self::Variant(position) => position.legal_ep_square(),
        }
    }

    /// A hash of what makes two positions the same: the rules, and all of a FEN but its move counters.
    pub(crate) fn key(&self) -> u64 {
        let View { mover, ours, roles, .. } = self.view();
        let of_variant = match self {
            Self::Chess(_) => 0,
            Self::Variant(position) => {
                position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0 ^ position.variant() as u64
            }
        };
        let state = 2 * self.en_passant().map_or(64, u64::from) + u64::from(mover.is_white());
        let [a, b, c, d, e, f] = roles.map(u64::from);
        let words = [a, b, c, d, e, f, ours.0, self.castling_rights().0, state, of_variant];
        XxHash3_64::oneshot(words.map(u64::to_le_bytes).as_flattened())
    }

    pub(crate) fn is_check(&self) -> bool {
        match self {
            Self::Chess(position) => position.checkers.any(),
            Self::Variant(position) => position.is_check(),
        }
    }

    pub(crate) fn halfmoves(&self) -> u32 {
        match self {
            Self::Chess(position) => position.halfmoves,
            Self::Variant(position) => position.halfmoves(),
        }
    }

    pub(crate) fn is_legal(&self, played: Move) -> bool {
        match self {
            Self::Chess(position) => Legal::new(position).allows(played),
            Self::Variant(position) => position.is_legal(played),
        }
    }

    /// Plays a legal move or a null move, and works out its SAN if it will be `written`.
    #[inline]
    pub(crate) fn play(&mut self, played: Option<Move>, written: bool) -> Option<Ply> {
        match (&mut *self, played) {
            (Self::Variant(position), _) if written => Ply::play(position, played),
            (Self::Variant(position), _) => Ply::play_unmarked(position, played),
            (Self::Chess(position), Some(played)) => {
                let step = position.view.of_move(played);
                Some(if written {
                    Ply::play_step(position, step, true)
                } else {
                    Ply::unmarked(Some(position.play(step)))
                })
            }
            (Self::Chess(position), None) => {
                *self = Self::new(rules::after_null_move(&position.to_shakmaty()?)?);
                Some(Ply::default())
            }
        }
    }
}
