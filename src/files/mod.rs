//! Archives as files: opening, appending and replacing, so that a crash at any moment loses nothing.

mod append;
mod archive_file;
mod attributes;
mod cancel;
mod database;
mod follow;
mod index;
mod lock;
mod output;
#[cfg(feature = "http")]
mod remote;
mod sidecar;
mod tail;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io;
use std::path::Path;

pub(crate) use append::{Appender, Contents};
pub use append::{append, append_with};
pub use archive_file::ArchiveFile;
pub use attributes::Attributes;
pub use cancel::Cancel;
pub use database::Database;
pub use follow::Follower;
pub use index::build_index;
pub(crate) use lock::try_open;
pub use output::OutputFile;
#[cfg(feature = "http")]
pub use remote::RemoteFile;
#[cfg(test)]
pub(crate) use sidecar::sidecar;

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a new file's name as durable as its contents. Only Unix can sync a folder, and only one
/// that may be read.
fn sync_folder(path: &Path) -> io::Result<()> {
    match File::open(folder_of(path)) {
        Ok(folder) if cfg!(unix) => folder.sync_all(),
        _ => Ok(()),
    }
}
