//! Game numbers, which count from 1 and so must not be mixed up with indices.

use std::fmt;
use std::num::NonZeroU64;

/// A game's place in an archive or a file. The first is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameNumber(NonZeroU64);

impl GameNumber {
    /// Game 1.
    pub const FIRST: Self = Self(NonZeroU64::MIN);

    /// The game with this number. `None` for 0.
    pub fn new(number: u64) -> Option<Self> {
        NonZeroU64::new(number).map(Self)
    }

    /// The number itself.
    pub fn get(self) -> u64 {
        self.0.get()
    }

    /// The number of the game that has `games` games before it, which turns an index from 0 into a number.
    pub(crate) fn after(games: u64) -> Self {
        Self(NonZeroU64::MIN.saturating_add(games))
    }

    pub(crate) fn index(self) -> u64 {
        self.get() - 1
    }
}

impl fmt::Display for GameNumber {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
