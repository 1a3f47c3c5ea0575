//! Opens a file so that other writers are kept out, and readers are not.
//!
//! Unix has advisory locks for that. On Windows a lock would stop readers too, so the file is
//! opened without sharing the right to write.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::names::leads_to;
use super::{Attributes, sync};
use crate::error::{Error, Result};

/// How long a file that is to be replaced may stay locked, and how often it is tried meanwhile.
const PATIENCE: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(20);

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
    let Some((file, is_new)) = acquire(path, attributes, false)? else { return Ok(None) };
    if is_new {
        sync::name(&path.canonicalize()?)?;
    }
    Ok(Some(file))
}

/// Locks a file that is about to be replaced, so that no append goes on to a file that is gone. `None` if there is no
/// file, or it cannot be opened, or its file system has no locks, in which case no append can have it either.
pub(super) fn for_replacing(path: &Path) -> Result<Option<File>> {
    let start = Instant::now();
    while path.is_file() {
        // NFS locks only a file that is open for writing. One that may not be written can still be replaced.
        let lock = |writes| exclusive(File::options().read(true).write(writes), path, false);
        match lock(true).or_else(|_| lock(false)) {
            Ok(Some(file)) if leads_to(path, &file)? => return Ok(Some(file)),
            Ok(_) if start.elapsed() < PATIENCE => std::thread::sleep(PAUSE),
            Ok(_) => return Err(Error::Refused("another program is writing to it, so it is not replaced".to_owned())),
            Err(_) => break,
        }
    }
    Ok(None)
}

fn acquire(path: &Path, attributes: Attributes, wait: bool) -> io::Result<Option<(File, bool)>> {
    loop {
        let is_new = !path.exists();
        let locked = exclusive(attributes.options().create(true).truncate(false), path, wait);
        if locked.is_err() && is_new && path.metadata().is_ok_and(|found| found.len() == 0) {
            let _ = path.canonicalize().and_then(std::fs::remove_file);
        }
        let Some(file) = locked? else { return Ok(None) };
        // The writer that held the lock before may have removed or replaced the file. Then the loop opens it again.
        if !file.metadata()?.is_file() {
            return Err(io::Error::other("this is not an ordinary file"));
        } else if leads_to(path, &file)? {
            if is_new {
                attributes.set_access(&file);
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
        Err(std::fs::TryLockError::Error(error)) => {
            let why = "which keeps other writers out; change a copy on a local disk instead";
            Err(io::Error::other(format!("its file system cannot lock it ({error}), {why}")))
        }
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
            std::thread::sleep(if wait { PAUSE } else { Duration::ZERO });
            Ok(None)
        }
        opened => opened.map(Some),
    }
}
