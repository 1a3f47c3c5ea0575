//! Game numbers such as `7,10-20,500-`.

use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use crate::{Error, GameNumber, Result};

/// A set of game numbers. It parses from text such as `7,10-20,500-`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRanges(Vec<Range<u64>>);

impl From<GameNumber> for GameRanges {
    fn from(game: GameNumber) -> Self {
        Self(std::iter::once(game.index()..game.get()).collect())
    }
}

impl FromIterator<GameNumber> for GameRanges {
    fn from_iter<I: IntoIterator<Item = GameNumber>>(games: I) -> Self {
        Self(games.into_iter().map(|game| game.index()..game.get()).collect())
    }
}

impl From<RangeInclusive<GameNumber>> for GameRanges {
    fn from(games: RangeInclusive<GameNumber>) -> Self {
        Self(std::iter::once(games.start().index()..games.end().get()).filter(|range| !range.is_empty()).collect())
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
        let ranges = text.split(',').map(range).collect::<Option<_>>();
        ranges
            .map(Self)
            .ok_or_else(|| Error::Invalid("games are numbered from 1, and listed like this: 7,10-20,500-".to_owned()))
    }
}

impl GameRanges {
    /// A range may run past the last game, but must start at a game.
    pub(super) fn check(&self, games: u64) -> Result<()> {
        let missing = self.0.iter().find(|range| range.start >= games);
        missing.map_or(Ok(()), |range| Err(Error::NoSuchGame { game: GameNumber::after(range.start), games }))
    }

    /// The parts of the set among `games`, counted from the first of those.
    pub(super) fn within(&self, games: Range<u64>) -> impl Iterator<Item = Range<usize>> {
        let place = move |index: u64| (index.clamp(games.start, games.end) - games.start) as usize;
        self.0.iter().map(move |range| place(range.start)..place(range.end)).filter(|range| !range.is_empty())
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
