//! A rook's attacks by hyperbola quintessence. The tables take 2.5 KB, where magic bitboards would take a large share
//! of the cache that the move model needs. Bishops use shakmaty's magic bitboards, whose tables are small enough.

pub(crate) use shakmaty::attacks::bishop_attacks;
use shakmaty::{Bitboard, Square};

use super::RAYS;

/// For each square: its file and its two diagonals, without the square itself, and then the square flipped vertically.
static LINES: [[u64; 4]; 64] = {
    let mut lines = [[0; 4]; 64];
    let mut square = 0;
    while square < 64 {
        let rays = &RAYS[square];
        lines[square] = [rays[0].0 | rays[7].0, rays[1].0 | rays[6].0, rays[2].0 | rays[5].0, 1 << (square ^ 56)];
        square += 1;
    }
    lines
};

/// By what stands on a rank's six inner squares, and by file: the attacks along the rank.
static ALONG_RANK: [[u8; 8]; 64] = {
    let mut attacks = [[0; 8]; 64];
    let mut index = 0;
    while index < 64 * 8 {
        let occupied = (index / 8) as u8 * 2;
        let slider = 1u8 << (index % 8);
        let occupied = occupied & !slider;
        let down = occupied.reverse_bits().wrapping_sub(slider.reverse_bits()).reverse_bits();
        attacks[index / 8][index % 8] = occupied.wrapping_sub(slider) ^ down;
        index += 1;
    }
    attacks
};

/// A slider's attacks along one of its `LINES`. Subtracting the slider borrows up to the first blocker, and the same on
/// the flipped board finds the first blocker downwards.
#[inline(always)]
fn along(from: Square, line: usize, occupied: Bitboard) -> u64 {
    let lines = &LINES[from as usize];
    let blockers = occupied.0 & lines[line];
    (blockers.wrapping_sub(1 << from as u32) ^ blockers.swap_bytes().wrapping_sub(lines[3]).swap_bytes()) & lines[line]
}

#[inline(always)]
pub(crate) fn rook_attacks(from: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(along(from, 0, occupied)) | along_rank(from, occupied)
}

#[inline(always)]
pub(super) fn along_rank(from: Square, occupied: Bitboard) -> Bitboard {
    let shift = from as u32 & 56;
    Bitboard(u64::from(ALONG_RANK[(occupied.0 >> shift >> 1) as usize % 64][from as usize % 8]) << shift)
}

/// The squares on a slider's lines, whatever stands on them: diagonal, then straight.
#[inline(always)]
pub(crate) fn open_lines(from: Square) -> [Bitboard; 2] {
    let lines = &LINES[from as usize];
    [Bitboard(lines[1] | lines[2]), Bitboard(lines[0] | 0xff << (from as u32 & 56) ^ 1 << from as u32)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn agree_with_shakmaty() {
        let mut random = Random::new(1);
        for from in Square::ALL {
            assert_eq!(open_lines(from), [bishop_attacks(from, Bitboard::EMPTY), rook_attacks(from, Bitboard::EMPTY)]);
            for _ in 0..500 {
                let occupied = Bitboard((random.below(usize::MAX) & random.below(usize::MAX)) as u64);

                assert_eq!(rook_attacks(from, occupied), shakmaty::attacks::rook_attacks(from, occupied));
            }
        }
    }
}
