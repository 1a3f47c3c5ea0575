//! Choosing games from an archive, and decoding no more of it than that takes.

mod board;
mod book;
mod comparison;
mod condition;
mod copies;
mod experience;
mod feed;
mod filter;
mod found;
mod games;
pub(crate) mod index;
mod judges;
mod key_counts;
mod lines_from;
mod material;
mod moves;
mod next_moves;
mod notes;
mod numbers;
mod one_pass;
mod operand;
mod pieces;
mod ply_filter;
mod position;
mod ranges;
mod required_moves;
mod run;
mod scan;
mod search;
mod syntax;
mod task;
mod tree;

pub use book::Book;
pub(crate) use book::book;
pub use comparison::Comparison;
pub use condition::Condition;

pub(crate) use feed::{Feed, Gathered, Origin, Report};
pub use filter::Filter;
pub use found::Found;
pub(crate) use found::value;
pub use games::Games;
#[cfg(feature = "arrow")]
pub(crate) use key_counts::KeyCounts;
pub use material::MaterialPattern;
pub use moves::MovesPattern;
pub use numbers::Shard;
pub use pieces::PiecePattern;
pub use ply_filter::PlyFilter;
pub use position::PositionPattern;
pub use ranges::GameRanges;
pub(crate) use run::{count, duplicates, fold, run};
pub(crate) use task::{Adding, Task};
#[cfg(all(feature = "web", target_family = "wasm"))]
pub(crate) use {games::Stepper, next_moves::NextMoves, scan::Purpose};

pub(crate) use next_moves::tree;
pub use tree::{Branch, Tree};

use crate::container::ArchiveRef;
use crate::encoding::Encoding;
use crate::game::Depth;
use crate::values::{Outcome, Row};

/// Which games to read, and how much of each. The default is every game, with its comments.
#[derive(Clone, Debug, Default)]
pub struct Query {
    numbers: numbers::Numbers,
    filter: Filter,
    position: Option<PositionPattern>,
    variations: bool,
    copies: Copies,
    limit: Option<u64>,
    omitted: crate::duplicates::Omitted,
    pub(crate) encoding: Encoding,
    /// Whether the output does without the moves, so that a game that is cut short needs no warning.
    ignores_moves: bool,
    depth: Depth,
    /// Whether the original text is wanted too.
    text: bool,
    /// The names of the tags to decode, or `None` for all tags.
    tags: Option<Vec<String>>,
    other_text: OtherText,
    /// Tests that the output applies itself, such as those of a ply filter. Their tags are decoded too, and there is a
    /// warning if no game has one of them.
    later_tests: Vec<Condition>,
    pub(crate) threads: usize,
    progress: Progress,
}

/// Which copies of a game are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Copies {
    #[default]
    All,
    Staying,
    Dropped,
}

/// What becomes of text that is stored but is no game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum OtherText {
    /// It is named in a warning, except in a query for only some game numbers, which reads no extra blocks to look for
    /// it.
    #[default]
    Mentioned,
    /// It is always named in a warning.
    Named,
    /// It is handed to the task.
    Copied,
}

type ProgressFn = dyn Fn(u64) -> crate::error::Result<()> + Send + Sync;

#[derive(Clone, Default)]
struct Progress(Option<std::sync::Arc<ProgressFn>>);

impl Progress {
    fn tell(&self, games: u64) -> crate::error::Result<()> {
        self.0.as_ref().map_or(Ok(()), |tell| tell(games))
    }
}

impl std::fmt::Debug for Progress {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Progress").finish_non_exhaustive()
    }
}

impl Query {
    /// Keeps to these game numbers. After an earlier call, it keeps to those that both name.
    #[must_use]
    pub fn games(mut self, ranges: GameRanges) -> Self {
        self.numbers.ranges = Some(self.numbers.ranges.iter().fold(ranges, GameRanges::intersection));
        self
    }

    /// Keeps about this share of the games. The same seed gives the same game numbers.
    #[must_use]
    pub fn sample(mut self, share: f64, seed: u64) -> Self {
        self.numbers.sample = Some((share, seed));
        self
    }

    /// Keeps to the first part of a split that has about this share of the games, or to the rest. The two are disjoint,
    /// and together whole. Each further split is drawn anew, whatever its seed.
    #[must_use]
    pub fn split(mut self, share: f64, seed: u64, is_first: bool) -> Self {
        self.numbers.splits.push((share, seed, is_first));
        self
    }

    /// Keeps to one part of all games, and reads only the blocks that hold it.
    #[must_use]
    pub fn shard(mut self, shard: Shard) -> Self {
        self.numbers.shard = Some(shard);
        self
    }

    /// Among the games that pass the other tests, leaves out each duplicate of a game that stays and also has the
    /// duplicate's comments and variations. `docs/database.md` gives the rule. Unless a source is a pipe, the games are
    /// read twice, so that a copy without annotations can be dropped in favour of a later one with them.
    #[must_use]
    pub fn unique(self, unique: bool) -> Self {
        Self { copies: if unique { Copies::Staying } else { Copies::All }, ..self }
    }

    pub(crate) fn chooses_unique(&self) -> bool {
        matches!(self.copies, Copies::Staying)
    }

    /// Chooses exactly the games that [`Self::unique`] would leave out.
    #[must_use]
    pub fn duplicates(self) -> Self {
        Self { copies: Copies::Dropped, ..self }
    }

    /// Keeps to the first so many of the games that are chosen otherwise, and reads no further. An export that sorts
    /// keeps the first in its order.
    #[must_use]
    pub fn limit(self, games: u64) -> Self {
        Self { limit: Some(games), ..self }
    }

    /// The same query without its limit, and the limit.
    #[cfg(feature = "export")]
    pub(crate) fn unlimited(&self) -> (Self, Option<u64>) {
        (Self { limit: None, ..self.clone() }, self.limit)
    }

    /// A query for all of some games that this one has chosen already.
    #[cfg(feature = "export")]
    pub(crate) fn for_gathered(&self) -> Self {
        Self::default().encoding(self.encoding).threads(self.threads)
    }

    /// Leaves out these game numbers.
    #[must_use]
    pub fn without(mut self, ranges: &GameRanges) -> Self {
        self.numbers.excluded = Some(self.numbers.excluded.iter().fold(ranges.clone(), GameRanges::union));
        self
    }

    /// Adds a filter, or any one test. All of them must hold.
    #[must_use]
    pub fn filter(self, filter: impl Into<Filter>) -> Self {
        Self { filter: self.filter.and(filter), ..self }
    }

    /// Makes tests of positions, material and patterns see every line of a game, and so trees and books too.
    #[must_use]
    pub fn variations(self, variations: bool) -> Self {
        Self { variations, ..self }
    }

    /// Sets the encoding of the games' text, for conditions and for the names of duplicates. The default is UTF-8.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// Says that the output does without the games' moves.
    pub(crate) fn ignoring_moves(self, ignores_moves: bool) -> Self {
        Self { ignores_moves, ..self }
    }

    /// Its tests of tags, whose [`Condition::warnings`] a user should see.
    pub fn conditions(&self) -> &[Condition] {
        &self.filter.conditions
    }

    /// The query as it is run: with its position among its filters, and its encoding in its conditions.
    fn prepared(&self) -> Self {
        let mut query = self.clone();
        query = query.position.take().into_iter().fold(query, Self::filter);
        query.filter = query.filter.map_conditions(&|condition| self.encoded(condition));
        query.filter = if self.variations { query.filter.with_variations() } else { query.filter };
        query
    }

    /// For a further pass over the same games, which adds nothing to the warnings of the tests.
    pub(crate) fn silenced(self) -> Self {
        Self { filter: self.filter.map_conditions(&|condition| condition.silenced()), ..self }
    }

    /// Gives a condition the query's encoding, unless that is the default.
    pub(crate) fn encoded(&self, condition: Condition) -> Condition {
        if self.encoding == Encoding::default() { condition } else { condition.encoding(self.encoding) }
    }

    /// The same query, but also decoding all that a signature needs to tell duplicates apart.
    fn for_signatures(self) -> Self {
        let text = self.text || self.omitted.is_nothing();
        Self { depth: self.depth.max(Depth::Annotations), text, tags: None, ..self }
    }

    /// Says that the output strips these kinds of annotations, so that they are no reason to keep a duplicate.
    pub(crate) fn stripping(mut self, kinds: &[crate::values::Strip]) -> Self {
        self.omitted.annotations.extend(kinds);
        self
    }

    /// Says that the output shows no annotation, so that none is a reason to keep a duplicate.
    #[cfg(feature = "export")]
    pub(crate) fn without_annotations(self) -> Self {
        use crate::values::Strip;
        self.stripping(&[Strip::Comments, Strip::Variations, Strip::Nags])
    }

    /// Extends the warning that no game has a tested tag to the tags that tested columns are read from.
    pub(crate) fn seeking_tags_of_columns(mut self) -> Self {
        self.later_tests.extend(self.filter.conditions.iter().filter_map(Condition::of_its_tag));
        self
    }

    /// For checking the games that an edit has chosen: a query that reads `games`, and a function that says why it is
    /// uncertain that a game passes the tests, if it is. `None` if there are no tests.
    pub(crate) fn for_doubts(&self, games: GameRanges) -> Option<(Self, impl Fn(&Row) -> Option<String> + Sync)> {
        let filter = Some(self.prepared().filter).filter(|filter| !filter.is_empty())?;
        let depth = filter.depth().max(if filter.uses_moves() { Depth::Mainline } else { Depth::Tags });
        let query = Self { depth, text: depth == Depth::Text, ignores_moves: true, ..Self::default() };
        Some((query.games(games).threads(self.threads), move |row: &Row| filter.doubt_about(row)))
    }

    /// Adds a condition on a tag. All of them must hold.
    #[must_use]
    pub fn condition(self, condition: Condition) -> Self {
        self.filter(condition)
    }

    /// Keeps to games whose mainline reaches this position.
    #[must_use]
    pub fn position(self, position: PositionPattern) -> Self {
        Self { position: Some(position), ..self }
    }

    /// Decodes only tags and mainlines, which is quicker. Games then have no clocks or evaluations.
    #[must_use]
    pub fn mainline_only(self) -> Self {
        Self { depth: Depth::Mainline, text: false, ..self }
    }

    /// Gives games only these tags, in any letter case, besides `Result` and those that set the start.
    /// The others are not decoded unless these depend on them. [`Self::with_text`] needs them all.
    #[must_use]
    pub fn only_tags(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { tags: Some(names.into_iter().map(Into::into).chain(["Result".to_owned()]).collect()), ..self }
    }

    /// Sets exactly what is decoded of each game. `None` for `tags` means all tags.
    #[cfg(any(feature = "arrow", all(feature = "web", target_family = "wasm")))]
    pub(crate) fn decoding_only(
        self,
        depth: Depth,
        text: bool,
        tags: Option<Vec<String>>,
        later_tests: &[Condition],
    ) -> Self {
        Self { depth, text, tags, later_tests: later_tests.to_vec(), ..self }
    }

    /// Sets a function that a count, a fold or a tree calls after each block, with the number of the block's last game.
    /// An error from it stops the search.
    #[must_use]
    pub fn progress(self, tell: impl Fn(u64) -> crate::error::Result<()> + Send + Sync + 'static) -> Self {
        Self { progress: Progress(Some(std::sync::Arc::new(tell))), ..self }
    }

    fn wants_tag(&self, name: &[u8]) -> bool {
        self.text && self.depth >= Depth::Annotations
            || self.later_tests.iter().any(|test| test.concerns(name))
            || self.tags.as_ref().is_none_or(|tags| tags.iter().any(|tag| name.eq_ignore_ascii_case(tag.as_bytes())))
    }

    /// Also gives each game's original text.
    #[must_use]
    pub fn with_text(self) -> Self {
        Self { depth: Depth::Annotations, text: true, tags: None, ..self }
    }

    /// For an output that takes nothing of a game but its text.
    pub(crate) fn text_only(self) -> Self {
        Self { depth: Depth::Tags, text: true, tags: Some(Vec::new()), ignores_moves: true, ..self }
    }

    /// For an output that takes the clocks and scores of comments, but not their text.
    #[cfg(feature = "export")]
    pub(crate) fn without_comments(self) -> Self {
        Self { depth: Depth::Remarks, ..self }
    }

    /// Says that the output shows no players and no annotations, but perhaps variations.
    pub(crate) fn for_results(self, shows_variations: bool) -> Self {
        Self { omitted: crate::duplicates::Omitted::all_but_the_result(shows_variations), ..self }
    }

    /// For a tree or a book: keeps to the games that reach a position, and to their moves, results and ratings.
    fn for_moves_from(&self, position: &PositionPattern) -> Self {
        let depth = if self.variations { Depth::Annotations } else { Depth::Mainline };
        let query = Self { depth, text: false, ..self.clone() }.for_results(self.variations);
        query.filter(position.clone()).only_tags(Outcome::TAGS)
    }

    pub(crate) fn chooses_all(&self) -> bool {
        self.numbers.is_all()
            && self.limit.is_none()
            && self.filter.is_empty()
            && self.position.is_none()
            && self.copies == Copies::All
    }

    /// For an output that takes only the games' numbers.
    pub(crate) fn numbers_only(self) -> Self {
        Self { text: false, ..self.text_only() }
    }

    fn takes_only_text(&self) -> bool {
        self.depth == Depth::Tags && self.later_tests.is_empty() && self.tags.as_ref().is_some_and(Vec::is_empty)
    }

    /// The query for copying games to a new archive. With `exact` it reads their original text, and if it also chooses
    /// all games, any text that is no game. Otherwise it decodes them with all tags and annotations.
    pub(crate) fn for_copying(self, exact: bool) -> Self {
        let other_text = if exact && self.chooses_all() { OtherText::Copied } else { OtherText::Named };
        Self {
            other_text,
            ..if exact { self.text_only() } else { Self { depth: Depth::Annotations, tags: None, ..self } }
        }
    }

    /// Whether nothing from the game with this index on is wanted.
    fn ends_before(&self, index: u64) -> bool {
        self.other_text == OtherText::Mentioned && self.numbers.end_before(index)
    }

    /// The numbers of an archive's blocks, from `first` on, that may hold something wanted. `offset` games come before
    /// the archive.
    fn wanted_blocks(&self, archive: &ArchiveRef, offset: u64, first: usize) -> impl Iterator<Item = usize> {
        (first..archive.blocks()).filter(move |&number| {
            let games = archive.games_of(number);
            !self.numbers.runs(offset + games.start..offset + games.end).is_empty()
                || games.is_empty() && self.wants_other_text()
        })
    }

    fn wants_other_text(&self) -> bool {
        self.other_text != OtherText::Mentioned || self.numbers.ranges.is_none() && self.numbers.shard.is_none()
    }

    /// Sets the threads for [`Archive::count`](crate::Archive::count) and
    /// [`Archive::map`](crate::Archive::map). 0, the default, is one for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }
}
