//! The levels, which are presets for the encoder. An archive names IDs, never a level.

use std::str::FromStr;

use crate::error::Error;

/// How hard to compress.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Moves by prefix codes, flat columns with static tables, and prose by zstd. It reads several times as fast as the
    /// default.
    Fast,
    /// Moves by [`Codec::Model`](crate::Codec::Model), and prose by PPMd.
    #[default]
    Default,
    /// Moves by [`Codec::Lookahead`](crate::Codec::Lookahead) and by the block's own openings, clocks and evaluations
    /// by the moves, and larger blocks. It is several times slower, also to read.
    Best,
}

impl Level {
    const ALL: [Self; 3] = [Self::Fast, Self::Default, Self::Best];

    /// The most bytes of text in a block, unless one game is longer. Larger blocks compress a little better, and
    /// smaller ones are quicker to find one game in.
    pub(crate) fn block_bytes(self) -> usize {
        match self {
            Self::Fast | Self::Default => 8 << 20,
            Self::Best => 32 << 20,
        }
    }

    /// `fast`, `default` or `best`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fast => "fast",
            Self::Default => "default",
            Self::Best => "best",
        }
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let named = Self::ALL.into_iter().find(|level| level.name() == name);
        named.ok_or_else(|| Error::Invalid("the levels are fast, default and best".to_owned()))
    }
}
