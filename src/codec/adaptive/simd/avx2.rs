//! The kernel for AVX2 with BMI2, which gives the same numbers as the portable one.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::kernel::{INPUT_SHIFT, OutputRow};
use super::layers::TOP;
use super::{Kernel, LANES, Lanes, Layers, Portable, TABLE_ROWS, Table, Task, UNITS, WordRow};

use crate::rules::processor::{Instructions, instructions};

/// Proof that the processor has the instructions used here: only `detect` makes one.
#[derive(Clone, Copy)]
pub(super) struct Avx2 {
    has_quick_pdep: bool,
}

impl Avx2 {
    #[inline]
    pub(super) fn detect() -> Option<Self> {
        let level = instructions();
        (level >= Instructions::Avx2).then_some(Self { has_quick_pdep: level >= Instructions::Avx2WithQuickPdep })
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
        if !self.has_quick_pdep {
            return Portable.select(bits, skipped);
        }
        // SAFETY: `self` proves BMI2.
        unsafe { _pdep_u64(1 << (skipped % 64), bits) }.trailing_zeros()
    }

    #[inline(always)]
    fn expand<const N: usize>(self, sets: [(u64, u8); N]) -> [u8; 64] {
        const ONES: i64 = 0x0101_0101_0101_0101;
        // SAFETY: `self` proves AVX2, and any 64 bytes are a valid array.
        unsafe {
            // Each 64-bit lane picks one file out of a set, which gives the board file by file.
            let files = [
                _mm256_setr_epi64x(ONES, 2 * ONES, 4 * ONES, 8 * ONES),
                _mm256_setr_epi64x(16 * ONES, 32 * ONES, 64 * ONES, ONES << 7),
            ];
            let mut sums = [_mm256_setzero_si256(); 2];
            for (set, value) in sets {
                let set = _mm256_set1_epi64x(set as i64);
                // The last file's bit is a byte's sign, so its value is negated to come out right.
                let plain = i64::from_le_bytes([value; 8]);
                let negated = i64::from_le_bytes([value.wrapping_neg(); 8]);
                let values = [_mm256_set1_epi64x(plain), _mm256_setr_epi64x(plain, plain, plain, negated)];
                for half in 0..2 {
                    sums[half] =
                        _mm256_add_epi8(sums[half], _mm256_sign_epi8(values[half], _mm256_and_si256(set, files[half])));
                }
            }
            // A transposition: pairs of files, then fours, then ranks.
            let pairs =
                _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15));
            let left = _mm256_shuffle_epi8(sums[0], pairs);
            let right = _mm256_shuffle_epi8(sums[1], pairs);
            let outer = _mm256_permute2x128_si256::<0x20>(left, right);
            let inner = _mm256_permute2x128_si256::<0x31>(left, right);
            let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
            let ranks = [
                _mm256_permutevar8x32_epi32(_mm256_unpacklo_epi16(outer, inner), order),
                _mm256_permutevar8x32_epi32(_mm256_unpackhi_epi16(outer, inner), order),
            ];
            std::mem::transmute::<[__m256i; 2], [u8; 64]>(ranks)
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
    fn sum_bytes<const L: usize, const N: usize>(self, runs: [&[u8; L]; N]) -> [i16; L] {
        let mut sums = [0; L];
        for (index, lanes) in sums.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            // SAFETY: `self` proves AVX2, and each unaligned load or store is of one chunk of its own size.
            unsafe {
                let mut sum = _mm256_setzero_si256();
                for run in runs {
                    sum = _mm256_add_epi16(
                        sum,
                        _mm256_cvtepi8_epi16(_mm_loadu_si128(run.as_chunks::<16>().0[index].as_ptr().cast())),
                    );
                }
                _mm256_storeu_si256(lanes.as_mut_ptr().cast(), sum);
            }
        }
        sums
    }

    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        // SAFETY: `self` proves SSE, and the address is that of a reference.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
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

type Vectors = [__m256i; UNITS / 16];

#[inline(always)]
fn vectors(lanes: &Lanes) -> Vectors {
    // SAFETY: both types are 128 bytes of plain integers.
    unsafe { std::mem::transmute::<Lanes, Vectors>(*lanes) }
}

#[inline(always)]
fn lanes(vectors: Vectors) -> Lanes {
    // SAFETY: both types are 128 bytes of plain integers.
    unsafe { std::mem::transmute::<Vectors, Lanes>(vectors) }
}

impl Avx2 {
    #[inline(always)]
    fn clamp(self, sums: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_min_epi16(_mm256_max_epi16(sums, _mm256_setzero_si256()), _mm256_set1_epi16(TOP)) }
    }
}

impl Layers for Avx2 {
    #[inline(always)]
    fn add_rows(self, start: &Lanes, table: &Table, rows: &[u16]) -> Lanes {
        let mut sums = vectors(start);
        for &row in rows {
            for (sum, bytes) in sums.iter_mut().zip(table[usize::from(row) % TABLE_ROWS].as_chunks::<16>().0) {
                // SAFETY: `self` proves AVX2, and the unaligned load reads one chunk of its own size.
                *sum = unsafe { _mm256_add_epi16(*sum, _mm256_cvtepi8_epi16(_mm_loadu_si128(bytes.as_ptr().cast()))) };
            }
        }
        lanes(sums)
    }

    #[inline(always)]
    fn multiply(self, sums: &Lanes, rows: &[WordRow; UNITS]) -> Lanes {
        // SAFETY: `self` proves AVX2, and each unaligned load reads one chunk of its own size.
        unsafe {
            let mut units = vectors(sums);
            let mut products = vectors(&[0; UNITS]);
            for unit in &mut units {
                *unit = _mm256_slli_epi16::<7>(self.clamp(*unit));
            }
            for (unit, row) in lanes(units).into_iter().zip(rows) {
                for (product, words) in products.iter_mut().zip(row.as_chunks::<16>().0) {
                    let term = _mm256_mulhrs_epi16(_mm256_set1_epi16(unit), _mm256_loadu_si256(words.as_ptr().cast()));
                    *product = _mm256_add_epi16(*product, term);
                }
            }
            lanes(products)
        }
    }

    #[inline(always)]
    fn squared_dot(self, sums: &Lanes, factors: &Lanes) -> i32 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mut total = _mm256_setzero_si256();
            for (sum, factor) in vectors(sums).into_iter().zip(vectors(factors)) {
                let unit = self.clamp(sum);
                let square = _mm256_srli_epi16::<4>(_mm256_mullo_epi16(unit, unit));
                total = _mm256_add_epi32(total, _mm256_madd_epi16(square, factor));
            }
            let half = _mm_add_epi32(_mm256_castsi256_si128(total), _mm256_extracti128_si256::<1>(total));
            let quarter = _mm_add_epi32(half, _mm_shuffle_epi32::<0b1110>(half));
            _mm_cvtsi128_si32(_mm_add_epi32(quarter, _mm_shuffle_epi32::<1>(quarter)))
        }
    }
}
