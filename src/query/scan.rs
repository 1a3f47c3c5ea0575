//! Runs a query on one block or one chunk of PGN, the cheapest tests first: numbers, the index, tags, and then moves.

use std::sync::{Arc, Mutex};

use super::filter::Evidence;
use super::index::IndexPart;
use super::judges::Judges;
use super::notes::Notes;
use super::{Condition, Query};
use crate::batch::Batch;
use crate::codec::{BlockReader, Wanted};
use crate::container::{ArchiveRef, Block};
use crate::error::Result;
use crate::game::Depth;
use crate::parallel::locked;

/// What is wanted of the chosen games.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Count,
    /// The move after the position at which the filter held.
    NextMove,
    Read,
}

type AnyReader<'a> = Box<dyn BlockReader + 'a>;

self_cell::self_cell!(
    struct OpenBlock {
        owner: Block,
        #[covariant]
        dependent: AnyReader,
    }
);

enum Games {
    None,
    Block(OpenBlock),
    /// Games that were parsed from PGN. The first call of `Scan::next` takes them all.
    Text(Mutex<Option<Box<Batch>>>),
}

pub(crate) struct Scan {
    /// How many games of all sources come before it.
    pub(super) earlier: u64,
    /// For each game, whether it is chosen, if that is known before it is decoded.
    pub(super) answers: Vec<Option<bool>>,
    purpose: Purpose,
    source: Option<Arc<str>>,
    games: Games,
}

impl Scan {
    /// A scan with the answers that the games' numbers and the index give. It has no games to decode yet.
    fn new(query: &Query, notes: &Notes, games: std::ops::Range<u64>, purpose: Purpose, index: &IndexPart) -> Self {
        let earlier = games.start;
        let filter = &query.filter;
        let is_simple = query.filter.needs_its_board_test();
        let unknown = filter.judge(Evidence::default(), |_| None);
        let has_signatures = !filter.boards.is_empty() && index.has_signatures();
        let answer = |(game, is_chosen): (usize, bool)| match is_chosen {
            false => Some(false),
            true if has_signatures && is_simple => index.rules_out(game, &filter.boards[0]).then_some(false),
            true if has_signatures => {
                filter.judge(Evidence::default(), |board| index.rules_out(game, &filter.boards[board]).then_some(false))
            }
            true => unknown,
        };
        Self {
            earlier,
            answers: (0..).zip(query.numbers.choose(games)).map(answer).collect(),
            purpose,
            source: notes.source(),
            games: Games::None,
        }
    }

    /// A scan of the block `number` of an archive, which is read only if it is needed. `offset` games come before the
    /// archive.
    pub(super) fn stored(
        query: &Query,
        notes: &Notes,
        purpose: Purpose,
        archive: &ArchiveRef,
        number: usize,
        offset: u64,
    ) -> Result<Self> {
        let games = archive.games_of(number);
        let is_mere_count = purpose == Purpose::Count && query.filter.is_empty();
        let part = (!is_mere_count).then(|| archive.index_part(number)).flatten();
        let index = part.and_then(|part| IndexPart::new(part, games.clone())).unwrap_or_default();
        let scan = Self::new(query, notes, offset + games.start..offset + games.end, purpose, &index);
        if notes.seeks_tags() || scan.needed().contains(&true) {
            scan.open(query, notes, index.copy.map_or_else(|| archive.block(number), Ok)?)
        } else {
            Ok(scan)
        }
    }

    pub(super) fn of_block(query: &Query, notes: &Notes, purpose: Purpose, block: Block, offset: u64) -> Result<Self> {
        let first = offset + block.first_index;
        Self::new(query, notes, first..first + block.games as u64, purpose, &IndexPart::default())
            .open(query, notes, block)
    }

    pub(super) fn of_text(query: &Query, notes: &Notes, batch: Batch, earlier: u64) -> Self {
        notes.meet(
            batch
                .games
                .iter()
                .flat_map(|place| batch.game(place).tags().map(|(name, _)| name))
                .collect::<Vec<_>>()
                .into_iter(),
        );
        let scan =
            Self::new(query, notes, earlier..earlier + batch.games.len() as u64, Purpose::Read, &IndexPart::default());
        Self { games: Games::Text(Mutex::new(Some(Box::new(batch)))), ..scan }
    }

    fn open(mut self, query: &Query, notes: &Notes, block: Block) -> Result<Self> {
        let filter = &query.filter;
        let codec = block.settings.codec()?;
        if notes.seeks_tags() {
            notes.meet(codec.tag_names(&block)?.iter().map(Vec::as_slice));
        }
        // Where moves and tags come out of one stream, the tags are tested on the way.
        if self.answers.contains(&None)
            && !filter.conditions.is_empty()
            && (filter.boards.is_empty() || codec.has_cheap_columns())
        {
            self.test_tags(query, notes, &block, true)?;
        }
        let games = self.needed();
        let is_open = self.answers.contains(&None);
        if games.contains(&true) {
            let depth = if self.purpose == Purpose::Read { query.depth } else { Depth::Mainline };
            let depth = if is_open { depth.max(filter.depth()).max(Depth::Mainline) } else { depth };
            let tags = &|name: &[u8]| {
                self.purpose != Purpose::Count && query.wants_tag(name) || is_open && filter.reads_tag(name)
            };
            let text = self.purpose == Purpose::Read && query.text || depth == Depth::Text;
            let markers = self.purpose != Purpose::Count || !filter.conditions.is_empty();
            self.games = Games::Block(OpenBlock::try_new(block, |block| {
                codec.open(block, Wanted { games, depth, text, markers, tags })
            })?);
        }
        Ok(self)
    }

    /// Settles as many `answers` as it can without decoding moves. With `by_distinct`, games with the same tags are
    /// tested once. If a value then calls for a warning, all games are tested again one by one, since warnings count
    /// games.
    fn test_tags(&mut self, query: &Query, notes: &Notes, block: &Block, by_distinct: bool) -> Result<()> {
        let filter = &query.filter;
        let games = self.answers.iter().map(Option::is_none).collect();
        let mut batch = Batch { source: self.source.clone(), ..Batch::default() };
        let has_shapes = filter.conditions.iter().any(|condition| condition.depth() == Depth::Shapes);
        let depth = if has_shapes { Depth::Shapes } else { Depth::Tags };
        let wanted = Wanted { games, depth, text: false, markers: true, tags: &|name| filter.reads_tag(name) };
        let mut reader = block.settings.codec()?.open(block, wanted)?;
        let may_skip = by_distinct && filter.conditions.iter().all(Condition::reads_only_tags);
        let repeats = may_skip.then(|| reader.keep_distinct()).flatten();
        let trials = repeats.as_ref().map(|_| filter.on_trial());
        let mut answers = self.answers.clone();
        while reader.next(&mut batch, None)? {
            for place in &batch.games {
                let row = batch.row(place, self.earlier);
                let evidence = Evidence { conditions: trials.as_deref(), ..Evidence::of(&row, depth) };
                answers[place.index] = filter.judge(evidence, |_| None);
                if has_shapes && filter.uses_moves() {
                    notes.used(&row);
                }
            }
        }
        if trials.iter().flatten().any(Condition::has_met_odd_values) {
            return self.test_tags(query, notes, block, false);
        }
        repeats.into_iter().flatten().for_each(|[game, first]| answers[game] = answers[first]);
        self.answers = answers;
        Ok(())
    }

    fn needs(&self, game: usize) -> bool {
        self.answers[game].is_none_or(|is_chosen| is_chosen && self.purpose != Purpose::Count)
    }

    /// For each game, whether it has to be decoded.
    fn needed(&self) -> Vec<bool> {
        (0..self.answers.len()).map(|game| self.needs(game)).collect()
    }

    /// How many chosen games are in no batch, since they are only counted.
    pub(super) fn undecoded(&self) -> usize {
        self.answers.iter().filter(|&&answer| answer == Some(true) && self.purpose == Purpose::Count).count()
    }

    /// Fills `batch` with the next few chosen games, perhaps none. False at the end. Any number of threads may take
    /// turns.
    pub(super) fn next(&self, query: &Query, notes: &Notes, batch: &mut Batch) -> Result<bool> {
        let further_plies = match self.purpose {
            Purpose::Count if query.filter.depth() <= Depth::Shapes => 0,
            Purpose::NextMove if query.filter.depth() <= Depth::Shapes => 1,
            _ => usize::MAX,
        };
        let mut judges =
            Judges::new(&query.filter, notes, &self.answers, self.earlier, self.source.as_deref(), further_plies);
        let goes_on = match &self.games {
            Games::None => false,
            Games::Block(block) => {
                block.borrow_dependent().next(batch, (!query.filter.is_empty()).then_some(&mut judges))?
            }
            Games::Text(text) => locked(text).take().map(|text| *batch = *text).is_some(),
        };
        batch.source.clone_from(&self.source);
        let mut games = std::mem::take(&mut batch.games);
        games.retain(|place| {
            let row = || batch.row(place, self.earlier);
            let answer = judges.answer(place.index);
            let is_chosen = goes_on && answer.unwrap_or_else(|| query.filter.holds_for(&row()));
            if goes_on
                && place.problem.is_some()
                && (is_chosen && !query.ignores_moves || answer.is_none() && query.filter.uses_moves())
            {
                notes.used(&row());
            }
            is_chosen
        });
        batch.games = games;
        Ok(goes_on)
    }
}
