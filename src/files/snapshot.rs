//! A file or a reader as it was when it was first opened, for any number of readers.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::open_finished;
use crate::container::Archive;
use crate::error::{Error, Result};
use crate::parallel::locked;
use crate::warning::Warning;

/// The most files that are kept open between readings, which leaves room under the lowest usual limit of 256. Further
/// ones are opened anew each time.
const MOST_HELD_FILES: usize = 100;
static HELD_FILES: AtomicUsize = AtomicUsize::new(0);
/// A file's fingerprint covers this many bytes at each of its ends.
const TELLING_BYTES: u64 = 512;

type ReadAt = dyn Fn(&mut [u8], u64) -> io::Result<usize> + Send + Sync;

/// Reads the first `length` bytes of a file or a reader. Each clone has a position of its own, also after a fork.
#[derive(Clone)]
pub(super) struct Snapshot {
    read_at: Arc<ReadAt>,
    position: u64,
    length: u64,
}

impl Snapshot {
    pub(super) fn of_reader(reader: impl Read + Seek + Send + 'static, length: u64) -> Self {
        let reader = Mutex::new(reader);
        let read_at = move |buffer: &mut [u8], offset| {
            let mut reader = locked(&reader);
            reader.seek(SeekFrom::Start(offset)).and_then(|_| reader.read(buffer))
        };
        Self { read_at: Arc::new(read_at), position: 0, length }
    }

    #[cfg(unix)]
    pub(super) fn of_file(file: File, length: u64) -> Self {
        let read_at = move |buffer: &mut [u8], offset| std::os::unix::fs::FileExt::read_at(&file, buffer, offset);
        Self { read_at: Arc::new(read_at), position: 0, length }
    }

    #[cfg(not(unix))]
    pub(super) fn of_file(file: File, length: u64) -> Self {
        Self::of_reader(file, length)
    }

    #[cfg(feature = "http")]
    pub(super) fn length(&self) -> u64 {
        self.length
    }

    pub(super) fn fingerprint(&self) -> io::Result<u32> {
        let mut ends = Vec::new();
        for position in [0, self.length.saturating_sub(TELLING_BYTES)] {
            Self { position, ..self.clone() }.take(TELLING_BYTES).read_to_end(&mut ends)?;
        }
        Ok(crc32fast::hash(&ends))
    }
}

impl Read for Snapshot {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = self.length.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        let length = if room == 0 { 0 } else { (self.read_at)(&mut buffer[..room], self.position)? };
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Snapshot {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = crate::container::sought(to, self.position, self.length)?;
        Ok(self.position)
    }
}

impl Archive {
    /// As [`Self::open`], through the handle that holds the file's lock. On an SMB share, that lock keeps out every other
    /// handle, also those that only read.
    pub(super) fn of_locked(file: &File, path: &Path) -> Result<Self> {
        let bytes = Snapshot::of_file(file.try_clone()?, file.metadata()?.len());
        Ok(Self::from_reader(bytes).map_err(|error| error.in_file(path))?.with_index_beside(path))
    }
}

/// What a file was like when it was first opened.
struct FirstSight {
    length: u64,
    fingerprint: u32,
    held: Option<Snapshot>,
    warnings: Vec<Warning>,
}

impl Drop for FirstSight {
    fn drop(&mut self) {
        HELD_FILES.fetch_sub(1, Ordering::Relaxed);
    }
}

pub(super) struct SnapshotOfFile {
    pub(super) path: PathBuf,
    first: Mutex<Option<FirstSight>>,
}

impl SnapshotOfFile {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path, first: Mutex::default() }
    }

    /// The length and the fingerprint that it had when it was first opened.
    pub(super) fn state(&self) -> Option<(u64, u32)> {
        locked(&self.first).as_ref().map(|first| (first.length, first.fingerprint))
    }

    pub(super) fn keep_to(&self, (length, fingerprint): (u64, u32)) {
        HELD_FILES.fetch_add(1, Ordering::Relaxed);
        *locked(&self.first) = Some(FirstSight { length, fingerprint, held: None, warnings: Vec::new() });
    }

    /// Opens the file as it was at the first call, and fails if it has been rewritten since. Whatever has been appended
    /// since then is left out, as is an append that was unfinished then.
    pub(super) fn open(&self) -> Result<(Snapshot, Vec<Warning>)> {
        let mut first = locked(&self.first);
        if let Some(FirstSight { length, fingerprint, held, warnings }) = &*first {
            let snapshot =
                held.clone().map_or_else(|| File::open(&self.path).map(|file| Snapshot::of_file(file, *length)), Ok)?;
            if snapshot.fingerprint()? != *fingerprint {
                return Err(Error::Refused(
                    "the file has been rewritten since it was opened; open it again".to_owned(),
                ));
            }
            return Ok((snapshot, warnings.clone()));
        }
        let (file, warning) = open_finished(&self.path)?;
        let warnings = Vec::from_iter(warning);
        let length = file.limit();
        let snapshot = Snapshot::of_file(file.into_inner(), length);
        let fingerprint = snapshot.fingerprint()?;
        let held = (HELD_FILES.fetch_add(1, Ordering::Relaxed) < MOST_HELD_FILES).then(|| snapshot.clone());
        *first = Some(FirstSight { length, fingerprint, held, warnings: warnings.clone() });
        Ok((snapshot, warnings))
    }
}
