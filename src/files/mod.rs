//! Archives as files: opening, appending and replacing, so that a crash at any moment loses nothing.

mod append;
mod archive_file;
mod attributes;
mod cancel;
mod database;
mod edit;
mod follow;
#[cfg(feature = "http")]
mod http;
mod index;
mod lock;
mod names;
mod one_game;
mod output;
mod recent;
#[cfg(feature = "http")]
mod remote;
#[cfg(feature = "http")]
mod retry;
mod save;
#[cfg(feature = "cli")]
pub(crate) mod sidecar;
mod snapshot;
mod source;
pub(crate) mod sync;
mod tail;
#[cfg(test)]
mod tests;
#[cfg(feature = "export")]
mod text_file;
mod writer;

pub(crate) use append::{Appender, Contents};
pub use append::{append, append_with};
pub(crate) use archive_file::open_finished;
pub use attributes::Attributes;
pub use cancel::Cancel;
pub use database::Database;
pub use edit::{Edit, Edited, edit};
pub use follow::Follower;
pub use index::build_index;
pub(crate) use lock::try_open;
use names::folder_of;
#[cfg(feature = "export")]
pub(crate) use names::refuse_input;
pub(crate) use names::refuse_link;
pub use names::refuse_pgn_name;
pub use output::OutputFile;
#[cfg(feature = "http")]
pub use remote::RemoteFile;
pub use source::Source;
#[cfg(feature = "export")]
pub(crate) use text_file::read_text;
pub use writer::Writer;
