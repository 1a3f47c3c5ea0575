//! Counts games into their groups.

use rustc_hash::{FxHashMap, FxHashSet};
use shakmaty::Color;
use twox_hash::XxHash3_64;

use super::elo::{PairSums, Results};
use super::keys::{self, By};
use super::pairs::{self, Meeting, Pairs};
use crate::error::Result;
use crate::files::Database;
use crate::game::{Depth, GameNumber, GameResult};
use crate::query::{self, Adding, Query};
use crate::values::{Date, Outcome, Row};

/// Pairs are looked for where at most so many players take part, or where most games have a start of their own. That
/// spares a large database of people's games a pass over its moves.
const MOST_PLAYERS_OF_MATCH: usize = 1000;

/// What is counted for a group, from the side of its player, or else of White.
#[derive(Clone, Default)]
pub(super) struct Group {
    pub(super) first_game: Option<GameNumber>,
    pub(super) games: u64,
    pub(super) results: Results,
    /// Those against rated opponents.
    pub(super) rated_results: Results,
    /// How many of the lost and of the drawn games were no win for Black and no draw, such as `0-0` and `1/2-0`.
    pub(super) odd_results: [u64; 2],
    /// The count and the sum of the ratings: the opponents' for a player, and otherwise both sides'.
    ratings: [u64; 2],
    /// The first and the last whole date.
    pub(super) dates: Option<[Date; 2]>,
    pub(super) pairs: PairSums,
}

impl Group {
    pub(super) fn mean_rating(&self) -> Option<f64> {
        let [count, sum] = self.ratings;
        (count > 0).then(|| sum as f64 / count as f64)
    }

    /// `player` is the side that the group is about, if it is about a player.
    #[inline]
    fn add(&mut self, game: &Counted, player: Option<Color>) {
        let side = player.unwrap_or(Color::White);
        let Outcome { number, result, ratings } = game.outcome;
        self.first_game.get_or_insert(number);
        self.games += 1;
        if let Some(halves) = game.halves(side).map(usize::from) {
            self.results.0[halves] += 1;
            self.rated_results.0[halves] += u64::from(ratings.get(!side).is_some());
            if !matches!(result, GameResult::WhiteWins | GameResult::BlackWins | GameResult::Draw) {
                self.odd_results[halves.min(1)] += 1;
            }
        }
        for rating in [*ratings.get(!side), ratings.get(side).filter(|_| player.is_none())].into_iter().flatten() {
            self.ratings = [self.ratings[0] + 1, self.ratings[1] + u64::from(rating)];
        }
        if let Some(date) = game.date {
            let order = |date: &Date| (date.year, date.month, date.day);
            let [first, last] = self.dates.get_or_insert([date; 2]);
            *first = std::cmp::min_by_key(*first, date, order);
            *last = std::cmp::max_by_key(*last, date, order);
        }
    }
}

/// What the groups need of a game.
struct Counted {
    outcome: Outcome,
    date: Option<Date>,
    /// Where the key of its group ends in `Page::keys`, for White and, if the groups are of players, for Black.
    key_ends: [usize; 2],
    /// Hashes of White's and of Black's name.
    players: [u64; 2],
    has_own_start: bool,
    meeting: Option<Meeting>,
}

impl Counted {
    #[inline]
    fn halves(&self, side: Color) -> Option<u8> {
        self.outcome.result.points().map(|[white, black]| (2.0 * side.fold_wb(white, black)) as u8)
    }
}

struct Page {
    keys: Vec<u8>,
    games: Vec<Counted>,
}

impl Default for Page {
    /// With room for the games of one batch, which spares the allocator a trail of outgrown buffers.
    fn default() -> Self {
        Self { keys: Vec::with_capacity(16 << 10), games: Vec::with_capacity(512) }
    }
}

#[derive(Default)]
pub(super) struct Groups {
    /// For each group's key, its place in `all`.
    pub(super) places: FxHashMap<Box<[u8]>, usize>,
    pub(super) all: Vec<Group>,
    /// Hashes of the players' names, until they are too many for a match.
    players: FxHashSet<u64>,
    games: u64,
    own_starts: u64,
}

impl Groups {
    #[inline]
    fn place(&mut self, key: &[u8]) -> usize {
        self.places.get(key).copied().unwrap_or_else(|| {
            self.places.insert(key.into(), self.all.len());
            self.all.push(Group::default());
            self.all.len() - 1
        })
    }

    fn may_have_pairs(&self) -> bool {
        self.players.len() <= MOST_PLAYERS_OF_MATCH || 2 * self.own_starts > self.games
    }

    /// Counts a pair for each player whose two games are in one group. A game has the group and the half points of White
    /// and of Black.
    fn add_pair(&mut self, [one, other]: [[(usize, u8); 2]; 2]) {
        for ((group, halves), (same, more)) in [(one[0], other[1]), (one[1], other[0])] {
            if group == same {
                self.all[group].pairs.add([halves, more]);
            }
        }
    }
}

/// One pass over the games.
struct Pass<'a> {
    by: &'a [By],
    is_of_players: bool,
    /// How much of a game is decoded to find its pair. `None` if pairs are not looked for.
    pairs: Option<Depth>,
}

impl Pass<'_> {
    fn query(&self, query: &Query) -> Query {
        let fields = || self.by.iter().filter_map(By::field);
        let depths = || fields().map(|field| field.depth()).chain(self.pairs);
        let players = ["White", "Black"].into_iter().filter(|_| self.is_of_players);
        let tags = Outcome::TAGS.into_iter().chain(["Date", "UTCDate"]).chain(players);
        let tags = tags.chain(pairs::TAGS.into_iter().filter(|_| self.pairs.is_some())).map(str::to_owned);
        let tags: Vec<String> = tags.chain(fields().flat_map(|field| field.tags())).collect();
        let shows_players = tags.iter().any(|tag| ["White", "Black"].iter().any(|side| tag.eq_ignore_ascii_case(side)));
        let query = if shows_players { query.clone().without_annotations() } else { query.clone().for_results(false) };
        let query = query.decoding_only(
            depths().filter(|&depth| depth != Depth::Text).fold(Depth::Shapes, Depth::max),
            depths().any(|depth| depth == Depth::Text),
            Some(tags),
            &[],
        );
        query.ignoring_moves(!fields().any(|field| field.column.is_some_and(|column| column.uses_moves())))
    }

    fn add(&self, page: &mut Page, row: &Row) -> usize {
        let before = page.keys.len();
        let key_ends = [Color::White, Color::Black].map(|side| {
            if self.is_of_players || side.is_white() {
                self.by.iter().for_each(|by| keys::write(by.value(row, side), &mut page.keys));
            }
            page.keys.len()
        });
        let name_hash = |side| XxHash3_64::oneshot(row.game.value(side).unwrap_or_default());
        page.games.push(Counted {
            outcome: Outcome::of(row),
            date: row.date().filter(|date| date.day.is_some()),
            key_ends,
            players: [name_hash("White"), name_hash("Black")],
            has_own_start: !row.game.start.is_usual(),
            meeting: self.pairs.and_then(|_| Meeting::of(row.game)),
        });
        size_of::<Counted>() + page.keys.len() - before
    }

    /// `run` runs a query with a task, and hands on its pages.
    fn run(&self, run: impl FnOnce(&Adding<Page>, &mut dyn FnMut(Page) -> Result<()>) -> Result<()>) -> Result<Groups> {
        let mut groups = Groups::default();
        let mut pairs = Pairs::new();
        if self.by.is_empty() {
            groups.place(&[]);
        }
        run(&Adding(&|page, row| self.add(page, row)), &mut |Page { keys, games }| {
            let mut start = 0;
            for game in &games {
                let [middle, end] = game.key_ends;
                let white = groups.place(&keys[std::mem::replace(&mut start, end)..middle]);
                groups.all[white].add(game, self.is_of_players.then_some(Color::White));
                if !self.is_of_players {
                    continue;
                }
                let black = groups.place(&keys[middle..end]);
                groups.all[black].add(game, Some(Color::Black));
                groups.games += 1;
                groups.own_starts += u64::from(game.has_own_start);
                if groups.players.len() <= MOST_PLAYERS_OF_MATCH {
                    groups.players.extend(game.players);
                }
                if let (Some(meeting), Some(own), Some(other)) =
                    (game.meeting, game.halves(Color::White), game.halves(Color::Black))
                {
                    pairs.add(meeting, [(white, own), (black, other)], &mut |pair| groups.add_pair(pair));
                }
            }
            Ok(())
        })?;
        pairs.finish(&mut |pair| groups.add_pair(pair));
        if !groups.may_have_pairs() {
            groups.all.iter_mut().for_each(|group| group.pairs = PairSums::default());
        }
        Ok(groups)
    }
}

/// Counts the chosen games. If they may be a match, a second pass looks for pairs. A pipe has only that one.
pub(super) fn tally(database: &Database, query: &Query, by: &[By]) -> Result<Groups> {
    let is_of_players = by.iter().any(|by| matches!(by, By::Player));
    let is_pipe = query::Origin::pipe(database).is_some();
    let first = Pass { by, is_of_players, pairs: (is_of_players && is_pipe).then_some(Depth::Mainline) };
    let groups = first.run(|task, take| database.run(&first.query(query), task, take))?;
    if is_pipe || !is_of_players || !groups.may_have_pairs() {
        return Ok(groups);
    }
    let second =
        Pass { pairs: Some(if groups.own_starts == groups.games { Depth::Shapes } else { Depth::Mainline }), ..first };
    drop(groups);
    // The first pass has given all warnings.
    second.run(|task, take| query::run(database, &second.query(query).silenced(), task, take).map(drop))
}
