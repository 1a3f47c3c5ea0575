//! The file beside an archive that holds its index. It is a cache, so its layout may change with any release.
//!
//! The file is a row of *pieces*. Each ends with a CRC-32 of its bytes and of an ID that says what it is about, so a
//! reader checks just what it reads. The first piece, the heading, tells where the [`Directory`] lies, and that tells
//! where all others lie. An append adds pieces and a new directory, and only then changes the heading.

use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use super::directory::{Directory, Piece};
use crate::error::Result;
use crate::parallel::locked;

/// The index of every version starts so.
const MAGIC: &[u8] = b"plypack index ";
const VERSION: &[u8] = b"5\n";
const CHECKSUM_BYTES: usize = 4;
/// The heading's piece: the magic, the version, and the start and the end of the directory.
const HEADING: Range<u64> = 0..(MAGIC.len() + VERSION.len() + 16 + CHECKSUM_BYTES) as u64;

fn checksum(id: u64, bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&id.to_le_bytes());
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

/// A piece without its checksum, if that holds.
fn checked(id: u64, mut bytes: Vec<u8>) -> Option<Vec<u8>> {
    let stored = bytes.split_off(bytes.len().checked_sub(CHECKSUM_BYTES)?);
    (stored == checksum(id, &bytes)).then_some(bytes)
}

/// Gives the bytes of a range, as far as the file has them. Threads take turns at it.
trait Fetch: Send + Sync + UnwindSafe + RefUnwindSafe {
    fn fetch(&self, range: Range<u64>) -> io::Result<Vec<u8>>;
}

impl<F: FnMut(Range<u64>) -> io::Result<Vec<u8>> + Send> Fetch for Mutex<F> {
    fn fetch(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        locked(self)(range)
    }
}

/// An index that is read piece by piece. Whatever cannot be read is passed over: its methods fail only with
/// [`io::ErrorKind::WouldBlock`], by which a caller that cannot wait says that it must fetch the bytes first.
pub(crate) struct IndexFile<'a> {
    bytes: Box<dyn Fetch + 'a>,
    /// Whether it is only guessed to be there, and each read takes a request to a server.
    pub(crate) is_remote: bool,
    /// Read on first use. `None` within if the server has no index.
    directory: OnceLock<Option<Directory>>,
    /// Whether a search has lacked a piece.
    was_lacking: AtomicBool,
}

impl<'a> IndexFile<'a> {
    fn new(fetch: impl FnMut(Range<u64>) -> io::Result<Vec<u8>> + Send + 'a, is_remote: bool) -> Self {
        let bytes = Box::new(Mutex::new(fetch));
        Self { bytes, is_remote, directory: OnceLock::new(), was_lacking: AtomicBool::new(false) }
    }

    pub(crate) fn of_reader(mut reader: impl io::Read + Seek + Send + 'a) -> Self {
        let fetch = move |range: Range<u64>| {
            let end = range.end.min(reader.seek(SeekFrom::End(0))?);
            let length = usize::try_from(end.saturating_sub(range.start)).map_err(io::Error::other)?;
            let mut bytes = Vec::new();
            bytes.try_reserve_exact(length)?;
            reader.seek(SeekFrom::Start(range.start))?;
            io::Read::read_to_end(&mut io::Read::take(&mut reader, length as u64), &mut bytes).map(|_| bytes)
        };
        Self::new(fetch, false)
    }

    /// The index that a server may have beside an archive.
    #[cfg(any(feature = "http", all(feature = "web", target_family = "wasm")))]
    pub(crate) fn remote(fetch: impl FnMut(Range<u64>) -> io::Result<Vec<u8>> + Send + 'a) -> Self {
        Self::new(fetch, true)
    }

    /// Empty where it cannot be read.
    fn bytes(&self, range: Range<u64>) -> Result<Vec<u8>> {
        match self.bytes.fetch(range) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(error.into()),
            bytes => Ok(bytes.unwrap_or_default()),
        }
    }

    /// Whether the file is an index of any version.
    pub(crate) fn is_index(&self) -> bool {
        self.bytes(HEADING).is_ok_and(|heading| heading.starts_with(MAGIC))
    }

    /// It is empty if the file is damaged or of another version, and `None` if a server has no index. Many servers
    /// answer a request for a file that they lack with a page of their own.
    pub(crate) fn directory(&self) -> Result<Option<&Directory>> {
        if let Some(directory) = self.directory.get() {
            return Ok(directory.as_ref());
        }
        let heading = self.bytes(HEADING)?;
        let is_there = !self.is_remote || heading.starts_with(MAGIC);
        let range = checked(0, heading).and_then(|heading| {
            let ([start, end], _) = heading.strip_prefix(MAGIC)?.strip_prefix(VERSION)?.as_chunks() else {
                return None;
            };
            Some(u64::from_le_bytes(*start)..u64::from_le_bytes(*end))
        });
        let bytes = range.map(|range| self.bytes(range)).transpose()?;
        let directory = bytes.and_then(|bytes| Directory::parse(&checked(0, bytes)?));
        Ok(self.directory.get_or_init(|| is_there.then(|| directory.unwrap_or_default())).as_ref())
    }

    /// `None` if the piece is damaged.
    pub(crate) fn read(&self, piece: &Piece) -> Result<Option<Vec<u8>>> {
        Ok(self.noting_lack(checked(piece.id, self.bytes(piece.range.clone())?)))
    }

    /// Passes on something that a search needs of the index, and remembers if it is missing.
    pub(crate) fn noting_lack<T>(&self, found: Option<T>) -> Option<T> {
        self.was_lacking.fetch_or(found.is_none(), Ordering::Relaxed);
        found
    }

    pub(crate) fn was_lacking(&self) -> bool {
        self.was_lacking.load(Ordering::Relaxed)
    }
}

/// Adds pieces to the end of an index. It seeks before each, so that others may read through the same handle.
pub(crate) struct IndexWriter<W> {
    file: W,
    end: u64,
}

impl<W: Write + Seek> IndexWriter<W> {
    /// `file` is empty, or an index of this version.
    pub(crate) fn new(mut file: W) -> io::Result<Self> {
        Ok(Self { end: file.seek(SeekFrom::End(0))?.max(HEADING.end), file })
    }

    /// Gives where the piece lies.
    pub(crate) fn add(&mut self, id: u64, bytes: &[u8]) -> io::Result<Range<u64>> {
        let start = self.file.seek(SeekFrom::Start(self.end))?;
        self.file.write_all(&[bytes, &checksum(id, bytes)].concat())?;
        self.end += (bytes.len() + CHECKSUM_BYTES) as u64;
        Ok(start..self.end)
    }

    /// Makes `directory` the one that readers find, and gives the size of the file.
    pub(crate) fn finish(mut self, directory: &Directory) -> io::Result<u64> {
        let Range { start, end } = self.add(0, &directory.to_bytes())?;
        self.end = 0;
        self.add(0, &[MAGIC, VERSION, &start.to_le_bytes(), &end.to_le_bytes()].concat()).map(|_| end)
    }
}
