//! Runs a query on one block, the cheapest tests first: numbers, the index, tags, and then moves.

use std::sync::{Mutex, OnceLock};

use super::filter::{Judge, Test};
use super::index::IndexPart;
use super::{Filter, Found, Query};
use crate::archive::{ArchiveRef, Block};
use crate::columns::{Decoder, Depth, PAGE_GAMES, Page, PageMoves, Verdict, Watch};
use crate::moves::Walker;
use crate::parallel::{self, locked};
use crate::pgn::{Entry, Writer};
use crate::{GameNumber, Result};

/// A block whose games have been judged as far as that takes no moves from it.
pub(crate) struct Sifted {
    /// Its first game's place among those of all sources.
    pub(super) first: u64,
    /// For each game, whether it is chosen, if that is known.
    pub(super) answers: Vec<Option<bool>>,
    pub(super) index: Option<IndexPart>,
    /// The games that are cut short, among those whose moves were used.
    pub(super) cut: Mutex<Vec<usize>>,
    /// It is read only if it is needed.
    block: Option<Block>,
}

/// A block in an archive that can be read in any order, or one in hand.
pub(crate) enum Unit<'a> {
    Stored(&'a ArchiveRef<'a>, usize),
    Read(Block),
}

/// What is wanted of the chosen games.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Count,
    /// The move after the position at which the filter held.
    NextMove,
    Read,
}

impl Sifted {
    /// `offset` games come before those of the unit's archive.
    pub(super) fn new(query: &Query, unit: Unit, offset: u64, purpose: Purpose) -> Result<Self> {
        let (filter, games) = (
            &query.filter,
            match &unit {
                Unit::Stored(archive, number) => archive.games_of(*number),
                Unit::Read(block) => block.first_index..block.first_index + block.games as u64,
            },
        );
        let index = match unit {
            Unit::Stored(archive, number) if !filter.boards.is_empty() => {
                archive.index_part(number).and_then(IndexPart::new)
            }
            _ => None,
        };
        let on_board = |game: usize, test| {
            if let Test::Board(place) = test { index.as_ref()?.test(game, &filter.boards[place]) } else { None }
        };
        let chosen = query.numbers.choose(offset + games.start..offset + games.end);
        let mut answers: Vec<_> = (0..)
            .zip(chosen)
            .map(|(game, chosen)| if chosen { filter.decide(|test| on_board(game, test)) } else { Some(false) })
            .collect();

        let is_needed = |game: usize| match answers[game] {
            Some(true) => {
                purpose == Purpose::Read
                    || purpose == Purpose::NextMove && !index.as_ref().is_some_and(|index| index.has(game))
            }
            answer => answer.is_none(),
        };
        let block = match unit {
            Unit::Stored(archive, number) => {
                (0..answers.len()).any(is_needed).then(|| archive.block(number)).transpose()?
            }
            Unit::Read(block) => Some(block),
        };
        let mut cut = Vec::new();
        // Where the moves must be decoded anyway, the tags are tested on the way.
        if let (Some(block), Some(depth @ (Depth::Tags | Depth::Shapes))) = (&block, filter.depth())
            && (filter.boards.is_empty() || index.is_some())
        {
            let end = answers.iter().rposition(Option::is_none).map_or(0, |last| last + 1);
            let (columns, mut page) = (Steps::new(block, end, depth, &|name| concerns(filter, name))?, Page::default());
            while columns.next(&mut page)? {
                for (number, game) in (page.first..).zip(page.games()) {
                    let test = |test| {
                        if let Test::Tag(place) = test {
                            filter.conditions[place]
                                .decide(&row_of(game, offset + games.start + number as u64, None), depth)
                        } else {
                            on_board(number, test)
                        }
                    };
                    cut.extend(
                        (answers[number].is_none() && filter.uses_moves() && game.entry.game.is_cut_short())
                            .then_some(number),
                    );
                    answers[number] = answers[number].or_else(|| filter.decide(test));
                }
            }
        }
        Ok(Self { first: offset + games.start, answers, index, cut: cut.into(), block })
    }
}

fn row_of<'a>(game: &'a crate::columns::PageGame, index: u64, text: Option<&'a [u8]>) -> crate::values::Row<'a> {
    crate::values::Row::new(game.entry.game.lend(), Some(GameNumber::after(index)), text)
}

fn concerns(filter: &Filter, name: &[u8]) -> bool {
    filter.conditions.iter().any(|condition| condition.concerns(name))
}

/// Hands out the pages of a block's columns, to any number of threads.
struct Steps<'a> {
    block: &'a Block,
    /// The decoder with the games that it has done, and the moves. `None` if no game is needed.
    halves: Option<(Mutex<(Decoder<'a>, usize)>, PageMoves<'a>)>,
    end: usize,
    text_is_right: OnceLock<bool>,
}

impl<'a> Steps<'a> {
    fn new(block: &'a Block, end: usize, depth: Depth, tags: &dyn Fn(&[u8]) -> bool) -> Result<Self> {
        let halves =
            (end > 0).then(|| block.columns()?.open(depth, tags).ok_or_else(|| block.undecodable())).transpose()?;
        Ok(Self {
            block,
            halves: halves.map(|(decoder, moves)| (Mutex::new((decoder, 0)), moves)),
            end,
            text_is_right: OnceLock::new(),
        })
    }

    fn next(&self, page: &mut Page) -> Result<bool> {
        let Some((decoder, _)) = &self.halves else { return Ok(false) };
        let (decoder, done) = &mut *locked(decoder);
        if *done >= self.end || !decoder.next_page(page) {
            return Ok(false);
        }
        *done += page.games().len();
        // Only the text's checksum tells whether such tags were read rightly.
        let is_right = !decoder.met_escaped_line_feed()
            || *self.text_is_right.get_or_init(|| parallel::alone(|| self.block.text()).is_ok());
        page.whole().filter(|()| is_right).map(|()| true).ok_or_else(|| self.block.undecodable())
    }
}

/// Decodes the games of a block that are chosen or still in question.
pub(super) struct Scan<'a> {
    sifted: &'a Sifted,
    steps: Option<Steps<'a>>,
    purpose: Purpose,
    depth: Depth,
}

struct Judges<'a> {
    filter: &'a Filter,
    judges: [Judge; PAGE_GAMES],
    further_plies: usize,
}

impl Watch for Judges<'_> {
    fn see(&mut self, game: usize, ply: usize, position: Option<&Walker>, last: bool) -> Verdict {
        self.judges[game].see(self.filter, ply, position, last)
    }

    fn further_plies(&self) -> usize {
        self.further_plies
    }
}

impl<'a> Scan<'a> {
    pub(super) fn new(query: &Query, sifted: &'a Sifted, purpose: Purpose) -> Result<Self> {
        let is_open = sifted.answers.contains(&None);
        let depth = if purpose == Purpose::Read { query.depth } else { Depth::Mainline }.max(if is_open {
            query.filter.depth().unwrap_or(Depth::Tags).max(Depth::Mainline)
        } else {
            Depth::Tags
        });
        let mut scan = Self { sifted, steps: None, purpose, depth };
        let end = (0..sifted.answers.len()).rposition(|game| scan.needs(game)).map_or(0, |last| last + 1);
        let wanted = |name: &[u8]| {
            purpose != Purpose::Count && query.wants_tag(name) || is_open && concerns(&query.filter, name)
        };
        scan.steps = sifted.block.as_ref().map(|block| Steps::new(block, end, depth, &wanted)).transpose()?;
        Ok(scan)
    }

    /// Whether a game has to be decoded.
    pub(super) fn needs(&self, game: usize) -> bool {
        match (self.sifted.answers[game], self.purpose) {
            (Some(true), Purpose::NextMove) => !self.sifted.index.as_ref().is_some_and(|index| index.has(game)),
            (answer, purpose) => answer.is_none_or(|chosen| chosen && purpose == Purpose::Read),
        }
    }

    /// Fills `page` with the next games, and marks those that were needed and are chosen. False if there are no more.
    pub(super) fn next_page(&self, query: &Query, page: &mut Page) -> Result<bool> {
        let Some(steps @ Steps { halves: Some((_, moves)), .. }) = &self.steps else { return Ok(false) };
        if !steps.next(page)? {
            return Ok(false);
        }
        let (filter, answers) = (&query.filter, &self.sifted.answers[page.first..]);
        let further_plies = match self.purpose {
            Purpose::Count => 0,
            Purpose::NextMove => 1,
            Purpose::Read => usize::MAX,
        };
        let mut judges = Judges { filter, judges: Default::default(), further_plies };
        // A test of the final position takes whole games.
        let afterwards = filter.depth() >= Some(Depth::Mainline) && self.sifted.answers.contains(&None);
        for (((number, game), judge), answer) in
            (page.first..).zip(page.games_mut()).zip(&mut judges.judges).zip(answers)
        {
            judge.answer = answer.filter(|_| self.purpose == Purpose::Read);
            game.chosen = self.needs(number)
                && (afterwards
                    || judge
                        .answer
                        .or_else(|| judge.start(filter, &row_of(game, self.sifted.first + number as u64, None)))
                        != Some(false));
            if game.chosen && game.entry.game.is_cut_short() && (!query.ignores_moves || filter.uses_moves()) {
                locked(&self.sifted.cut).push(number);
            }
        }
        if self.depth >= Depth::Mainline {
            moves.mainlines(page, (!afterwards).then_some(&mut judges));
        }
        moves.annotations(page);
        let (mut writer, mut text) = (Writer::default(), Vec::new());
        for (index, game) in (self.sifted.first + page.first as u64..)
            .zip(page.games_mut())
            .filter(|(_, game)| afterwards && game.chosen)
        {
            text.clear();
            if self.depth == Depth::Text {
                writer.write(&game.entry.game, &game.entry.layout, &mut text);
            }
            game.chosen = filter.holds_for(&row_of(game, index, Some(&text)));
        }
        page.whole().map(|()| true).ok_or_else(|| steps.block.undecodable())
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
        found.number = GameNumber::after(self.sifted.first + (page.first + index) as u64);
        let Entry { game, layout } = &mut page.games_mut()[index].entry;
        if let (Depth::Text, Some(steps)) = (query.depth, &self.steps) {
            let text = found.text.get_or_insert_default();
            text.clear();
            writer.write(game, layout, text).ok_or_else(|| steps.block.undecodable())?;
        }
        std::mem::swap(game, &mut found.game);
        Ok(())
    }
}
