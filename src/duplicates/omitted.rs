//! The signature of a game of which an output shows only a part.

use super::signature::{KNOWN, Signature};
use crate::encoding::Encoding;
use crate::game::Game;
use crate::values::{Row, Strip};

/// The parts of each game that an output leaves out. A duplicate is not kept for the sake of such a part.
#[derive(Clone, Debug, Default)]
pub(crate) struct Omitted {
    /// The kinds of annotation that are stripped. An output that strips any also leaves out the text around a game.
    pub(crate) annotations: Vec<Strip>,
    players: bool,
}

impl Omitted {
    /// For an output of moves and results, which may show variations.
    pub(crate) fn all_but_the_result(shows_variations: bool) -> Self {
        let variations = (!shows_variations).then_some(Strip::Variations);
        Self { annotations: [Strip::Comments, Strip::Nags].into_iter().chain(variations).collect(), players: true }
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
