//! The container: members of sealed frames, each frame a block, an index or recovery data.
//! `docs/format.md` gives it to the byte.

mod append;
mod block;
mod check;
mod compress;
mod decompress;
mod file;
mod frame;
mod index;
mod info;
mod input;
mod member;
mod options;
mod pack;
mod salvage;
mod scanner;
mod seal;
mod seekable;
mod stripes;
mod summary;
#[cfg(test)]
mod tests;

pub use append::append;
pub(crate) use append::{Appender, names_file, sync_folder};
pub(crate) use block::Block;
pub use compress::{compress, compress_all};
pub use decompress::decompress;
pub use file::ArchiveFile;
#[cfg(test)]
pub(crate) use file::note;
pub use info::{Info, Sizes};
pub use input::Input;
pub(crate) use input::Source;
pub use options::Options;
pub use salvage::{Diagnosis, Loss, Salvage, diagnose, salvage};
pub use seekable::Archive;
pub use summary::{Summary, Warning};

/// The version of the format that this library writes, and the latest that it reads.
pub const FORMAT_VERSION: u8 = 1;
