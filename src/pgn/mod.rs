//! PGN in and out. A game is read into what it means and how it is laid out, and those two give
//! back its exact bytes.

mod builder;
mod chunks;
mod export;
mod fit;
mod glyphs;
mod lenient;
mod parting;
mod reader;
mod regular;
#[cfg(test)]
mod tests;
mod v1;

pub(crate) use chunks::{Chunk, Chunker, Holds, MAX_CHUNK_BYTES};
pub(crate) use export::{ROSTER, escaped};
pub(crate) use fit::Fitter;
pub(crate) use glyphs::nag_of_sign;
pub use lenient::closing_comments;
pub(crate) use lenient::{Token, Written, lex, starts_with_tags};
pub use parting::blank_line_after;
pub(crate) use reader::{Entry, Reader};
pub(crate) use v1::{Layout, Patch, SIGNS, Style, Writer, write_move};
