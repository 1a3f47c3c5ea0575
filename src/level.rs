//! The levels, which are presets for the encoder. An archive names IDs, never a level.

use std::str::FromStr;

use crate::Error;
use crate::columns::{Coding, Method, TextMethods};
use crate::entropy::Predictor;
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
}

impl Level {
    const ALL: [Self; 2] = [Self::Fast, Self::Default];

    pub(crate) fn method(self) -> Method {
        let (move_codec, predictor, text) = match self {
            Self::Fast => (MoveCodec::QUICK_PIECE, Predictor::Tables, TextMethods::Zstd),
            Self::Default => (MoveCodec::MODEL, Predictor::Mixed, TextMethods::ZstdAndPpmd),
        };
        Method { move_codec, predictor, text }
    }

    /// The text in a block, unless a game is longer. Larger blocks compress a little better, and
    /// smaller ones are quicker to find one game in.
    pub(crate) fn block_bytes(self) -> usize {
        match self {
            Self::Fast => 2 << 20,
            Self::Default => 8 << 20,
        }
    }

    /// The level that is nearest to how a block was written.
    pub(crate) fn of(coding: Coding) -> Self {
        if coding.move_codec == MoveCodec::MODEL { Self::Default } else { Self::Fast }
    }

    /// `fast` or `default`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fast => "fast",
            Self::Default => "default",
        }
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let named = Self::ALL.into_iter().find(|level| level.name() == name);
        named.ok_or_else(|| Error::Invalid("the levels are fast and default".to_owned()))
    }
}
