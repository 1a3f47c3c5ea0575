//! The codecs, which turn games into the data of blocks and back. Each is a folder, and is known outside it only by
//! the traits of `interface.rs`.

pub(crate) mod adaptive;
mod interface;
mod level;
mod table;

pub use interface::Sizes;
pub(crate) use interface::{BlockCodec, BlockReader, Packed, Restored, Verdict, Wanted, Watch};
pub use level::Level;
pub(crate) use table::pack;
