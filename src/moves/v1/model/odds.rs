//! Turns scores into odds, in integers, and codes one square with them.

use shakmaty::{Bitboard, Square};

use super::layout::SCORE_SCALE;
use crate::entropy::Coder;

/// The likeliest square weighs 2^17, so that 64 squares stay within the coder's total.
const TOP_BITS: u32 = 17;
const STEPS: usize = SCORE_SCALE as usize * TOP_BITS as usize;

/// The weight of a square by how far its score is below the best. None is 0.
static WEIGHTS: [u32; STEPS + 1] = {
    /// 2^(-1/32) in units of 2^-32.
    const STEP: u64 = 4_202_935_003;
    let mut weights = [1; STEPS + 1];
    let (mut index, mut weight) = (0, 1u64 << 31);
    while index < STEPS {
        weights[index] = (weight >> (31 - TOP_BITS)) as u32 + 1;
        weight = (weight * STEP) >> 32;
        index += 1;
    }
    weights
};

pub(super) struct Odds {
    squares: [Square; 64],
    scores: [i32; 64],
    count: usize,
    best: i32,
}

impl Odds {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { squares: [Square::A1; 64], scores: [0; 64], count: 0, best: i32::MIN }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, square: Square, score: i32) {
        self.squares[self.count % 64] = square;
        self.scores[self.count % 64] = score;
        self.count += 1;
        self.best = self.best.max(score);
    }

    /// Codes one of `squares`, whose scores were pushed unless there is no choice, and forgets them.
    #[inline(always)]
    pub(super) fn code<C: Coder>(&mut self, coder: &mut C, squares: Bitboard, given: Option<Square>) -> Option<Square> {
        let index = if C::DECODES {
            0
        } else {
            let given = given.filter(|&given| squares.contains(given))?;
            (squares.0 & (Bitboard::from(given).0 - 1)).count_ones() as usize
        };
        if self.count == 0 {
            return squares.first();
        }
        let (mut weights, mut total) = ([0; 64], 0);
        for (weight, score) in weights.iter_mut().zip(&self.scores[..self.count]) {
            *weight = WEIGHTS[((self.best - score) as usize).min(STEPS)];
            total += *weight;
        }
        let index = coder.weighted(index, &weights[..self.count], total);
        (self.count, self.best) = (0, i32::MIN);
        Some(self.squares[index % 64])
    }
}
