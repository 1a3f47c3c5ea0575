//! Opens a file so that other writers are kept out, and readers are not.
//!
//! Unix has advisory locks for that. On Windows a lock would stop readers too, so the file is
//! opened without sharing the right to write.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

use same_file::Handle;

use super::{Attributes, sync_folder};

/// Opens or creates a file once no other writer has it. Also says whether it is new.
pub(super) fn open(path: &Path, attributes: Attributes) -> io::Result<(File, bool)> {
    loop {
        if let Some(opened) = acquire(path, attributes, true)? {
            return Ok(opened);
        }
    }
}

/// Opens or creates a file. `None` if another writer has it.
pub(crate) fn try_open(path: &Path, attributes: Attributes) -> io::Result<Option<File>> {
    Ok(acquire(path, attributes, false)?.map(|(file, _)| file))
}

fn acquire(path: &Path, attributes: Attributes, wait: bool) -> io::Result<Option<(File, bool)>> {
    loop {
        let is_new = !path.exists();
        let Some(file) = exclusive(attributes.options().create(true).truncate(false), path, wait)? else {
            return Ok(None);
        };
        // Its last holder may have removed it.
        if Handle::from_path(path).ok() == Some(Handle::from_file(file.try_clone()?)?) {
            if is_new {
                attributes.set_access(&file);
                sync_folder(&path.canonicalize()?)?;
            }
            return Ok(Some((file, is_new)));
        }
    }
}

#[cfg(not(windows))]
fn exclusive(options: &mut OpenOptions, path: &Path, wait: bool) -> io::Result<Option<File>> {
    let file = options.open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(std::fs::TryLockError::WouldBlock) if wait => file.lock().map(|()| Some(file)),
        Err(std::fs::TryLockError::WouldBlock) => Ok(None),
        Err(std::fs::TryLockError::Error(error)) => Err(error),
    }
}

#[cfg(windows)]
fn exclusive(options: &mut OpenOptions, path: &Path, wait: bool) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    match options.share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
            std::thread::sleep(std::time::Duration::from_millis(if wait { 20 } else { 0 }));
            Ok(None)
        }
        opened => opened.map(Some),
    }
}
