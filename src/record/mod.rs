//! Games as they are played: a recorder, and forms small enough for a link or a row.

mod command;
mod packed;
mod recorder;
mod refusal;
mod tags;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use command::Command;
pub use packed::{pack_position, unpack_position};
pub use recorder::{Ending, Recorder};
