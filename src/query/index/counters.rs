//! Tells common keys from rare ones in little memory: a count-min sketch of one row. Keys that share a counter may pass
//! for common, which costs a little room in the index and changes no answer.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::keys::Key;

/// Counters that any number of threads add to. They stop at 255.
pub(super) struct Counters(Vec<AtomicU8>);

impl Counters {
    /// With at least `count` counters.
    pub(super) fn new(count: usize) -> Self {
        Self((0..count.max(64).next_power_of_two()).map(|_| AtomicU8::new(0)).collect())
    }

    pub(super) fn add_all(&self, keys: &[Key]) {
        let counter = |key: &Key| &self.0[key.0 as usize & (self.0.len() - 1)];
        // Plain loads wait for memory side by side. The updates would wait one after the other.
        let least = keys.iter().map(|key| counter(key).load(Relaxed)).min();
        for key in keys.iter().filter(|_| least < Some(u8::MAX)) {
            let _ = counter(key).fetch_update(Relaxed, Relaxed, |count| count.checked_add(1));
        }
    }

    /// The most frequent keys: those counted at least twice, or as much more often as it takes to leave at most `most`.
    pub(super) fn most_common(self, most: usize) -> Common {
        let counts: Vec<u8> = self.0.into_iter().map(AtomicU8::into_inner).collect();
        let mut histogram = [0; 256];
        counts.iter().filter(|&&count| count > 1).for_each(|&count| histogram[usize::from(count)] += 1);
        let leaves_few = |least: &u8| histogram[usize::from(*least)..].iter().sum::<usize>() <= most;
        let least = (2..u8::MAX).find(leaves_few).unwrap_or(u8::MAX);
        let bits = |counts: &[u8; 8]| counts.iter().rfold(0, |bits, &count| bits << 1 | u8::from(count >= least));
        Common(counts.as_chunks().0.iter().map(bits).collect())
    }
}

/// A set of keys, with a bit for each counter.
pub(super) struct Common(Vec<u8>);

impl Common {
    #[inline]
    pub(super) fn contains(&self, key: Key) -> bool {
        self.0[(key.0 >> 3) as usize & (self.0.len() - 1)] >> (key.0 & 7) & 1 == 1
    }
}
