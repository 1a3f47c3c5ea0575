//! An archive's file, less whatever an interrupted append left at its end.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Take};
use std::path::{Path, PathBuf};

use super::seal::{self, SEAL_BYTES};
use super::seekable::read_indices;
use crate::{Error, Result};

/// A note names its archive by this many bytes before the old end, which are the index's seal.
const TAIL_BYTES: u64 = SEAL_BYTES as u64;

/// A file opened for reading. If an append to it was interrupted or is under way, it ends where
/// that append began.
#[derive(Debug)]
pub struct ArchiveFile {
    file: Take<File>,
    interrupted: bool,
}

impl ArchiveFile {
    /// Opens a file.
    ///
    /// # Errors
    /// [`Error::File`] if it cannot be read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let open = || {
            let mut file = File::open(&path)?;
            if !file.metadata()?.is_file() {
                return Ok(Self { file: file.take(u64::MAX), interrupted: false });
            }
            let length = file.metadata()?.len();
            let sound = sound_length(&mut file, path.as_ref(), length)?;
            file.rewind()?;
            Ok(Self { file: file.take(sound), interrupted: sound < length })
        };
        open().map_err(|error: Error| error.in_file(&path))
    }

    /// Whether the games of an unfinished append are being left out.
    pub fn interrupted(&self) -> bool {
        self.interrupted
    }
}

impl Read for ArchiveFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer)
    }
}

impl Seek for ArchiveFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

pub(super) fn note_path(archive: &Path) -> PathBuf {
    archive.with_added_extension("appending")
}

/// The note that says that an append to `file` begins at `length`.
pub(crate) fn note(file: &mut File, length: u64) -> io::Result<Vec<u8>> {
    let mut note = length.to_le_bytes().to_vec();
    file.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES)))?;
    file.take(length.min(TAIL_BYTES)).read_to_end(&mut note)?;
    seal::seal(&mut note, 0);
    Ok(note)
}

/// `length`, unless a note and a torn end show that an append was interrupted: then where it began.
pub(super) fn sound_length(file: &mut File, path: &Path, length: u64) -> Result<u64> {
    let found = fs::read(note_path(path)).unwrap_or_default();
    let Some(old) = found.first_chunk().map(|old| u64::from_le_bytes(*old)).filter(|&old| old < length) else {
        return Ok(length);
    };
    Ok(if note(file, old)? == found && read_indices(file, old..length).is_err() { old } else { length })
}
