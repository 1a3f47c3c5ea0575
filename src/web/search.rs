//! A search in short steps, each of which may be tried again.

use std::rc::Rc;

use crate::container::Archive;
use crate::encoding::Encoding;
use crate::error::Result;
use crate::game::{Depth, GameNumber};
use crate::json;
use crate::pgn::blank_line_after;
use crate::query::{Condition, GameRanges, NextMoves, PositionPattern, Purpose, Query, Stepper, Task, Tree};
use crate::values::Row;
use crate::warning::{Warning, WarningKind};
use shakmaty::Chess;

/// A query on its way through a [`PartialArchive`](super::PartialArchive).
pub struct Search {
    archive: Rc<Archive>,
    stepper: Stepper,
    encoding: Encoding,
    parting: &'static [u8],
    is_finished: bool,
    /// For a tree: its position, and what has been counted so far.
    position: PositionPattern,
    tree: Tree,
}

impl Search {
    pub(super) fn new(archive: Rc<Archive>, query: Query, encoding: Encoding) -> Self {
        let stepper = Stepper::new(&query.encoding(encoding).with_text().ignoring_moves(true), &archive);
        let position = PositionPattern::from(&Chess::default());
        Self { archive, stepper, encoding, parting: b"", is_finished: false, position, tree: Tree::default() }
    }

    /// Makes it a search for what is played from a position, before its first step.
    pub fn start_tree(&mut self, position: PositionPattern) {
        let query = NextMoves::new(&self.stepper.query, &position).query(&self.stepper.query).ignoring_moves(false);
        self.stepper = Stepper::new(&query, &self.archive);
        self.position = position;
    }

    /// Counts the moves of the next few games. At the end it gives the tree, as `tree --json` prints it.
    ///
    /// # Errors
    /// As for [`Archive::count`].
    pub fn grow_tree(&mut self) -> Result<Option<String>> {
        let games = self.step(Purpose::NextMove)?;
        let mut more = Tree::default();
        for row in (0..games.unwrap_or(0)).filter_map(|place| self.stepper.row(place)) {
            NextMoves::new(&self.stepper.query, &self.position).add(&mut more, &row);
        }
        self.tree.merge(more);
        self.tree.merge(self.stepper.take_tree());
        Ok(games.is_none().then(|| self.tree.clone().sorted().to_json(&self.position)))
    }

    /// Limits the search to these game numbers.
    pub fn only(&mut self, games: GameRanges) {
        self.stepper.query = self.stepper.query.clone().games(games);
    }

    /// The numbers of the next few chosen games. `None` at the end.
    ///
    /// # Errors
    /// As for [`Archive::count`].
    pub fn numbers(&mut self) -> Result<Option<Vec<u64>>> {
        self.stepper.query = std::mem::take(&mut self.stepper.query).numbers_only();
        let numbers =
            |stepper: &Stepper, games| (0..games).filter_map(|place| Some(stepper.row(place)?.number?.get())).collect();
        Ok(self.step(Purpose::Read)?.map(|games| numbers(&self.stepper, games)))
    }

    /// For a list: a line of JSON for each of the next few games, with its number, players, ratings, event, date and
    /// result.
    ///
    /// # Errors
    /// As for [`Archive::count`].
    pub fn headings(&mut self) -> Result<Option<String>> {
        const TAGS: [&str; 8] = ["White", "Black", "WhiteElo", "BlackElo", "Event", "Date", "UTCDate", "Result"];
        self.stepper.query = std::mem::take(&mut self.stepper.query).decoding_only(
            Depth::Shapes,
            false,
            Some(TAGS.map(str::to_owned).into()),
            &[],
        );
        let Some(games) = self.step(Purpose::Read)? else { return Ok(None) };
        let heading = |row: Row| {
            let texts = ["White", "Black", "Event"]
                .map(|name| row.game.tag(name).map(|text| row.decode(&text, self.encoding).into_owned()));
            let ratings = shakmaty::Color::ALL.map(|side| row.rating(side));
            let number = row.number.map(GameNumber::get);
            let date = row.date().map(|date| date.to_string());
            self.stepper.notes.after(&row);
            json::line(&serde_json::json!([number, texts, ratings, date, row.game.outcome().name()]))
        };
        Ok(Some((0..games).filter_map(|place| self.stepper.row(place)).map(heading).collect()))
    }

    /// How many games of the archive lie in the blocks that the search has opened or passed over so far.
    pub fn progress(&self) -> u64 {
        self.stepper.block.checked_sub(1).map_or(0, |block| self.archive.games_of(block).end)
    }

    fn step(&mut self, purpose: Purpose) -> Result<Option<usize>> {
        self.stepper.step(&self.archive, purpose).inspect(|games| self.is_finished = games.is_none())
    }

    /// Counts the next few chosen games. `None` at the end.
    ///
    /// # Errors
    /// As for [`Archive::count`].
    pub fn count(&mut self) -> Result<Option<usize>> {
        self.step(Purpose::Count)
    }

    /// The next few games, as lines of JSON or else as PGN. There may be none. `None` at the end.
    ///
    /// # Errors
    /// As for [`Archive::count`].
    pub fn read(&mut self, as_json: bool) -> Result<Option<Vec<u8>>> {
        if !as_json {
            self.stepper.query = std::mem::take(&mut self.stepper.query).text_only();
        }
        let (Some(games), mut out) = (self.step(Purpose::Read)?, Vec::new()) else { return Ok(None) };
        for row in (0..games).filter_map(|place| self.stepper.row(place)) {
            if as_json {
                json::write_game(&row, self.encoding, true, &mut out);
                self.stepper.notes.after(&row);
            } else if let Some(text) = row.text {
                out.extend([std::mem::replace(&mut self.parting, blank_line_after(text)), text].concat());
            }
        }
        Ok(Some(out))
    }

    /// What a user should be told of the search so far.
    pub fn warnings(&self) -> Vec<String> {
        let of_tests = self.stepper.query.conditions().iter().flat_map(Condition::warnings);
        let lacking = self.archive.index_was_lacking().then(|| Warning::new(WarningKind::LackingIndex));
        let warnings = self.stepper.notes.warnings(self.is_finished).into_iter().chain(of_tests).chain(lacking);
        warnings
            .map(|warning| format!("{warning}{}", if warning.is_about_encoding() { "; name its encoding" } else { "" }))
            .collect()
    }
}
