//! A position, and what the move models know of how it came about.

use shakmaty::Move;
use shakmaty::variant::VariantPosition;

use super::{Context, Hints};
use crate::game::{AnyPosition, Ply, Start};

#[derive(Clone)]
pub(crate) struct Walker {
    pub(crate) position: AnyPosition,
    /// Kept up to date only in ordinary chess, not in variants.
    pub(crate) context: Context,
}

impl Walker {
    pub(crate) fn new(position: VariantPosition, hints: Hints) -> Self {
        Self { position: AnyPosition::new(position), context: Context::new(hints) }
    }

    pub(crate) fn at(start: &Start, hints: Hints) -> Self {
        Self { position: AnyPosition::at(start), context: Context::new(hints) }
    }

    /// Plays a move as [`AnyPosition::play`] does, and records it in the context.
    pub(crate) fn play(&mut self, played: Option<Move>, written: bool) -> Option<Ply> {
        match (&self.position, played) {
            (AnyPosition::Chess(position), Some(played)) => {
                self.context.push(&position.view, position.view.of_move(played))
            }
            (AnyPosition::Chess(_), None) => self.context.push_null(),
            _ => {}
        }
        self.position.play(played, written)
    }
}
