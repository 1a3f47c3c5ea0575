//! The move codecs. Each spells a move as which piece, then what that piece does.

mod codec;
pub(crate) mod model;
mod piece;
mod plain;
mod stream;
#[cfg(test)]
mod tests;
mod walker;

pub(crate) use codec::encode_line;
pub use codec::{Codec, Encoded};
pub(crate) use model::{Context, Hints};
pub(crate) use stream::MoveCoder;
pub(crate) use walker::Walker;
