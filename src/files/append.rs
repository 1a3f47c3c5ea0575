//! Adds a member to an archive, so that being killed at any moment loses nothing that was there.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use twox_hash::XxHash3_64;

use super::archive_file::Extent;
use super::cancel::Cancellable;
use super::index::extend_index;
use super::names::identity_of;
use super::tail::Tail;
use super::{Attributes, Cancel, lock, refuse_pgn_name, sync};
use crate::archive::{Compressor, Options, Summary, Unique, write_member};
use crate::container::{ArchiveRef, Settings, TRAILER_BYTES, head_at, read_block, read_indices};
use crate::duplicates::Signature;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::pgn::Chunk;
use crate::query::{Found, Query};
use crate::warning::{Warning, WarningKind};

/// Adds the games of `inputs` to an archive, or to a new one. It waits for other writers, and adds
/// either all of the games or none. UTF-16 with its mark is added as UTF-8. An index is kept up to date.
///
/// # Errors
/// As for [`compress_all`](crate::compress_all); [`Error::Refused`] for an input that is not empty but holds no game;
/// and [`Error::Damaged`] or [`Error::NotAnArchive`]
/// if the file does not end as an archive does. It is left as it is then.
pub fn append<'a>(
    archive: impl AsRef<Path>,
    inputs: impl IntoIterator<Item = Result<Input<'a>>>,
    options: &Options,
) -> Result<Summary> {
    append_with(archive, inputs, options, Attributes::default(), &Cancel::default())
}

/// As [`append`]. An archive that it creates gets `attributes`, and `cancel` can stop the append and undo it.
///
/// # Errors
/// As for [`append`], and [`Error::Cancelled`].
pub fn append_with<'a>(
    archive: impl AsRef<Path>,
    inputs: impl IntoIterator<Item = Result<Input<'a>>>,
    options: &Options,
    attributes: Attributes,
    cancel: &Cancel,
) -> Result<Summary> {
    let path = archive.as_ref();
    let mut contents = Contents::default();
    let appender = Appender::open(path, attributes, &mut contents);
    appender.and_then(|appender| appender.append(inputs.into_iter(), options, cancel)).map_err(|error| match error {
        Error::Refused(_) => error,
        _ => error.in_file(path),
    })
}

/// What an archive's indices say. Kept from one append to the next, it saves reading them all again.
#[derive(Debug, Default)]
pub(crate) struct Contents {
    /// The offset at which the last index ends. `trailer` is that index's checksum trailer.
    pub(crate) end: u64,
    trailer: Vec<u8>,
    pub(crate) games: u64,
    settings: Option<Settings>,
    /// Where each member and each block starts.
    pub(crate) members: Vec<u64>,
    pub(crate) blocks: Vec<u64>,
    /// The archive's state after each block.
    marks: Vec<Mark>,
    /// The device and inode of the file. Another file could have the same last index in the same place.
    identity: Option<(u64, u64)>,
    /// Where each block's text ends within the text of the whole archive. `Appender::text_ends` fills this on demand.
    text_ends: Vec<u64>,
}

/// A fingerprint of an archive's first blocks, by which to tell later whether it still starts with them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mark {
    pub(super) blocks: u64,
    pub(super) games: u64,
    /// A hash of the checksums of those blocks' texts.
    pub(super) digest: u64,
}

impl Contents {
    pub(super) fn mark(&self) -> Mark {
        self.marks.last().copied().unwrap_or_default()
    }

    /// Whether the archive has only been added to since it had that mark.
    pub(super) fn starts_as(&self, mark: Mark) -> bool {
        self.mark_after(mark.blocks) == Some(mark)
    }

    /// The mark of the archive's first `blocks` blocks. `None` if it has fewer.
    pub(super) fn mark_after(&self, blocks: u64) -> Option<Mark> {
        blocks.checked_sub(1).map_or(Some(Mark::default()), |last| self.marks.get(last as usize).copied())
    }

    pub(super) fn update(&mut self, file: &mut File, length: u64) -> Result<()> {
        let identity = identity_of(file)?;
        if identity.is_none()
            || identity != self.identity
            || self.end > length
            || trailer_before(file, self.end)? != self.trailer
        {
            *self = Self { identity, ..Self::default() };
        }
        let (indices, end) = read_indices(file, self.end..length)?;
        for (start, index) in indices {
            self.games += index.games();
            self.settings = Some(index.settings);
            self.members.push(start);
            self.blocks.extend(index.blocks.iter().map(|block| start + block.offset));
            for block in &index.blocks {
                let Mark { blocks, games, digest } = self.mark();
                let digest = XxHash3_64::oneshot_with_seed(digest, &block.text_checksum.to_le_bytes());
                self.marks.push(Mark { blocks: blocks + 1, games: games + block.games, digest });
            }
        }
        (self.end, self.trailer) = (end, trailer_before(file, end)?);
        Ok(())
    }
}

/// An archive that is locked for writing, and ends soundly.
pub(crate) struct Appender<'c> {
    file: File,
    path: PathBuf,
    tail: Tail,
    warnings: Vec<Warning>,
    pub(crate) contents: &'c mut Contents,
}

impl<'c> Appender<'c> {
    /// Cuts off what an interrupted append left, and brings `contents` up to date.
    pub(crate) fn open(path: &Path, attributes: Attributes, contents: &'c mut Contents) -> Result<Self> {
        if !path.metadata().is_ok_and(|found| found.len() > 0) {
            refuse_pgn_name(path)?;
        }
        let (mut file, is_new) = lock::open(path, attributes)?;
        let extent = Extent::of(&mut file)?;
        contents.update(&mut file, extent.finished)?;
        if extent.finished < extent.length {
            file.set_len(extent.finished)?;
            sync::all(&file)?;
        }
        let padding = Some(extent.finished - contents.end).filter(|&bytes| bytes > 0);
        let padding = padding.map(|bytes| Warning::about(path, WarningKind::Padding(bytes)));
        let warnings = padding.into_iter().collect();
        let created = (is_new && extent.length == 0).then(|| path.canonicalize()).transpose()?;
        let tail = Tail::new(file.try_clone()?, path.to_owned(), created, contents.end, extent.finished);
        Ok(Self { file, path: path.to_owned(), tail, warnings, contents })
    }

    /// The text of the block with this index in the whole archive. It is empty if there is no such block.
    pub(crate) fn text_of(&mut self, block: usize) -> Result<Vec<u8>> {
        let Some(&offset) = self.contents.blocks.get(block) else { return Ok(Vec::new()) };
        Ok(read_block(&mut self.file, offset)?.text()?.0)
    }

    /// Where each block's text ends within the text of the whole archive.
    pub(crate) fn text_ends(&mut self) -> Result<&[u64]> {
        let Contents { blocks, text_ends, .. } = &mut *self.contents;
        for &offset in &blocks[text_ends.len()..] {
            let bytes = head_at(&mut self.file, offset)?.map_or(0, |head| head.text_bytes as u64);
            text_ends.push(text_ends.last().unwrap_or(&0) + bytes);
        }
        Ok(text_ends)
    }

    /// The length in bytes of the archive's text.
    pub(crate) fn text_bytes(&mut self) -> Result<u64> {
        Ok(self.text_ends()?.last().copied().unwrap_or(0))
    }

    /// The archive's text from `offset` to the end of the block that holds that offset.
    pub(crate) fn text_from(&mut self, offset: u64) -> Result<Vec<u8>> {
        let ends = self.text_ends()?;
        let block = ends.partition_point(|&end| end <= offset);
        let within = (offset - ends[..block].last().unwrap_or(&0)) as usize;
        Ok(self.text_of(block)?.get(within..).unwrap_or_default().to_vec())
    }

    /// How many games the blocks hold that end at or before `offset` of the archive's text.
    pub(super) fn games_before(&mut self, offset: u64) -> Result<u64> {
        let blocks = self.text_ends()?.partition_point(|&end| end <= offset);
        Ok(self.contents.marks[..blocks].last().map_or(0, |mark| mark.games))
    }

    pub(super) fn file(&self) -> &File {
        &self.file
    }

    pub(super) fn reader(&self) -> Result<ArchiveRef<'_>> {
        ArchiveRef::from_reader(&self.file)
    }

    /// Adds games whose bounds are known. Also gives the archive's mark after that.
    pub(crate) fn append_games(mut self, games: Chunk, options: &Options, cancel: &Cancel) -> Result<(Summary, Mark)> {
        let mut tail = cancel.watch(|| Ok(self.tail))?;
        let mut compressor = Compressor::new(&mut tail, &options.clone().keeping(self.contents.settings)?);
        let written = compressor.add_chunk(games).and_then(|()| compressor.finish()).map(|(_, summary)| summary);
        let mut summary = tail.step(|tail| tail.is_some().then_some(written))??;
        tail.step(|tail| tail.take().map(Tail::commit))??;
        summary.warnings.extend(self.warnings);
        extend_index(&self.path, &self.file, options.threads);
        // A failure here is harmless: the games are stored, and an outdated mark only makes a follower search the
        // archive for them.
        let _ = self.contents.update(&mut self.file, self.contents.end + summary.archive_bytes);
        Ok((summary, self.contents.mark()))
    }

    fn append<'a>(
        self,
        inputs: impl Iterator<Item = Result<Input<'a>>>,
        options: &Options,
        cancel: &Cancel,
    ) -> Result<Summary> {
        let mut unique = Unique::default();
        let has_games = self.contents.games > 0;
        if options.unique && has_games {
            let query = Query::default().with_text().threads(options.threads);
            let sign = |signatures: &mut Vec<Signature>, found: &Found| {
                signatures.push(Signature::of(found.game.lend(), found.text.as_deref(), options.encoding))
            };
            self.reader()?.fold(&query, sign, |signatures| {
                signatures.into_iter().for_each(|signature| unique.add_stored(signature));
                Ok(())
            })?;
        }
        let mut tail = cancel.watch(|| Ok(self.tail))?;
        let mut options = options.clone();
        options.only_games = true;
        let written = write_member(inputs, &mut tail, &options, self.contents.settings, unique);
        let mut summary = tail.step(|tail| tail.is_some().then_some(written))??;
        if has_games && summary.duplicates > 0 && summary.pgn_bytes == 0 {
            summary.archive_bytes = 0;
        } else {
            tail.step(|tail| tail.take().map(Tail::commit))??;
            extend_index(&self.path, &self.file, options.threads);
        }
        summary.warnings.extend(self.warnings);
        Ok(summary)
    }
}

impl Write for Cancellable<Tail> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.step(|tail| Some(tail.as_mut()?.write_all(bytes))).map_err(io::Error::other)??;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The checksums of the index that ends at `end`, which tell one archive from another.
fn trailer_before(file: &mut File, end: u64) -> io::Result<Vec<u8>> {
    let mut trailer = Vec::new();
    let start = file.seek(SeekFrom::Start(end.saturating_sub(TRAILER_BYTES as u64)))?;
    file.take(end - start).read_to_end(&mut trailer)?;
    Ok(trailer)
}
