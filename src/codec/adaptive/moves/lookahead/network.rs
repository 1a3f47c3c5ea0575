//! Evaluates the lookahead network in integers. `docs/model.md` describes it.

use super::consequences::Candidate;
use super::layout::{DENSE_START, FILE_BYTES, MOVES_START, PRIOR_EIGHTHS, TRUNK_START, WEIGHTS, WEIGHTS_START};
use crate::codec::adaptive::simd::{Kernel, Lanes, TABLE_ROWS, Table, UNITS, WordRow};

/// The parts of a model file.
#[derive(Clone, Copy)]
pub(crate) struct Network<'a> {
    /// Two tables for the position's rows, and one for a move's.
    base: &'a Table,
    trunk: &'a Table,
    moves: &'a Table,
    /// Two dense layers on the trunk's sums. The first gives a shift that is added to the base, and the second the
    /// factors that weigh a move's hidden units.
    dense: &'a [[WordRow; UNITS]; 2],
    biases: &'a WordRow,
    weights: &'a [u8; WEIGHTS],
}

/// What the network works out once for a position: the sums that each move's rows are added to, and the factors that
/// turn a move's hidden units into its score.
pub(super) struct Outlook {
    base: Lanes,
    factors: Lanes,
}

impl<'a> Network<'a> {
    #[inline(always)]
    pub(crate) fn new(file: &'a [u8; FILE_BYTES]) -> Option<Self> {
        let table = |start: usize| file[start..].as_chunks().0.first_chunk();
        let words: &[WordRow] = file[DENSE_START..].as_chunks().0.as_chunks().0;
        Some(Self {
            base: table(0)?,
            trunk: table(TRUNK_START)?,
            moves: table(MOVES_START)?,
            dense: words.as_chunks().0.first_chunk()?,
            biases: words.get(2 * UNITS)?,
            weights: file[WEIGHTS_START..].first_chunk()?,
        })
    }

    #[inline(always)]
    pub(super) fn outlook(&self, kernel: impl Kernel, rows: &[u16]) -> Outlook {
        let mut base = kernel.add_rows(&[0; UNITS], self.base, rows);
        let trunk = kernel.add_rows(&[0; UNITS], self.trunk, rows);
        let shifts = kernel.multiply(&trunk, &self.dense[0]);
        let mut factors = kernel.multiply(&trunk, &self.dense[1]);
        for unit in 0..UNITS {
            base[unit] = base[unit].wrapping_add(shifts[unit].wrapping_add(8) >> 4);
            factors[unit] = factors[unit].wrapping_add(i16::from_le_bytes(self.biases[unit]) >> 1);
        }
        Outlook { base, factors }
    }

    #[inline(always)]
    pub(super) fn prefetch_position(&self, kernel: impl Kernel, rows: &[u16]) {
        for &row in rows {
            kernel.prefetch(&self.base[usize::from(row) % TABLE_ROWS][0]);
            kernel.prefetch(&self.trunk[usize::from(row) % TABLE_ROWS][0]);
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, kernel: impl Kernel, candidate: &Candidate) {
        for &row in candidate.rows.as_slice() {
            kernel.prefetch(&self.moves[usize::from(row) % TABLE_ROWS][0]);
        }
        for weight in candidate.weights {
            kernel.prefetch(&self.weights[weight as usize % WEIGHTS]);
        }
    }

    /// A candidate's score: the logarithm of its unnormalised odds, in 32nds of a bit.
    #[inline(always)]
    pub(super) fn score(&self, kernel: impl Kernel, outlook: &Outlook, candidate: &Candidate) -> i32 {
        let sums = kernel.add_rows(&outlook.base, self.moves, candidate.rows.as_slice());
        let mut score = kernel.squared_dot(&sums, &outlook.factors) >> 16;
        for weight in candidate.weights {
            score += i32::from(self.weights[weight as usize % WEIGHTS] as i8);
        }
        score - candidate.surprise * PRIOR_EIGHTHS / 8
    }
}
