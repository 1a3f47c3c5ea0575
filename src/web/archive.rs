//! An archive for a caller that cannot block on a read, such as JavaScript, and fetches the bytes between calls.

use std::ops::Range;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use super::Search;
use super::chunks::{Chunks, IndexRanges};
use crate::container::cache::IndexFile;
use crate::container::{Archive, RangeReader};
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::parallel::locked;
use crate::query::Query;
use crate::warning::{Warning, WarningKind};

/// An archive of which only some bytes have been fetched. After an error, the caller asks what is
/// [`missing`](Self::missing), supplies those bytes, and tries again. Every step reads its one block before it decodes,
/// so nothing is done twice.
pub struct PartialArchive {
    chunks: Arc<Mutex<Chunks>>,
    index: Arc<Mutex<IndexRanges>>,
    archive: Option<Rc<Archive>>,
}

impl PartialArchive {
    /// Starts with none of the bytes of a file that is `length` bytes long.
    pub fn new(length: u64) -> Self {
        Self {
            chunks: Arc::new(Mutex::new(Chunks { length, ..Chunks::default() })),
            index: Arc::default(),
            archive: None,
        }
    }

    /// The range of bytes that the last step needed and did not have, if that is why it failed.
    pub fn missing(&self) -> Option<Range<u64>> {
        locked(&self.chunks).missing.take()
    }

    /// Supplies bytes that were missing, which lie at the offset `start` of the file.
    pub fn supply(&self, start: u64, bytes: &[u8]) {
        locked(&self.chunks).insert(start, bytes);
    }

    /// Frees all bytes that were supplied. This is for when a step is done.
    pub fn release(&self) {
        locked(&self.chunks).present.clear();
        locked(&self.index).present.clear();
    }

    /// The bytes of the archive's index for lack of which the last step failed.
    pub fn missing_of_index(&self) -> Option<Range<u64>> {
        locked(&self.index).missing.take()
    }

    /// Takes as much as the index has of a range that was missing, which is nothing if there is no index.
    pub fn supply_of_index(&self, range: Range<u64>, bytes: Vec<u8>) {
        locked(&self.index).present.insert(range, bytes);
    }

    /// Reads the indices, and gives what a user should be told.
    ///
    /// # Errors
    /// As for [`Archive::from_reader`].
    pub fn open(&mut self) -> Result<Option<Warning>> {
        let chunks = Arc::clone(&self.chunks);
        let length = locked(&self.chunks).length;
        let reader = RangeReader::new(length, move |range| locked(&chunks).read(range))?;
        let warning = reader.interrupted().then(|| Warning::new(WarningKind::UnfinishedAppend));
        let ranges = Arc::clone(&self.index);
        let index = IndexFile::remote(move |range| locked(&ranges).read(range));
        self.archive = Some(Rc::new(Archive::from_reader(reader)?.with_index_file(index)));
        Ok(warning)
    }

    fn archive(&self) -> Result<&Rc<Archive>> {
        self.archive.as_ref().ok_or(Error::NotAnArchive)
    }

    /// How many games each block holds.
    pub fn games_by_block(&self) -> Vec<u64> {
        self.archive.iter().flat_map(|archive| archive.games_by_block()).collect()
    }

    /// The exact text of a block.
    ///
    /// # Errors
    /// As for [`decompress`](crate::decompress).
    pub fn text(&self, block: usize) -> Result<Vec<u8>> {
        let archive = self.archive()?;
        if block < archive.blocks() { archive.block(block)?.original() } else { Ok(Vec::new()) }
    }

    /// Starts a search.
    ///
    /// # Errors
    /// [`Error::NotAnArchive`] before it is open.
    pub fn search(&self, query: Query, encoding: Encoding) -> Result<Search> {
        Ok(Search::new(Rc::clone(self.archive()?), query, encoding))
    }
}
