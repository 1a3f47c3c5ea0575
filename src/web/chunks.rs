//! The parts of a file that have been fetched.

use std::io;
use std::ops::Range;

use rustc_hash::FxHashMap;

/// The file is asked for in aligned chunks of this many bytes, so that many small members take few requests.
const CHUNK_BYTES: u64 = 64 << 10;

#[derive(Default)]
pub(super) struct Chunks {
    pub(super) length: u64,
    /// The chunks that have been fetched, by their offsets in the file.
    pub(super) present: FxHashMap<u64, Vec<u8>>,
    /// The range of bytes that must be fetched for the last failed read to succeed.
    pub(super) missing: Option<Range<u64>>,
}

impl Chunks {
    pub(super) fn insert(&mut self, start: u64, bytes: &[u8]) {
        let starts = (0..).map(|number| start + number * CHUNK_BYTES);
        self.present.extend(starts.zip(bytes.chunks(CHUNK_BYTES as usize).map(<[u8]>::to_vec)));
    }

    pub(super) fn read(&mut self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let starts = (range.start / CHUNK_BYTES..range.end.div_ceil(CHUNK_BYTES)).map(|number| number * CHUNK_BYTES);
        let mut absent = starts.clone().filter(|start| !self.present.contains_key(start));
        if let Some(first) = absent.next() {
            self.missing = Some(first..self.length.min(absent.next_back().unwrap_or(first) + CHUNK_BYTES));
            return Err(io::ErrorKind::WouldBlock.into());
        }
        let mut bytes = Vec::new();
        for start in starts {
            let within = |offset: u64| offset.saturating_sub(start).min(CHUNK_BYTES) as usize;
            bytes.extend(self.present[&start].get(within(range.start)..within(range.end)).unwrap_or_default());
        }
        Ok(bytes)
    }
}

/// The ranges of an index that have been fetched. Each piece of an index is read in one go.
#[derive(Default)]
pub(super) struct IndexRanges {
    pub(super) present: FxHashMap<Range<u64>, Vec<u8>>,
    /// What the last read lacked.
    pub(super) missing: Option<Range<u64>>,
}

impl IndexRanges {
    pub(super) fn read(&mut self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let bytes = self.present.get(&range).cloned();
        self.missing = bytes.is_none().then_some(range);
        bytes.ok_or(io::ErrorKind::WouldBlock.into())
    }
}
