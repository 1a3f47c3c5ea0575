//! The `ARCHIVE.appending` file, in which release 1 noted where an append began.
//!
//! A sidecar is found by name, so it may be another file's or an earlier append's. It counts only if
//! it names the index before the old end, and all that follows is the start of one member.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::Result;
use crate::archive::{TRAILER_BYTES, add_trailer, has_trailer, is_torn_member};

/// The old length, the trailer before that, and the sidecar's own.
const SIDECAR_BYTES: u64 = 8 + 2 * TRAILER_BYTES as u64;

/// The sidecars beside an archive.
#[derive(Default)]
pub(super) struct Sidecars {
    /// Where an interrupted append began.
    pub(super) torn_from: Option<u64>,
    pub(super) ignored: Option<PathBuf>,
    /// Those that plypack wrote, and that a writer may remove once the archive's end is sound.
    pub(super) well_formed: Vec<PathBuf>,
}

impl Sidecars {
    /// Looks beside `path`, and beside the file that it links to.
    pub(super) fn read(file: &mut File, path: &Path, length: u64) -> Result<Self> {
        let mut sidecars = Self::default();
        let target = path.is_symlink().then(|| path.canonicalize()).transpose()?;
        let paths = [path].into_iter().chain(target.as_deref()).map(|path| path.with_added_extension("appending"));
        for path in paths.filter(|path| path.is_file()) {
            let mut found = Vec::new();
            let read = File::open(&path).and_then(|sidecar| sidecar.take(SIDECAR_BYTES + 1).read_to_end(&mut found));
            // The sidecar of a first append names no index, and so would fit any file.
            let old = found.first_chunk().map(|old| u64::from_le_bytes(*old)).filter(|old| (1..=length).contains(old));
            match old {
                Some(old) if sidecar(file, old)? == found && is_torn(file, old, length)? => {
                    sidecars.torn_from = sidecars.torn_from.or((old < length).then_some(old));
                }
                _ => sidecars.ignored = Some(path.clone()),
            }
            if read.is_ok() && (found.is_empty() || has_trailer(&found)) {
                sidecars.well_formed.push(path);
            }
        }
        Ok(sidecars)
    }

    pub(super) fn remove(&self) {
        // One that stays is judged again next time.
        self.well_formed.iter().for_each(|path| _ = fs::remove_file(path));
    }
}

fn is_torn(file: &mut File, start: u64, end: u64) -> io::Result<bool> {
    file.seek(SeekFrom::Start(start))?;
    is_torn_member(file.take(end - start))
}

/// The sidecar of an append to `file` that began at `length`.
pub(crate) fn sidecar(file: &mut File, length: u64) -> io::Result<Vec<u8>> {
    let mut sidecar = length.to_le_bytes().to_vec();
    sidecar.extend(trailer_before(file, length)?);
    add_trailer(&mut sidecar, 0);
    Ok(sidecar)
}

/// The checksums of the index that ends at `end`, which tell one archive from another.
pub(super) fn trailer_before(file: &mut File, end: u64) -> io::Result<Vec<u8>> {
    let mut trailer = Vec::new();
    let start = file.seek(SeekFrom::Start(end.saturating_sub(TRAILER_BYTES as u64)))?;
    file.take(end - start).read_to_end(&mut trailer)?;
    Ok(trailer)
}
