//! Makes a segment from its games.
//!
//! Every position of every game is covered in one of three ways. If its pawn structure is rare, the game's group is
//! listed under the structure. Otherwise, if its board is rare, the group is listed under the board. Otherwise the
//! game counts in the table. So a search needs no list of what is common: it looks in all three places.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shakmaty::Role;

use super::block::for_each_game;
use super::counters::{Common, Counters};
use super::keys::{Key, Placement};
use super::postings;
use super::table::{Rights, Table};
use crate::codec::Verdict;
use crate::container::Block;
use crate::error::Result;
use crate::game::{AnyPosition, GameRef};
use crate::parallel;
use crate::query::position::first_match;
use crate::values::Outcome;
use crate::values::Row;

/// How often the games are read: to count structures, to count boards, and to fill the pages.
pub(crate) const PASSES: u64 = 3;
/// At most one structure and one board for so many games are common. That bounds the size of the table.
const GAMES_PER_COMMON_KEY: usize = 8;
/// So many may be common in any segment.
const FEW_KEYS: usize = 64;

/// The pages of a segment, and the rest of its [`SegmentEntry`](crate::container::directory::SegmentEntry).
pub(crate) struct Segment {
    pub(crate) cut_short: Vec<u64>,
    pub(crate) table_pages: usize,
    pub(crate) pages: Vec<Vec<u8>>,
}

/// The games that a segment is made from.
pub(crate) struct SegmentGames<'a> {
    /// The games of each block, counted from the segment's first.
    pub(crate) blocks: Vec<Range<u64>>,
    pub(crate) plies: u64,
    /// Gives a block by its place in `blocks`.
    pub(crate) read: &'a (dyn Fn(usize) -> Result<Block> + Sync),
    pub(crate) threads: usize,
    /// Is told how many more games have been read. An error stops the work.
    pub(crate) progress: &'a mut dyn FnMut(u64) -> Result<()>,
}

/// A position of a game.
struct Visit<'a> {
    position: &'a AnyPosition,
    ply: usize,
    /// The key of its structure, unless the position before had the same.
    new_structure: Option<Key>,
    has_common_structure: bool,
}

impl Visit<'_> {
    fn board(&self) -> Placement {
        Placement::of_view(&self.position.view())
    }
}

/// Shows `see` just the positions that a search would see. `structures` are the common ones, once those are known.
fn for_each_position(game: GameRef, structures: Option<&Common>, mut see: impl FnMut(&Visit)) {
    let mut last = None;
    let mut structure = None;
    let mut has_common_structure = false;
    first_match(game, |position, ply| {
        let view = position.view();
        let mut new_structure = None;
        // Only a pawn's move or a capture can change the structure.
        let now = Some((view.mirror_all(view.all(Role::Pawn)), view.occupied().count()));
        if std::mem::replace(&mut last, now) != now {
            let key = Placement::of_view(&view).structure_key();
            new_structure = (structure.replace(key) != Some(key)).then_some(key);
            has_common_structure = structures.is_some_and(|structures| structures.contains(key));
        }
        see(&Visit { position, ply, new_structure, has_common_structure });
        Verdict::Open
    });
}

/// What a pass gathers from one block.
#[derive(Default)]
struct Gathered {
    /// Keys that are yet to be counted.
    keys: Vec<Key>,
    /// How many groups come before the block, and the short keys of each of its own.
    earlier_groups: usize,
    groups: Vec<Vec<u32>>,
    cut_short: Vec<u64>,
    /// For the game in hand, its history on each common board.
    histories: FxHashMap<Placement, Vec<Rights>>,
}

impl SegmentGames<'_> {
    pub(crate) fn into_segment(mut self) -> Result<Segment> {
        let structures = self.common(None, |visit| visit.new_structure)?;
        let boards =
            self.common(Some(&structures), |visit| visit.has_common_structure.then(|| visit.board().board_key()))?;
        let table = Table::new();
        let blocks = self.pass(true, &|row, game_in_block, block| {
            block.groups.resize_with(postings::group_of(game_in_block) + 1, Vec::new);
            cover(row, [&structures, &boards], &table, block);
        })?;
        let cut_short = blocks.iter().flat_map(|block| &block.cut_short).copied().collect();
        let groups: Vec<_> = blocks.into_iter().flat_map(|block| block.groups).collect();
        let mut pages = table.into_pages();
        let table_pages = pages.len();
        pages.extend(postings::write_pages(&groups)?);
        Ok(Segment { cut_short, table_pages, pages })
    }

    /// The most common of the keys that `key_of` gives for the positions.
    fn common(&mut self, structures: Option<&Common>, key_of: impl Fn(&Visit) -> Option<Key> + Sync) -> Result<Common> {
        let games = self.blocks.last().map_or(0, |games| games.end) as usize;
        let counters = Counters::new((self.plies as usize + games) / 4);
        self.pass(false, &|row, _, block| {
            block.keys.clear();
            for_each_position(row.game, structures, |visit| block.keys.extend(key_of(visit)));
            counters.add_all(&block.keys);
        })?;
        Ok(counters.most_common(FEW_KEYS.max(games / GAMES_PER_COMMON_KEY)))
    }

    /// Shows `see` each game, with its place in its block. `outcomes` is as for [`for_each_game`].
    fn pass(&mut self, outcomes: bool, see: &(dyn Fn(&Row, u64, &mut Gathered) + Sync)) -> Result<Vec<Gathered>> {
        let Self { blocks, read, threads, progress, .. } = self;
        let work = |(place, (games, earlier_groups)): (usize, (&Range<u64>, usize))| {
            let mut block = Gathered { earlier_groups, ..Gathered::default() };
            let mut seen = 0;
            for_each_game(&read(place)?, games.start, outcomes, &mut |row| {
                see(row, seen, &mut block);
                seen += 1;
            })?;
            for keys in &mut block.groups {
                keys.sort_unstable();
                keys.dedup();
                keys.shrink_to_fit();
            }
            Ok((seen, block))
        };
        let mut groups = 0;
        let earlier_groups = blocks.iter().map(|games| {
            let own = postings::groups(games.clone()).count();
            groups += own;
            groups - own
        });
        let mut jobs = blocks.iter().zip(earlier_groups).enumerate();
        let mut gathered = Vec::new();
        let done = |(games, block)| {
            gathered.push(block);
            progress(games)
        };
        parallel::in_order(*threads, || Ok(jobs.next()), work, done)?;
        Ok(gathered)
    }
}

/// Lists a game's rare positions in the block's last group, and counts the others in the table.
fn cover(row: &Row, [structures, boards]: [&Common; 2], table: &Table, block: &mut Gathered) {
    let Gathered { earlier_groups, groups, cut_short, histories, .. } = block;
    let group = (*earlier_groups + groups.len()).saturating_sub(1) as u32;
    let Some(keys) = groups.last_mut() else { return };
    let outcome = Outcome::of(row);
    cut_short.extend(row.game.is_cut_short().then_some(outcome.number.index()));
    histories.clear();
    for_each_position(row.game, Some(structures), |visit| {
        if !visit.has_common_structure {
            return keys.extend(visit.new_structure.map(Key::short));
        }
        let board = visit.board();
        let key = board.board_key();
        if !boards.contains(key) {
            return keys.push(key.short());
        }
        let history = histories.entry(board).or_default();
        let rights = Rights::of(visit.position);
        if !history.contains(&rights) {
            // A variant's game counts in no tree, but a search for games must find it.
            history.extend(matches!(visit.position, AnyPosition::Chess(_)).then_some(rights));
            table.add(board, key, group, history, |tree| tree.add(row.game, visit.ply, &[outcome]));
        }
    });
}
