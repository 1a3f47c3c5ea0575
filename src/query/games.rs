//! The chosen games of an archive, one by one on the calling thread.

use super::scan::{Purpose, Scan, Sifted, Unit};
use super::{Copies, Query, copies};
use crate::archive::ArchiveRef;
use crate::columns::Page;
use crate::pgn::Writer;
use crate::{Game, GameNumber, Result};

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
    pub(crate) fn row(&self) -> crate::values::Row<'_> {
        crate::values::Row::new(self.game.lend(), Some(self.number), self.text.as_deref())
    }

    pub(super) fn blank() -> Self {
        Self { number: GameNumber::FIRST, game: Game::default(), text: None }
    }
}

self_cell::self_cell!(
    struct OpenBlock {
        owner: Sifted,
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

impl<'a> Games<'a> {
    pub(super) fn new(archive: &'a ArchiveRef<'a>, query: &Query) -> Self {
        let (mut query, (page, writer)) = (query.prepared(), Default::default());
        query.numbers.total = archive.game_count();
        Self { archive, query, next_block: Some(0), open: None, page, passed: 0, found: Found::blank(), writer }
    }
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
        if query.copies != Copies::All && next_block.is_some() {
            *query = copies::resolved(*archive, query)?.0;
        }
        loop {
            let Some(block) = open else {
                let Some(number) = next_block else { return Ok(false) };
                query.numbers.check(archive.game_count())?;
                let Some(wanted) =
                    (*number..archive.blocks()).find(|&block| !query.numbers.runs(archive.games_of(block)).is_empty())
                else {
                    return Ok(false);
                };
                let sifted = Sifted::new(query, Unit::Stored(archive, wanted), 0, Purpose::Read)?;
                *open = Some(OpenBlock::try_new(sifted, |sifted| Scan::new(query, sifted, Purpose::Read))?);
                (*number, *passed) = (wanted + 1, page.games().len());
                continue;
            };
            if let Some(skipped) = page.games().iter().skip(*passed).position(|game| game.chosen) {
                *passed += skipped + 1;
                block.with_dependent(|_, scan| scan.take(query, page, *passed - 1, found, writer))?;
                return Ok(true);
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
