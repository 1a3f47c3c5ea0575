//! The signature of a game of which an output shows only a part.

use super::signature::{KNOWN, Signature};
use crate::encoding::Encoding;
use crate::game::Game;
use crate::values::{Row, Strip};

/// What an output leaves out of each game. That is no reason to keep a copy.
#[derive(Clone, Debug, Default)]
pub(crate) struct Omitted {
    /// An output that strips any of these also leaves out the text around a game.
    pub(crate) annotations: Vec<Strip>,
    players: bool,
}

impl Omitted {
    pub(crate) fn all_but_the_result() -> Self {
        Self { annotations: vec![Strip::Comments, Strip::Variations, Strip::Nags], players: true }
    }

    pub(crate) fn is_nothing(&self) -> bool {
        self.annotations.is_empty()
    }

    /// The signature of what is left of a game.
    pub(crate) fn signature(&self, row: &Row, encoding: Encoding) -> Signature {
        if self.is_nothing() {
            return Signature::of(row.game, row.text, encoding);
        }
        let mut signature = Signature::of(Game::from(row.game).stripped(&self.annotations).lend(), None, encoding);
        signature.facts.retain(|fact| !self.players || !KNOWN[..2].contains(fact));
        signature
    }
}
