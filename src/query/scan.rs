//! Runs a query on one block: numbers first, then tags, then moves, each on what is left.

use std::sync::{Mutex, OnceLock};

use super::{Condition, Found, PositionPattern, Query};
use crate::archive::Block;
use crate::columns::{Decoder, Depth, Page, PageMoves, Verdict, Watch};
use crate::moves::Walker;
use crate::parallel::locked;
use crate::pgn::{Entry, Writer};
use crate::{GameNumber, Result};

/// Hands out the pages of a block that may hold a chosen game, to any number of threads.
pub(super) struct Scan<'a> {
    block: &'a Block,
    /// Up to the last game that is still in question.
    candidates: Vec<bool>,
    /// `None` if no more needs decoding.
    halves: Option<(Mutex<(Decoder<'a>, usize)>, PageMoves<'a>)>,
    /// Whether the games are wanted, and not just their number.
    reads: bool,
    text_is_right: OnceLock<bool>,
}

struct Sighting<'a>(&'a PositionPattern, bool);

impl Watch for Sighting<'_> {
    fn see(&mut self, _: usize, _: usize, position: Option<&Walker>, _: bool) -> Verdict {
        position.map_or(Verdict::NoMatch, |walker| self.0.judge(walker))
    }

    fn wants_rest(&self) -> bool {
        self.1
    }
}

fn needs_moves(condition: &Condition) -> bool {
    condition.depth() == Depth::Mainline
}

impl<'a> Scan<'a> {
    pub(super) fn new(query: &Query, block: &'a Block, reads: bool) -> Result<Self> {
        let mut candidates = vec![query.ranges.is_none(); block.games];
        let games = block.first_index..block.first_index + block.games as u64;
        query
            .ranges
            .iter()
            .flat_map(|ranges| ranges.within(games.clone()))
            .for_each(|range| candidates[range].fill(true));
        let mut scan = Self { block, candidates, halves: None, reads, text_is_right: OnceLock::new() };
        let (by_moves, by_tags): (Vec<_>, Vec<_>) =
            query.conditions.iter().partition(|condition| needs_moves(condition));
        if let Some(depth) = by_tags.iter().map(|condition| condition.depth()).max() {
            scan.open(depth, &|name| by_tags.iter().any(|condition| condition.concerns(name)))?;
            let mut page = Page::default();
            while scan.next_columns(&mut page)? {
                for (candidate, game) in scan.candidates[page.first..].iter_mut().zip(page.games()) {
                    *candidate = *candidate && by_tags.iter().all(|condition| condition.holds(&game.entry.game));
                }
            }
            scan.halves = None;
        }
        if reads || query.position.is_some() || !by_moves.is_empty() {
            let wanted = |name: &[u8]| {
                reads && query.wants_tag(name) || by_moves.iter().any(|condition| condition.concerns(name))
            };
            scan.open(if reads { query.depth } else { Depth::Mainline }, &wanted)?;
        }
        Ok(scan)
    }

    fn open(&mut self, depth: Depth, tags: &dyn Fn(&[u8]) -> bool) -> Result<()> {
        while self.candidates.pop_if(|candidate| !*candidate).is_some() {}
        if !self.candidates.is_empty() {
            let (decoder, moves) = self.block.columns()?.open(depth, tags).ok_or_else(|| self.block.undecodable())?;
            self.halves = Some((Mutex::new((decoder, 0)), moves));
        }
        Ok(())
    }

    /// The number of chosen games, if it takes no more decoding.
    pub(super) fn settled(&self) -> Option<usize> {
        self.halves.is_none().then(|| self.candidates.iter().filter(|&&candidate| candidate).count())
    }

    fn next_columns(&self, page: &mut Page) -> Result<bool> {
        let Some((decoder, _)) = &self.halves else { return Ok(false) };
        let (decoder, done) = &mut *locked(decoder);
        if *done >= self.candidates.len() || !decoder.next_page(page) {
            return Ok(false);
        }
        *done += page.games().len();
        // Only the text's checksum tells whether such tags were read rightly.
        let is_right =
            !decoder.met_escaped_line_feed() || *self.text_is_right.get_or_init(|| self.block.text_alone().is_ok());
        page.whole().filter(|()| is_right).map(|()| true).ok_or_else(|| self.block.undecodable())
    }

    /// Fills `page` with the next games, and marks those that are chosen. False if there are no more.
    pub(super) fn next_page(&self, query: &Query, page: &mut Page) -> Result<bool> {
        let (true, Some((_, moves))) = (self.next_columns(page)?, &self.halves) else { return Ok(false) };
        let first = page.first;
        (first..)
            .zip(page.games_mut())
            .for_each(|(index, game)| game.chosen = self.candidates.get(index) == Some(&true));
        let by_moves = || query.conditions.iter().filter(|condition| needs_moves(condition));
        let mut sighting =
            query.position.as_ref().map(|position| Sighting(position, self.reads || by_moves().next().is_some()));
        moves.mainlines(page, sighting.as_mut().map(|sighting| sighting as &mut dyn Watch));
        for game in page.games_mut() {
            game.chosen = game.chosen && by_moves().all(|condition| condition.holds(&game.entry.game));
        }
        moves.annotations(page);
        page.whole().map(|()| true).ok_or_else(|| self.block.undecodable())
    }

    /// Moves the game at `index` of `page` into `found`, whose old game's memory goes to the page.
    pub(super) fn take(
        &self,
        query: &Query,
        page: &mut Page,
        index: usize,
        found: &mut Found,
        writer: &mut Writer,
    ) -> Result<()> {
        found.number = GameNumber::after(self.block.first_index + (page.first + index) as u64);
        let Entry { game, layout } = &mut page.games_mut()[index].entry;
        if query.depth == Depth::Text {
            let text = found.text.get_or_insert_default();
            text.clear();
            writer.write(game, layout, text).ok_or_else(|| self.block.undecodable())?;
        }
        std::mem::swap(game, &mut found.game);
        Ok(())
    }
}
