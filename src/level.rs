//! The levels, which are presets for the encoder. An archive names IDs, never a level.

use std::str::FromStr;

use crate::Error;
use crate::columns::{Coding, Method, TextMethods};
use crate::entropy::Predictor;
use crate::game::MAX_ITEMS;
use crate::moves::MoveCodec;

/// How hard to compress.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Moves in whole bits, much as by [`Codec::Piece`](crate::Codec::Piece), simpler columns, and prose by zstd.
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

    pub(crate) fn method(self) -> Method {
        let (move_codec, predictor, text) = match self {
            Self::Fast => (MoveCodec::QUICK_PIECE, Predictor::Tables, TextMethods::Zstd),
            Self::Default => (MoveCodec::MODEL, Predictor::Mixed, TextMethods::ZstdAndPpmd),
            Self::Best => (MoveCodec::LOOKAHEAD, Predictor::Mixed, TextMethods::ZstdAndPpmd),
        };
        Method { move_codec, predictor, text }
    }

    /// The text in a block, unless a game is longer. Larger blocks compress a little better, and
    /// smaller ones are quicker to find one game in.
    pub(crate) fn block_bytes(self) -> usize {
        match self {
            Self::Fast => 2 << 20,
            Self::Default => 8 << 20,
            Self::Best => 32 << 20,
        }
    }

    /// A block ends early once its games have this many tags, moves, annotations and patches, which bounds memory.
    pub(crate) fn block_items(self) -> usize {
        MAX_ITEMS * if self == Self::Best { 4 } else { 2 }
    }

    /// The level that is nearest to how a block was written.
    pub(crate) fn of(coding: Coding) -> Self {
        match coding.move_codec {
            MoveCodec::MODEL => Self::Default,
            MoveCodec::LOOKAHEAD => Self::Best,
            _ => Self::Fast,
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
