//! Input to compress: plain PGN, or PGN within zstd, bzip2, gzip or plypack.

use std::cell::Cell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Settings;
use super::frame::MAGIC;
use super::options::Options;
use super::repack::Repacker;
use super::unpack::{Format, Unpacked};
use crate::pgn::{Chunk, Chunker};
use crate::{Error, Result};

/// One of several inputs, with a name for messages about it.
pub struct Input<'a> {
    reader: Box<dyn Read + 'a>,
    name: Option<PathBuf>,
}

impl<'a> Input<'a> {
    /// An input without a name.
    pub fn new(reader: impl Read + 'a) -> Self {
        Self { reader: Box::new(reader), name: None }
    }

    /// Gives it a name.
    #[must_use]
    pub fn named(self, name: impl AsRef<Path>) -> Self {
        Self { name: Some(name.as_ref().to_owned()), ..self }
    }
}

enum Chunks<'a> {
    Text(Chunker<Box<dyn Read + 'a>>),
    Archive(Box<Repacker<Box<dyn Read + 'a>>>),
}

/// An input as chunks of PGN.
pub(crate) struct Source<'a> {
    pub(crate) name: Option<PathBuf>,
    chunks: Chunks<'a>,
    format: Option<Format>,
    cut_off: Rc<Cell<bool>>,
    keep_partial: bool,
}

impl<'a> Source<'a> {
    pub(crate) fn open(Input { mut reader, name }: Input<'a>, options: &Options) -> Result<Self> {
        let (mut head, cut_off, chunk_bytes) =
            (Vec::new(), Rc::default(), options.block_bytes.min(options.chunk_bytes));
        let open = || {
            reader.by_ref().take(10).read_to_end(&mut head)?;
            let format = Format::of(&head).filter(|_| !options.raw);
            let is_archive = head.starts_with(MAGIC) && !options.raw;
            let whole: Box<dyn Read> = Box::new(io::Cursor::new(head).chain(reader));
            let chunks = match format {
                Some(format) => {
                    Chunks::Text(Chunker::new(Box::new(Unpacked::new(format, whole, Rc::clone(&cut_off))), chunk_bytes))
                }
                None if is_archive => Chunks::Archive(Box::new(Repacker::new(whole, chunk_bytes)?)),
                None => Chunks::Text(Chunker::new(whole, chunk_bytes)),
            };
            Ok((format, chunks))
        };
        let (format, chunks) = open().map_err(|error| named(error, name.as_deref()))?;
        Ok(Self { name, chunks, format, cut_off, keep_partial: options.keep_partial })
    }

    /// The settings of an archive that is being repacked.
    pub(super) fn settings(&self) -> Option<Settings> {
        if let Chunks::Archive(archive) = &self.chunks { archive.settings } else { None }
    }

    pub(super) fn was_cut_off(&self) -> bool {
        self.cut_off.get()
    }

    pub(crate) fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        let chunk = match &mut self.chunks {
            Chunks::Text(chunker) => chunker.next_chunk().map_err(Error::Io),
            Chunks::Archive(archive) => match archive.next_chunk() {
                Err(Error::Damaged(_)) if self.keep_partial => {
                    self.cut_off.set(true);
                    archive.next_chunk()
                }
                chunk => chunk,
            },
        };
        let cut_off = self.format.filter(|_| self.was_cut_off() && !self.keep_partial);
        cut_off
            .map_or(chunk, |format| Err(Error::CutOff(format.name())))
            .map_err(|error| named(error, self.name.as_deref()))
    }
}

fn named(error: Error, name: Option<&Path>) -> Error {
    match name {
        Some(name) => error.in_file(name),
        None => error,
    }
}
