//! Game numbers such as `7,10-20,500-`.

use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::game::GameNumber;

/// A set of game numbers. It parses from text such as `7,10-20,500-`, also with blanks or
/// line breaks in place of commas.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRanges {
    /// Ranges of games' indices, counted from 0. They are sorted, and neither overlap nor touch.
    runs: Vec<Range<u64>>,
    /// The highest start of any range before ranges were merged. `check` demands that this game exists.
    last_start: Option<u64>,
}

impl From<GameNumber> for GameRanges {
    fn from(game: GameNumber) -> Self {
        Self::from(game..=game)
    }
}

impl FromIterator<GameNumber> for GameRanges {
    fn from_iter<I: IntoIterator<Item = GameNumber>>(games: I) -> Self {
        Self::new(games.into_iter().map(|game| game.index()..game.get()).collect())
    }
}

impl From<RangeInclusive<GameNumber>> for GameRanges {
    fn from(games: RangeInclusive<GameNumber>) -> Self {
        Self::new(std::iter::once(games.start().index()..games.end().get()).filter(|range| !range.is_empty()).collect())
    }
}

impl FromStr for GameRanges {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let end = if last.trim().is_empty() { u64::MAX } else { last.parse::<GameNumber>().ok()?.get() };
            Some(first.parse::<GameNumber>().ok()?.index()..end).filter(|range| !range.is_empty())
        };
        let text = text.split('-').map(|part| part.trim_matches(' ')).collect::<Vec<_>>().join("-");
        let parts = text
            .split(|letter: char| letter == ',' || letter == '\u{feff}' || letter.is_whitespace())
            .filter(|part| !part.is_empty());
        parts
            .map(range)
            .collect::<Option<Vec<_>>>()
            .filter(|ranges| !ranges.is_empty())
            .map(Self::new)
            .ok_or_else(|| Error::Invalid("games are numbered from 1, and listed like this: 7,10-20,500-".to_owned()))
    }
}

impl GameRanges {
    fn new(mut runs: Vec<Range<u64>>) -> Self {
        runs.sort_by_key(|run| run.start);
        let last_start = runs.last().map(|run| run.start);
        runs.dedup_by(|next, run| {
            let touches = next.start <= run.end;
            run.end = if touches { run.end.max(next.end) } else { run.end };
            touches
        });
        Self { runs, last_start }
    }

    /// The numbers that are in either set.
    pub(super) fn union(self, other: &Self) -> Self {
        Self::new([self.runs, other.runs.clone()].concat())
    }

    /// The numbers that are in both sets.
    pub(super) fn intersection(self, other: &Self) -> Self {
        let runs = self.runs.iter().flat_map(|run| other.within(run.clone())).collect();
        Self { runs, last_start: self.last_start.max(other.last_start) }
    }

    /// The numbers, in order. An open range goes on to the largest there can be.
    pub fn iter(&self) -> impl Iterator<Item = GameNumber> {
        self.runs.iter().cloned().flatten().map(GameNumber::after)
    }

    pub(super) fn check(&self, games: u64) -> Result<()> {
        let missing = self.last_start.filter(|&start| start >= games);
        missing.map_or(Ok(()), |start| Err(Error::NoSuchGame { game: GameNumber::after(start), games }))
    }

    /// The set's ranges, clipped to the indices in `games`.
    pub(super) fn within(&self, games: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let runs = &self.runs[self.runs.partition_point(|run| run.end <= games.start)..];
        runs.iter()
            .take_while(move |run| run.start < games.end)
            .map(move |run| run.start.max(games.start)..run.end.min(games.end))
    }
}

impl FromStr for GameNumber {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.trim()
            .parse()
            .ok()
            .and_then(Self::new)
            .ok_or_else(|| Error::Invalid(format!("{text:?} is not a game number; games are numbered from 1")))
    }
}
