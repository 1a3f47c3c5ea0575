//! PGN in and out. A game is read into what it means and how it is laid out, and those two give
//! back its exact bytes.

mod builder;
mod chunks;
mod export;
mod findings;
mod fit;
mod glyphs;
mod layout;
mod lenient;
mod parting;
pub(crate) mod quick;
mod reader;
mod regular;
pub(crate) mod retag;
#[cfg(test)]
mod tests;

pub(crate) use chunks::{Chunk, Chunker, Holds, MAX_CHUNK_BYTES};
pub(crate) use export::{ROSTER, escaped};
pub(crate) use findings::{BreakOff, Findings, LISTED_PROBLEMS, SHARE_BYTES, read_chunk};
pub(crate) use fit::Fitter;
pub(crate) use glyphs::nag_of_sign;
pub(crate) use layout::{Layout, MARKS, Patch, SIGNS, Style, Writer, has_two_texts, write_move};
#[cfg(feature = "arrow")]
pub use lenient::closing_comments;
pub(crate) use lenient::{
    Reading, TagPlace, Token, Written, lex, read, read_game, read_games, start_of_next_games_text, starts_with_tag,
    starts_with_tags, stray_text,
};
pub(crate) use parting::blank_line_after;
pub(crate) use reader::{Entry, Reader};
