//! Learned starting values for a [`super::Mixer`], read in place from their file.
//!
//! The file holds, little-endian: the weights as `i32`; the number of slots as `u32`; for each
//! slot, sorted, the top half of its key and its offset as `u32`; and at each offset a `u16` mask
//! of the counters present, then each one's probability in 12 bits above a 4-bit count class.

use super::Counter;

/// The most contexts for one bit.
pub(crate) const INPUTS: usize = 5;
/// How many sets of weights a mixer has. Each kind of decision has its own.
pub(crate) const SETS: usize = 96;
/// A weight for each input and each confidence of its counter.
pub(crate) type Weights = [[i32; Counter::CONFIDENCES]; INPUTS];

/// The counters of one context: a binary tree of four levels from index 1, or a row of flags.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Slot(pub(crate) [Counter; 16]);

const WEIGHT_BYTES: usize = SETS * size_of::<Weights>();
/// The count that each class stands for.
pub(crate) const COUNTS: [u16; 16] = [0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192];
/// Where a file has no weights, each input gets 0.4.
const PLAIN_WEIGHT: i32 = 26214;

#[derive(Clone, Copy, Default)]
pub(crate) struct Prior {
    weights: &'static [[u8; 4]],
    index: &'static [[u8; 8]],
    counters: &'static [[u8; 2]],
}

impl Prior {
    pub(crate) fn new(file: &'static [u8]) -> Self {
        let parse = || {
            let (weights, rest) = file.split_at_checked(WEIGHT_BYTES)?;
            let (slots, rest) = rest.split_first_chunk()?;
            let (index, counters) = rest.split_at_checked(8 * u32::from_le_bytes(*slots) as usize)?;
            Some(Self { weights: weights.as_chunks().0, index: index.as_chunks().0, counters: counters.as_chunks().0 })
        };
        parse().unwrap_or_default()
    }

    pub(super) fn weights(&self) -> Vec<Weights> {
        let mut weights = vec![[[PLAIN_WEIGHT; Counter::CONFIDENCES]; INPUTS]; SETS];
        for (weight, bytes) in weights.as_flattened_mut().as_flattened_mut().iter_mut().zip(self.weights) {
            *weight = i32::from_le_bytes(*bytes);
        }
        weights
    }

    /// Finds the offset of a key's counters by interpolation search. Keys are spread evenly, so each guess at a key's
    /// place comes much closer than the last.
    fn offset_of(&self, key: u32) -> Option<usize> {
        let entry = |place: usize| self.index.get(place).map(|bytes| u64::from_le_bytes(*bytes));
        let count = self.index.len() as i64;
        let mut place = 0;
        let mut found = 0;
        for _ in 0..3 {
            place = (place + (((i64::from(key) - i64::from(found)) * count) >> 32)).min(count - 1).max(0);
            found = entry(place as usize)? as u32;
        }
        let mut place = place as usize;
        while (entry(place)? as u32) < key {
            place += 1;
        }
        while (entry(place)? as u32) > key {
            place = place.checked_sub(1)?;
        }
        entry(place).filter(|&entry| entry as u32 == key).map(|entry| (entry >> 32) as usize)
    }

    pub(crate) fn slot(&self, key: u64) -> Slot {
        let mut slot = Slot::default();
        if let Some(offset) = self.offset_of((key >> 32) as u32) {
            let mut words =
                self.counters.get(offset..).unwrap_or_default().iter().map(|bytes| u16::from_le_bytes(*bytes));
            let mut mask = words.next().unwrap_or(0);
            for word in words.take(mask.count_ones() as usize) {
                slot.0[mask.trailing_zeros() as usize % 16] =
                    Counter::new(word & !15 | 8, COUNTS[usize::from(word & 15)]);
                mask &= mask - 1;
            }
        }
        slot
    }
}
