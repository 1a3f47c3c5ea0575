//! The model's vector arithmetic: a portable kernel, and an AVX2 twin that gives the same numbers.
#![allow(unsafe_code)]

/// The lanes of a row, which fills one cache line.
pub(crate) const WIDTH: usize = 64;
/// The top of the hidden layer's range.
pub(crate) const CEILING: i16 = 127;

/// Signed bytes, as they lie in the model file.
pub(crate) type Row = [u8; WIDTH];

pub(crate) trait Kernel: Copy {
    type Hidden;

    /// For each of 64 squares, adds up the values of the sets that hold it.
    fn spread<const N: usize>(self, sets: [(u64, u8); N]) -> [u8; 64];

    /// The set bit that has `skipped` others below it, or 64.
    fn nth_bit(self, bits: u64, skipped: u32) -> u32;

    /// Hints that a byte will soon be read.
    fn prefetch(self, _byte: &u8) {}

    /// Adds up at most 255 rows and clamps each lane to `0..=CEILING`.
    fn hidden<'a>(self, rows: impl Iterator<Item = &'a Row>) -> Self::Hidden;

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
    type Hidden = [i16; WIDTH];

    #[inline]
    fn nth_bit(self, bits: u64, skipped: u32) -> u32 {
        (0..skipped).fold(bits, |rest, _| rest & rest.wrapping_sub(1)).trailing_zeros()
    }

    #[inline]
    fn spread<const N: usize>(self, sets: [(u64, u8); N]) -> [u8; 64] {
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
    fn hidden<'a>(self, rows: impl Iterator<Item = &'a Row>) -> Self::Hidden {
        let mut sums = [0; WIDTH];
        rows.for_each(|row| {
            for (sum, &lane) in sums.iter_mut().zip(row) {
                *sum += i16::from(lane as i8);
            }
        });
        sums.map(|sum| sum.clamp(0, CEILING))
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

    use super::{Kernel, Row, Task, WIDTH};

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
        type Hidden = [__m256i; WIDTH / 32];

        #[inline(always)]
        fn prefetch(self, byte: &u8) {
            // SAFETY: a prefetch reads nothing, and every x86-64 processor has it.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(byte).cast()) }
        }

        #[inline(always)]
        fn nth_bit(self, bits: u64, skipped: u32) -> u32 {
            // SAFETY: `self` proves BMI2.
            unsafe { _pdep_u64(1 << (skipped % 64), bits) }.trailing_zeros()
        }

        #[inline(always)]
        fn spread<const N: usize>(self, sets: [(u64, u8); N]) -> [u8; 64] {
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
        fn hidden<'a>(self, rows: impl Iterator<Item = &'a Row>) -> Self::Hidden {
            // SAFETY: `self` proves AVX2, and each unaligned load reads one chunk of its own size.
            unsafe {
                // Even and odd lanes are summed apart, which widens them without a shuffle.
                let (even, odd) = (_mm256_set1_epi16(0x0001), _mm256_set1_epi16(0x0100));
                let mut sums = [[_mm256_setzero_si256(); 2]; WIDTH / 32];
                for row in rows {
                    for (sum, lanes) in sums.iter_mut().zip(row.as_chunks::<32>().0) {
                        let lanes = _mm256_loadu_si256(lanes.as_ptr().cast());
                        sum[0] = _mm256_add_epi16(sum[0], _mm256_maddubs_epi16(even, lanes));
                        sum[1] = _mm256_add_epi16(sum[1], _mm256_maddubs_epi16(odd, lanes));
                    }
                }
                let (floor, ceiling) = (_mm256_setzero_si256(), _mm256_set1_epi16(super::CEILING));
                let mut hidden = [floor; WIDTH / 32];
                for (lanes, [even, odd]) in hidden.iter_mut().zip(sums) {
                    let even = _mm256_min_epi16(_mm256_max_epi16(even, floor), ceiling);
                    let odd = _mm256_min_epi16(_mm256_max_epi16(odd, floor), ceiling);
                    *lanes = _mm256_or_si256(even, _mm256_slli_epi16::<8>(odd));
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
        type Output = ([u8; 64], i32, u32);

        fn run(self, kernel: impl Kernel) -> Self::Output {
            let mut random = Random::new(self.0);
            let rows: Vec<Row> =
                (0..3 + random.below(70)).map(|_| [(); WIDTH].map(|()| random.below(256) as u8)).collect();
            let sets = [1, 2, 5, 30, 100].map(|value| (random.below(usize::MAX) as u64, value));
            (
                kernel.spread(sets),
                kernel.score(&kernel.hidden(rows.iter()), [&rows[0], &rows[1], &rows[2]]),
                kernel.nth_bit(sets[0].0, random.below(64) as u32),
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
