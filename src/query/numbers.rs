//! Choosing games by their numbers alone: ranges, a shard and a sample.

use std::ops::Range;
use std::str::FromStr;

use super::GameRanges;
use crate::error::{Error, Result};

/// One of several parts of all games, each a run of about the same length. It parses from `3/16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u64,
    count: u64,
}

impl Shard {
    /// Part `number` of `count`, from 1.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is no such part.
    pub fn new(number: u64, count: u64) -> Result<Self> {
        (1..=count).contains(&number).then_some(Self { number, count }).ok_or_else(Self::invalid)
    }

    fn invalid() -> Error {
        Error::Invalid("a shard is like 3/16, the third of sixteen, and they count from 1".to_owned())
    }

    fn of(self, games: u64) -> Range<u64> {
        let bound = |parts: u64| (u128::from(games) * u128::from(parts) / u128::from(self.count)) as u64;
        bound(self.number - 1)..bound(self.number)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers =
            text.split_once('/').and_then(|(number, count)| number.trim().parse().ok().zip(count.trim().parse().ok()));
        numbers.ok_or_else(Self::invalid).and_then(|(number, count)| Self::new(number, count))
    }
}

/// The parts of a query that choose games by number. Games are counted from 0 here, through all sources.
#[derive(Clone, Debug, Default)]
pub(super) struct Numbers {
    pub(super) ranges: Option<GameRanges>,
    pub(super) excluded: Option<GameRanges>,
    pub(super) shard: Option<Shard>,
    /// The share and the seed.
    pub(super) sample: Option<(f64, u64)>,
    /// Each with its share, its seed, and whether the games that are drawn are wanted or the rest.
    pub(super) splits: Vec<(f64, u64, bool)>,
    /// How many games there are, which a shard needs to know.
    pub(super) total: u64,
}

/// The finaliser of SplitMix64.
fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

impl Numbers {
    pub(super) fn is_all(&self) -> bool {
        self.ranges.is_none()
            && self.excluded.is_none()
            && self.shard.is_none()
            && self.sample.is_none()
            && self.splits.is_empty()
    }

    /// The parts of `games` that the ranges and the shard leave.
    pub(super) fn runs(&self, games: Range<u64>) -> Vec<Range<u64>> {
        let shard = self.shard.map_or(games.clone(), |shard| shard.of(self.total));
        let games = games.start.max(shard.start)..games.end.min(shard.end);
        match &self.ranges {
            _ if games.is_empty() => Vec::new(),
            Some(ranges) => ranges.within(games).collect(),
            None => vec![games],
        }
    }

    /// For each of `games`, whether its number is chosen.
    pub(super) fn choose(&self, games: Range<u64>) -> Vec<bool> {
        let mut chosen = vec![false; (games.end - games.start) as usize];
        let is_drawn = |index: u64, (share, seed): (f64, u64)| {
            ((scramble(scramble(seed ^ 0x9e37_79b9_7f4a_7c15).wrapping_add(index)) >> 11) as f64)
                < share * (1u64 << 53) as f64
        };
        for index in self.runs(games.clone()).into_iter().flatten() {
            chosen[(index - games.start) as usize] = self.sample.is_none_or(|sample| is_drawn(index, sample))
                && (1..).zip(&self.splits).all(|(turn, &(share, seed, is_first))| {
                    is_drawn(index, (share, seed ^ scramble(turn))) == is_first
                });
        }
        for index in self.excluded.iter().flat_map(|excluded| excluded.within(games.clone())).flatten() {
            chosen[(index - games.start) as usize] = false;
        }
        chosen
    }

    /// Fails if a range starts past the last of `games` games. A range may end past it.
    pub(super) fn check(&self, games: u64) -> Result<()> {
        self.ranges.as_ref().map_or(Ok(()), |ranges| ranges.check(games))
    }

    /// Whether no game from `index` on can be chosen, or is needed to pass [`Self::check`].
    pub(super) fn end_before(&self, index: u64) -> bool {
        self.ranges.as_ref().is_some_and(|ranges| ranges.within(index..u64::MAX).next().is_none())
            && self.check(index).is_ok()
    }
}
