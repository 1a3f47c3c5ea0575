//! Adaptors for `std::io`: a `Write` that compresses, and a `Read` that decompresses.

use std::collections::VecDeque;
use std::io::{self, BufRead, Cursor, Read, Write};

use super::tally::Tally;
use super::{Options, Summary};
use crate::codec::pack;
use crate::container::{Blocks, MemberWriter, Settings};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::parallel;
use crate::pgn::{Chunk, Chunker, Holds, MAX_CHUNK_BYTES, blank_line_after};
use crate::warning::Warning;

/// Compresses what is written to it, as [`compress`](crate::compress) does with [`Options::raw`].
/// It holds text back until it has a full block, also when it is flushed. Without [`Self::finish`]
/// the archive is cut off.
///
/// ```
/// use std::io::{Read, Write};
///
/// let mut compressor = plypack::Compressor::new(Vec::new(), &Default::default());
/// compressor.write_all(b"1. e4 e5 *\n")?;
/// compressor.write_game(&plypack::Game::from_pgn(b"d4 d5")?)?;
/// let (archive, summary) = compressor.finish()?;
/// assert_eq!(summary.games, 2);
///
/// let mut text = String::new();
/// plypack::Decompressor::new(archive.as_slice()).read_to_string(&mut text)?;
/// assert_eq!(text, "1. e4 e5 *\n\n1. d4 d5 *\n\n");
/// # Ok::<(), plypack::Error>(())
/// ```
pub struct Compressor<W> {
    writer: MemberWriter<W>,
    chunker: Chunker<VecDeque<u8>>,
    /// The chunks of the next block.
    batch: Vec<Chunk>,
    batch_bytes: usize,
    options: Options,
    settings: Settings,
    tally: Tally,
    summary: Summary,
    failed_games: u64,
    /// Whether writing a block has failed, after which the archive cannot be finished.
    is_broken: bool,
}

impl<W: Write> Compressor<W> {
    /// Starts an archive.
    pub fn new(output: W, options: &Options) -> Self {
        let settings = options.settings();
        let (batch, batch_bytes, tally, summary) = Default::default();
        let writer = MemberWriter::new(output, settings);
        let chunker = Chunker::new(VecDeque::new(), options.block_bytes.min(options.chunk_bytes));
        Self {
            writer,
            chunker,
            batch,
            batch_bytes,
            options: options.clone(),
            settings,
            tally,
            summary,
            failed_games: 0,
            is_broken: false,
        }
    }

    /// Adds a game as [`Game::to_pgn`] writes it. It stays one game, whatever is written before or after it.
    ///
    /// # Errors
    /// [`Error::Io`], and [`Error::Refused`] past 16 MiB.
    pub fn write_game(&mut self, game: &Game) -> Result<()> {
        self.add_game(&game.to_pgn())
    }

    /// Adds the text of exactly one game. A blank line parts it from a game before it.
    pub(crate) fn add_game(&mut self, text: &[u8]) -> Result<()> {
        /// The most bytes that `blank_line_after` adds to separate two games.
        const PARTING_BYTES: usize = 2;
        if text.len() > MAX_CHUNK_BYTES + PARTING_BYTES {
            return Err(Error::Refused(format!("a game is longer than the limit of {} MiB", MAX_CHUNK_BYTES >> 20)));
        }
        self.take_chunks(0)?;
        if let Some(last) = self.batch.last_mut().filter(|last| last.holds != Holds::NoGames) {
            let parting = blank_line_after(&last.text);
            last.text.extend_from_slice(parting);
            self.batch_bytes += parting.len();
            if let Holds::Games(ends) = &mut last.holds {
                ends.last_mut().into_iter().for_each(|end| *end += parting.len());
            }
        }
        self.make_room(text.len() + PARTING_BYTES)?;
        self.batch_bytes += text.len();
        Chunk::add_game(&mut self.batch, text, self.options.chunk_bytes);
        Ok(())
    }

    /// Adds a chunk without cutting it anew: either games whose bounds are known, or text that is not to be read as
    /// games.
    pub(crate) fn add_chunk(&mut self, chunk: Chunk) -> Result<()> {
        self.take_chunks(0)?;
        self.push(chunk)
    }

    /// Moves chunks from the chunker to the batch while at least `reserve` bytes of input wait. The chunker treats a
    /// short read as the end of its input, so until the real end, the bytes of one full read are held back.
    fn take_chunks(&mut self, reserve: usize) -> Result<()> {
        if self.is_broken {
            return Err(Error::Refused("an earlier write failed, so the archive cannot be finished".to_owned()));
        }
        while self.chunker.input.len() >= reserve
            && let Some(chunk) = self.chunker.next_chunk()?
        {
            self.push(chunk)?;
        }
        Ok(())
    }

    fn push(&mut self, chunk: Chunk) -> Result<()> {
        self.make_room(chunk.text.len())?;
        self.batch_bytes += chunk.text.len();
        self.batch.push(chunk);
        Ok(())
    }

    fn make_room(&mut self, bytes: usize) -> Result<()> {
        if self.batch_bytes + bytes > self.options.block_bytes() { self.write_batch() } else { Ok(()) }
    }

    fn write_batch(&mut self) -> Result<()> {
        self.batch_bytes = 0;
        let Self { writer, tally, summary, failed_games, options, settings, .. } = self;
        let mut batch = Some(std::mem::take(&mut self.batch)).filter(|batch| !batch.is_empty());
        let written = parallel::in_order(
            options.threads,
            || Ok(batch.take()),
            |chunks| pack(&chunks, *settings, options.check),
            |packed| {
                *failed_games += packed.failed_games;
                packed.findings.into_iter().for_each(|findings| tally.add(findings));
                packed.blocks.into_iter().inspect(|block| summary.count(block)).try_for_each(|block| writer.push(block))
            },
        );
        written.inspect_err(|_| self.is_broken = true)
    }

    /// Writes the rest, and gives the output back.
    ///
    /// # Errors
    /// [`Error::Io`], and [`Error::Refused`] for a warning under [`Options::strict`].
    pub fn finish(mut self) -> Result<(W, Summary)> {
        self.take_chunks(0)?;
        self.write_batch()?;
        self.summary.warnings = self.tally.warnings().chain(Warning::of_failed_games(self.failed_games)).collect();
        self.options.heed(&self.summary.warnings)?;
        self.summary.archive_bytes = self.writer.finish()?.0;
        Ok((self.writer.out, self.summary))
    }
}

impl<W: Write> Write for Compressor<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Taking at most 1 MiB at a time keeps a large write from being copied whole.
        let bytes = &bytes[..bytes.len().min(1 << 20)];
        self.chunker.input.extend(bytes);
        self.take_chunks(Chunker::<()>::MOST_READ_BYTES).map(|()| bytes.len()).map_err(Into::into)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.out.flush()
    }
}

/// Reads the text of an archive, a block at a time, on this thread. [`Compressor`] has an example.
/// Damage is an error of the kind `InvalidData` that holds the [`Error`], and no text follows it.
pub struct Decompressor<R> {
    /// `None` after an error.
    blocks: Option<Blocks<R>>,
    text: Cursor<Vec<u8>>,
}

impl<R: Read> Decompressor<R> {
    /// Starts reading.
    pub fn new(input: R) -> Self {
        Self { blocks: Some(Blocks::new(input)), text: Cursor::default() }
    }
}

impl<R: Read> BufRead for Decompressor<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.text.fill_buf()?.is_empty() {
            let mut blocks =
                self.blocks.take().ok_or_else(|| Error::damaged("the archive could not be read further"))?;
            let text = blocks.next_block()?.map(|block| block.original()).transpose()?;
            self.blocks = Some(blocks);
            let Some(text) = text else { break };
            self.text = Cursor::new(text);
        }
        self.text.fill_buf()
    }

    fn consume(&mut self, bytes: usize) {
        self.text.consume(bytes);
    }
}

impl<R: Read> Read for Decompressor<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
