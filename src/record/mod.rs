//! Games as they are played: a recorder, its journal, and forms small enough for a link or a row.

mod arrival;
mod journal;
mod packed;
mod recorder;
#[cfg(test)]
mod tests;
mod text;

pub use journal::{Journal, JournalOptions};
pub use packed::{pack_position, unpack_position};
pub use recorder::{Ending, Recorder};
