//! A search in short steps, each of which may be tried again.

use std::rc::Rc;

use crate::archive::WarningKind;
use crate::columns::PAGE_GAMES;
use crate::{Archive, Condition, Encoding, Found, GameNumber, Games, Query, Result, Warning, blank_line_after};

self_cell::self_cell!(
    struct Cursor {
        owner: Rc<Archive>,
        #[not_covariant]
        dependent: Games,
    }
);

/// A query on its way through a [`PartialArchive`](super::PartialArchive).
pub struct Search {
    archive: Rc<Archive>,
    query: Query,
    encoding: Encoding,
    /// The games that are still to be looked at, counted from 0, besides those of the cursor.
    games: std::ops::Range<u64>,
    block: usize,
    cursor: Option<Cursor>,
    /// The conditions whose tag no game has had so far.
    unmet: Vec<Condition>,
    parting: &'static [u8],
    misfit: Option<GameNumber>,
}

impl Search {
    pub(super) fn new(archive: Rc<Archive>, query: Query, encoding: Encoding) -> Self {
        let query = query.encoding(encoding).with_text().threads(1);
        let unmet = query.conditions().iter().filter(|condition| condition.names_a_tag()).cloned().collect();
        let games = 0..archive.game_count();
        Self { archive, query, encoding, games, block: 0, cursor: None, unmet, parting: b"", misfit: None }
    }

    /// Keeps to one game.
    ///
    /// # Errors
    /// [`Error::NoSuchGame`](crate::Error::NoSuchGame).
    pub fn only(&mut self, game: GameNumber) -> Result<()> {
        if game.get() > self.games.end {
            return Err(crate::Error::NoSuchGame { game, games: self.games.end });
        }
        self.games = game.get() - 1..game.get();
        Ok(())
    }

    /// How many games the blocks so far hold.
    pub fn progress(&self) -> u64 {
        self.games.start
    }

    /// Runs `work` with the query for the next block, and moves on if that succeeds. `None` at the end.
    fn in_next_block<T>(&mut self, work: impl FnOnce(&mut Self, &Query) -> Result<T>) -> Result<Option<T>> {
        if self.games.is_empty() {
            return Ok(None);
        }
        while self.archive.games_of(self.block).end <= self.games.start {
            self.block += 1;
        }
        if !self.unmet.is_empty() {
            let names = self.archive.block(self.block)?.tag_names()?;
            self.unmet.retain(|condition| !names.iter().any(|name| condition.concerns(name)));
        }
        let end = self.archive.games_of(self.block).end.min(self.games.end);
        let numbers = GameNumber::after(self.games.start)..=GameNumber::after(end - 1);
        let done = work(self, &self.query.clone().games(numbers.into()))?;
        self.games.start = end;
        Ok(Some(done))
    }

    /// Counts the chosen games of the next block. `None` at the end.
    ///
    /// # Errors
    /// As for [`Archive::count`].
    pub fn count(&mut self) -> Result<Option<u64>> {
        self.in_next_block(|search, query| search.archive.count(query))
    }

    /// The next few games, as lines of JSON or else as PGN. There may be none. `None` at the end.
    ///
    /// # Errors
    /// As for [`Archive::count`].
    pub fn read(&mut self, as_json: bool) -> Result<Option<Vec<u8>>> {
        match self.cursor.take() {
            Some(cursor) => self.read_from(cursor, as_json).map(Some),
            None => self.in_next_block(|search, query| {
                search.read_from(Cursor::new(Rc::clone(&search.archive), |archive| archive.games(query)), as_json)
            }),
        }
    }

    fn read_from(&mut self, mut cursor: Cursor, as_json: bool) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        for _ in 0..PAGE_GAMES {
            let write = |_: &_, games: &mut Games| {
                games.lend().map(|found| found.map(|found| self.write(found, as_json, &mut out)))
            };
            let Some(written) = cursor.with_dependent_mut(write) else { return Ok(out) };
            written?;
        }
        self.cursor = Some(cursor);
        Ok(out)
    }

    fn write(&mut self, Found { number, game, text }: &Found, as_json: bool, out: &mut Vec<u8>) {
        let text = text.as_deref().unwrap_or_default();
        if !as_json {
            out.extend_from_slice(std::mem::replace(&mut self.parting, blank_line_after(text)));
            out.extend_from_slice(text);
        } else if !super::write_game(*number, game, text, self.encoding, out) {
            self.misfit.get_or_insert(*number);
        }
    }

    /// What a user should be told of the search so far.
    pub fn warnings(&self) -> Vec<String> {
        let unmet = self.unmet.iter().filter(|_| self.games.is_empty());
        let unmet = unmet.map(|condition| Warning::new(WarningKind::NoSuchTag(condition.tag().to_owned())));
        let misfit =
            self.misfit.map(|game| format!("game {game} has text that is not {}; name its encoding", self.encoding));
        let warnings = unmet.chain(self.query.conditions().iter().flat_map(Condition::warnings));
        warnings.map(|warning| warning.to_string()).chain(misfit).collect()
    }
}
