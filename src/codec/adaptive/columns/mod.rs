//! A block's games as columns: tags, shapes, annotations, numbers, layouts, and pages of moves.
//!
//! Every column but the moves adapts to the whole block. A reader steps through the columns that it
//! wants, and decodes the moves of only those pages that hold a game for it. Only where a block's
//! openings come first do its numbers need the moves too.

mod annotations;
mod block_lines;
mod budget;
mod clocked;
mod coding;
mod decode;
mod encode;
mod field;
mod final_position;
mod guide;
mod layouts;
mod openings;
mod page;
mod page_moves;
mod priors;
mod remarks;
mod repeats;
mod repertoire;
mod selector;
mod shapes;
mod starts;
mod stored;
mod streams;
mod tagged_streams;
mod tags;
mod template;
mod text_stream;
mod transform;
mod variations;

pub(crate) use coding::{BEST, Coding, DEFAULT, FAST, Method, PIECE, PageOrder, StreamLayout};
pub(crate) use decode::Decoder;
pub(crate) use encode::{Encoded, encode};
pub(crate) use final_position::TAG as FINAL_POSITION_TAG;
pub(crate) use page::{Page, PageGame};
pub(crate) use page_moves::PageMoves;
pub(crate) use priors::Priors;
pub(crate) use remarks::RemarkPlans;
pub(crate) use stored::Columns;
pub(crate) use streams::PAGE_GAMES;
pub(crate) use tags::hints_of;
#[cfg(feature = "train")]
pub(crate) use tags::{Vocabulary, vocabulary_list};
pub(crate) use text_stream::unpack as unpack_text;
pub(crate) use transform::text::{pack as pack_text, store as store_text};
