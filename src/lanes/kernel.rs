//! The two operations that a processor may have better instructions for: the attacks of sliders, and selecting a set
//! bit by its index. Every kernel gives the same results.
//!
//! The loops over lanes are plain code without branches, which the compiler turns into vector code for each kernel.

use shakmaty::{Bitboard, Square};

use crate::rules::{bishop_attacks, rook_attacks};

pub(crate) const FILE_A: u64 = 0x0101_0101_0101_0101;
pub(crate) const FILE_H: u64 = FILE_A << 7;

pub(crate) trait Kernel: Copy {
    /// What a bishop and a rook attack from the square of this number. From 64, which is no square, they attack
    /// nothing.
    fn rays(self, square: u64, occupied: u64) -> [u64; 2];

    /// The square of `set` that has `index` others below it, or none. `index` is below 64.
    fn select(self, set: u64, index: u32) -> u64;
}

/// Work that is compiled once for each kernel. `run` must be `#[inline(always)]`, and so must all that it calls often.
pub(crate) trait Task {
    type Output;

    fn run(self, kernel: impl Kernel) -> Self::Output;
}

#[derive(Clone, Copy)]
pub(crate) struct Portable;

/// By a byte and an index `n`: the set bit of the byte that has `n` set bits below it, or 0.
static BIT_IN_BYTE: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let mut rest = byte as u8;
        let mut index = 0;
        while rest != 0 {
            table[byte][index] = rest & rest.wrapping_neg();
            rest = rest & (rest - 1);
            index += 1;
        }
        byte += 1;
    }
    table
};

impl Kernel for Portable {
    #[inline(always)]
    fn rays(self, square: u64, occupied: u64) -> [u64; 2] {
        let (square, any) = (Square::new(square as u32 % 64), u64::from(square < 64).wrapping_neg());
        [bishop_attacks(square, Bitboard(occupied)).0 & any, rook_attacks(square, Bitboard(occupied)).0 & any]
    }

    /// Vigna's broadword selection: running counts of the bytes find the byte, and a table the bit.
    #[inline(always)]
    fn select(self, set: u64, index: u32) -> u64 {
        const TOPS: u64 = FILE_H;
        let pairs = set - (set >> 1 & (0x55 * FILE_A));
        let nibbles = (pairs & (0x33 * FILE_A)) + (pairs >> 2 & (0x33 * FILE_A));
        let running = ((nibbles + (nibbles >> 4)) & (0x0f * FILE_A)).wrapping_mul(FILE_A);
        let passed = (((u64::from(index) * FILE_A) | TOPS) - running) & TOPS;
        let shift = ((passed >> 7).wrapping_mul(FILE_A) >> 56) as u32 * 8;
        let within = index.wrapping_sub((running << 8).unbounded_shr(shift) as u8 as u32);
        u64::from(BIT_IN_BYTE[set.unbounded_shr(shift) as u8 as usize][within as usize % 8]).unbounded_shl(shift)
    }
}

/// Shifts `set` left. A shift by 64 or more gives 0, as vector instructions do.
#[inline(always)]
pub(crate) fn up(set: u64, by: u64) -> u64 {
    if by < 64 { set << by } else { 0 }
}

/// As [`Kernel::rays`] by hyperbola quintessence, with masks that are worked out. It needs no table, and so suits
/// vectors.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn computed_rays(square: u64, occupied: u64) -> [u64; 2] {
    let origin = up(1, square);
    let rank = square & !7;
    let file = square & 7;
    let occupied = occupied | origin;
    let turned = origin.swap_bytes();
    let along = |line: u64| {
        let pieces = occupied & line;
        (pieces.wrapping_sub(origin << 1) ^ pieces.swap_bytes().wrapping_sub(turned << 1).swap_bytes()) & line
    };
    let shifted =
        |line: u64, by: u64| up(line, by) | if by.wrapping_neg() < 64 { line >> by.wrapping_neg() } else { 0 };
    let diagonal = shifted(0x8040_2010_0804_0201, rank.wrapping_sub(8 * file));
    let antidiagonal = shifted(0x0102_0408_1020_4080, (rank + 8 * file).wrapping_sub(56));
    // Turning the board does not reverse a rank. Towards the a-file, the nearest piece hides all below it.
    let lower = origin.wrapping_sub(1);
    let hidden = (occupied & lower) >> 1;
    let hidden = [1, 2, 4].into_iter().fold(hidden, |hidden, by| hidden | hidden >> by);
    let across = (occupied ^ occupied.wrapping_sub(origin << 1) | lower & !hidden) & up(0xff, rank);
    [along(diagonal) | along(antidiagonal), along(FILE_A << file) | across]
}
