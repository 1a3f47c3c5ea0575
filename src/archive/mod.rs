//! The container: members of frames, each frame a block, an index or recovery data.
//! `docs/format.md` gives it to the byte.

mod adaptors;
mod batches;
pub(crate) mod cache;
mod check;
mod chunks;
mod compress;
mod decompress;
mod pgn_games;
mod restore;
mod tally;
mod unique;
mod v1;

mod info;
mod member;
mod options;
mod pack;
mod ranges;
mod repack;
mod salvage;
mod seek;

mod seekable;
mod summary;
#[cfg(test)]
mod tests;

pub(crate) use crate::warning::WarningKind;
pub(crate) use block::Block;
pub(crate) use compress::write_member;
pub use compress::{compress, compress_all};
pub use decompress::decompress;
pub(crate) use pending::{Pending, is_torn_member};
pub(crate) use seek::{read_block, read_indices, text_bytes_at};
pub(crate) use trailer::{TRAILER_BYTES, append as add_trailer, is_intact as has_trailer};
pub(crate) use v1::settings::Settings;
use v1::settings::Version;
use v1::{block, frame, index, parity, pending, trailer};

pub use crate::warning::Warning;
pub use adaptors::{Compressor, Decompressor};
pub(crate) use chunks::{Chunks, all_chunks};
pub(crate) use frame::{MAGIC, may_be_archive};
pub use info::{Info, Sizes};
pub(crate) use member::{Blocks, skip_zeros};
pub use options::Options;
pub(crate) use pack::read as read_chunk;
pub use pgn_games::PgnGames;
pub use ranges::RangeReader;
pub(crate) use ranges::sought;
pub use salvage::{Diagnosis, Loss, Salvage, diagnose, salvage};
pub(crate) use seekable::ReadSeek;
pub use seekable::{Archive, ArchiveRef};
pub use summary::Summary;
pub(crate) use tally::Tally;
pub(crate) use unique::Unique;

/// The version of the format that this library writes, and the latest that it reads.
pub const FORMAT_VERSION: u8 = Version::LATEST.number();
