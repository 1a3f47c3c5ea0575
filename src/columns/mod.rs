//! A block's games as columns: tags, shapes, annotations, numbers, layouts, and pages of moves.
//!
//! Every column but the moves adapts to the whole block. A reader steps through the columns that it
//! wants, and decodes the moves of only those pages that hold a game for it. Only where a block's
//! openings come first do its numbers need the moves too.

mod block_lines;
mod budget;
mod coding;
mod decode;
mod encode;
mod page;
mod page_moves;
mod stored;
mod transform;
mod v1;
mod v2;

pub(crate) use coding::{Coding, Method, PageOrder, StreamLayout};
pub(crate) use decode::{Decoder, Depth};
pub(crate) use encode::encode;
pub(crate) use page::{Page, PageGame};
pub(crate) use page_moves::{PageMoves, Verdict, Watch};
pub(crate) use stored::{Columns, Part};
pub(crate) use transform::text::{TextMethods, pack as pack_text, store as store_text};
pub(crate) use v1::final_position::TAG as FINAL_POSITION_TAG;
pub(crate) use v1::priors::Priors;
pub(crate) use v1::streams::PAGE_GAMES;
#[cfg(feature = "train")]
pub(crate) use v1::tags::{Vocabulary, vocabulary_list};
pub(crate) use v1::text_stream::unpack as unpack_text;

use crate::game::Game;
use crate::moves::Hints;

/// What the move model takes from a game's tags.
pub(crate) fn hints(game: &Game) -> Hints {
    v1::tags::hints(|_, name| game.values(name).next())
}
