//! A position and the moves that led to it.

use std::sync::LazyLock;

use shakmaty::variant::VariantPosition;
use shakmaty::{Bitboard, Chess, Move, Position, Square};

use super::{Context, Hints};
use crate::game::{Ply, Start};
use crate::rules::{self, ChessPosition, Legal, View};

#[derive(Clone)]
pub(crate) enum AnyPosition {
    Chess(ChessPosition),
    Variant(Box<VariantPosition>),
}

#[derive(Clone)]
pub(crate) struct Walker {
    pub(crate) position: AnyPosition,
    /// Only ordinary chess keeps it up to date.
    pub(crate) context: Context,
}

impl Walker {
    pub(crate) fn new(position: VariantPosition, hints: Hints) -> Self {
        let position = match position {
            VariantPosition::Chess(chess) => AnyPosition::Chess(ChessPosition::new(&chess)),
            variant => AnyPosition::Variant(Box::new(variant)),
        };
        Self { position, context: Context::new(hints) }
    }

    /// At a game's start, or at the usual one if that could not be read.
    pub(crate) fn at(start: &Start, hints: Hints) -> Self {
        if let Start::Own(position) = start { Self::new(*position.clone(), hints) } else { Self::usual(hints) }
    }

    pub(crate) fn usual(hints: Hints) -> Self {
        static START: LazyLock<ChessPosition> = LazyLock::new(|| ChessPosition::new(&Chess::default()));
        Self { position: AnyPosition::Chess(*START), context: Context::new(hints) }
    }

    pub(crate) fn view(&self) -> View {
        match &self.position {
            AnyPosition::Chess(position) => position.view,
            AnyPosition::Variant(position) => View::new(position.board(), position.turn()),
        }
    }

    /// The rooks that may castle.
    pub(crate) fn castling_rights(&self) -> Bitboard {
        match &self.position {
            AnyPosition::Chess(position) => position.view.mirror_all(position.castling),
            AnyPosition::Variant(position) => position.castles().castling_rights(),
        }
    }

    /// Where a capture en passant is legal.
    pub(crate) fn en_passant(&self) -> Option<Square> {
        match &self.position {
            AnyPosition::Chess(position) => position.view.mirror_all(Legal::new(position).en_passant_square()).first(),
            AnyPosition::Variant(position) => position.legal_ep_square(),
        }
    }

    pub(crate) fn is_legal(&self, played: Move) -> bool {
        match &self.position {
            AnyPosition::Chess(position) => Legal::new(position).allows(played),
            AnyPosition::Variant(position) => position.is_legal(played),
        }
    }

    /// Plays a legal move or a null move, and works out its SAN if it will be `written`.
    pub(crate) fn play(&mut self, played: Option<Move>, written: bool) -> Option<Ply> {
        match (&mut self.position, played) {
            (AnyPosition::Variant(position), _) if written => Ply::play(position, played),
            (AnyPosition::Variant(position), _) => Ply::play_unmarked(position, played),
            (AnyPosition::Chess(position), Some(played)) => {
                let step = position.view.of_move(played);
                self.context.push(&position.view, step);
                Some(if written {
                    Ply::play_step(position, step, true)
                } else {
                    Ply::unmarked(Some(position.play(step)))
                })
            }
            (AnyPosition::Chess(position), None) => {
                self.position = Self::new(rules::after_null_move(&position.to_shakmaty()?)?, Hints::default()).position;
                self.context.push_null();
                Some(Ply::default())
            }
        }
    }
}
