//! The `ARCHIVE.appending` file, in which format 1 noted where an append began. Only a repair looks at it.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use crate::container::{TRAILER_BYTES, has_trailer, is_torn_member};

/// The archive's length before an append that was killed, as its sidecar gives it. A sidecar is found by its name, so
/// it may be another file's or an earlier append's. It counts only if it holds the trailer of the index that ends at
/// that length, and all that follows in the archive is the start of one member.
pub(crate) fn length_before_append(archive: &Path) -> Option<u64> {
    let sidecar = archive.canonicalize().ok()?.with_added_extension("appending");
    let mut file = File::open(archive).ok()?;
    let mut noted = [0; 8 + 2 * TRAILER_BYTES];
    let mut trailer = [0; TRAILER_BYTES];
    File::open(Some(sidecar).filter(|sidecar| sidecar.is_file())?).ok()?.read_exact(&mut noted).ok()?;
    let length = u64::from_le_bytes(*noted.first_chunk()?);
    file.seek(SeekFrom::Start(length.checked_sub(TRAILER_BYTES as u64)?))
        .and_then(|_| file.read_exact(&mut trailer))
        .ok()?;
    (has_trailer(&noted) && noted[8..].starts_with(&trailer) && is_torn_member(file).ok()?).then_some(length)
}
