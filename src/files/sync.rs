//! Makes what was written survive a power cut, as far as the file system can.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::folder_of;

/// What macOS answers for a share that cannot sync: `ENOTTY` or `ENOTSUP`. Rust has no kind for either.
const UNSUPPORTED_ON_MACOS: [i32; 2] = [25, 45];

/// Turns the error that syncing is unsupported into success. Some network shares and mounted folders cannot sync, and
/// that is no reason to give up what was written to them.
fn if_supported(synced: io::Result<()>) -> io::Result<()> {
    let is_unsupported = |error: &io::Error| {
        matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
            || cfg!(target_os = "macos")
                && error.raw_os_error().is_some_and(|code| UNSUPPORTED_ON_MACOS.contains(&code))
    };
    synced.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Syncs a file's contents and its length.
pub(crate) fn data(file: &File) -> io::Result<()> {
    if_supported(file.sync_data())
}

/// Syncs a file's contents and all its metadata, such as its mode and date.
pub(super) fn all(file: &File) -> io::Result<()> {
    if_supported(file.sync_all())
}

/// Syncs the folder that a new file is in. Only Unix can do that, and only for a folder that may be read.
pub(super) fn name(path: &Path) -> io::Result<()> {
    match File::open(folder_of(path)) {
        Ok(folder) if cfg!(unix) => all(&folder),
        _ => Ok(()),
    }
}
