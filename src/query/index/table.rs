//! The tree of each common board of a segment, in pages that are found by the board's hash.
//!
//! A search may leave out who is to move or who may castle, and a game counts at its first visit that fits. So a board
//! has a tree for each *history*: the rights that a game has had on this board so far, in order.

use std::sync::Mutex;

use rustc_hash::FxHashMap;
use shakmaty::{Bitboard, Color, Square};

use super::keys::{Key, Placement};
use crate::bytes::wire;
use crate::game::AnyPosition;
use crate::parallel::locked;
use crate::query::position::PositionPattern;
use crate::query::tree::Tree;

/// The mean size of a page.
const PAGE_BYTES: usize = 8 << 10;
/// Threads that add to a table seldom meet at the same one of so many locks.
const SHARDS: usize = 256;
/// A board lists up to so many groups, which spares a search for its games the others.
const MOST_GROUPS: usize = 32;

/// All of a position but its board. From the low bits up: 1 if White is to move, 7 bits for the square of a capture en
/// passant plus 1, and 8 bits each for the files of White's and of Black's rooks that may castle.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rights(u64);

impl Rights {
    pub(super) fn of(position: &AnyPosition) -> Self {
        let Bitboard(castling) = position.castling_rights();
        let en_passant = position.en_passant().map_or(0, |square| square as u64 + 1);
        Self(
            u64::from(position.view().mover.is_white())
                | en_passant << 1
                | (castling & 0xff) << 8
                | castling >> 56 << 16,
        )
    }

    fn fit(self, pattern: &PositionPattern) -> bool {
        let en_passant = (self.0 >> 1 & 0x7f).checked_sub(1).and_then(|square| Square::try_from(square).ok());
        pattern.fits(Color::from_white(self.0 & 1 == 1), Bitboard(self.0 >> 8 & 0xff | self.0 >> 16 << 56), en_passant)
    }
}

/// What a table has of one board.
#[derive(Default)]
struct Entry {
    /// The groups whose games reach it, in order. Once they are more than [`MOST_GROUPS`], none is added.
    groups: Vec<u32>,
    trees: Vec<(Vec<Rights>, Tree)>,
}

/// A table that is being filled.
pub(super) struct Table(Vec<Mutex<FxHashMap<Placement, Entry>>>);

impl Table {
    pub(super) fn new() -> Self {
        Self((0..SHARDS).map(|_| Mutex::default()).collect())
    }

    /// Has `add` add a game of this group to the tree of a board and a history. Without a history, it only lists the group.
    pub(super) fn add(&self, board: Placement, key: Key, group: u32, history: &[Rights], add: impl FnOnce(&mut Tree)) {
        let mut shard = locked(&self.0[key.short() as usize % SHARDS]);
        let Entry { groups, trees } = shard.entry(board).or_default();
        if groups.len() <= MOST_GROUPS
            && let Err(place) = groups.binary_search(&group)
        {
            groups.insert(place, group);
        }
        if let Some((_, tree)) = trees.iter_mut().find(|(own, _)| own == history) {
            add(tree);
        } else if !history.is_empty() {
            trees.reserve_exact(1);
            add(&mut trees.push_mut((history.to_vec(), Tree::default())).1);
        }
    }

    /// A page is a list of strings: a board, its entry, the next board, and so on.
    pub(super) fn into_pages(self) -> Vec<Vec<u8>> {
        let boards = self.0.iter().flat_map(|shard| std::mem::take(&mut *locked(shard)));
        let mut entries: Vec<_> =
            boards.map(|(board, entry)| (board.board_key().0, [board.to_bytes(), write_entry(entry)])).collect();
        entries.sort_unstable();
        let bytes: usize = entries.iter().flat_map(|(_, strings)| strings).map(Vec::len).sum();
        let count = bytes.div_ceil(PAGE_BYTES).max(1);
        let mut pages = vec![Vec::new(); count];
        for (key, strings) in entries {
            pages[page_of(Key(key), count)].extend(strings);
        }
        pages.into_iter().map(|strings| wire::join(&strings)).collect()
    }
}

fn write_entry(Entry { groups, mut trees }: Entry) -> Vec<u8> {
    let mut out = Vec::new();
    let groups: Vec<u64> = groups.iter().filter(|_| groups.len() <= MOST_GROUPS).map(|&group| group.into()).collect();
    wire::put_rising(&groups, &mut out);
    trees.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
    for (history, tree) in trees {
        wire::put(history.len() as u64, &mut out);
        history.iter().for_each(|rights| wire::put(rights.0, &mut out));
        tree.sorted().write(&mut out);
    }
    out
}

pub(super) fn page_of(board: Key, pages: usize) -> usize {
    ((u64::from(board.short()) * pages as u64) >> 32) as usize
}

/// What a table says of a position.
pub(super) enum Listed {
    /// With the groups that reach it, or none if they are many.
    Common(Tree, Vec<u64>),
    Rare,
}

/// Looks on the page of the pattern's board. `earlier` games come before the segment. `None` if the page makes no sense.
pub(super) fn find(page: &[u8], pattern: &PositionPattern, earlier: u64) -> Option<Listed> {
    let board = Placement::of(&pattern.board).to_bytes();
    let strings = wire::split(page, page.len())?;
    let Some(&[_, mut trees]) = strings.as_chunks().0.iter().find(|[own, _]| *own == board) else {
        return Some(Listed::Rare);
    };
    let groups = wire::take_rising(&mut trees)?;
    let mut sum = Tree::default();
    while !trees.is_empty() {
        let length = wire::take(&mut trees)?;
        let history: Vec<Rights> = (0..length).map(|_| wire::take(&mut trees).map(Rights)).collect::<Option<_>>()?;
        let tree = Tree::read(&mut trees)?;
        if history.iter().position(|rights| rights.fit(pattern)).is_some_and(|first| first + 1 == history.len()) {
            sum.merge(tree);
        }
    }
    Some(Listed::Common(sum.after(earlier), groups))
}
