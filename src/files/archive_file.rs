//! An archive's file, less whatever an unfinished append has at its end.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Take};
use std::path::Path;

use super::sidecar::Sidecars;
use crate::archive::{Pending, WarningKind};
use crate::{Archive, Error, Result, Warning};

/// A file opened for reading. If an append to it was interrupted or is under way, it ends where
/// that append began.
#[derive(Debug)]
pub struct ArchiveFile {
    pub(super) file: Take<File>,
    interrupted: bool,
    warnings: Vec<Warning>,
}

/// How much of a file is finished.
pub(super) struct Extent {
    pub(super) length: u64,
    pub(super) finished: u64,
    pub(super) sidecars: Sidecars,
}

impl Extent {
    pub(super) fn of(file: &mut File, path: &Path) -> Result<Self> {
        loop {
            let length = file.metadata()?.len();
            let (pending, sidecars) = (Pending::before(file, length)?, Sidecars::read(file, path, length)?);
            // A writer may have moved or removed its pending frame since the length was taken.
            if pending.is_some() || file.metadata()?.len() == length || !may_be_archive(file)? {
                let finished = pending.map(|pending| pending.start).or(sidecars.torn_from).unwrap_or(length);
                return Ok(Self { length, finished, sidecars });
            }
        }
    }

    pub(super) fn warning(&self, path: &Path) -> Option<Warning> {
        self.sidecars.ignored.clone().map(|sidecar| Warning::about(path, WarningKind::IgnoredSidecar(sidecar)))
    }
}

/// Whether the file starts as an archive does, or as room for one. Other files, such as PGN that
/// a program is still writing, may never stop growing.
fn may_be_archive(file: &mut File) -> io::Result<bool> {
    let mut first = [0];
    file.rewind()?;
    file.read(&mut first).map(|_| matches!(first, [0 | 0x89]))
}

impl ArchiveFile {
    /// Opens a file.
    ///
    /// # Errors
    /// [`Error::File`] if it cannot be read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || {
            let mut file = File::open(path)?;
            if !file.metadata()?.is_file() {
                return Ok(Self { file: file.take(u64::MAX), interrupted: false, warnings: Vec::new() });
            }
            let extent = Extent::of(&mut file, path)?;
            let interrupted = extent.finished < extent.length;
            let unfinished = interrupted.then(|| Warning::about(path, WarningKind::UnfinishedAppend));
            file.rewind()?;
            Ok(Self {
                file: file.take(extent.finished),
                interrupted,
                warnings: unfinished.into_iter().chain(extent.warning(path)).collect(),
            })
        };
        open().map_err(|error: Error| error.in_file(path))
    }

    /// Whether the games of an unfinished append are being left out.
    pub fn interrupted(&self) -> bool {
        self.interrupted
    }

    /// What a user should be told about the file: that, or a sidecar beside it that was ignored.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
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

impl Archive {
    /// Opens an archive's file, and reads its indices. Searches use `ARCHIVE.index` if that is there.
    ///
    /// # Errors
    /// [`Error::File`] around any error of [`Self::from_reader`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Self::from_reader(ArchiveFile::open(&path)?).map_err(|error| error.in_file(&path))?;
        Ok(archive.with_index_beside(path.as_ref()))
    }

    pub(super) fn with_index_beside(self, path: &Path) -> Self {
        let index = Some(super::index::path_for(path)).filter(|index| index.is_file());
        index.and_then(|index| File::open(index).ok()).into_iter().fold(self, Self::with_index)
    }
}
