//! The chosen games of an archive, step by step on the calling thread.

use super::notes::Notes;
use super::scan::{Purpose, Scan, Stored};
use super::{Copies, Found, Query, copies};
use crate::batch::Batch;
use crate::container::ArchiveRef;
use crate::error::Result;
use crate::values::Row;

/// The state of a search that goes through an archive one step at a time. A step that fails may be tried again.
///
/// It runs the same [`Scan`] of each block as [`Feed`](super::Feed) does. A feed pushes games to a task on many
/// threads, whereas a stepper is for callers who pull: an iterator, and JavaScript, which must return to fetch more
/// bytes.
pub(crate) struct Stepper {
    pub(crate) query: Query,
    pub(crate) notes: Notes,
    /// The next block to open.
    pub(crate) block: usize,
    /// Made in the first step.
    stored: Option<Stored>,
    scan: Option<Scan>,
    batch: Batch,
}

impl Stepper {
    pub(crate) fn new(query: &Query, archive: &ArchiveRef) -> Self {
        let mut query = query.prepared();
        query.numbers.total = archive.game_count();
        Self { notes: Notes::new(&query), query, block: 0, stored: None, scan: None, batch: Batch::default() }
    }

    /// Decodes the next few games or opens a block, and gives how many more games are chosen. `None` at the end.
    pub(crate) fn step(&mut self, archive: &ArchiveRef, purpose: Purpose) -> Result<Option<usize>> {
        let Self { query, notes, block, stored, scan, batch } = self;
        if let Some(scan) = scan
            && scan.next(query, notes, batch)?
        {
            return Ok(Some(batch.games.len()));
        }
        batch.clear();
        query.numbers.check(archive.game_count())?;
        let stored = match stored {
            Some(stored) => stored,
            None => stored.insert(Stored::new(query, notes, purpose, archive, 0)?),
        };
        let is_open = |&block: &usize| !archive.games_of(block).is_empty() && stored.leaves_open(notes, archive, block);
        let wanted = query.wanted_blocks(archive, 0, *block).find(is_open);
        *scan = wanted.map(|number| Scan::stored(query, notes, stored, archive, number)).transpose()?;
        *block = wanted.map_or(archive.blocks(), |number| number + 1);
        Ok(scan.as_ref().map(|scan| scan.undecoded()))
    }

    /// What has been counted of a tree in the place of games, once.
    #[cfg(all(feature = "web", target_family = "wasm"))]
    pub(crate) fn take_tree(&mut self) -> super::Tree {
        let mut tree = self.scan.as_ref().map(Scan::take_tree).unwrap_or_default();
        self.stored.iter_mut().for_each(|stored| tree.merge(std::mem::take(&mut stored.lookup.tree)));
        tree
    }

    /// One of the games of the last step.
    pub(crate) fn row(&self, place: usize) -> Option<Row<'_>> {
        Some(self.batch.row(self.batch.games.get(place)?, self.scan.as_ref()?.earlier))
    }
}

/// The games that a query chooses, in order. It decodes them as they are asked for, a few at a time.
pub struct Games<'a> {
    archive: &'a ArchiveRef<'a>,
    stepper: Stepper,
    has_failed: bool,
    /// How many games of the last step have been handed out.
    passed: usize,
    found: Found,
}

impl<'a> Games<'a> {
    pub(super) fn new(archive: &'a ArchiveRef<'a>, query: &Query) -> Self {
        Self { archive, stepper: Stepper::new(query, archive), has_failed: false, passed: 0, found: Found::blank() }
    }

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
        let goes_on = if self.has_failed { Ok(false) } else { self.advance() };
        self.has_failed |= goes_on.is_err();
        goes_on.map(|goes_on| goes_on.then_some(&self.found)).transpose()
    }

    fn advance(&mut self) -> Result<bool> {
        if self.stepper.query.copies != Copies::All {
            self.stepper.query = copies::resolved(self.archive, &self.stepper.query)?.0;
        }
        if let Some(limit) = &mut self.stepper.query.limit {
            let Some(left) = limit.checked_sub(1) else { return Ok(false) };
            *limit = left;
        }
        while self.stepper.row(self.passed).map(|row| _ = self.found.set(&row)).is_none() {
            self.passed = 0;
            if self.stepper.step(self.archive, Purpose::Read)?.is_none() {
                return Ok(false);
            }
        }
        self.passed += 1;
        Ok(true)
    }
}

impl Iterator for Games<'_> {
    type Item = Result<Found>;

    fn next(&mut self) -> Option<Result<Found>> {
        self.lend().map(|found| found.cloned())
    }
}
