//! Input to compress: plain PGN, or PGN within zstd, bzip2, gzip or plypack.

use std::cell::Cell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::block::{Block, Settings};
use super::frame::MAGIC;
use super::member::Blocks;
use super::options::Options;
use crate::pgn::{Chunk, Chunker};
use crate::{Error, Level, Result};

/// Lichess's dumps need no more, but `zstd --long` may: up to 2 GiB.
const ZSTD_WINDOW_BITS: u32 = if usize::BITS > 32 { 31 } else { 30 };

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

/// Ends the text where its decompressor fails, and notes that it did.
struct UpToDamage<R>(R, Rc<Cell<bool>>);

impl<R: Read> Read for UpToDamage<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.get() {
            return Ok(0);
        }
        // A decompressor that fails drops what it had put in the buffer, so that is kept small.
        let length = buffer.len().min(1 << 15);
        self.0.read(&mut buffer[..length]).or_else(|error| {
            self.1.set(error.raw_os_error().is_none() && error.kind() != io::ErrorKind::Interrupted);
            if self.1.get() { Ok(0) } else { Err(error) }
        })
    }
}

enum Chunks<'a> {
    Text(Chunker<Box<dyn Read + 'a>>),
    /// With the first block, which was read for its settings.
    Archive(Blocks<Box<dyn Read + 'a>>, Option<Block>),
}

/// An input as chunks of PGN.
pub(crate) struct Source<'a> {
    pub(super) name: Option<PathBuf>,
    chunks: Chunks<'a>,
    format: &'static str,
    cut_off: Rc<Cell<bool>>,
    keep_partial: bool,
}

impl<'a> Source<'a> {
    pub(crate) fn open(Input { mut reader, name }: Input<'a>, options: &Options) -> Result<Self> {
        let (mut head, cut_off) = (Vec::new(), Rc::default());
        let open = || {
            reader.by_ref().take(10).read_to_end(&mut head)?;
            let whole = Box::new(io::Cursor::new(head.clone()).chain(reader));
            let text = |reader| Chunks::Text(Chunker::new(reader, options.block_bytes(Level::Fast)));
            let unpacked = |reader: Box<dyn Read + 'a>| text(Box::new(UpToDamage(reader, Rc::clone(&cut_off))));
            Ok(match head.as_slice() {
                _ if options.raw => ("", text(whole)),
                [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                    let mut decoder = zstd::Decoder::new(whole)?;
                    decoder.window_log_max(ZSTD_WINDOW_BITS)?;
                    ("zstd", unpacked(Box::new(decoder)))
                }
                [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, ..] | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72, ..] => {
                    ("bzip2", unpacked(Box::new(bzip2::read::MultiBzDecoder::new(whole))))
                }
                [0x1f, 0x8b, 8, ..] => ("gzip", unpacked(Box::new(flate2::read::MultiGzDecoder::new(whole)))),
                head if head.starts_with(MAGIC) => {
                    let mut blocks = Blocks::new(whole as Box<dyn Read>);
                    let first = blocks.next_block()?;
                    ("plypack", Chunks::Archive(blocks, first))
                }
                _ => ("", text(whole)),
            })
        };
        let (format, chunks) = open().map_err(|error| named(error, name.as_deref()))?;
        Ok(Self { name, chunks, format, cut_off, keep_partial: options.keep_partial })
    }

    /// The settings of an archive that is being repacked.
    pub(super) fn settings(&self) -> Option<Settings> {
        if let Chunks::Archive(_, Some(first)) = &self.chunks { Some(first.settings) } else { None }
    }

    pub(super) fn was_cut_off(&self) -> bool {
        self.cut_off.get()
    }

    pub(crate) fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        let chunk = match &mut self.chunks {
            Chunks::Text(chunker) => chunker.next_chunk().map_err(Error::Io),
            Chunks::Archive(blocks, first) => {
                let block = first.take().map_or_else(|| blocks.next_block(), |first| Ok(Some(first)));
                match block.and_then(|block| block.map(|block| block.text()).transpose()) {
                    Err(Error::Damaged(_)) if self.keep_partial => {
                        self.cut_off.set(true);
                        Ok(None)
                    }
                    text => text.map(|text| text.map(|(text, ends)| Chunk { text, oversize: false, ends })),
                }
            }
        };
        let chunk = if self.was_cut_off() && !self.keep_partial { Err(Error::CutOff(self.format)) } else { chunk };
        chunk.map_err(|error| named(error, self.name.as_deref()))
    }
}

fn named(error: Error, name: Option<&Path>) -> Error {
    match name {
        Some(name) => error.in_file(name),
        None => error,
    }
}
