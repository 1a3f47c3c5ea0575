//! An inverted index of many games with one mainline, so that a new game is compared with few of them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::signature::Fact;

const INDEXED_SLOTS: usize = Fact::NOTE;
/// The most games that one lookup in the index returns for comparison with a new game. That keeps the time linear, and
/// at worst keeps a duplicate which is spelt differently.
const MOST_CANDIDATES: usize = 64;

pub(super) struct Crowd {
    /// For each fact, the games that have it.
    having: FxHashMap<Fact, Vec<u32>>,
    /// For each slot, the games that have no fact in it.
    lacking: [Vec<u32>; INDEXED_SLOTS],
    /// For each game so far, a hash of all its facts. It finds an exact copy however many games there are.
    pub(super) digests: FxHashSet<u64>,
}

impl Default for Crowd {
    fn default() -> Self {
        Self {
            having: FxHashMap::default(),
            lacking: std::array::from_fn(|_| Vec::new()),
            digests: FxHashSet::default(),
        }
    }
}

impl Crowd {
    /// Adds a game to the index. `keys` are its sorted facts, with each name replaced by its `Name::keys`.
    pub(super) fn add(&mut self, game: u32, keys: &[Fact]) {
        let mut slots = 0u64;
        for &key in keys {
            self.having.entry(key).or_default().push(game);
            slots |= 1 << key.slot();
        }
        self.lacking
            .iter_mut()
            .enumerate()
            .filter(|(slot, _)| slots >> slot & 1 == 0)
            .for_each(|(_, games)| games.push(game));
    }

    /// The games that have one of these facts.
    pub(super) fn sharing(&self, facts: impl Iterator<Item = Fact>) -> impl Iterator<Item = u32> {
        let mut lists: Vec<_> = facts.filter_map(|fact| self.having.get(&fact)).collect();
        lists.sort_by_key(|list| list.len());
        lists.into_iter().flatten().take(MOST_CANDIDATES).copied()
    }

    /// The games that may match `keys`, judged by the most selective slot: those that share a key in it, or have none
    /// there. `None` if `keys` has no slot to judge by.
    pub(super) fn candidates(&self, keys: &[Fact]) -> Option<Vec<u32>> {
        let lists = |keys: &[Fact]| {
            let having = keys.iter().filter_map(|key| self.having.get(key));
            having.chain([&self.lacking[keys[0].slot()]]).collect::<Vec<_>>()
        };
        let slots = keys.chunk_by(|one, next| one.slot() == next.slot());
        let slots = slots.filter(|keys| keys[0].slot() != Fact::ADDRESS).map(lists);
        let mut fewest = slots.min_by_key(|lists| lists.iter().map(|list| list.len()).sum::<usize>())?;
        fewest.sort_by_key(|list| list.len());
        Some(fewest.into_iter().flatten().take(MOST_CANDIDATES).copied().collect())
    }
}
