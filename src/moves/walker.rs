//! A position and the moves that led to it.

use shakmaty::variant::VariantPosition;
use shakmaty::{Move, Position};

use super::{Context, Hints};
use crate::game::Ply;

#[derive(Clone)]
pub(crate) struct Walker {
    pub(crate) position: VariantPosition,
    pub(crate) context: Context,
}

impl Walker {
    pub(crate) fn new(position: VariantPosition, hints: Hints) -> Self {
        Self { position, context: Context::new(hints) }
    }

    /// Plays a legal move or a null move, and works out its SAN if it will be `written`.
    pub(crate) fn play(&mut self, played: Option<Move>, written: bool) -> Option<Ply> {
        self.context.push(self.position.turn(), played);
        if written { Ply::play(&mut self.position, played) } else { Ply::play_unmarked(&mut self.position, played) }
    }
}
