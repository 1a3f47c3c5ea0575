//! Opens an archive's file without the bytes that an unfinished append has left at its end.

use std::fs::File;
use std::io::{self, Read, Seek, Take};
use std::path::Path;

use crate::container::{Archive, Pending};
use crate::error::Result;
use crate::warning::{Warning, WarningKind};

/// A file's length, and the length of its part before any unfinished append.
pub(super) struct Extent {
    pub(super) length: u64,
    pub(super) finished: u64,
}

impl Extent {
    pub(super) fn of(file: &mut File) -> Result<Self> {
        loop {
            let length = file.metadata()?.len();
            let pending = Pending::before(file, length)?;
            // A writer may have moved or removed its pending frame since the length was taken.
            if pending.is_some() || file.metadata()?.len() == length || !may_be_archive(file)? {
                return Ok(Self { length, finished: pending.map_or(length, |pending| pending.start) });
            }
        }
    }
}

/// Whether the file starts with an archive's first byte, or with a zero as when a first append has only reserved room.
/// Other files, such as PGN that a program is still writing, may never stop growing.
fn may_be_archive(file: &mut File) -> io::Result<bool> {
    let mut first = [0];
    file.rewind()?;
    file.read(&mut first).map(|_| matches!(first, [0 | 0x89]))
}

/// Opens a file for reading. If an append to it was interrupted or is under way, it ends where that append began, and
/// comes with a warning.
pub(crate) fn open_finished(path: &Path) -> Result<(Take<File>, Option<Warning>)> {
    let mut file = File::open(path)?;
    let Extent { length, finished } = Extent::of(&mut file)?;
    file.rewind()?;
    Ok((file.take(finished), (finished < length).then(|| Warning::about(path, WarningKind::UnfinishedAppend))))
}

impl Archive {
    /// Opens an archive's file, and reads its indices. Searches use `ARCHIVE.index` if that is there.
    ///
    /// # Errors
    /// [`Error::File`](crate::Error::File) around any error of [`Self::from_reader`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = open_finished(path.as_ref())
            .and_then(|(file, _)| Self::from_reader(file))
            .map_err(|error| error.in_file(&path))?;
        Ok(archive.with_index_beside(path.as_ref()))
    }

    pub(super) fn with_index_beside(self, path: &Path) -> Self {
        let index = Some(super::index::path_for(path)).filter(|index| index.is_file());
        index.and_then(|index| File::open(index).ok()).into_iter().fold(self, Self::with_index)
    }
}
