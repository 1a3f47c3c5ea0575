//! Games as they are played: a recorder, and forms small enough for a link or a row.

mod command;
mod recorder;
mod refusal;
mod tags;
#[cfg(test)]
mod tests;
mod text;
mod token;

pub(crate) use command::Command;
pub use recorder::{Ending, Recorder};
