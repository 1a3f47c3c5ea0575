//! A block's games as columns: tags, shapes, notes, numbers, layouts, and pages of moves.
//!
//! Every column but the moves adapts to the whole block, and none of those needs any move. So a
//! reader decodes the columns it wants up to its game, and the moves of that game's page alone.

mod budget;
mod decode;
mod encode;
mod field;
mod final_position;
mod layouts;
mod notes;
mod prose;
mod purpose;
mod shape;
mod sidelines;
mod tags;
mod template;
pub(crate) mod wire;

use std::str::FromStr;
use std::sync::LazyLock;

pub(crate) use decode::{Decoder, Depth, Part};
pub(crate) use encode::{encode, encode_text};
pub(crate) use final_position::TAG as FINAL_POSITION_TAG;
pub(crate) use prose::store as store_text;
pub(crate) use tags::Vocabulary;
#[cfg(feature = "train")]
pub(crate) use tags::vocabulary_list;

use crate::Error;
use crate::entropy::{Channel, Coder, Prior};
use crate::game::Game;
use crate::moves::Hints;

/// How many games share a page of moves.
const PAGE_GAMES: usize = 32;
/// The most contexts that a column other than a tag's keeps counters for.
const GROUPS: usize = 1 << 17;

/// How hard to compress.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Moves by [`Codec::Piece`](crate::Codec::Piece), simpler columns, and prose by zstd.
    Fast,
    /// Moves by [`Codec::Model`](crate::Codec::Model), and prose by PPMd.
    #[default]
    Default,
}

impl Level {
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
        let named = [Self::Fast, Self::Default].into_iter().find(|level| level.name() == name);
        named.ok_or_else(|| Error::Invalid("the levels are fast and default".to_owned()))
    }
}

/// The streams of a block, in the order that they are stored in.
#[derive(Clone, Copy)]
enum Stream {
    Tags,
    Shapes,
    Mainlines,
    Sidelines,
    Notes,
    Templates,
    Numbers,
    Layouts,
    PatchText,
    Unread,
}

const STREAMS: usize = Stream::Unread as usize + 1;

/// What the columns know before they have seen a game.
#[derive(Clone, Copy)]
pub(crate) struct Priors {
    pub(crate) counts: Prior,
    pub(crate) vocabulary: fn() -> &'static Vocabulary,
}

impl Priors {
    pub(crate) fn built_in(level: Level) -> Self {
        static VOCABULARY: LazyLock<Vocabulary> =
            LazyLock::new(|| Vocabulary::new(include_bytes!("../../data/words-1.tsv")));
        Self {
            counts: Prior::new(include_bytes!("../../data/counts-1.bin")).lean(level == Level::Fast),
            vocabulary: || &VOCABULARY,
        }
    }

    fn channel<C: Coder>(self, stream: Stream, coder: C) -> Channel<C> {
        Channel::new(coder, self.counts, stream as u64, GROUPS)
    }
}

/// What the move model takes from a game's tags.
pub(crate) fn hints(game: &Game) -> Hints {
    tags::hints(|_, name| game.values(name).next())
}
