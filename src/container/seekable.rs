//! An archive that can be read in any order, by its indices.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use super::Settings;
use super::block::Block;
use super::cache::IndexFile;
use super::directory::BlockKey;
use super::index::Listing;
use super::seek::{ReadSeek, not_listed, read_block, read_indices};
use crate::error::{Error, Result};
use crate::parallel::locked;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Mutex;

/// A reader that threads take turns at.
trait SharedReader: Send + Sync + UnwindSafe + RefUnwindSafe {
    fn lend(&self, to: &mut dyn FnMut(&mut dyn ReadSeek));
}

impl<R: Read + Seek + Send> SharedReader for Mutex<R> {
    fn lend(&self, to: &mut dyn FnMut(&mut dyn ReadSeek)) {
        to(&mut *locked(self));
    }
}

impl dyn SharedReader + '_ {
    fn read_at<T>(&self, offset: u64, read: impl Fn(&mut dyn ReadSeek) -> Result<T>) -> Result<T> {
        let mut result = Err(Error::Cancelled);
        self.lend(&mut |file| result = file.seek(SeekFrom::Start(offset)).map_err(Error::Io).and_then(|_| read(file)));
        result
    }
}

/// An open archive that owns its reader. [`ArchiveRef`] has its other methods.
pub type Archive = ArchiveRef<'static>;

/// An open archive. Reading a game decodes part of one block, however large the archive is.
pub struct ArchiveRef<'a> {
    file: Box<dyn SharedReader + 'a>,
    /// Each block, with its offset in the file, and how many games come before it.
    blocks: Vec<(Listing, u64)>,
    keys: Vec<BlockKey>,
    games: u64,
    /// The largest share of recovery data that any of its members has.
    pub(crate) most_recovery_percent: u8,
    index: Option<IndexFile<'a>>,
}

impl<'a> ArchiveRef<'a> {
    /// Opens an archive in memory, without copying it.
    ///
    /// ```
    /// let mut bytes = Vec::new();
    /// plypack::compress(&b"1. e4 *\n"[..], &mut bytes, &Default::default())?;
    /// assert_eq!(plypack::ArchiveRef::from_slice(&bytes)?.game_count(), 1);
    /// # Ok::<(), plypack::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::from_reader`].
    pub fn from_slice(bytes: &'a [u8]) -> Result<Self> {
        Self::from_reader(std::io::Cursor::new(bytes))
    }

    /// Opens an archive that is all of `reader`, such as a [`std::io::Cursor`].
    ///
    /// # Errors
    /// [`Error::NotAnArchive`], [`Error::Damaged`], [`Error::Newer`] or [`Error::Io`].
    pub fn from_reader(mut reader: impl Read + Seek + Send + 'a) -> Result<Self> {
        let length = Some(reader.seek(SeekFrom::End(0))?).filter(|&length| length > 0).ok_or(Error::NotAnArchive)?;
        let mut blocks = Vec::new();
        let mut keys = Vec::new();
        let mut games = 0;
        let mut most_recovery_percent = 0;
        for (start, index) in read_indices(&mut reader, 0..length)?.0 {
            most_recovery_percent = index.settings.recovery_percent.max(most_recovery_percent);
            let ends = index.blocks.iter().skip(1).map(|next| next.offset).chain([index.member_bytes]);
            for (&listing, end) in index.blocks.iter().zip(ends) {
                keys.push(BlockKey::new(listing, end - listing.offset, index.settings));
                blocks.push((Listing { offset: start + listing.offset, ..listing }, games));
                games += listing.games;
            }
        }
        Ok(Self { file: Box::new(Mutex::new(reader)), blocks, keys, games, most_recovery_percent, index: None })
    }

    /// Lets searches use an index that [`build_index`](crate::build_index) wrote. Whatever
    /// in it is stale, damaged or another archive's is passed over. [`Archive::open`] finds one by itself.
    #[must_use]
    pub fn with_index(self, index: impl Read + Seek + Send + 'a) -> Self {
        self.with_index_file(IndexFile::of_reader(index))
    }

    pub(crate) fn with_index_file(self, index: IndexFile<'a>) -> Self {
        Self { index: Some(index), ..self }
    }

    /// Whether a search so far had to decode a block that its index does not cover.
    pub fn index_was_lacking(&self) -> bool {
        self.index.as_ref().is_some_and(IndexFile::was_lacking)
    }

    pub(crate) fn index(&self) -> Option<&IndexFile<'a>> {
        self.index.as_ref()
    }

    /// What an index knows a block by.
    pub(crate) fn key(&self, block: usize) -> BlockKey {
        self.keys[block]
    }

    /// The numbers of the blocks that hold games, and their keys.
    pub(crate) fn blocks_with_games(&self) -> (Vec<usize>, Vec<BlockKey>) {
        (0..self.blocks())
            .filter(|&block| !self.games_of(block).is_empty())
            .map(|block| (block, self.key(block)))
            .unzip()
    }

    /// How many games it holds.
    pub fn game_count(&self) -> u64 {
        self.games
    }

    /// How many games each block holds. Runs of whole blocks are the cheapest parts to read apart.
    pub fn games_by_block(&self) -> impl Iterator<Item = u64> {
        self.blocks.iter().map(|(listing, _)| listing.games)
    }

    /// The settings that a copy of the archive gets: the level of its first block, and as much recovery data as any
    /// block has.
    pub(crate) fn settings(&self) -> Result<Option<Settings>> {
        let first = (self.blocks() > 0).then(|| self.block(0)).transpose()?;
        Ok(first.map(|first| Settings { recovery_percent: self.most_recovery_percent, ..first.settings }))
    }

    pub(crate) fn blocks(&self) -> usize {
        self.blocks.len()
    }

    /// The indices of a block's games in the archive.
    pub(crate) fn games_of(&self, block: usize) -> Range<u64> {
        let (listing, first) = self.blocks[block];
        first..first + listing.games
    }

    pub(crate) fn read_at<T>(&self, offset: u64, read: impl Fn(&mut dyn ReadSeek) -> Result<T>) -> Result<T> {
        self.file.read_at(offset, read)
    }

    /// Reads the head of a block, without verifying its checksum. If the head disagrees with the index, the whole block
    /// is read and checked.
    #[cfg(feature = "cli")]
    pub(crate) fn head(&self, number: usize) -> Result<Block> {
        let listing = self.blocks[number].0;
        let head = self.read_at(listing.offset, |mut file| Ok(super::head_at(&mut file, listing.offset)?))?;
        head.filter(|head| Listing::of(head, listing.offset) == listing).map_or_else(|| self.block(number), Ok)
    }

    pub(crate) fn block(&self, number: usize) -> Result<Block> {
        let (listing, first_index) = self.blocks[number];
        let block = self.read_at(listing.offset, |mut file| read_block(&mut file, listing.offset))?;
        if Listing::of(&block, listing.offset) != listing {
            return Err(not_listed(listing.offset));
        }
        Ok(Block { first_index, ..block })
    }
}
