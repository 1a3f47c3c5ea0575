//! Runs a query on one block or one chunk of PGN, the cheapest tests first: numbers, the index, tags, and then moves.

use std::sync::{Arc, Mutex};

use super::filter::Evidence;
use super::index::{BlockIndex, Lookup, Need, Signatures};
use super::judges::Judges;
use super::notes::Notes;
use super::{Condition, Filter, Query, Tree};
use crate::batch::Batch;
use crate::codec::{BlockReader, Wanted, Watch};
use crate::container::{ArchiveRef, Block};
use crate::error::Result;
use crate::game::{Depth, Game, GameNumber};
use crate::parallel::locked;

/// What is wanted of the chosen games.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Count,
    /// The move after the position at which the filter held.
    NextMove,
    Read,
}

/// What a search knows of a whole archive before it scans any block.
pub(super) struct Stored {
    purpose: Purpose,
    /// How many games come before the archive.
    offset: u64,
    /// Whether the search is for a position that every chosen game must reach.
    seeks_position: bool,
    pub(super) lookup: Lookup,
}

impl Stored {
    /// Asks the archive's index for the query's position, if there are both.
    pub(super) fn new(
        query: &Query,
        notes: &Notes,
        purpose: Purpose,
        archive: &ArchiveRef,
        offset: u64,
    ) -> Result<Self> {
        let filter = &query.filter;
        let need = if filter.len() > 1 {
            Need::TestedGames
        } else if purpose == Purpose::NextMove && query.numbers.is_all() {
            Need::Tree
        } else {
            Need::Games
        };
        let position = filter.required_position();
        let lookup =
            position.map(|position| Lookup::new(archive, position, need, offset)).transpose()?.unwrap_or_default();
        let chosen = lookup.cut_short.iter().filter(|&&game| query.numbers.choose(game..game + 1) == [true]);
        notes.used_from_index(chosen.map(|&game| GameNumber::after(game)));
        Ok(Self { purpose, offset, seeks_position: position.is_some(), lookup })
    }

    fn games_of(&self, archive: &ArchiveRef, block: usize) -> std::ops::Range<u64> {
        let games = archive.games_of(block);
        self.offset + games.start..self.offset + games.end
    }

    /// Whether a block is to be scanned. While it is not known that any game has some tag, all are.
    pub(super) fn leaves_open(&self, notes: &Notes, archive: &ArchiveRef, block: usize) -> bool {
        !self.lookup.settles(self.games_of(archive, block)) || notes.seeks_tags()
    }
}

type AnyReader<'a> = Option<Box<dyn BlockReader + 'a>>;

self_cell::self_cell!(
    struct OpenBlock {
        owner: Block,
        #[covariant]
        dependent: AnyReader,
    }
);

impl OpenBlock {
    /// Makes the reader ready for the wanted games. It keeps what it has decoded before, if it can.
    fn start(&mut self, wanted: Wanted) -> Result<()> {
        self.with_dependent_mut(|block, reader| {
            if !reader.as_mut().map_or(Ok(false), |reader| reader.restart(&wanted))? {
                *reader = Some(block.settings.codec()?.open(block, wanted)?);
            }
            Ok(())
        })
    }

    fn with_reader<T: Default>(&mut self, work: impl FnOnce(&mut dyn BlockReader) -> T) -> T {
        self.with_dependent_mut(|_, reader| reader.as_mut().map(|reader| work(reader.as_mut())).unwrap_or_default())
    }

    fn next(&self, batch: &mut Batch, watch: Option<&mut dyn Watch>) -> Result<bool> {
        self.borrow_dependent().as_ref().map_or(Ok(false), |reader| reader.next(batch, watch))
    }
}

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
    /// What is left of the query's filter once the tags have answered all but its test of the board.
    rest_of_filter: Option<Filter>,
    /// For a tree: what the games played that were counted in groups, and so are in no batch.
    tree: Mutex<Tree>,
    games: Games,
}

impl Scan {
    /// A scan with the answers that the games' numbers and the index give. It has no games to decode yet.
    fn new(
        query: &Query,
        notes: &Notes,
        games: std::ops::Range<u64>,
        purpose: Purpose,
        signatures: &Signatures,
    ) -> Self {
        let earlier = games.start;
        let filter = &query.filter;
        let is_simple = query.filter.needs_its_board_test();
        let unknown = filter.judge(Evidence::default(), |_| None);
        let has_signatures = !signatures.is_empty();
        let answer = |(game, is_chosen): (usize, bool)| match is_chosen {
            false => Some(false),
            true if has_signatures && is_simple => signatures.rules_out(game, &filter.boards[0]).then_some(false),
            true if has_signatures => filter
                .judge(Evidence::default(), |board| signatures.rules_out(game, &filter.boards[board]).then_some(false)),
            true => unknown,
        };
        Self {
            earlier,
            answers: (0..).zip(query.numbers.choose(games)).map(answer).collect(),
            purpose,
            source: notes.source(),
            rest_of_filter: None,
            tree: Mutex::default(),
            games: Games::None,
        }
    }

    /// A scan of the block `number` of an archive, which is read only if it is needed.
    pub(super) fn stored(
        query: &Query,
        notes: &Notes,
        stored: &Stored,
        archive: &ArchiveRef,
        number: usize,
    ) -> Result<Self> {
        let Stored { purpose, lookup, .. } = stored;
        let filter = &query.filter;
        let games = stored.games_of(archive, number);
        let is_mere_count = *purpose == Purpose::Count && filter.is_empty();
        // An index on a server pays only where it rules most blocks out.
        let index = archive.index().filter(|index| !is_mere_count && (!index.is_remote || stored.seeks_position));
        let block = BlockIndex::new(archive, number, index)?;
        let signatures = if filter.boards.is_empty() { Signatures::default() } else { block.signatures()? };
        let mut scan = Self::new(query, notes, games.clone(), *purpose, &signatures);
        for settled in lookup.settled_within(games.clone()) {
            scan.answers[(settled.start - games.start) as usize..(settled.end - games.start) as usize]
                .fill(Some(false));
        }
        if notes.seeks_tags() || scan.needed().contains(&true) {
            scan.open(query, notes, block.block()?)
        } else {
            Ok(scan)
        }
    }

    pub(super) fn of_block(query: &Query, notes: &Notes, purpose: Purpose, block: Block, offset: u64) -> Result<Self> {
        let first = offset + block.first_index;
        Self::new(query, notes, first..first + block.games as u64, purpose, &Signatures::default())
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
            Self::new(query, notes, earlier..earlier + batch.games.len() as u64, Purpose::Read, &Signatures::default());
        Self { games: Games::Text(Mutex::new(Some(Box::new(batch)))), ..scan }
    }

    fn open(mut self, query: &Query, notes: &Notes, block: Block) -> Result<Self> {
        let filter = &query.filter;
        let codec = block.settings.codec()?;
        if notes.seeks_tags() {
            notes.meet(codec.tag_names(&block)?.iter().map(Vec::as_slice));
        }
        let mut block = OpenBlock::new(block, |_| None);
        // Where moves and tags come out of one stream, the tags are tested on the way.
        if self.answers.contains(&None)
            && !filter.conditions.is_empty()
            && (filter.boards.is_empty() || codec.has_cheap_columns())
        {
            self.test_tags(filter, notes, &mut block, true)?;
        }
        let filter = self.rest_of_filter.as_ref().unwrap_or(filter);
        let games = self.needed();
        let is_open = self.answers.contains(&None);
        if games.contains(&true) {
            let depth = if self.purpose == Purpose::Count { Depth::Mainline } else { query.depth };
            let depth = if is_open { depth.max(filter.depth()).max(Depth::Mainline) } else { depth };
            let tags = &|name: &[u8]| {
                self.purpose != Purpose::Count && query.wants_tag(name) || is_open && filter.reads_tag(name)
            };
            let text = self.purpose == Purpose::Read && query.text || depth == Depth::Text;
            let markers = self.purpose != Purpose::Count || !filter.conditions.is_empty();
            block.start(Wanted { games, depth, text, markers, tags, runs: filter.required_runs() })?;
            self.count_common_openings(filter, notes, &mut block);
            self.games = Games::Block(block);
        }
        Ok(self)
    }

    /// For the tree of a position near the start, counts at once the games that begin alike, and takes them from the
    /// reader.
    fn count_common_openings(&self, filter: &Filter, notes: &Notes, block: &mut OpenBlock) {
        let is_near = filter.required_position().is_some_and(|position| position.is_near_the_start());
        if self.purpose == Purpose::NextMove && is_near && filter.len() == 1 {
            let mut judges = Judges::new(filter, notes, &self.answers, self.earlier, None, 1);
            for opening in block.with_reader(|reader| reader.take_common_openings(&mut judges, self.earlier)) {
                let game = Game { plies: opening.plies, ..Game::default() };
                locked(&self.tree).add(game.lend(), game.plies.len() - 1, &opening.outcomes);
            }
        }
    }

    /// What the games played that were counted in groups. It is given once.
    pub(super) fn take_tree(&self) -> Tree {
        std::mem::take(&mut locked(&self.tree))
    }

    /// Settles as many `answers` as it can without decoding moves. With `by_distinct`, games with the same tags are
    /// tested once. If a value then calls for a warning, all games are tested again one by one, since warnings count
    /// games.
    fn test_tags(&mut self, filter: &Filter, notes: &Notes, block: &mut OpenBlock, by_distinct: bool) -> Result<()> {
        let games = self.answers.iter().map(Option::is_none).collect();
        let mut batch = Batch { source: self.source.clone(), ..Batch::default() };
        let has_shapes = filter.conditions.iter().any(|condition| condition.depth() == Depth::Shapes);
        let depth = if has_shapes { Depth::Shapes } else { Depth::Tags };
        block.start(Wanted {
            games,
            depth,
            text: false,
            markers: true,
            tags: &|name| filter.reads_tag(name),
            runs: Vec::new(),
        })?;
        let may_skip = by_distinct && filter.conditions.iter().all(Condition::reads_only_tags);
        let repeats = may_skip.then(|| block.with_reader(|reader| reader.keep_distinct())).flatten();
        let trials = repeats.as_ref().map(|_| filter.on_trial());
        let mut answers = self.answers.clone();
        // A test of the board that must hold is taken to do so. A game that passes then depends on that test alone.
        let board = filter.needs_its_board_test().then_some(true);
        let mut are_tags_done = board.is_some();
        while block.next(&mut batch, None)? {
            for place in &batch.games {
                let row = batch.row(place, self.earlier);
                let evidence = Evidence { conditions: trials.as_deref(), ..Evidence::of(&row, depth) };
                let answer = filter.judge(evidence, |_| board);
                are_tags_done &= answer.is_some();
                answers[place.index] = answer.filter(|&holds| !holds || board.is_none());
                if has_shapes && filter.uses_moves() {
                    notes.used(&row);
                }
            }
        }
        if trials.iter().flatten().any(Condition::has_met_odd_values) {
            return self.test_tags(filter, notes, block, false);
        }
        repeats.into_iter().flatten().for_each(|[game, first]| answers[game] = answers[first]);
        self.answers = answers;
        self.rest_of_filter = are_tags_done.then(|| filter.of_boards());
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
        let filter = self.rest_of_filter.as_ref().unwrap_or(&query.filter);
        let further_plies = match self.purpose {
            Purpose::Count if filter.depth() <= Depth::Shapes => 0,
            Purpose::NextMove if filter.depth() <= Depth::Shapes => 1,
            _ => usize::MAX,
        };
        let mut judges = Judges::new(filter, notes, &self.answers, self.earlier, self.source.as_deref(), further_plies);
        let goes_on = match &self.games {
            Games::None => false,
            Games::Block(block) => block.next(batch, (!filter.boards.is_empty()).then_some(&mut judges))?,
            Games::Text(text) => locked(text).take().map(|text| *batch = *text).is_some(),
        };
        batch.source.clone_from(&self.source);
        let mut games = std::mem::take(&mut batch.games);
        games.retain(|place| {
            let row = || batch.row(place, self.earlier);
            let answer = judges.answer(place.index);
            let is_chosen = goes_on && answer.unwrap_or_else(|| filter.holds_for(&row()));
            if goes_on
                && place.problem.is_some()
                && (is_chosen && !query.ignores_moves || answer.is_none() && filter.uses_moves())
            {
                notes.used(&row());
            }
            is_chosen
        });
        batch.games = games;
        Ok(goes_on)
    }
}
