//! Counts 64-bit hashes, in at most 15 bytes for each distinct one.

/// So many tables grow apart from each other, so that the old and the new slots of only one are in memory at once.
const TABLES: usize = 256;

/// Hash tables with linear probing. A slot holds a key whose low `COUNT_BITS` are replaced by its count, or 0.
///
/// Keys that differ only in those bits are counted together, so a count is never too small. With 0 bits it is a set.
pub(crate) struct KeyCounts<const COUNT_BITS: u32> {
    /// Each with its slots, and how many of them are in use.
    tables: Vec<(Vec<u64>, usize)>,
}

impl<const COUNT_BITS: u32> Default for KeyCounts<COUNT_BITS> {
    fn default() -> Self {
        Self { tables: vec![(vec![0; 8], 0); TABLES] }
    }
}

impl<const COUNT_BITS: u32> KeyCounts<COUNT_BITS> {
    /// Counts stay at this once they reach it.
    pub(crate) const MOST: u64 = (1 << COUNT_BITS) - 1;

    /// The table of a key, and the key as a slot has it before it is counted.
    fn parts(key: u64) -> (usize, u64) {
        ((key >> 56) as usize % TABLES, (key & !Self::MOST).max(Self::MOST + 1))
    }

    /// The slot that holds a key, or else the free one where it belongs.
    fn place(slots: &[u64], key: u64) -> usize {
        let mut place = ((u128::from(key << 8) * slots.len() as u128) >> 64) as usize;
        while slots[place] != 0 && slots[place] & !Self::MOST != key {
            place = if place + 1 == slots.len() { 0 } else { place + 1 };
        }
        place
    }

    /// Counts a key, and gives whether it is new.
    pub(crate) fn add(&mut self, key: u64) -> bool {
        let (table, key) = Self::parts(key);
        let (slots, used) = &mut self.tables[table];
        // A table grows by half once it is 5/6 full.
        if 6 * *used >= 5 * slots.len() {
            let old = std::mem::replace(slots, vec![0; slots.len() * 3 / 2]);
            for slot in old.into_iter().filter(|&slot| slot != 0) {
                let place = Self::place(slots, slot & !Self::MOST);
                slots[place] = slot;
            }
        }
        let place = Self::place(slots, key);
        let is_new = slots[place] == 0;
        slots[place] = key | ((slots[place] & Self::MOST) + 1).min(Self::MOST);
        *used += usize::from(is_new);
        is_new
    }

    pub(crate) fn count(&self, key: u64) -> u64 {
        let (table, key) = Self::parts(key);
        let slots = &self.tables[table].0;
        slots[Self::place(slots, key)] & Self::MOST
    }
}

#[cfg(test)]
mod tests {
    use twox_hash::XxHash3_64;

    use super::*;

    #[test]
    fn counts_are_kept_as_the_tables_grow_and_take_little_room() {
        let key = |number: u64| if number == 0 { 0 } else { XxHash3_64::oneshot(&number.to_le_bytes()) };
        let mut counts = KeyCounts::<2>::default();
        for number in 0..100_000 {
            assert!((0..=number % 5).all(|turn| counts.add(key(number)) == (turn == 0)));
            if number >= 5000 && number % 1000 == 0 {
                assert!(counts.tables.iter().map(|(slots, _)| 8 * slots.len() as u64).sum::<u64>() <= 15 * number);
            }
        }
        assert!((0..100_000).all(|number| counts.count(key(number)) == (number % 5 + 1).min(3)));
        assert_eq!(counts.count(key(100_000)), 0);
    }
}
