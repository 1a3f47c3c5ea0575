//! The adaptive codec of formats 1 and 2, which writes the default and best levels. Every value is coded with odds that
//! adapt to its block, and every move with the odds of a model. Packed games and tokens use its move model too.
//!
//! # Stability
//! Its decoding is frozen: this code may be made quicker, but no result may change. Only the encoder's choices, in
//! `pack.rs` and `columns/transform`, are free.

mod check;
pub(crate) mod columns;
pub(crate) mod entropy;
#[cfg_attr(all(feature = "web", target_family = "wasm"), path = "models_loaded.rs")]
pub(crate) mod models;
pub(crate) mod moves;
mod numbering;
mod pack;
mod packed;
mod reader;
mod restore;
pub(crate) mod simd;

pub(crate) use columns::{BEST, DEFAULT, FAST, PIECE, hints_of};
use columns::{Columns, Method};
pub(crate) use moves::Hints;
pub use packed::{pack_position, unpack_position};

use super::{Attempt, BlockCodec, BlockReader, Restored, Sizes, Wanted};
use crate::container::{Block, Settings};
use crate::error::Result;
use crate::pgn::Chunk;

impl BlockCodec for Method {
    fn pack(&self, chunks: &[Chunk], settings: Settings, check: bool) -> Result<Attempt> {
        super::interface::require_encoders()?;
        pack::pack(chunks, *self, settings, check)
    }

    fn restore(&self, block: &Block, recover: bool) -> Result<Restored> {
        restore::restore(block, self.coding, recover)
    }

    fn open<'a>(&self, block: &'a Block, wanted: Wanted) -> Result<Box<dyn BlockReader + 'a>> {
        Ok(Box::new(reader::Reader::new(block, self.coding, wanted)?))
    }

    fn tag_names(&self, block: &Block) -> Result<Vec<Vec<u8>>> {
        Columns::new(block, self.coding)?.tag_names().ok_or_else(|| block.undecodable())
    }

    fn sizes(&self, block: &Block) -> Result<(Sizes, u64)> {
        Ok(Columns::new(block, self.coding)?.sizes())
    }

    fn tag_sizes(&self, block: &Block) -> Result<Vec<(Vec<u8>, usize)>> {
        Columns::new(block, self.coding)?.tag_sizes().ok_or_else(|| block.undecodable())
    }
}
