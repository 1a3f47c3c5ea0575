//! An archive that can be read in any order, by its indices.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::block::Block;
use super::file::ArchiveFile;
use super::frame::{self, Kind};
use super::index::{Index, Listing};
use super::member::Blocks;
use super::seal::SEAL_BYTES;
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
    /// Opens an archive's file, and reads its indices.
    ///
    /// # Errors
    /// [`Error::File`] around any error of [`Self::from_reader`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_reader(ArchiveFile::open(&path)?).map_err(|error| error.in_file(path))
    }

    /// Opens an archive that is all of `reader`, such as a [`std::io::Cursor`].
    ///
    /// # Errors
    /// [`Error::NotAnArchive`], [`Error::Damaged`], [`Error::Newer`] or [`Error::Io`].
    pub fn from_reader(mut reader: impl Read + Seek + Send + 'static) -> Result<Self> {
        let length = Some(reader.seek(SeekFrom::End(0))?).filter(|&length| length > 0).ok_or(Error::NotAnArchive)?;
        let (mut blocks, mut games) = (Vec::new(), 0);
        for (start, index) in read_indices(&mut reader, 0..length)? {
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
        let frame = self.read_at(listing.offset, |file| frame::read(file, listing.offset))?;
        let block = frame
            .filter(|frame| matches!(frame.kind, Kind::Block | Kind::LastBlock))
            .map(|frame| Block::parse(frame.payload))
            .transpose()?;
        let block = block.filter(|block| Listing::of(block, listing.offset) == listing);
        block
            .map(|block| Block { first_index, ..block })
            .ok_or_else(|| Error::Damaged(format!("the block at byte {} is not the one in the index", listing.offset)))
    }
}

/// The index of each member within `stretch` and where the member starts, found from the end.
pub(super) fn read_indices(file: &mut (impl Read + Seek), stretch: Range<u64>) -> Result<Vec<(u64, Index)>> {
    let (mut indices, mut end) = (Vec::new(), stretch.end);
    while end > stretch.start {
        let Some(found) = index_before(file, end).filter(|(start, _)| *start >= stretch.start) else {
            // Reading from the front says best what is wrong.
            file.seek(SeekFrom::Start(stretch.start))?;
            let mut blocks = Blocks::new(file.take(stretch.end - stretch.start));
            while blocks.next_block()?.is_some() {}
            return Err(Error::damaged("an index cannot be found"));
        };
        end = found.0;
        indices.push(found);
    }
    indices.reverse();
    Ok(indices)
}

fn index_before(file: &mut (impl Read + Seek), end: u64) -> Option<(u64, Index)> {
    let mut size = [0; 4];
    file.seek(SeekFrom::Start(end.checked_sub((size.len() + SEAL_BYTES) as u64)?)).ok()?;
    file.read_exact(&mut size).ok()?;
    let start = file.seek(SeekFrom::Start(end.checked_sub(u32::from_le_bytes(size).into())?)).ok()?;
    let frame = frame::read(file, start)
        .ok()?
        .filter(|frame| frame.kind == Kind::Index && start + frame::size(frame.payload.len()) as u64 == end)?;
    let index = Index::parse(&frame.payload).ok()?;
    Some((start.checked_sub(index.member_bytes)?, index))
}
