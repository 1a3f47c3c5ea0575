//! The end of an archive while it is being added to.
//!
//! Before any byte is written, a [`Pending`] frame is put beyond it, as the file's last bytes. So
//! whenever the writer is killed, the file itself says which bytes are unfinished, under any of
//! its names. Cutting that frame off again is the one step that makes the new games count.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::PathBuf;

use super::names::leads_to;
use super::sync;
use crate::container::Pending;

/// The pending frame starts at a multiple of this many bytes. So it lies within one sector and one page, and is written
/// whole or not at all.
const ALIGNMENT: u64 = 64;
/// Moving the pending frame takes a sync, so it is put as far ahead as the append has written so far, but at most this
/// many bytes.
const MOST_ROOM_BYTES: u64 = 16 << 20;

/// Writes an append to the end of an archive. Dropped before [`Self::commit`], it leaves the file as it found it.
pub(super) struct Tail {
    file: File,
    /// The archive's path as the user gave it. `created` is its canonical path, if this append created the file.
    path: PathBuf,
    created: Option<PathBuf>,
    pending: Pending,
    /// Where the next byte goes.
    end: u64,
    /// The length that the file should have now. `first_length` is its length before the append.
    length: u64,
    first_length: u64,
    committed: bool,
}

impl Tail {
    /// Writes from `start` on. Any bytes between there and `length` are zeros.
    pub(super) fn new(file: File, path: PathBuf, created: Option<PathBuf>, start: u64, length: u64) -> Self {
        let pending = Pending { start, offset: start };
        Self { file, path, created, pending, end: start, length, first_length: length, committed: false }
    }

    pub(super) fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        let end = self.end + bytes.len() as u64;
        if end > self.pending.offset {
            self.check_length()?;
            let room = (self.end - self.pending.start).min(MOST_ROOM_BYTES);
            self.pending.offset = (end + room).max(self.length).next_multiple_of(ALIGNMENT);
            self.length = self.pending.end();
            self.write_at(self.pending.offset, &self.pending.frame())?;
            sync::data(&self.file)?;
        }
        let at = std::mem::replace(&mut self.end, end);
        self.write_at(at, bytes)
    }

    pub(super) fn commit(mut self) -> io::Result<()> {
        sync::data(&self.file)?;
        self.check_length()?;
        self.file.set_len(self.end)?;
        self.length = self.end;
        sync::all(&self.file)?;
        self.created.as_deref().map_or(Ok(()), sync::name)?;
        // `mv` and `rm` heed no lock.
        if !leads_to(&self.path, &self.file)? {
            return Err(io::Error::other("the archive was replaced or removed during the append, so nothing is added"));
        }
        self.committed = true;
        Ok(())
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.write_all(bytes)
    }

    /// Fails if another program has changed the file's length. The shell's `>>` heeds no lock, and what it added must
    /// be neither overwritten nor cut off.
    fn check_length(&self) -> io::Result<()> {
        if self.file.metadata()?.len() == self.length {
            return Ok(());
        }
        Err(io::Error::other("another program changed the archive during the append, so nothing is added"))
    }

    fn roll_back(&self) -> io::Result<()> {
        let length = self.file.metadata()?.len();
        if length > self.length || length < self.first_length.min(self.length) {
            return Ok(());
        }
        if self.pending.offset > self.pending.start {
            self.file.set_len(self.pending.start)?;
            self.file.set_len(self.first_length)?;
        }
        match &self.created {
            Some(path) if leads_to(path, &self.file)? => fs::remove_file(path),
            _ if self.pending.offset > self.pending.start => sync::all(&self.file),
            _ => Ok(()),
        }
    }
}

impl Drop for Tail {
    fn drop(&mut self) {
        if !self.committed {
            // If this fails, the pending frame is still there for the next writer.
            let _ = self.roll_back();
        }
    }
}
