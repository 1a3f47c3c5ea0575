//! An archive that is fetched in ranges of bytes, as few and as short as its frames allow.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use super::frame::{self, HEADER_BYTES, Header};
use super::{Pending, trailer};
use crate::error::Result;

/// How many bytes at the end of the archive are fetched when it is opened. They hold the index of a thousand blocks.
const TAIL_BYTES: u64 = 16 << 10;
/// How many bytes are fetched before and after a position that a seek has led to. Those before it help because an index
/// is found from its end.
const AROUND_BYTES: u64 = 2 << 10;
/// Sequential reading doubles the read-ahead with each request, up to this many bytes.
const MOST_AHEAD_BYTES: u64 = 8 << 20;

#[derive(Default)]
struct Window {
    start: u64,
    bytes: Vec<u8>,
}

impl Window {
    fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    fn from(&self, position: u64) -> Option<&[u8]> {
        (self.start..self.end()).contains(&position).then(|| &self.bytes[(position - self.start) as usize..])
    }
}

/// Reads an archive from a store where each request costs time. Opening it takes one range for each
/// member, and a block takes two. An append that was not finished is left out.
///
/// ```
/// # let mut bytes = Vec::new();
/// # plypack::compress(&b"1. e4 *\n"[..], &mut bytes, &Default::default())?;
/// let fetch = |range: std::ops::Range<u64>| Ok(bytes[range.start as usize..range.end as usize].to_vec());
/// let archive = plypack::ArchiveRef::from_reader(plypack::RangeReader::new(bytes.len() as u64, fetch)?)?;
/// assert_eq!(archive.game_count(), 1);
/// # Ok::<(), plypack::Error>(())
/// ```
pub struct RangeReader<'a> {
    fetch: Box<dyn FnMut(Range<u64>) -> io::Result<Vec<u8>> + Send + 'a>,
    length: u64,
    position: u64,
    tail: Window,
    window: Window,
    /// The frame whose header was read last.
    frame: Range<u64>,
    ahead: u64,
    interrupted: bool,
}

impl<'a> RangeReader<'a> {
    /// For an archive of `length` bytes. `fetch` must give all bytes of a range within it.
    ///
    /// # Errors
    /// [`Error::Io`](crate::Error::Io) if its end cannot be fetched.
    pub fn new(length: u64, fetch: impl FnMut(Range<u64>) -> io::Result<Vec<u8>> + Send + 'a) -> Result<Self> {
        let (tail, window) = Default::default();
        let mut reader = Self {
            fetch: Box::new(fetch),
            length,
            position: 0,
            tail,
            window,
            frame: 0..0,
            ahead: 0,
            interrupted: false,
        };
        reader.tail = reader.fetched(length.saturating_sub(TAIL_BYTES)..length)?;
        if let Some(pending) = Pending::before(&mut reader, length)? {
            reader.length = pending.start;
            reader.interrupted = true;
        }
        Ok(Self { position: 0, ..reader })
    }

    /// Supplies the archive's first bytes, which the caller has fetched already.
    #[cfg(feature = "http")]
    pub(crate) fn with_head(self, bytes: Vec<u8>) -> Self {
        Self { window: Window { start: 0, bytes }, ..self }
    }

    /// Whether the games of an unfinished append are being left out.
    pub fn interrupted(&self) -> bool {
        self.interrupted
    }

    fn fetched(&mut self, range: Range<u64>) -> io::Result<Window> {
        let bytes = if range.is_empty() { Vec::new() } else { (self.fetch)(range.clone())? };
        let window = Window { start: range.start, bytes };
        (window.end() == range.end).then_some(window).ok_or(io::ErrorKind::UnexpectedEof.into())
    }

    /// Fetches bytes so that the window holds the current position. The frame that is being read stays in the window,
    /// since a search may read it twice.
    fn move_window(&mut self) -> io::Result<()> {
        let Self { position, ahead, .. } = *self;
        if position != self.window.end() || self.window.bytes.is_empty() {
            let end = position.saturating_add(AROUND_BYTES).min(self.tail.start);
            self.window = self.fetched(position.saturating_sub(AROUND_BYTES)..end)?;
            self.ahead = 0;
            return Ok(());
        }
        let frame = if self.frame.contains(&position) { self.frame.clone() } else { position..position };
        let more = self.fetched(position..frame.end.saturating_add(AROUND_BYTES + ahead).min(self.tail.start))?;
        let done = frame.start.saturating_sub(self.window.start);
        self.window.bytes.drain(..done as usize);
        self.window.bytes.extend(more.bytes);
        self.window.start += done;
        self.ahead = (2 * ahead + AROUND_BYTES).min(MOST_AHEAD_BYTES);
        Ok(())
    }
}

impl Read for RangeReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let position = self.position;
        if position >= self.length || buffer.is_empty() {
            return Ok(0);
        }
        if position < self.tail.start && self.window.from(position).is_none() {
            self.move_window()?;
        }
        let bytes = self.tail.from(position).or(self.window.from(position)).unwrap_or_default();
        let header = bytes.get(..HEADER_BYTES).filter(|header| trailer::is_intact(header));
        if let Some(Ok(header)) = header.map(Header::parse) {
            self.frame = position..position.saturating_add(frame::size(header.payload_bytes) as u64);
        }
        let count = bytes.take(self.length - position).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for RangeReader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = sought(to, self.position, self.length)?;
        Ok(self.position)
    }
}

/// The position that a seek leads to from `position`, in a file of `length` bytes.
pub(crate) fn sought(to: SeekFrom, position: u64, length: u64) -> io::Result<u64> {
    let target = match to {
        SeekFrom::Start(target) => Some(target),
        SeekFrom::End(offset) => length.checked_add_signed(offset),
        SeekFrom::Current(offset) => position.checked_add_signed(offset),
    };
    target.ok_or(io::ErrorKind::InvalidInput.into())
}
