//! Writes the pieces of an index, and takes over from the archive's old index what still fits.

use std::fs::File;
use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::plan;
use crate::container::Archive;
use crate::container::cache::{IndexFile, IndexWriter};
use crate::container::directory::{BlockEntry, BlockKey, Directory, Piece, SegmentEntry, digest};
use crate::error::Result;
use crate::parallel;
use crate::query::index::{BlockPieces, PASSES, Segment, SegmentGames, read_copy};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// A new file, whose segments are as large as they may be.
    FewestSegments,
    /// A new file with the segments of the old one, as far as they fit.
    KeptSegments,
    /// As `KeptSegments`, but added to the old file, whose pieces stay where they are.
    InPlace,
}

pub(super) struct Update<'a> {
    archive: &'a Archive,
    /// That of the archive.
    pub(super) path: &'a Path,
    threads: usize,
    mode: Mode,
    /// For blocks that an edit has moved, the keys that the old index has them by.
    pub(super) former_keys: FxHashMap<usize, BlockKey>,
}

/// Is told how many more games have been read, in any pass. An error stops the work.
type Progress<'a> = &'a mut dyn FnMut(u64) -> Result<()>;

impl<'a> Update<'a> {
    pub(super) fn new(archive: &'a Archive, path: &'a Path, threads: usize, mode: Mode) -> Self {
        Self { archive, path, threads, mode, former_keys: FxHashMap::default() }
    }

    fn old(&self) -> Option<(&IndexFile<'_>, &Directory)> {
        let index = self.archive.index()?;
        Some((index, index.directory().ok()??))
    }

    fn games(&self, block: usize) -> u64 {
        let games = self.archive.games_of(block);
        games.end - games.start
    }

    /// Gives the size of the file, and how much of that is in use. `progress` is told how many games are done.
    pub(super) fn write(&self, file: &File, progress: Progress) -> Result<(u64, u64)> {
        let mut read = 0;
        let progress = &mut |games| {
            read += games;
            progress(read / (1 + PASSES))
        };
        let mut writer = IndexWriter::new(file)?;
        let (blocks, keys) = self.archive.blocks_with_games();
        let entries = self.write_blocks(&blocks, &mut writer, progress)?;
        let old_segments = self.old().map(|(_, old)| old.segments.clone()).unwrap_or_default();
        let blocks_by_key = keys.iter().copied().zip(entries.iter().cloned()).collect();
        let mut directory = Directory { blocks: blocks_by_key, segments: old_segments, is_sound: true };

        let fitting = directory.segments_of(&keys);
        let kept = fitting.iter().filter(|_| self.mode != Mode::FewestSegments).map(|(run, _)| run.clone());
        let positions = blocks.iter().zip(&entries).map(|(&block, entry)| entry.plies + self.games(block));
        let mut segments = Vec::new();
        for run in plan::runs(&positions.collect::<Vec<_>>(), &kept.collect::<Vec<_>>()) {
            let old = fitting.iter().find(|(own, _)| *own == run).map(|&(_, old)| old);
            let blocks = &blocks[run.clone()];
            let entries = &entries[run];
            segments.push(match old {
                Some(old) if self.mode == Mode::InPlace => old.clone(),
                _ => {
                    let segment = if let Some(segment) = old.and_then(|old| self.read_segment(old)) {
                        progress(PASSES * blocks.iter().map(|&block| self.games(block)).sum::<u64>())?;
                        segment
                    } else {
                        self.make_segment(blocks, entries, file, progress)?
                    };
                    write_segment(segment, entries, &mut writer)?
                }
            });
        }
        directory.segments = segments;
        Ok((writer.finish(&directory)?, directory.listed_bytes()))
    }

    fn write_blocks(
        &self,
        blocks: &[usize],
        writer: &mut IndexWriter<&File>,
        progress: Progress,
    ) -> Result<Vec<BlockEntry>> {
        let old = |block| {
            let (index, directory) = self.old()?;
            let key = self.former_keys.get(&block).copied().unwrap_or(self.archive.key(block));
            Some((index, directory.blocks.get(&key)?))
        };
        let staying = |&block: &usize| old(block).filter(|_| self.mode == Mode::InPlace).map(|(_, old)| old.clone());
        let mut entries: Vec<Option<BlockEntry>> = blocks.iter().map(staying).collect();
        let mut jobs = (0..blocks.len()).filter(|&place| entries[place].is_none()).collect::<Vec<_>>().into_iter();
        let work = |place: usize| {
            let known = old(blocks[place]).and_then(|(index, entry)| BlockPieces::read(index, entry));
            let pieces = known.map_or_else(|| BlockPieces::new(&self.archive.block(blocks[place])?), Ok);
            Ok((place, pieces.map_err(|error| error.in_file(self.path))?))
        };
        let done = |(place, BlockPieces { content, plies, copy, signatures }): (usize, _)| {
            let key = self.archive.key(blocks[place]);
            let mut add = |id, bytes: &[u8]| writer.add(id, bytes).map(|range| Piece { id, range });
            let copy = copy.map(|copy| add(key.copy_id(), &copy)).transpose()?;
            entries[place] =
                Some(BlockEntry { content, plies, copy, signatures: add(key.signatures_id(), &signatures)? });
            progress(self.games(blocks[place]))
        };
        parallel::in_order(self.threads, || Ok(jobs.next()), work, done)?;
        Ok(entries.into_iter().flatten().collect())
    }

    /// A segment of the old index, unless it is damaged.
    fn read_segment(&self, entry: &SegmentEntry) -> Option<Segment> {
        let index = self.archive.index()?;
        let pages = (0..entry.pages()).map(|page| index.read(&entry.page(page)).ok()?).collect::<Option<_>>()?;
        Some(Segment { cut_short: entry.cut_short.clone(), table_pages: entry.table_pages, pages })
    }

    /// The games come from the copies that `file` holds by now, which decode far sooner than the archive's blocks.
    fn make_segment(
        &self,
        blocks: &[usize],
        entries: &[BlockEntry],
        file: &File,
        progress: Progress,
    ) -> Result<Segment> {
        let written = IndexFile::of_reader(file);
        let read = |place: usize| {
            let copy = entries[place].copy.as_ref().map(|copy| (&written, copy));
            read_copy(self.archive, blocks[place], copy).map_err(|error| error.in_file(self.path))
        };
        let first = blocks.first().map_or(0, |&block| self.archive.games_of(block).start);
        let games = blocks.iter().map(|&block| self.archive.games_of(block));
        SegmentGames {
            blocks: games.map(|games| games.start - first..games.end - first).collect(),
            plies: entries.iter().map(|entry| entry.plies).sum(),
            read: &read,
            threads: self.threads,
            progress,
        }
        .into_segment()
    }
}

/// `blocks` are the entries of the segment's blocks.
fn write_segment(segment: Segment, blocks: &[BlockEntry], writer: &mut IndexWriter<&File>) -> Result<SegmentEntry> {
    let Segment { cut_short, table_pages, pages } = segment;
    let contents: Vec<u64> = blocks.iter().map(|block| block.content).collect();
    let mut entry = SegmentEntry {
        blocks: blocks.len(),
        first_content: contents.first().copied().unwrap_or(0),
        digest: digest(&contents),
        cut_short,
        table_pages,
        bounds: Vec::new(),
    };
    for (page, bytes) in pages.iter().enumerate() {
        let Range { start, end } = writer.add(entry.page_id(page), bytes)?;
        entry.bounds.extend((page == 0).then_some(start).into_iter().chain([end]));
    }
    Ok(entry)
}
