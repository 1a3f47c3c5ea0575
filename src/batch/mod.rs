//! A batch: some games as flat arrays, filled only as deep as a query needs. Every source of games fills batches, and
//! every query reads them.

mod from_text;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use from_text::{add_general, general_reading, read_text, set_plies};

use crate::game::{Annotation, Cause, GameNumber, GameRef, Ply, Start, Tag, TerminationMarker};
use crate::rules::ChessPosition;
use crate::values::{Remark, Row};

#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) games: Vec<GameEntry>,
    /// What the spans of tags and annotations point into.
    pub(crate) bytes: Vec<u8>,
    pub(crate) tags: Vec<Tag>,
    pub(crate) plies: Vec<Ply>,
    /// One for each ply, or none if the comments have not been read as numbers.
    pub(crate) remarks: Vec<Remark>,
    pub(crate) annotations: Vec<Annotation>,
    /// The games' original text.
    pub(crate) texts: Vec<u8>,
    /// The name of their source, which stays when the batch is cleared.
    pub(crate) source: Option<Arc<str>>,
    /// For games that are gathered from several places, by their indices: each one's number and source.
    pub(crate) origins: Vec<(GameNumber, Option<Arc<str>>)>,
}

/// Where one game lies in the arrays, and what it has only one of.
#[derive(Default)]
pub(crate) struct GameEntry {
    /// How many games come before it in its block or chunk.
    pub(crate) index: usize,
    /// The offset in `Batch::bytes` from which the spans of its tags and annotations count.
    pub(crate) first_byte: usize,
    pub(crate) tags: Range<usize>,
    pub(crate) plies: Range<usize>,
    pub(crate) annotations: Range<usize>,
    pub(crate) text: Option<Range<usize>>,
    pub(crate) marker: TerminationMarker,
    pub(crate) problem: Option<(Cause, u32)>,
    pub(crate) start: Start,
    pub(crate) end: Option<ChessPosition>,
}

fn appended<T: Copy>(array: &mut Vec<T>, items: &[T]) -> Range<usize> {
    array.extend_from_slice(items);
    array.len() - items.len()..array.len()
}

impl Batch {
    /// Removes all games, and keeps the allocations.
    pub(crate) fn clear(&mut self) {
        self.truncate([0; _]);
    }

    /// The lengths of the arrays, to which `truncate` can roll the batch back.
    #[inline]
    pub(crate) fn lengths(&self) -> [usize; 7] {
        let Self { games, bytes, tags, plies, remarks, annotations, texts, .. } = self;
        [games.len(), bytes.len(), tags.len(), plies.len(), remarks.len(), annotations.len(), texts.len()]
    }

    pub(crate) fn truncate(&mut self, [games, bytes, tags, plies, remarks, annotations, texts]: [usize; 7]) {
        self.games.truncate(games);
        self.bytes.truncate(bytes);
        self.tags.truncate(tags);
        self.plies.truncate(plies);
        self.remarks.truncate(remarks);
        self.annotations.truncate(annotations);
        self.texts.truncate(texts);
    }

    pub(crate) fn push_text(&mut self, text: &[u8]) -> Range<usize> {
        appended(&mut self.texts, text)
    }

    pub(crate) fn push(&mut self, index: usize, game: GameRef, text: Option<Range<usize>>) {
        self.games.push(GameEntry {
            index,
            first_byte: appended(&mut self.bytes, game.bytes).start,
            tags: appended(&mut self.tags, game.tags),
            plies: appended(&mut self.plies, game.plies),
            annotations: appended(&mut self.annotations, game.annotations),
            text,
            marker: game.marker,
            problem: game.problem,
            start: game.start.clone(),
            end: game.end.copied(),
        });
    }

    #[inline]
    pub(crate) fn game<'a>(&'a self, place: &'a GameEntry) -> GameRef<'a> {
        GameRef {
            bytes: &self.bytes[place.first_byte..],
            tags: &self.tags[place.tags.clone()],
            plies: &self.plies[place.plies.clone()],
            annotations: &self.annotations[place.annotations.clone()],
            marker: place.marker,
            problem: place.problem,
            start: &place.start,
            end: place.end.as_ref(),
        }
    }

    /// An owned copy of each game.
    pub(crate) fn to_games(&self) -> Vec<crate::game::Game> {
        self.games.iter().map(|place| self.game(place).into()).collect()
    }

    /// A game as a row of values. `earlier` is how many games come before its block or chunk, and gives the game its
    /// number.
    #[inline]
    pub(crate) fn row<'a>(&'a self, place: &'a GameEntry, earlier: u64) -> Row<'a> {
        let own = (GameNumber::after(earlier + place.index as u64), &self.source);
        let (number, source) = self.origins.get(place.index).map_or(own, |(number, source)| (*number, source));
        let text = place.text.clone();
        let row =
            Row::new(self.game(place), Some(number), text.map(|text| &self.texts[text])).of_source(source.as_deref());
        if self.remarks.is_empty() { row } else { row.with_remarks(&self.remarks[place.plies.clone()]) }
    }
}
