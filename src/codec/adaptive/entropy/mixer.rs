//! Predicts a bit from the counters of several contexts, by adding their weighted log-odds.

use super::counter::squash;
use super::places::Places;
use super::prior::{Slot, Weights};
use super::{Coder, Counter, PROBABILITY_BITS, Prior, Residual};

/// Weights are in fixed point, with this many fractional bits.
const WEIGHT_BITS: u32 = 16;
/// Weights learn at a rate of 2^(8 - this).
const LEARNING_SHIFT: u32 = 16;

pub(crate) struct Mixer {
    pub(super) prior: Prior,
    pub(crate) places: Places,
    pub(crate) slots: Vec<Slot>,
    /// Contexts that come after this many share the first slot.
    most_slots: usize,
    pub(crate) weights: Vec<Weights>,
    /// A network that corrects the mixed odds. Only the numbers of format 2's best level have one.
    pub(crate) residual: Option<Box<Residual>>,
}

impl Mixer {
    pub(crate) fn new(prior: Prior, most_slots: usize, mixes: bool) -> Self {
        Self {
            prior,
            places: Places::default(),
            slots: vec![Slot::default()],
            most_slots,
            weights: if mixes { prior.weights() } else { Vec::new() },
            residual: None,
        }
    }

    /// The index in `slots` of a context's counters. A new context gets a slot from the prior.
    #[inline(always)]
    pub(super) fn find(&mut self, key: u64) -> usize {
        self.places.get(key).unwrap_or_else(|| self.add(key))
    }

    #[inline(never)]
    fn add(&mut self, key: u64) -> usize {
        if self.slots.len() >= self.most_slots {
            return 0;
        }
        self.places.insert(key, self.slots.len());
        self.slots.push(self.prior.slot(key));
        self.slots.len() - 1
    }

    /// Codes a bit by mixing counter `node` of each slot in `places`, and learns from it. Returns the bit and the
    /// error, which is the bit less its probability, in units of 2^-16.
    #[inline(always)]
    pub(super) fn code<const N: usize>(
        &mut self,
        coder: &mut impl Coder,
        set: usize,
        places: &[usize; N],
        node: usize,
        bit: bool,
        correction: i32,
    ) -> (bool, i32) {
        let weights = &mut self.weights[set];
        let slots = self.slots.as_mut_slice();
        let mut counters = [Counter::default(); N];
        let mut odds = [0; N];
        let mut classes = [0; N];
        let mut sum = 0;
        for input in 0..N {
            counters[input] = slots[places[input]].0[node % 16];
            odds[input] = counters[input].log_odds();
            classes[input] = counters[input].confidence();
            sum += i64::from(weights[input][classes[input]]) * i64::from(odds[input]);
        }
        let chance = squash(((sum >> WEIGHT_BITS) as i32).wrapping_add(correction));
        let bit = coder.bit(bit, chance);
        let error = (i32::from(bit) << PROBABILITY_BITS) - chance as i32;
        for input in 0..N {
            let weight = &mut weights[input][classes[input]];
            *weight = weight.wrapping_add((error * odds[input] + (1 << (LEARNING_SHIFT - 1))) >> LEARNING_SHIFT);
            counters[input].learn(bit);
            slots[places[input]].0[node % 16] = counters[input];
        }
        (bit, error)
    }
}
