//! The model's vector arithmetic: a portable kernel, and an AVX2 twin that gives the same numbers.
#![allow(unsafe_code)]

/// The lanes of a row.
pub(crate) const WIDTH: usize = 64;
/// The top of the hidden layer's range.
pub(crate) const CEILING: i16 = 127;

/// Signed bytes, as they lie in the model file.
pub(crate) type Row = [u8; WIDTH];
/// Signed 16-bit numbers, little-endian, with this many bits more than the hidden layer keeps.
pub(crate) type InputRow = [u8; 2 * WIDTH];
pub(crate) const INPUT_SHIFT: i32 = 2;

pub(crate) trait Kernel: Copy {
    type Sums;
    type Hidden;

    /// For each of 64 squares, adds up the values of the sets that hold it.
    fn expand<const N: usize>(self, sets: [(u64, u8); N]) -> [u8; 64];

    /// The set bit that has `skipped` others below it, or 64.
    fn select(self, bits: u64, skipped: u32) -> u32;

    /// A bit for each of `sets` that shares a square with `squares`.
    fn intersection_mask(self, squares: u64, sets: &[u64; 8]) -> u8;

    fn zeros(self) -> Self::Sums;

    /// Adds a row, wrapping.
    fn add(self, sums: &mut Self::Sums, row: &InputRow);

    /// Drops [`INPUT_SHIFT`] bits of each lane, and clamps it to `0..=CEILING`.
    fn clip(self, sums: Self::Sums) -> Self::Hidden;

    /// Adds up the dot products of `rows` with `hidden`.
    fn score<const N: usize>(self, hidden: &Self::Hidden, rows: [&Row; N]) -> i32;
}

/// Work that is compiled once for each kernel. `run` should be `#[inline(always)]`.
pub(crate) trait Task {
    type Output;
    fn run(self, kernel: impl Kernel) -> Self::Output;
}

/// Runs a task with the best kernel that this processor has.
#[inline]
pub(crate) fn run<T: Task>(task: T) -> T::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(kernel) = avx2::Avx2::detect() {
        return kernel.run(task);
    }
    task.run(Portable)
}

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Kernel for Portable {
    type Sums = [i16; WIDTH];
    type Hidden = [i16; WIDTH];

    #[inline]
    fn select(self, bits: u64, skipped: u32) -> u32 {
        (0..skipped).fold(bits, |rest, _| rest & rest.wrapping_sub(1)).trailing_zeros()
    }

    #[inline]
    fn expand<const N: usize>(self, sets: [(u64, u8); N]) -> [u8; 64] {
        const ONES: u64 = 0x0101_0101_0101_0101;
        let mut squares = [0; 64];
        for (rank, bytes) in squares.as_chunks_mut().0.iter_mut().enumerate() {
            let mut sum = 0;
            for (set, value) in sets {
                // Byte n keeps bit n of the rank, and the addition carries it to the byte's top.
                let bits = ((set >> (8 * rank) & 0xff) * ONES) & 0x8040_2010_0804_0201;
                sum += ((bits + 0x7f * ONES) >> 7 & ONES) * u64::from(value);
            }
            *bytes = sum.to_le_bytes();
        }
        squares
    }

    #[inline]
    fn intersection_mask(self, squares: u64, sets: &[u64; 8]) -> u8 {
        sets.iter().rev().fold(0, |bits, set| bits << 1 | u8::from(squares & set != 0))
    }

    #[inline]
    fn zeros(self) -> Self::Sums {
        [0; WIDTH]
    }

    #[inline]
    fn add(self, sums: &mut Self::Sums, row: &InputRow) {
        for (sum, lane) in sums.iter_mut().zip(row.as_chunks().0) {
            *sum = sum.wrapping_add(i16::from_le_bytes(*lane));
        }
    }

    #[inline]
    fn clip(self, sums: Self::Sums) -> Self::Hidden {
        sums.map(|sum| (sum >> INPUT_SHIFT).clamp(0, CEILING))
    }

    #[inline]
    fn score<const N: usize>(self, hidden: &Self::Hidden, rows: [&Row; N]) -> i32 {
        let dot = |row: &Row| {
            hidden.iter().zip(row).map(|(&lane, &factor)| i32::from(lane) * i32::from(factor as i8)).sum::<i32>()
        };
        rows.into_iter().map(dot).sum()
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::sync::LazyLock;

    use super::{INPUT_SHIFT, InputRow, Kernel, Row, Task, WIDTH};

    /// Proof that the processor has the instructions used here: only `detect` makes one.
    #[derive(Clone, Copy)]
    pub(super) struct Avx2(());

    impl Avx2 {
        #[inline]
        pub(super) fn detect() -> Option<Self> {
            static FOUND: LazyLock<bool> = LazyLock::new(|| {
                is_x86_feature_detected!("avx2")
                    && is_x86_feature_detected!("bmi1")
                    && is_x86_feature_detected!("bmi2")
                    && is_x86_feature_detected!("lzcnt")
                    && is_x86_feature_detected!("popcnt")
            });
            FOUND.then_some(Self(()))
        }

        #[inline]
        pub(super) fn run<T: Task>(self, task: T) -> T::Output {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn enabled<T: Task>(kernel: Avx2, task: T) -> T::Output {
                task.run(kernel)
            }
            // SAFETY: `self` proves that the processor has these features.
            unsafe { enabled(self, task) }
        }
    }

    impl Kernel for Avx2 {
        type Sums = [__m256i; WIDTH / 16];
        type Hidden = [__m256i; WIDTH / 32];

        #[inline(always)]
        fn select(self, bits: u64, skipped: u32) -> u32 {
            // SAFETY: `self` proves BMI2.
            unsafe { _pdep_u64(1 << (skipped % 64), bits) }.trailing_zeros()
        }

        #[inline(always)]
        fn expand<const N: usize>(self, sets: [(u64, u8); N]) -> [u8; 64] {
            const ONES: i64 = 0x0101_0101_0101_0101;
            // SAFETY: `self` proves AVX2, and any 64 bytes are a valid array.
            unsafe {
                let ranks = [
                    _mm256_setr_epi64x(0, ONES, 2 * ONES, 3 * ONES),
                    _mm256_setr_epi64x(4 * ONES, 5 * ONES, 6 * ONES, 7 * ONES),
                ];
                let files = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
                let mut sums = [_mm256_setzero_si256(); 2];
                for (set, value) in sets {
                    let (set, value) = (_mm256_set1_epi64x(set as i64), _mm256_set1_epi8(value as i8));
                    for (sum, ranks) in sums.iter_mut().zip(ranks) {
                        let held = _mm256_cmpeq_epi8(_mm256_and_si256(_mm256_shuffle_epi8(set, ranks), files), files);
                        *sum = _mm256_add_epi8(*sum, _mm256_and_si256(held, value));
                    }
                }
                std::mem::transmute::<[__m256i; 2], [u8; 64]>(sums)
            }
        }

        #[inline(always)]
        fn intersection_mask(self, squares: u64, sets: &[u64; 8]) -> u8 {
            let mut apart = 0;
            for (half, sets) in sets.as_chunks::<4>().0.iter().enumerate() {
                // SAFETY: `self` proves AVX2, and the unaligned load reads one chunk of its own size.
                unsafe {
                    let shared =
                        _mm256_and_si256(_mm256_set1_epi64x(squares as i64), _mm256_loadu_si256(sets.as_ptr().cast()));
                    apart |=
                        _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(shared, _mm256_setzero_si256())))
                            << (4 * half);
                }
            }
            !apart as u8
        }

        #[inline(always)]
        fn zeros(self) -> Self::Sums {
            // SAFETY: `self` proves AVX2.
            [unsafe { _mm256_setzero_si256() }; _]
        }

        #[inline(always)]
        fn add(self, sums: &mut Self::Sums, row: &InputRow) {
            for (sum, lanes) in sums.iter_mut().zip(row.as_chunks::<32>().0) {
                // SAFETY: `self` proves AVX2, and the unaligned load reads one chunk of its own size.
                *sum = unsafe { _mm256_add_epi16(*sum, _mm256_loadu_si256(lanes.as_ptr().cast())) };
            }
        }

        #[inline(always)]
        fn clip(self, sums: Self::Sums) -> Self::Hidden {
            // SAFETY: `self` proves AVX2.
            unsafe {
                let mut hidden = [_mm256_setzero_si256(); _];
                for (lanes, &[low, high]) in hidden.iter_mut().zip(sums.as_chunks().0) {
                    // Packing saturates at the ceiling, and interleaves the halves of its inputs.
                    let packed = _mm256_packs_epi16(
                        _mm256_srai_epi16::<INPUT_SHIFT>(low),
                        _mm256_srai_epi16::<INPUT_SHIFT>(high),
                    );
                    *lanes = _mm256_max_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(packed), *lanes);
                }
                hidden
            }
        }

        #[inline(always)]
        fn score<const N: usize>(self, hidden: &Self::Hidden, rows: [&Row; N]) -> i32 {
            // SAFETY: `self` proves AVX2, and each unaligned load reads one chunk of its own size.
            unsafe {
                let mut total = _mm256_setzero_si256();
                for row in rows {
                    for (&lanes, factors) in hidden.iter().zip(row.as_chunks::<32>().0) {
                        // Two products of at most 127 × 128 fit 16 bits, so this never saturates.
                        let pairs = _mm256_maddubs_epi16(lanes, _mm256_loadu_si256(factors.as_ptr().cast()));
                        total = _mm256_add_epi32(total, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
                    }
                }
                let half = _mm_add_epi32(_mm256_castsi256_si128(total), _mm256_extracti128_si256::<1>(total));
                let quarter = _mm_add_epi32(half, _mm_shuffle_epi32::<0b1110>(half));
                _mm_cvtsi128_si32(_mm_add_epi32(quarter, _mm_shuffle_epi32::<1>(quarter)))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    struct Sample(u64);

    impl Task for Sample {
        type Output = ([u8; 64], u32, u8, i32);

        fn run(self, kernel: impl Kernel) -> Self::Output {
            let mut random = Random::new(self.0);
            let sets = [(); 8].map(|()| (random.below(usize::MAX) & random.below(usize::MAX)) as u64);
            let (mut sums, largest) = (kernel.zeros(), 1 << random.below(16));
            for _ in 0..random.below(70) {
                let lanes =
                    [(); WIDTH].map(|()| (random.below(2 * largest).wrapping_sub(largest) as i16).to_le_bytes());
                kernel.add(&mut sums, lanes.as_flattened().try_into().unwrap());
            }
            let rows: [Row; 3] = [(); 3].map(|()| [(); WIDTH].map(|()| random.below(256) as u8));
            (
                kernel.expand([(sets[0], 1), (sets[1], 30), (sets[2], 100)]),
                kernel.select(sets[0], random.below(30) as u32),
                kernel.intersection_mask(sets[0] & sets[1], &sets),
                kernel.score(&kernel.clip(sums), rows.each_ref()),
            )
        }
    }

    #[test]
    fn the_best_kernel_agrees_with_the_portable_one() {
        for seed in 0..2000 {
            assert_eq!(run(Sample(seed)), Sample(seed).run(Portable));
        }
    }
}
