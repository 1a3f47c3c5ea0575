//! The vector arithmetic of the move models, as the portable kernel defines it.

use super::Portable;

/// The lanes of a chunk. A model's rows may have any number `W` of chunks.
pub(crate) const LANES: usize = 32;
/// The top of the hidden layer's range.
pub(crate) const CEILING: i16 = 127;

/// An output row: signed bytes, as they lie in the model file.
pub(crate) type OutputRow<const W: usize> = [[u8; LANES]; W];
/// An input row: signed 16-bit numbers, little-endian, with `INPUT_SHIFT` more fractional bits than the hidden layer
/// keeps.
pub(crate) type InputRow<const W: usize> = [[u8; 2 * LANES]; W];
pub(crate) const INPUT_SHIFT: i32 = 2;

pub(crate) trait Kernel: super::Layers {
    /// A chunk of the accumulator, and of the hidden layer.
    type Sums: Copy;
    type Hidden: Copy;

    /// For each of 64 squares, adds up the values of the sets that hold it.
    fn expand<const N: usize>(self, sets: [(u64, u8); N]) -> [u8; 64];

    /// The index of the set bit that has `skipped` set bits below it, or 64 if there is none.
    fn select(self, bits: u64, skipped: u32) -> u32;

    /// A bit for each of `sets` that shares a square with `squares`.
    fn intersection_mask(self, squares: u64, sets: &[u64; 8]) -> u8;

    /// Adds up runs of signed bytes, lane by lane. `L` is a multiple of 16.
    fn sum_bytes<const L: usize, const N: usize>(self, runs: [&[u8; L]; N]) -> [i16; L];

    /// Asks for a value's first cache line, without waiting for it.
    #[inline(always)]
    fn prefetch<T>(self, _value: &T) {}

    fn zeros(self) -> Self::Sums;

    /// Adds a chunk of a row, wrapping.
    fn add(self, sums: &mut Self::Sums, row: &[u8; 2 * LANES]);

    /// Drops [`INPUT_SHIFT`] bits of each lane, and clamps it to `0..=CEILING`.
    fn clip(self, sums: Self::Sums) -> Self::Hidden;

    /// Adds up the dot products of `rows` with `hidden`.
    fn score<const W: usize, const N: usize>(self, hidden: &[Self::Hidden; W], rows: [&OutputRow<W>; N]) -> i32;

    #[inline(always)]
    fn add_row<const W: usize>(self, accumulator: &mut [Self::Sums; W], row: &InputRow<W>) {
        for (sums, chunk) in accumulator.iter_mut().zip(row) {
            self.add(sums, chunk);
        }
    }

    #[inline(always)]
    fn clip_all<const W: usize>(self, accumulator: [Self::Sums; W]) -> [Self::Hidden; W] {
        let mut hidden = [self.clip(accumulator[0]); W];
        for (hidden, sums) in hidden.iter_mut().zip(accumulator) {
            *hidden = self.clip(sums);
        }
        hidden
    }
}

impl Kernel for Portable {
    type Sums = [i16; LANES];
    type Hidden = [i16; LANES];

    #[inline]
    fn select(self, bits: u64, skipped: u32) -> u32 {
        (0..skipped).fold(bits, |rest, _| rest & rest.wrapping_sub(1)).trailing_zeros()
    }

    #[inline]
    fn expand<const N: usize>(self, sets: [(u64, u8); N]) -> [u8; 64] {
        crate::rules::expand(sets)
    }

    #[inline]
    fn intersection_mask(self, squares: u64, sets: &[u64; 8]) -> u8 {
        sets.iter().rev().fold(0, |bits, set| bits << 1 | u8::from(squares & set != 0))
    }

    #[inline]
    fn sum_bytes<const L: usize, const N: usize>(self, runs: [&[u8; L]; N]) -> [i16; L] {
        std::array::from_fn(|lane| runs.iter().map(|run| i16::from(run[lane] as i8)).sum())
    }

    #[inline]
    fn zeros(self) -> Self::Sums {
        [0; LANES]
    }

    #[inline]
    fn add(self, sums: &mut Self::Sums, row: &[u8; 2 * LANES]) {
        for (sum, lane) in sums.iter_mut().zip(row.as_chunks().0) {
            *sum = sum.wrapping_add(i16::from_le_bytes(*lane));
        }
    }

    #[inline]
    fn clip(self, sums: Self::Sums) -> Self::Hidden {
        sums.map(|sum| (sum >> INPUT_SHIFT).clamp(0, CEILING))
    }

    #[inline]
    fn score<const W: usize, const N: usize>(self, hidden: &[Self::Hidden; W], rows: [&OutputRow<W>; N]) -> i32 {
        let dot = |row: &OutputRow<W>| {
            hidden
                .as_flattened()
                .iter()
                .zip(row.as_flattened())
                .map(|(&lane, &factor)| i32::from(lane) * i32::from(factor as i8))
                .sum::<i32>()
        };
        rows.into_iter().map(dot).sum()
    }
}

/// Work that is compiled once for each kernel. `run` should be `#[inline(always)]`.
pub(crate) trait Task {
    type Output;
    fn run(self, kernel: impl Kernel) -> Self::Output;
}
