//! The games of one page while they are being decoded. The buffers are reused from page to page.

use super::annotations::ParsedComments;
use super::tags::TagSummary;
use crate::pgn::Entry;

#[derive(Default)]
pub(crate) struct PageGame {
    pub(crate) entry: Entry,
    /// Whether the reader wants it. The moves and comments of the others may stay undecoded.
    pub(crate) chosen: bool,
    pub(super) comments: ParsedComments,
    pub(super) tags: TagSummary,
}

#[derive(Default)]
pub(crate) struct Page {
    /// The place of its first game in the block.
    pub(crate) first: usize,
    store: Vec<PageGame>,
    length: usize,
    cut: bool,
}

impl Page {
    pub(super) fn reset(&mut self, first: usize, length: usize) {
        self.first = first;
        self.length = length;
        self.cut = false;
        self.store.resize_with(self.store.len().max(length), PageGame::default);
        for game in self.games_mut() {
            game.entry.game.clear();
            game.entry.layout.patches.clear();
            game.comments.clear();
            game.chosen = true;
        }
    }

    /// The page's games. If one failed to decode, only the games before it.
    pub(crate) fn games(&self) -> &[PageGame] {
        &self.store[..self.length]
    }

    pub(crate) fn games_mut(&mut self) -> &mut [PageGame] {
        &mut self.store[..self.length]
    }

    /// `None` if a game did not decode.
    pub(crate) fn whole(&self) -> Option<()> {
        (!self.cut).then_some(())
    }

    /// How many games there are up to the last chosen one.
    pub(super) fn needed(&self) -> usize {
        self.games().iter().rposition(|game| game.chosen).map_or(0, |last| last + 1)
    }

    pub(super) fn cut_off(&mut self, games: usize) {
        self.length = games;
        self.cut = true;
    }

    /// Runs `step` on the first `games` games, and cuts the page off where it fails.
    pub(super) fn pass(&mut self, games: usize, mut step: impl FnMut(&mut PageGame) -> Option<()>) {
        if let Some(failed) = self.games_mut().iter_mut().take(games).position(|game| step(game).is_none()) {
            self.cut_off(failed);
        }
    }
}
