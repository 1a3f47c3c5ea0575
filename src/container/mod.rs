//! The container: members of frames, each frame a block, an index or recovery data. What a block's data means is up to
//! its codec. `docs/format.md` gives all of this to the byte.

pub(crate) mod block;
pub(crate) mod cache;
pub(crate) mod directory;
pub(crate) mod frame;
pub(crate) mod index;
mod member;
pub(crate) mod parity;
mod pending;
mod ranges;
mod seek;
mod seekable;
mod settings;
pub(crate) mod trailer;

pub(crate) use block::Block;
pub(crate) use frame::{MAGIC, may_be_archive};
pub(crate) use member::{Blocks, MemberWriter, skip_zeros};
pub(crate) use pending::Pending;
#[cfg(feature = "cli")]
pub(crate) use pending::is_torn_member;
pub use ranges::RangeReader;
pub(crate) use ranges::sought;
pub(crate) use seek::{ReadSeek, head_at, read_block, read_indices, zeros_from};
pub use seekable::{Archive, ArchiveRef};
pub(crate) use settings::{Settings, Version};
pub(crate) use trailer::{TRAILER_BYTES, append as add_trailer, is_intact as has_trailer};

/// The version of the format that this library writes, and the latest that it reads.
pub const FORMAT_VERSION: u8 = Version::LATEST.number();
