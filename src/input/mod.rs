//! Opens inputs, and finds the PGN or archives within them, under any layers of compression and zip.

mod faults;
mod parts;
mod streams;
mod zip;

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub(crate) use parts::{Part, Parts, Unpacking, is_wrapped, starts_with_games};
#[cfg(feature = "http")]
pub(crate) use streams::{Compression, Streams};

#[cfg(feature = "cli")]
pub(crate) use zip::is_zip;

use crate::container::ReadSeek;
use crate::error::Result;
use crate::warning::Warning;

/// One of several inputs, with a name for messages about it. [`Source::input`](crate::Source::input) makes one of a
/// file or an address.
pub struct Input<'a> {
    pub(crate) bytes: Bytes<'a>,
    pub(crate) name: Option<PathBuf>,
    /// The warnings from opening it.
    pub(crate) warnings: Vec<Warning>,
    /// Opens it once more, unless it is a pipe.
    pub(crate) reopen: Option<Rc<dyn Fn() -> Result<Input<'a>> + 'a>>,
}

pub(crate) enum Bytes<'a> {
    Stream(Box<dyn Read + 'a>),
    Seekable(Box<dyn ReadSeek + Send + 'a>),
}

impl<'a> Input<'a> {
    /// An input without a name.
    pub fn new(reader: impl Read + 'a) -> Self {
        Self { bytes: Bytes::Stream(Box::new(reader)), name: None, warnings: Vec::new(), reopen: None }
    }

    /// Gives it a name.
    #[must_use]
    pub fn named(self, name: impl AsRef<Path>) -> Self {
        Self { name: Some(crate::error::without_secrets(name.as_ref())), ..self }
    }

    /// What a user should be told about the file, such as that an append to it is unfinished.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// Its bytes as they are, with nothing unpacked.
impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.read(buffer)
    }
}

impl Read for Bytes<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Stream(reader) => reader.read(buffer),
            Self::Seekable(reader) => reader.read(buffer),
        }
    }
}

impl<'a> Bytes<'a> {
    /// The first `count` bytes, or all there are. They are still to be read afterwards.
    pub(crate) fn peek(&mut self, count: usize) -> io::Result<Vec<u8>> {
        let mut head = Vec::new();
        self.take(count as u64).read_to_end(&mut head)?;
        match self {
            Self::Seekable(reader) => reader.rewind()?,
            Self::Stream(reader) => {
                let rest = std::mem::replace(reader, Box::new(io::empty()));
                *reader = Box::new(io::Cursor::new(head.clone()).chain(rest));
            }
        }
        Ok(head)
    }

    /// The bytes as a reader that can seek. A stream is copied to a temporary file for this.
    pub(crate) fn into_seekable(self) -> io::Result<Box<dyn ReadSeek + Send + 'a>> {
        match self {
            Self::Seekable(reader) => Ok(reader),
            Self::Stream(mut reader) => {
                let mut copy = tempfile::tempfile()?;
                io::copy(&mut reader, &mut copy)?;
                copy.rewind()?;
                Ok(Box::new(copy))
            }
        }
    }
}
