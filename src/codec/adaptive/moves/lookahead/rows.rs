//! Lists of the network's active rows, and functions that turn squares and counts into the indices of features.

use shakmaty::{Bitboard, Square};

use super::survey::Survey;
use crate::codec::adaptive::moves::model::layout::Section;
use crate::codec::adaptive::simd::Kernel;

/// A list of up to `N` row numbers. On a board so crowded that there are more, the last ones replace the first.
pub(crate) struct Rows<const N: usize> {
    rows: [u16; N],
    count: usize,
}

impl<const N: usize> Rows<N> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { rows: [0; N], count: 0 }
    }

    #[inline(always)]
    pub(crate) fn as_slice(&self) -> &[u16] {
        &self.rows[..self.count.min(N)]
    }

    #[inline(always)]
    pub(super) fn push(&mut self, row: u16) {
        self.rows[self.count % N] = row;
        self.count += 1;
    }

    /// Replaces the list.
    #[inline(always)]
    pub(super) fn start<const M: usize>(&mut self, rows: [u16; M]) {
        self.rows[..M].copy_from_slice(&rows);
        self.count = M;
    }

    /// Adds a row for each attack in `sets`, which holds the attacked pieces by the attacker's side and role. `place`
    /// turns an attacked piece's square into the feature's last index.
    #[inline(always)]
    pub(super) fn push_attacks(
        &mut self,
        kernel: impl Kernel,
        survey: &Survey,
        mut sets: [[u64; 8]; 2],
        feature: Section<3>,
        place: impl Fn(Square) -> usize,
    ) {
        // One loop over all attacks mispredicts its end once, where a loop for each role would mispredict each time.
        let mut left =
            u32::from(kernel.intersection_mask(!0, &sets[0])) | u32::from(kernel.intersection_mask(!0, &sets[1])) << 8;
        while left != 0 {
            let index = left.trailing_zeros() as usize % 16;
            let set = &mut sets[index / 8][index % 8];
            let square = crate::rules::lowest(Bitboard(*set));
            *set &= *set - 1;
            left ^= u32::from(*set == 0) << index;
            self.push(feature.row([index - index / 8 * 2, survey.kind(square), place(square)]));
        }
    }
}

/// Which of the board's 16 regions of 2 by 2 squares holds `square`.
#[inline(always)]
pub(super) fn region(square: Square) -> usize {
    square as usize / 16 * 4 + square as usize % 8 / 2
}

#[inline(always)]
pub(super) fn offset(origin: Square, square: Square) -> usize {
    (7 + square.rank() as usize - origin.rank() as usize) * 8
        + (square.file() as usize).abs_diff(origin.file() as usize)
}

/// The class of an amount of material.
#[inline(always)]
pub(super) fn gain(pawns: i32) -> usize {
    [0, 1, 2, 3, 4, 4, 5, 5, 5, 6][pawns.clamp(0, 9) as usize]
}

#[inline(always)]
pub(super) fn signed_gain(pawns: i32) -> usize {
    [0, 1, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 11, 11, 11, 12][(pawns.clamp(-9, 9) + 9) as usize]
}

/// Small counts as they are, and larger ones by their length in bits: 0, 1, 2, 3, 4 to 7, 8 to 15, and so on.
#[inline(always)]
pub(super) fn rough(count: usize) -> usize {
    if count < 4 { count } else { count.ilog2() as usize + 2 }
}

/// Whether a set has any square, as an index.
#[inline(always)]
pub(super) fn any(squares: Bitboard) -> usize {
    squares.any().into()
}
