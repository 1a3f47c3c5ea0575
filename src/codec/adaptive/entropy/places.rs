//! Maps a context's hash to the index of its counters: a hash table with linear probing, which does not hash its keys
//! again.

pub(crate) struct Places {
    /// A key and its place, which is 0 in a free entry.
    entries: Vec<(u64, u32)>,
    shift: u32,
    count: usize,
}

impl Default for Places {
    fn default() -> Self {
        Self::with_bits(4)
    }
}

impl Places {
    fn with_bits(bits: u32) -> Self {
        Self { entries: vec![(0, 0); 1 << bits], shift: u64::BITS - bits, count: 0 }
    }

    /// The entry that has `key`, or else the free one for it.
    #[inline(always)]
    fn entry(&self, key: u64) -> usize {
        let mut index = (key >> self.shift) as usize;
        while (self.entries[index].0 != key) & (self.entries[index].1 != 0) {
            index = (index + 1) & (self.entries.len() - 1);
        }
        index
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: u64) -> Option<usize> {
        Some(self.entries[self.entry(key)].1 as usize).filter(|&place| place != 0)
    }

    /// Adds a new key, with a place that is not 0.
    pub(crate) fn insert(&mut self, key: u64, place: usize) {
        if self.count * 2 >= self.entries.len() {
            let old = std::mem::replace(self, Self::with_bits(u64::BITS - self.shift + 1));
            old.iter().for_each(|(key, place)| self.insert(key, place));
        }
        let index = self.entry(key);
        self.entries[index] = (key, place as u32);
        self.count += 1;
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u64, usize)> {
        self.entries.iter().filter(|(_, place)| *place != 0).map(|&(key, place)| (key, place as usize))
    }
}
