//! Records games as they are played, and converts a single game to and from PGN or a token that is short enough for a
//! URL.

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
