//! Asks the segments of an index for a position.

use std::ops::Range;

use super::keys::Placement;
use super::postings;
use super::table::{self, Listed};
use crate::container::ArchiveRef;
use crate::container::cache::IndexFile;
use crate::container::directory::SegmentEntry;
use crate::error::Result;
use crate::query::position::PositionPattern;
use crate::query::tree::Tree;

/// What a search is for, which decides how much the index may answer in its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::query) enum Need {
    /// The tree of all games.
    Tree,
    /// Games that reach the position.
    Games,
    /// Games that reach it and pass other tests too. A game that is cut short calls for a warning only if it passes.
    TestedGames,
}

/// What an index has told of a position. Games are counted from the first of all sources.
#[derive(Default)]
pub(in crate::query) struct Lookup {
    /// The games that need not be read, in order. No two ranges touch.
    settled: Vec<Range<u64>>,
    /// What the settled games played from the position, for [`Need::Tree`].
    pub(in crate::query) tree: Tree,
    /// The settled games that are cut short.
    pub(in crate::query) cut_short: Vec<u64>,
}

impl Lookup {
    /// `offset` games come before the archive.
    pub(in crate::query) fn new(
        archive: &ArchiveRef,
        position: &PositionPattern,
        need: Need,
        offset: u64,
    ) -> Result<Self> {
        let mut lookup = Self::default();
        let Some(index) = archive.index() else { return Ok(lookup) };
        let Some(directory) = index.directory()? else { return Ok(lookup) };
        let (blocks, keys) = archive.blocks_with_games();
        for (places, segment) in directory.segments_of(&keys) {
            let games = blocks[places].iter().map(|&block| archive.games_of(block));
            let groups: Vec<_> =
                games.flat_map(|games| postings::groups(offset + games.start..offset + games.end)).collect();
            lookup.ask(index, segment, &groups, position, need)?;
        }
        Ok(lookup)
    }

    /// Settles as many of a segment's games as its pages allow.
    fn ask(
        &mut self,
        index: &IndexFile,
        segment: &SegmentEntry,
        groups: &[Range<u64>],
        position: &PositionPattern,
        need: Need,
    ) -> Result<()> {
        let Some((first, last)) = groups.first().zip(groups.last()) else { return Ok(()) };
        let games = first.start..last.end;
        let board = Placement::of(&position.board);
        let page = index.read(&segment.page(table::page_of(board.board_key(), segment.table_pages)))?;
        let mut open = Vec::new();
        match index.noting_lack(page.and_then(|page| table::find(&page, position, games.start))) {
            Some(Listed::Common(tree, _)) if need == Need::Tree => self.tree.merge(tree),
            Some(Listed::Common(_, listed)) if !listed.is_empty() => {
                open.extend(listed.into_iter().filter_map(|group| groups.get(usize::try_from(group).ok()?).cloned()));
            }
            Some(Listed::Common(..)) | None => return Ok(()),
            Some(Listed::Rare) => {
                let pages = segment.pages() - segment.table_pages;
                for key in [board.structure_key(), board.board_key()] {
                    let page = index.read(&segment.page(segment.table_pages + postings::page_of(key, pages)))?;
                    let found = page.and_then(|page| postings::find(&page, key, pages, groups.len()));
                    let Some(found) = index.noting_lack(found) else { return Ok(()) };
                    open.extend(found.into_iter().map(|group| groups[group].clone()));
                }
            }
        }
        let cut_short = segment.cut_short.iter().map(|game| game.saturating_add(games.start));
        let cut_short = cut_short.filter(|game| games.contains(game));
        if need == Need::TestedGames {
            open.extend(cut_short.map(|game| game..game + 1));
        } else {
            self.cut_short.extend(cut_short);
        }
        self.settle(games, open);
        Ok(())
    }

    /// Settles those of `games` that are in none of the ranges `open`.
    fn settle(&mut self, games: Range<u64>, mut open: Vec<Range<u64>>) {
        open.push(games.end..games.end);
        open.sort_unstable_by_key(|range| range.start);
        let mut start = games.start;
        for range in open {
            match self.settled.last_mut() {
                _ if range.start <= start => {}
                Some(last) if last.end == start => last.end = range.start,
                _ => self.settled.push(start..range.start),
            }
            start = start.max(range.end);
        }
    }

    /// The parts of `games` that are settled.
    pub(in crate::query) fn settled_within(&self, games: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let first = self.settled.partition_point(|range| range.end <= games.start);
        let overlapping = self.settled[first..].iter().take_while(move |range| range.start < games.end);
        overlapping.map(move |range| range.start.max(games.start)..range.end.min(games.end))
    }

    pub(in crate::query) fn settles(&self, games: Range<u64>) -> bool {
        !games.is_empty() && self.settled_within(games.clone()).next() == Some(games)
    }
}
