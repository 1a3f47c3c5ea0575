//! Runs a query on an archive.

use super::scan::Scan;
use super::{Condition, Query};
use crate::archive::{ArchiveRef, Block};
use crate::columns::Page;
use crate::pgn::Writer;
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

impl Found {
    fn blank() -> Self {
        Self { number: GameNumber::FIRST, game: Game::default(), text: None }
    }
}

self_cell::self_cell!(
    struct OpenBlock {
        owner: Block,
        #[not_covariant]
        dependent: Scan,
    }
);

/// The games that a query chooses, in order. It decodes them as they are asked for, 32 at a time.
pub struct Games<'a> {
    archive: &'a ArchiveRef<'a>,
    query: Query,
    /// `None` after an error.
    next_block: Option<usize>,
    open: Option<OpenBlock>,
    page: Page,
    /// How many of the page's games are done with.
    passed: usize,
    found: Found,
    writer: Writer,
}

impl Games<'_> {
    /// As [`Iterator::next`], but lends the game, which saves copying it.
    ///
    /// ```
    /// # let mut bytes = Vec::new();
    /// # plypack::compress(&b"1. e4 e5 *\n\n1. d4 *\n"[..], &mut bytes, &Default::default())?;
    /// # let archive = plypack::Archive::from_reader(std::io::Cursor::new(bytes))?;
    /// let (mut games, mut plies) = (archive.games(&plypack::Query::default()), 0);
    /// while let Some(found) = games.lend() {
    ///     plies += found?.game.moves().len();
    /// }
    /// assert_eq!(plies, 3);
    /// # Ok::<(), plypack::Error>(())
    /// ```
    pub fn lend(&mut self) -> Option<Result<&Found>> {
        match self.advance() {
            Ok(more) => more.then_some(Ok(&self.found)),
            Err(error) => {
                (self.next_block, self.open) = (None, None);
                Some(Err(error))
            }
        }
    }

    fn advance(&mut self) -> Result<bool> {
        let Self { archive, query, next_block, open, page, passed, found, writer } = self;
        loop {
            let Some(block) = open else {
                let Some(number) = next_block else { return Ok(false) };
                if *number == 0 {
                    query.check(archive)?;
                }
                let Some(block) = query.next_block(archive, number)? else { return Ok(false) };
                (*open, *passed) =
                    (Some(OpenBlock::try_new(block, |block| Scan::new(query, block, true))?), page.games().len());
                continue;
            };
            if let Some(skipped) = page.games().iter().skip(*passed).position(|game| game.chosen) {
                *passed += skipped + 1;
                return block
                    .with_dependent(|_, scan| scan.take(query, page, *passed - 1, found, writer))
                    .map(|()| true);
            }
            if block.with_dependent(|_, scan| scan.next_page(query, page))? { *passed = 0 } else { *open = None }
        }
    }
}

impl Iterator for Games<'_> {
    type Item = Result<Found>;

    fn next(&mut self) -> Option<Result<Found>> {
        self.lend().map(|found| found.cloned())
    }
}

impl ArchiveRef<'_> {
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
        let (page, writer) = Default::default();
        Games {
            archive: self,
            query: query.clone(),
            next_block: Some(0),
            open: None,
            page,
            passed: 0,
            found: Found::blank(),
            writer,
        }
    }

    /// Counts the chosen games. Conditions alone need only their own tags' columns.
    ///
    /// # Errors
    /// [`Error::NoSuchGame`](crate::Error::NoSuchGame) if a range starts past the last game,
    /// [`Error::Damaged`](crate::Error::Damaged), [`Error::Newer`](crate::Error::Newer) or
    /// [`Error::Io`](crate::Error::Io).
    pub fn count(&self, query: &Query) -> Result<u64> {
        let mut count = 0;
        let count_block = |block: &Block| {
            let scan = Scan::new(query, block, false)?;
            let count_pages = || {
                let (mut page, mut count) = (Page::default(), 0);
                while scan.next_page(query, &mut page)? {
                    count += page.games().iter().filter(|game| game.chosen).count();
                }
                Ok(count)
            };
            scan.settled().map_or_else(|| parallel::share(count_pages).into_iter().sum(), Ok)
        };
        query.run(self, count_block, |games| {
            count += games as u64;
            Ok(())
        })?;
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
        self.fold(
            query,
            |results: &mut Vec<T>, found| results.push(map(found.clone())),
            |results| results.into_iter().try_for_each(&mut take),
        )
    }

    /// As [`Self::map`], but lends the games. `add` folds a few games in a row into a new `T`.
    ///
    /// ```
    /// # let mut bytes = Vec::new();
    /// # plypack::compress(&b"1. e4 e5 *\n\n1. d4 *\n"[..], &mut bytes, &Default::default())?;
    /// # let archive = plypack::Archive::from_reader(std::io::Cursor::new(bytes))?;
    /// let mut plies = 0;
    /// let add = |sum: &mut usize, found: &plypack::Found| *sum += found.game.moves().len();
    /// archive.fold(&plypack::Query::default(), add, |sum| Ok(plies += sum))?;
    /// assert_eq!(plies, 3);
    /// # Ok::<(), plypack::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::map`].
    pub fn fold<T: Default + Send>(
        &self,
        query: &Query,
        add: impl Fn(&mut T, &Found) + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let fold_block = |block: &Block| {
            let scan = Scan::new(query, block, true)?;
            let fold_pages = || {
                let (mut page, mut found, mut writer, mut results) =
                    (Page::default(), Found::blank(), Writer::default(), Vec::new());
                while scan.next_page(query, &mut page)? {
                    let mut result = None;
                    for index in 0..page.games().len() {
                        if page.games()[index].chosen {
                            scan.take(query, &mut page, index, &mut found, &mut writer)?;
                            add(result.get_or_insert_default(), &found);
                        }
                    }
                    results.extend(result.map(|result| (page.first, result)));
                }
                Ok(results)
            };
            let mut results: Vec<_> =
                parallel::share(fold_pages).into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
            results.sort_by_key(|(first, _)| *first);
            Ok(results)
        };
        query.run(self, fold_block, |results| results.into_iter().try_for_each(|(_, result)| take(result)))
    }

    /// Whether any game has a tag that `condition` looks at. If not, it is probably mistyped.
    ///
    /// # Errors
    /// As for [`Self::count`].
    pub fn has_tag_for(&self, condition: &Condition) -> Result<bool> {
        if condition.depth() == crate::columns::Depth::Shapes {
            return Ok(true);
        }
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
    fn check(&self, archive: &ArchiveRef) -> Result<()> {
        self.ranges.as_ref().map_or(Ok(()), |ranges| ranges.check(archive.game_count()))
    }

    fn run<R: Send>(
        &self,
        archive: &ArchiveRef,
        work: impl Fn(&Block) -> Result<R> + Sync,
        done: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        self.check(archive)?;
        let mut number = 0;
        parallel::in_order(self.threads, || self.next_block(archive, &mut number), |block| work(&block), done)
    }

    /// The first block from `number` on with a game in the ranges. `number` moves past it.
    fn next_block(&self, archive: &ArchiveRef, number: &mut usize) -> Result<Option<Block>> {
        let wanted = |games: std::ops::Range<u64>| {
            !games.is_empty() && self.ranges.as_ref().is_none_or(|ranges| ranges.within(games).next().is_some())
        };
        let found = (*number..archive.blocks()).find(|&block| wanted(archive.games_of(block)));
        *number = found.map_or(archive.blocks(), |found| found + 1);
        found.map(|found| archive.block(found)).transpose()
    }
}
