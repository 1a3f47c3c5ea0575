//! Follows the games of a batch through a filter while they are decoded: first their tags, then their positions.

use super::Filter;
use super::filter::Evidence;
use super::notes::Notes;
use crate::codec::{Screen, Verdict, Watch};
use crate::game::{AnyPosition, Depth, GameNumber, GameRef};
use crate::rules::View;
use crate::values::Row;

pub(super) struct Judges<'a> {
    filter: &'a Filter,
    notes: &'a Notes,
    /// For each game of the block, whether it is chosen, if that was known before decoding. `earlier` counts the games
    /// before the block.
    known: &'a [Option<bool>],
    earlier: u64,
    source: Option<&'a str>,
    further_plies: usize,
    /// The index in the block of the batch's first game. For each game from there on, `answers` has one entry, `tags`
    /// has one for each condition, and `boards` one for each test of the board.
    first: usize,
    answers: Vec<Option<bool>>,
    tags: Vec<Option<bool>>,
    boards: Vec<(Option<bool>, Option<View>)>,
}

impl<'a> Judges<'a> {
    pub(super) fn new(
        filter: &'a Filter,
        notes: &'a Notes,
        known: &'a [Option<bool>],
        earlier: u64,
        source: Option<&'a str>,
        further_plies: usize,
    ) -> Self {
        let (first, answers, tags, boards) = Default::default();
        Self { filter, notes, known, earlier, source, further_plies, first, answers, tags, boards }
    }

    /// Whether the game with this index is chosen. `None` if that takes more of the game than has been seen.
    pub(super) fn answer(&self, index: usize) -> Option<bool> {
        self.known[index].or_else(|| *self.answers.get(index.checked_sub(self.first)?)?)
    }
}

fn verdict(answer: Option<bool>) -> Verdict {
    answer.map_or(Verdict::Open, |holds| if holds { Verdict::Match } else { Verdict::NoMatch })
}

impl Watch for Judges<'_> {
    fn reads_tag(&self, name: &[u8]) -> bool {
        self.filter.reads_tag(name)
    }

    fn reads_games(&self) -> bool {
        !self.filter.conditions.is_empty()
    }

    fn judges_by_positions(&self) -> bool {
        // With one test of the board that must hold, tags that make a game fail do so before its moves are seen.
        !self.reads_games() || self.filter.needs_its_board_test()
    }

    fn begin(&mut self, index: usize, game: Option<GameRef>) -> Verdict {
        self.first = if self.answers.is_empty() { index } else { self.first };
        let filter = self.filter;
        let slot = index - self.first;
        self.answers.resize(slot + 1, None);
        self.tags.resize((slot + 1) * filter.conditions.len(), None);
        self.boards.resize((slot + 1) * filter.boards.len(), (None, None));
        self.answers[slot] = self.known[index];
        if let Some(game) = game {
            let row = Row::new(game, Some(GameNumber::after(self.earlier + index as u64)), None).of_source(self.source);
            let tags = &mut self.tags[slot * filter.conditions.len()..];
            self.answers[slot] = self.known[index]
                .or_else(|| filter.judge(Evidence { answers: tags, ..Evidence::of(&row, Depth::Shapes) }, |_| None));
            if self.answers[slot] != Some(false) && game.is_cut_short() && filter.uses_moves() {
                self.notes.used(&row);
            }
        }
        verdict(self.answers[slot])
    }

    fn screen(&self) -> Screen {
        self.filter.screen()
    }

    fn see(&mut self, index: usize, ply: usize, position: Option<&AnyPosition>, last: bool) -> Verdict {
        let filter = self.filter;
        let slot = index - self.first;
        if self.answers[slot].is_some() {
            return verdict(self.answers[slot]);
        }
        let boards = &mut self.boards[slot * filter.boards.len()..];
        let mut has_news = false;
        let mut is_open = false;
        for (test, (found, memory)) in filter.boards.iter().zip(&mut *boards).filter(|(_, (found, _))| found.is_none())
        {
            *found = match position.map(|position| test.judge(position, ply, memory)) {
                Some(Verdict::Open) if !last => None,
                verdict => Some(verdict == Some(Verdict::Match)),
            };
            has_news |= found.is_some();
            is_open |= found.is_none();
        }
        if has_news {
            let answers = &mut self.tags[slot * filter.conditions.len()..];
            self.answers[slot] = filter.judge(Evidence { answers, ..Evidence::default() }, |board| boards[board].0);
        }
        // If all tests of the board are settled and the filter is not, the game is kept, to be judged later by its
        // comments or its text.
        verdict(self.answers[slot].or((!is_open).then_some(true)))
    }

    fn further_plies(&self) -> usize {
        self.further_plies
    }
}
