//! Whole archives: compressing, restoring, repacking and salvaging.

mod adaptors;
mod batches;
mod chunks;
mod compress;
mod decompress;
mod info;
mod options;
mod pgn_games;
mod repack;
mod salvage;
mod summary;
mod tally;
#[cfg(test)]
mod tests;
mod unique;

pub use adaptors::{Compressor, Decompressor};
pub(crate) use chunks::{Chunks, all_chunks};
pub(crate) use compress::write_member;
pub use compress::{compress, compress_all};
pub use decompress::decompress;
pub use info::Info;
pub use options::Options;
pub use pgn_games::PgnGames;
pub use salvage::{Diagnosis, Loss, Salvage, diagnose, salvage};
pub use summary::Summary;
pub(crate) use tally::Tally;
pub(crate) use unique::Unique;
