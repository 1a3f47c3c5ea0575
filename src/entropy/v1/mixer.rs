//! Predicts a bit from the counters of several contexts, by adding their weighted log-odds.

use rustc_hash::FxHashMap;

use super::counter::squash;
use super::{Coder, Counter, PROBABILITY_BITS, Prior};

/// The most contexts for one bit.
pub(crate) const INPUTS: usize = 5;
/// The sets of weights. Each kind of decision has its own.
pub(crate) const SETS: usize = 96;
/// What 1.0 is in a weight.
const WEIGHT_BITS: u32 = 16;
/// Weights learn at a rate of 2^(8 - this).
const LEARNING_SHIFT: u32 = 16;

/// The counters of one context: a binary tree of four levels from index 1, or a row of flags.
pub(crate) type Slot = [Counter; 16];
/// A weight for each input and each confidence of its counter.
pub(crate) type Weights = [[i32; Counter::CONFIDENCES]; INPUTS];

pub(crate) struct Mixer {
    pub(super) prior: Prior,
    pub(crate) places: FxHashMap<u64, u32>,
    pub(crate) slots: Vec<Slot>,
    /// Contexts that come after this many share the first slot.
    most_slots: usize,
    pub(crate) weights: Vec<Weights>,
}

impl Mixer {
    pub(crate) fn new(prior: Prior, most_slots: usize) -> Self {
        Self { prior, places: FxHashMap::default(), slots: vec![Slot::default()], most_slots, weights: prior.weights() }
    }

    /// The place of a context's slot.
    #[inline(always)]
    pub(super) fn find(&mut self, key: u64) -> usize {
        match self.places.get(&key) {
            Some(&place) => place as usize,
            None => self.add(key),
        }
    }

    #[inline(never)]
    fn add(&mut self, key: u64) -> usize {
        if self.slots.len() >= self.most_slots {
            return 0;
        }
        self.places.insert(key, self.slots.len() as u32);
        self.slots.push(self.prior.slot(key));
        self.slots.len() - 1
    }

    /// Codes a bit by counter `node` of each slot, and learns from it.
    #[inline(always)]
    pub(super) fn code<const N: usize>(
        &mut self,
        coder: &mut impl Coder,
        set: usize,
        places: &[usize; N],
        node: usize,
        bit: bool,
    ) -> bool {
        let weights = &mut self.weights[set];
        let mut counters = [Counter::default(); N];
        let mut sum = 0;
        for input in 0..N {
            let counter = self.slots[places[input]][node % 16];
            sum += i64::from(weights[input][counter.confidence()]) * i64::from(counter.log_odds());
            counters[input] = counter;
        }
        let chance = squash((sum >> WEIGHT_BITS) as i32);
        let bit = coder.bit(bit, chance);
        let error = (i32::from(bit) << PROBABILITY_BITS) - chance as i32;
        for (input, mut counter) in counters.into_iter().enumerate() {
            let weight = &mut weights[input][counter.confidence()];
            *weight = weight.wrapping_add((error * counter.log_odds() + (1 << (LEARNING_SHIFT - 1))) >> LEARNING_SHIFT);
            counter.learn(bit);
            self.slots[places[input]][node % 16] = counter;
        }
        bit
    }
}
