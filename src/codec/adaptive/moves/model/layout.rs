//! Where each feature's numbers lie in the model file: input rows, output rows, then single weights.

use std::ops::Range;

use super::Hints;
use crate::codec::adaptive::simd::{InputRow, LANES};

/// The width of the hidden layer, in chunks and in units.
pub(crate) const CHUNKS: usize = 2;
pub(crate) const WIDTH: usize = CHUNKS * LANES;

/// A part of a table, indexed by `N` small numbers.
#[derive(Clone, Copy)]
pub(crate) struct Section<const N: usize> {
    start: usize,
    sizes: [usize; N],
}

impl<const N: usize> Section<N> {
    pub(crate) const fn at(start: usize, sizes: [usize; N]) -> Self {
        Self { start, sizes }
    }

    pub(crate) const fn end(self) -> usize {
        let mut length = 1;
        let mut axis = 0;
        while axis < N {
            length *= self.sizes[axis];
            axis += 1;
        }
        self.start + length
    }

    /// Where the entries start whose first indices are `values`.
    #[inline(always)]
    pub(super) fn start<const M: usize>(self, values: [usize; M]) -> usize {
        let mut index = 0;
        for (axis, size) in self.sizes.into_iter().enumerate() {
            index = index * size + if axis < M { values[axis] } else { 0 };
        }
        self.start + index
    }

    /// The row at `values`, each of which must be below its size.
    #[inline(always)]
    pub(crate) fn row(self, values: [usize; N]) -> u16 {
        (self.start + self.offset(values)) as u16
    }

    /// The offset, from a result of `start`, of the entry whose last indices are `values`.
    #[inline(always)]
    pub(super) fn offset<const M: usize>(self, values: [usize; M]) -> usize {
        let mut index = 0;
        for (axis, value) in values.into_iter().enumerate() {
            debug_assert!(value < self.sizes[N - M + axis]);
            index = index * self.sizes[N - M + axis] + value;
        }
        index
    }
}

/// How many states a piece can be in. It is defended or not, and it is safe, attacked, or attacked by a cheaper piece.
pub(super) const STATES: usize = 6;
/// A bound on the values of `Features::attack_state`, which tells how each side attacks a square.
const ATTACK_STATES: usize = 64;
/// How many classes of worth there are: nothing, a pawn, a minor piece, a rook, a queen.
const WORTHS: usize = 5;
/// A bound on the 0x88 offsets, which tell the differences of file and rank between two squares.
const OFFSETS: usize = 16 * 16;

// Rows that add up to the hidden layer.
pub(super) const PIECES: Section<2> = Section::at(0, [2 * 6 * STATES, 64]);
pub(super) const THEIR_MOVE: Section<3> = Section::at(PIECES.end(), [7, 2, 64]);
pub(super) const OUR_MOVE: Section<2> = Section::at(THEIR_MOVE.end(), [7, 64]);
pub(super) const MOVE_NUMBER: Section<1> = Section::at(OUR_MOVE.end(), [32]);
pub(super) const RIGHTS: Section<3> = Section::at(MOVE_NUMBER.end(), [16, 2, 2]);
pub(super) const SKILL: Section<1> = Section::at(RIGHTS.end(), [Hints::SKILLS]);
pub(super) const SPEED: Section<1> = Section::at(SKILL.end(), [Hints::SPEEDS]);
pub(super) const BALANCE: Section<1> = Section::at(SPEED.end(), [21]);
pub(crate) const INPUT_ROWS: usize = BALANCE.end();

// Rows that the hidden layer is multiplied with.
pub(super) const PIECE_PLACE: Section<2> = Section::at(0, [6 * STATES, 64]);
pub(super) const PIECE_CHANCES: Section<2> = Section::at(PIECE_PLACE.end(), [6, 256]);
pub(super) const TARGET_PLACE: Section<3> = Section::at(PIECE_CHANCES.end(), [6, 2, 64]);
pub(super) const TARGET_EFFECT: Section<4> = Section::at(TARGET_PLACE.end(), [6, WORTHS, 2, 16]);
pub(super) const TARGET_STEP: Section<2> = Section::at(TARGET_EFFECT.end(), [6, 7 * 7]);
pub(crate) const OUTPUT_ROWS: usize = TARGET_STEP.end();

// Single weights with a place of their own.
pub(super) const PIECE_ATTACK_STATE: Section<2> = Section::at(0, [6 * STATES, ATTACK_STATES]);
pub(super) const PIECE_FREEDOM: Section<3> = Section::at(PIECE_ATTACK_STATE.end(), [2, 6 * STATES, 32]);
pub(super) const PIECE_STAKES: Section<6> = Section::at(PIECE_FREEDOM.end(), [WORTHS, WORTHS, 2, 6, 2, 32]);
pub(super) const PIECE_NEAR_LAST: Section<3> = Section::at(PIECE_STAKES.end(), [2, 6, OFFSETS]);
pub(super) const PIECE_REPLY: Section<3> = Section::at(PIECE_NEAR_LAST.end(), [7, 6 * STATES, 32]);
pub(super) const TARGET_PATH: Section<3> = Section::at(PIECE_REPLY.end(), [6, 64, 64]);
pub(super) const TARGET_ATTACK_STATE: Section<4> = Section::at(TARGET_PATH.end(), [6, 2, WORTHS, ATTACK_STATES]);
pub(super) const TARGET_NEAR_KING: Section<3> = Section::at(TARGET_ATTACK_STATE.end(), [6, 2, OFFSETS]);
pub(super) const TARGET_AIMS: Section<5> = Section::at(TARGET_NEAR_KING.end(), [6, 3, 2, 2, 256]);

// Single weights that are found by a hash: of earlier moves or the position, or of the opening's name.
pub(super) const HASHED: Range<usize> = TARGET_AIMS.end()..NAMED.start;
pub(crate) const NAMED: Range<usize> = WEIGHTS - (4 << 16)..WEIGHTS;
pub(crate) const WEIGHTS: usize = 12 << 16;

/// The length of a run of hashed weights: one for a pawn and one for any other piece on each square.
pub(crate) const RUN: usize = 2 * 64;

/// Maps `hash` to the start of a run of weights within `part`.
#[inline(always)]
pub(super) fn hashed(part: Range<usize>, hash: u64) -> usize {
    part.start + (((hash >> 32) * (part.len() - RUN) as u64) >> 32) as usize
}

pub(super) const OUTPUTS_START: usize = INPUT_ROWS * size_of::<InputRow<CHUNKS>>();
pub(super) const WEIGHTS_START: usize = OUTPUTS_START + OUTPUT_ROWS * WIDTH;
pub(crate) const FILE_BYTES: usize = WEIGHTS_START + WEIGHTS;

/// The integer that stands for 1.0 in an output row and in the hidden layer.
pub(crate) const ROW_SCALE: i32 = 64;
/// The integer that stands for one bit in a single weight, and in a score.
pub(crate) const SCORE_SCALE: i32 = 32;
