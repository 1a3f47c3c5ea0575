//! An external merge sort of games. What does not fit in memory waits in a file without a name, which the system removes
//! however the program ends.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::Arc;

/// How many bytes of records are sorted in memory before they are written out as one run.
pub(super) const RUN_BYTES: usize = 128 << 20;
/// The size of the buffer for writing or reading one run.
const BUFFER_BYTES: usize = 64 << 10;

/// A game to sort. Records compare by `key` and then by `index`, which makes the sort stable.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Record {
    pub(super) key: Vec<u8>,
    pub(super) index: u64,
    /// The index of the name of the game's source, in a list that the caller keeps.
    pub(super) source: u64,
    pub(super) text: Vec<u8>,
}

impl Record {
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.key.capacity() + self.text.capacity()
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let head = [self.key.len() as u64, self.index, self.source, self.text.len() as u64].map(u64::to_le_bytes);
        [head.as_flattened(), &self.key, &self.text].into_iter().try_for_each(|bytes| out.write_all(bytes))
    }

    fn read(input: &mut impl BufRead) -> io::Result<Option<Self>> {
        let mut head = [[0; 8]; 4];
        if input.fill_buf()?.is_empty() {
            return Ok(None);
        }
        input.read_exact(head.as_flattened_mut())?;
        let [key, index, source, text] = head.map(u64::from_le_bytes);
        let [mut key, mut text] = [key, text].map(|length| vec![0; length as usize]);
        input.read_exact(&mut key).and_then(|()| input.read_exact(&mut text))?;
        Ok(Some(Self { key, index, source, text }))
    }
}

/// The byte range of one sorted run, in the temporary file that all runs share.
struct Stretch(Arc<File>, std::ops::Range<u64>);

impl Read for Stretch {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.seek(SeekFrom::Start(self.1.start))?;
        (&*self.0).take(self.1.end - self.1.start).read(buffer).inspect(|&length| self.1.start += length as u64)
    }
}

pub(super) struct Sorter {
    run_bytes: usize,
    records: Vec<Record>,
    bytes: usize,
    runs: Vec<Stretch>,
}

impl Sorter {
    pub(super) fn new(run_bytes: usize) -> Self {
        Self { run_bytes, records: Vec::new(), bytes: 0, runs: Vec::new() }
    }

    pub(super) fn push(&mut self, record: Record) -> io::Result<()> {
        self.bytes += self.records.push_mut(record).bytes();
        if self.bytes > self.run_bytes {
            let (file, start) = match self.runs.last() {
                Some(Stretch(file, last)) => (Arc::clone(file), last.end),
                None => (Arc::new(tempfile::tempfile()?), 0),
            };
            let mut out = BufWriter::with_capacity(BUFFER_BYTES, file);
            self.records.sort_unstable();
            self.records.drain(..).try_for_each(|record| record.write(&mut out))?;
            let end = out.stream_position()?;
            self.runs.push(Stretch(out.into_inner()?, start..end));
            self.bytes = 0;
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> io::Result<Sorted> {
        self.records.sort_unstable();
        let runs = self.runs.into_iter().map(|run| BufReader::with_capacity(BUFFER_BYTES, run)).collect();
        let mut sorted = Sorted { runs, last_run: self.records.into_iter(), heads: BinaryHeap::new() };
        (0..=sorted.runs.len()).try_for_each(|run| sorted.advance(run)).map(|()| sorted)
    }
}

pub(super) struct Sorted {
    runs: Vec<BufReader<Stretch>>,
    last_run: std::vec::IntoIter<Record>,
    /// The next record of each run.
    heads: BinaryHeap<Reverse<(Record, usize)>>,
}

impl Sorted {
    fn advance(&mut self, run: usize) -> io::Result<()> {
        let record = self.runs.get_mut(run).map_or_else(|| Ok(self.last_run.next()), Record::read)?;
        self.heads.extend(record.map(|record| Reverse((record, run))));
        Ok(())
    }

    /// Takes the next record in sorted order, if its key starts with `prefix`.
    pub(super) fn next(&mut self, prefix: &[u8]) -> io::Result<Option<Record>> {
        let is_wanted = self.heads.peek().is_some_and(|Reverse((record, _))| record.key.starts_with(prefix));
        let Some(Reverse((record, run))) = is_wanted.then(|| self.heads.pop()).flatten() else { return Ok(None) };
        self.advance(run).map(|()| Some(record))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn many_runs_merge_to_a_stable_order() {
        let mut sorter = Sorter::new(5000);
        let mut random = Random::new(1);
        let mut expected: Vec<_> = (0..3000).map(|index| (random.below(50) as u8, index)).collect();
        for &(key, index) in &expected {
            sorter.push(Record { key: vec![key], index, source: 0, text: index.to_string().into() }).unwrap();
        }
        assert!(sorter.runs.len() > 30);
        expected.sort_by_key(|&(key, _)| key);
        let mut sorted = sorter.finish().unwrap();
        let found = std::iter::from_fn(|| sorted.next(&[]).unwrap());
        assert!(
            found.map(|record| (record.key[0], String::from_utf8(record.text).unwrap().parse().unwrap())).eq(expected)
        );
    }
}
