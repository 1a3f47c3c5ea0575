//! A block's games as columns: tags, shapes, annotations, numbers, layouts, and pages of moves.
//!
//! Every column but the moves adapts to the whole block, and none of those needs any move. So a
//! reader decodes the columns it wants up to its game, and the moves of that game's page alone.

mod annotations;
mod budget;
mod decode;
mod encode;
mod field;
mod final_position;
mod layouts;
mod selector;
mod shape;
mod tags;
mod template;
mod text_stream;
mod variations;
pub(crate) mod wire;

use std::str::FromStr;
use std::sync::LazyLock;

pub(crate) use decode::{Decoder, Depth, Part};
pub(crate) use encode::{encode, encode_text};
pub(crate) use final_position::TAG as FINAL_POSITION_TAG;
pub(crate) use tags::Vocabulary;
#[cfg(feature = "train")]
pub(crate) use tags::vocabulary_list;
pub(crate) use text_stream::store as store_text;

use crate::Error;
use crate::entropy::{Coder, ContextModel, Prior};
use crate::game::Game;
use crate::moves::Hints;

/// How many games share a page of moves.
const PAGE_GAMES: usize = 32;
/// The most contexts that a column other than a tag's keeps counters for.
const SLOTS: usize = 1 << 17;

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
    Variations,
    Annotations,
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
            counts: Prior::new(include_bytes!("../../data/counts-1.bin")).unmixed(level == Level::Fast),
            vocabulary: || &VOCABULARY,
        }
    }

    fn model<C: Coder>(self, stream: Stream, coder: C) -> ContextModel<C> {
        ContextModel::new(coder, self.counts, stream as u64, SLOTS)
    }
}

/// What the move model takes from a game's tags.
pub(crate) fn hints(game: &Game) -> Hints {
    tags::hints(|_, name| game.values(name).next())
}
