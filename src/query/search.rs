//! Runs a query, block by block: numbers first, then tags, then moves, each on what is left.

use super::{Condition, Query};
use crate::archive::{Archive, Block};
use crate::columns::{Depth, FINAL_POSITION_TAG, Page};
use crate::pgn::{Entry, Writer};
use crate::{Game, GameNumber, Result, parallel};

/// A game that a query chose.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// Its place in the archive.
    pub number: GameNumber,
    /// The game.
    pub game: Game,
    /// Its original text up to the next game, if [`Query::with_text`] asked for it.
    pub text: Option<Vec<u8>>,
}

/// The games that a query chooses, in order. It holds one block's at a time.
pub struct Games<'a> {
    archive: &'a Archive,
    query: Query,
    /// `None` after an error.
    next_block: Option<usize>,
    ready: std::vec::IntoIter<Found>,
}

impl Iterator for Games<'_> {
    type Item = Result<Found>;

    fn next(&mut self) -> Option<Result<Found>> {
        while self.ready.len() == 0 {
            let mut number = self.next_block.take()?;
            let found = self.query.check(self.archive).and_then(|()| self.query.next_block(self.archive, &mut number));
            match found.transpose()?.and_then(|block| self.query.read(&block, |found| found)) {
                Ok(found) => (self.ready, self.next_block) = (found.into_iter(), Some(number)),
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.next().map(Ok)
    }
}

impl Archive {
    /// One game, with its comments.
    ///
    /// # Errors
    /// [`Error::NoSuchGame`](crate::Error::NoSuchGame), or as for [`Self::count`].
    pub fn game(&self, number: GameNumber) -> Result<Game> {
        let found = self.games(&Query::default().games(number.into())).next();
        found
            .unwrap_or(Err(crate::Error::NoSuchGame { game: number, games: self.game_count() }))
            .map(|found| found.game)
    }

    /// Reads the chosen games on this thread. An error, as for [`Self::count`], is the last item.
    pub fn games(&self, query: &Query) -> Games<'_> {
        Games { archive: self, query: query.clone(), next_block: Some(0), ready: Vec::new().into_iter() }
    }

    /// Counts the chosen games. Conditions alone need only their own tags' columns.
    ///
    /// # Errors
    /// [`Error::NoSuchGame`](crate::Error::NoSuchGame) if a range starts past the last game,
    /// [`Error::Damaged`](crate::Error::Damaged), [`Error::Newer`](crate::Error::Newer) or
    /// [`Error::Io`](crate::Error::Io).
    pub fn count(&self, query: &Query) -> Result<u64> {
        let mut count = 0;
        query.run(
            self,
            |block| query.choose(block),
            |chosen| {
                count += chosen.into_iter().filter(|&chosen| chosen).count() as u64;
                Ok(())
            },
        )?;
        Ok(count)
    }

    /// Runs `map` on the chosen games on several threads, and hands its results to `take` in order.
    ///
    /// # Errors
    /// As for [`Self::count`], and the first of `take`.
    pub fn map<T: Send>(
        &self,
        query: &Query,
        map: impl Fn(Found) -> T + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        query.run(self, |block| query.read(block, &map), |results| results.into_iter().try_for_each(&mut take))
    }

    /// Whether any game has a tag that `condition` looks at. If not, it is probably mistyped.
    ///
    /// # Errors
    /// As for [`Self::count`].
    pub fn has_tag_for(&self, condition: &Condition) -> Result<bool> {
        for number in (0..self.blocks()).filter(|&number| !self.games_of(number).is_empty()) {
            let block = self.block(number)?;
            if block
                .columns()?
                .tag_names()
                .ok_or_else(|| block.undecodable())?
                .iter()
                .any(|name| condition.concerns(name))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Query {
    fn check(&self, archive: &Archive) -> Result<()> {
        self.ranges.as_ref().map_or(Ok(()), |ranges| ranges.check(archive.game_count()))
    }

    fn run<R: Send>(
        &self,
        archive: &Archive,
        work: impl Fn(&Block) -> Result<R> + Sync,
        done: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        self.check(archive)?;
        let mut number = 0;
        parallel::in_order(self.threads, || self.next_block(archive, &mut number), |block| work(&block), done)
    }

    /// The first block from `number` on with a game in the ranges. `number` moves past it.
    fn next_block(&self, archive: &Archive, number: &mut usize) -> Result<Option<Block>> {
        let wanted = |games: std::ops::Range<u64>| {
            !games.is_empty() && self.ranges.as_ref().is_none_or(|ranges| ranges.within(games).next().is_some())
        };
        let found = (*number..archive.blocks()).find(|&block| wanted(archive.games_of(block)));
        *number = found.map_or(archive.blocks(), |found| found + 1);
        found.map(|found| archive.block(found)).transpose()
    }

    /// For each game of a block, whether it is chosen.
    fn choose(&self, block: &Block) -> Result<Vec<bool>> {
        let mut chosen = vec![self.ranges.is_none(); block.games];
        for range in self
            .ranges
            .iter()
            .flat_map(|ranges| ranges.within(block.first_index..block.first_index + block.games as u64))
        {
            chosen[range].fill(true);
        }
        let (by_moves, by_tags): (Vec<_>, Vec<_>) =
            self.conditions.iter().partition(|condition| condition.concerns(FINAL_POSITION_TAG.as_bytes()));
        let all_hold =
            |conditions: &[&Condition], game: &Game| conditions.iter().all(|condition| condition.holds(game));
        if !by_tags.is_empty() {
            let wanted = |name: &[u8]| by_tags.iter().any(|condition| condition.concerns(name));
            visit(block, Depth::Tags, &wanted, &mut chosen, |_, entry| Some(all_hold(&by_tags, &entry.game)))?;
        }
        if self.position.is_some() || !by_moves.is_empty() {
            visit(block, Depth::Mainline, &|_| true, &mut chosen, |_, Entry { game, .. }| {
                Some(
                    all_hold(&by_moves, game)
                        && self.position.as_ref().is_none_or(|position| position.find_in(game).is_some()),
                )
            })?;
        }
        Ok(chosen)
    }

    fn read<T>(&self, block: &Block, map: impl Fn(Found) -> T) -> Result<Vec<T>> {
        let (mut results, mut writer) = (Vec::new(), Writer::default());
        visit(block, self.depth, &|_| true, &mut self.choose(block)?, |index, entry| {
            let mut text =
                (self.depth == Depth::Text).then(|| Vec::with_capacity(entry.game.bytes.len() + 8 * entry.game.size()));
            text.as_mut().map_or(Some(()), |text| writer.write(&entry.game, &entry.layout, text))?;
            results.push(map(Found {
                number: GameNumber::after(block.first_index + index as u64),
                game: entry.game.clone(),
                text,
            }));
            Some(true)
        })?;
        Ok(results)
    }
}

/// Shows `keeps` each chosen game, and drops those for which it gives false.
fn visit(
    block: &Block,
    depth: Depth,
    tags: &dyn Fn(&[u8]) -> bool,
    chosen: &mut [bool],
    mut keeps: impl FnMut(usize, &Entry) -> Option<bool>,
) -> Result<()> {
    let Some(last) = chosen.iter().rposition(|&chosen| chosen) else { return Ok(()) };
    let (mut decoder, moves) = block.columns()?.open(depth, tags).ok_or_else(|| block.undecodable())?;
    let mut page = Page::default();
    while page.first + page.games().len() <= last && decoder.next_page(&mut page) {
        let first = page.first;
        page.games_mut().iter_mut().zip(&chosen[first..]).for_each(|(game, &chosen)| game.chosen = chosen);
        if depth > Depth::Tags {
            moves.mainlines(&mut page);
            moves.annotations(&mut page);
        }
        page.whole().ok_or_else(|| block.undecodable())?;
        for (index, game) in (first..).zip(page.games()).filter(|(_, game)| game.chosen) {
            chosen[index] = keeps(index, &game.entry).ok_or_else(|| block.undecodable())?;
        }
    }
    // Only the text's checksum tells whether such tags were read rightly.
    if decoder.met_escaped_line_feed() { block.text().map(drop) } else { Ok(()) }
}
