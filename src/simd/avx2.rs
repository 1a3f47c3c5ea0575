//! The kernel for AVX2 with BMI2, which gives the same numbers as the portable one.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::sync::LazyLock;

use super::v1::INPUT_SHIFT;
use super::{Kernel, LANES, OutputRow, Task};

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
    type Sums = [__m256i; 2];
    type Hidden = __m256i;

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
                apart |= _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(shared, _mm256_setzero_si256())))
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
    fn add(self, sums: &mut Self::Sums, row: &[u8; 2 * LANES]) {
        for (sum, lanes) in sums.iter_mut().zip(row.as_chunks::<32>().0) {
            // SAFETY: `self` proves AVX2, and the unaligned load reads one chunk of its own size.
            *sum = unsafe { _mm256_add_epi16(*sum, _mm256_loadu_si256(lanes.as_ptr().cast())) };
        }
    }

    #[inline(always)]
    fn clip(self, [low, high]: Self::Sums) -> Self::Hidden {
        // SAFETY: `self` proves AVX2.
        unsafe {
            // Packing saturates at the ceiling, and interleaves the halves of its inputs.
            let packed =
                _mm256_packs_epi16(_mm256_srai_epi16::<INPUT_SHIFT>(low), _mm256_srai_epi16::<INPUT_SHIFT>(high));
            _mm256_max_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(packed), _mm256_setzero_si256())
        }
    }

    #[inline(always)]
    fn score<const W: usize, const N: usize>(self, hidden: &[Self::Hidden; W], rows: [&OutputRow<W>; N]) -> i32 {
        // SAFETY: `self` proves AVX2, and each unaligned load reads one chunk of its own size.
        unsafe {
            let mut total = _mm256_setzero_si256();
            for row in rows {
                for (&lanes, factors) in hidden.iter().zip(row) {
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
