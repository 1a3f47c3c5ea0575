//! Turns scores into odds: the exponentials of a softmax, in integers.

use super::layout::SCORE_SCALE;

/// The likeliest square weighs 2^17, so that 64 squares stay within the coder's total.
const TOP_BITS: u32 = 17;
const STEPS: usize = SCORE_SCALE as usize * TOP_BITS as usize;

/// The weight of a square, indexed by how far its score is below the best. No weight is 0.
static WEIGHTS: [u32; STEPS + 1] = {
    /// 2^(-1/32) in units of 2^-32.
    const STEP: u64 = 4_202_935_003;
    let mut weights = [1; STEPS + 1];
    let mut index = 0;
    let mut weight = 1u64 << 31;
    while index < STEPS {
        weights[index] = (weight >> (31 - TOP_BITS)) as u32 + 1;
        weight = (weight * STEP) >> 32;
        index += 1;
    }
    weights
};

/// The weight of a candidate whose score is `distance` below the best.
#[inline(always)]
pub(crate) fn weight(distance: i32) -> u32 {
    WEIGHTS[(distance as u32).min(STEPS as u32) as usize]
}
