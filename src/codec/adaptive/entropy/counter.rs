//! An adaptive probability, and PAQ's squash and stretch functions, which convert between log-odds and probabilities.

use super::{Coder, PROBABILITY_BITS};

/// Log-odds are in 256ths of a bit, and stay within this much of 0.
const FARTHEST: i32 = 4095;
/// A counter averages at most about this many bits.
const MEMORY: u32 = 1023;

/// The logistic function: the probability, in units of 2^-16, for each log-odds from `-FARTHEST` up.
static SQUASH: [u16; 2 * FARTHEST as usize + 1] = {
    /// 2^(-1/256) in units of 2^-32.
    const STEP: u64 = 4_283_353_945;
    let mut table = [0; 2 * FARTHEST as usize + 1];
    let mut distance = 0;
    let mut power = 1u64 << 31;
    while distance <= FARTHEST as usize {
        let unlikely = (power << PROBABILITY_BITS) / (power + (1 << 31));
        let unlikely = if unlikely == 0 { 1 } else { unlikely };
        table[FARTHEST as usize - distance] = unlikely as u16;
        table[FARTHEST as usize + distance] = ((1 << PROBABILITY_BITS) - unlikely) as u16;
        power = (power * STEP) >> 32;
        distance += 1;
    }
    table
};

/// The inverse of `SQUASH`, indexed by the top 12 bits of a probability: the least log-odds that reach the middle of
/// that range of probabilities.
static STRETCH: [i16; 4096] = {
    let mut table = [0; 4096];
    let mut index = 0;
    let mut odds = 0;
    while index < 4096 {
        while (SQUASH[odds] as usize) < index * 16 + 8 {
            odds += 1;
        }
        table[index] = odds as i16 - FARTHEST as i16;
        index += 1;
    }
    table
};

/// For each count: the learning rate 1 / (count + 1.5), in units of 2^-16.
static STEPS: [u16; MEMORY as usize + 1] = {
    let mut table = [0; MEMORY as usize + 1];
    let mut count = 0;
    while count <= MEMORY as usize {
        table[count] = ((2 << 16) / (2 * count + 3)) as u16;
        count += 1;
    }
    table
};

#[inline(always)]
pub(super) fn squash(odds: i32) -> u32 {
    SQUASH[(odds.clamp(-FARTHEST, FARTHEST) + FARTHEST) as usize].into()
}

/// An adaptive probability. The top 22 bits hold the chance that the next bit is set, and the low 10 count the bits
/// seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counter(u32);

impl Default for Counter {
    fn default() -> Self {
        Self(1 << 31)
    }
}

impl Counter {
    /// How many values [`Self::confidence`] can have.
    pub(super) const CONFIDENCES: usize = 8;

    /// A counter that has seen `count` bits. `probability` is in units of 2^-16.
    pub(crate) const fn new(probability: u16, count: u16) -> Self {
        Self((probability as u32) << 16 | count as u32 & MEMORY)
    }

    #[inline(always)]
    pub(crate) fn probability(self) -> u32 {
        self.0 >> 16
    }

    #[inline(always)]
    pub(crate) fn count(self) -> u32 {
        self.0 & MEMORY
    }

    #[inline(always)]
    pub(super) fn log_odds(self) -> i32 {
        STRETCH[(self.0 >> 20) as usize].into()
    }

    /// The bit length of the count, up to 7.
    #[inline(always)]
    pub(super) fn confidence(self) -> usize {
        static LENGTHS: [u8; MEMORY as usize + 1] = {
            let mut lengths = [7; _];
            let mut count = 0;
            while count < 64 {
                lengths[count] = (count * 2 + 1).ilog2() as u8;
                count += 1;
            }
            lengths
        };
        usize::from(LENGTHS[self.count() as usize] & 7)
    }

    #[inline(always)]
    pub(super) fn learn(&mut self, bit: bool) {
        let count = self.count();
        let chance = i64::from(self.0 >> 10);
        let goal = if bit { (1 << 22) - 1 } else { 0 };
        let chance = chance + (((goal - chance) * i64::from(STEPS[count as usize])) >> 16);
        self.0 = (chance as u32) << 10 | (count + u32::from(count < MEMORY));
    }

    /// Codes a bit by this counter alone, which is much quicker than mixing several.
    #[inline(always)]
    pub(crate) fn code(&mut self, coder: &mut impl Coder, bit: bool) -> bool {
        let bit = coder.bit(bit, self.probability().clamp(8, (1 << PROBABILITY_BITS) - 8));
        self.learn(bit);
        bit
    }
}
