//! The codecs, which turn games into the data of blocks and back. Each is a folder, and is known outside it only by
//! the traits of `interface.rs`.

pub(crate) mod adaptive;
mod check;
pub(crate) mod columnar;
mod interface;
mod level;
mod move_codecs;
mod screen;
mod table;
mod words;

pub(crate) use check::pack;
#[cfg(test)]
pub(crate) use check::planted;
pub(crate) use interface::{
    Attempt, BlockCodec, BlockReader, CommonOpening, MoveRun, Packed, Restored, Verdict, Wanted, Watch,
};
pub use interface::{Encoded, Sizes};
pub use level::Level;
pub use move_codecs::Codec;
pub(crate) use screen::Screen;
pub(crate) use table::pack_for_index;
