//! An archive that can be read in any order, by its indices.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use std::sync::{Mutex, PoisonError};

use super::block::Block;
use super::index::Listing;
use super::seek::{not_listed, read_block, read_indices};
use crate::{Error, Result};

pub(super) trait ReadSeek: Read + Seek + Send {}
impl<T: Read + Seek + Send> ReadSeek for T {}

/// An open archive. Reading a game decodes part of one block, however large the archive is.
pub struct Archive {
    file: Mutex<Box<dyn ReadSeek>>,
    /// Each block, with its offset in the file, and how many games come before it.
    blocks: Vec<(Listing, u64)>,
    games: u64,
}

impl Archive {
    /// Opens an archive that is all of `reader`, such as a [`std::io::Cursor`].
    ///
    /// # Errors
    /// [`Error::NotAnArchive`], [`Error::Damaged`], [`Error::Newer`] or [`Error::Io`].
    pub fn from_reader(mut reader: impl Read + Seek + Send + 'static) -> Result<Self> {
        let length = Some(reader.seek(SeekFrom::End(0))?).filter(|&length| length > 0).ok_or(Error::NotAnArchive)?;
        let (mut blocks, mut games) = (Vec::new(), 0);
        for (start, index) in read_indices(&mut reader, 0..length)?.0 {
            for listing in index.blocks {
                blocks.push((Listing { offset: start + listing.offset, ..listing }, games));
                games += listing.games;
            }
        }
        Ok(Self { file: Mutex::new(Box::new(reader)), blocks, games })
    }

    /// How many games it holds.
    pub fn game_count(&self) -> u64 {
        self.games
    }

    pub(crate) fn blocks(&self) -> usize {
        self.blocks.len()
    }

    /// The indices of a block's games in the archive.
    pub(crate) fn games_of(&self, block: usize) -> Range<u64> {
        let (listing, first) = self.blocks[block];
        first..first + listing.games
    }

    pub(super) fn read_at<T>(&self, offset: u64, read: impl FnOnce(&mut Box<dyn ReadSeek>) -> Result<T>) -> Result<T> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        read(&mut file)
    }

    pub(crate) fn block(&self, number: usize) -> Result<Block> {
        let (listing, first_index) = self.blocks[number];
        let block = self.read_at(listing.offset, |file| read_block(file, listing.offset))?;
        if Listing::of(&block, listing.offset) != listing {
            return Err(not_listed(listing.offset));
        }
        Ok(Block { first_index, ..block })
    }
}
