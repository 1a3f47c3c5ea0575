//! Context mixing as in PAQ: a stream of flags, symbols and numbers, each predicted from a few contexts.

use super::{Coder, Mixer, Prior, mix};

/// The first value and the further bits of each class of number. Two more classes hold the rest.
const CLASSES: [(u64, u32); 14] = [
    (0, 0),
    (1, 0),
    (2, 0),
    (3, 0),
    (4, 1),
    (6, 1),
    (8, 2),
    (12, 2),
    (16, 4),
    (32, 5),
    (64, 6),
    (128, 7),
    (256, 8),
    (512, 9),
];
/// Each selector has a set of weights for its first symbol, one for later bits and one for a sign.
const STAGES: usize = 3;

/// Grows by two each time `value` doubles: a context for a number's rough size.
#[inline(always)]
pub(crate) fn magnitude(value: u64) -> u64 {
    if value < 4 { value } else { u64::from(value.ilog2()) * 2 + (value >> (value.ilog2() - 1) & 1) }
}

/// Every method takes a `selector`, a number below 32 that keeps unrelated decisions apart.
pub(crate) struct ContextModel<C> {
    pub(crate) coder: C,
    pub(crate) mixer: Mixer,
    /// Keeps this model's contexts apart from those of others in the prior.
    salt: u64,
}

impl<C: Coder> ContextModel<C> {
    pub(crate) fn new(coder: C, prior: Prior, salt: u64, most_slots: usize) -> Self {
        Self { coder, mixer: Mixer::new(prior, most_slots), salt }
    }

    #[inline(always)]
    fn find<const N: usize>(&mut self, selector: usize, contexts: &[u64; N], step: u64) -> [usize; N] {
        let base = mix(mix(self.salt, selector as u64), step);
        let mut places = [0; N];
        for (input, (place, &context)) in places.iter_mut().zip(contexts).enumerate() {
            *place = self.mixer.find(mix(base.wrapping_add(input as u64), context));
            if self.mixer.prior.unmixed {
                break;
            }
        }
        places
    }

    #[inline(always)]
    fn bit<const N: usize>(&mut self, set: usize, places: &[usize; N], node: usize, bit: bool) -> bool {
        if N == 1 || self.mixer.prior.unmixed {
            self.mixer.slots[places[0]][node % 16].code(&mut self.coder, bit)
        } else {
            self.mixer.code(&mut self.coder, set, places, node, bit)
        }
    }

    /// Codes the low `width` bits of `value`, at most 4, from the top down.
    #[inline(always)]
    fn tree<const N: usize>(&mut self, set: usize, places: &[usize; N], value: u64, width: u32) -> u64 {
        let mut node = 1;
        for shift in (0..width).rev() {
            node = node * 2 + usize::from(self.bit(set, places, node, value >> shift & 1 == 1));
        }
        node as u64 - (1 << width)
    }

    pub(crate) fn flag<const N: usize>(&mut self, selector: usize, contexts: [u64; N], flag: bool) -> bool {
        let places = self.find(selector, &contexts, 0);
        self.bit(selector * STAGES, &places, 0, flag)
    }

    /// Codes one of the set bits of `offered`, by asking about each from the lowest up.
    pub(crate) fn pick<const N: usize>(
        &mut self,
        selector: usize,
        contexts: [u64; N],
        mut offered: u16,
        choice: u32,
    ) -> u32 {
        let places = self.find(selector, &contexts, 0);
        loop {
            let asked = offered.trailing_zeros();
            offered &= offered.wrapping_sub(1);
            if offered == 0 || self.bit(selector * STAGES, &places, asked as usize, choice == asked) {
                return asked;
            }
        }
    }

    pub(crate) fn byte<const N: usize>(&mut self, selector: usize, contexts: [u64; N], byte: u8) -> u8 {
        let places = self.find(selector, &contexts, 0);
        let high = self.tree(selector * STAGES, &places, u64::from(byte >> 4), 4);
        let places = self.find(selector, &contexts, 1 + high);
        (high << 4 | self.tree(selector * STAGES + 1, &places, u64::from(byte), 4)) as u8
    }

    /// Codes a number's class, and predicts its next `depth` bits. Lower bits are taken as noise.
    pub(crate) fn number<const N: usize>(
        &mut self,
        selector: usize,
        contexts: [u64; N],
        value: u64,
        depth: u32,
    ) -> u64 {
        let (first, later) = (selector * STAGES, selector * STAGES + 1);
        let top = u64::from(value.max(1).ilog2());
        let class = if top < 10 {
            CLASSES.partition_point(|&(start, _)| start <= value) as u64 - 1
        } else {
            14 + u64::from(top >= 26)
        };
        let places = self.find(selector, &contexts, 0);
        let class = self.tree(first, &places, class, 4);
        let mut path = 1 + class;
        let mut symbol = |model: &mut Self, value: u64, width: u32| {
            let places = model.find(selector, &contexts, path);
            let symbol = model.tree(later, &places, value, width);
            path = mix(path, symbol);
            symbol
        };
        let (start, mut width) = match CLASSES.get(class as usize) {
            Some(&class) => class,
            None => {
                let above = top.wrapping_sub(if class == 14 { 10 } else { 26 });
                let sixteens = if class == 14 { 0 } else { 1 + symbol(self, above >> 4, 2) };
                let top = (10 + sixteens * 16 + symbol(self, above, 4)).min(63);
                (1 << top, top as u32)
            }
        };
        let (rest, mut result, noise) = (value.wrapping_sub(start), 0, width.saturating_sub(depth));
        while width > noise {
            let step = (width - noise).min(4);
            width -= step;
            result = result << step | symbol(self, rest >> width, step);
        }
        while width > 0 {
            let step = width.min(16);
            width -= step;
            result =
                result << step | u64::from(self.coder.choose((rest >> width) as u32 & ((1 << step) - 1), 1 << step));
        }
        start + result
    }

    /// Codes a number's size as [`Self::number`] does, then its sign.
    pub(crate) fn signed<const N: usize>(
        &mut self,
        selector: usize,
        contexts: [u64; N],
        value: i64,
        depth: u32,
    ) -> i64 {
        let size = self.number(selector, contexts, value.unsigned_abs(), depth);
        if size == 0 {
            return 0;
        }
        let places = self.find(selector, &contexts, u64::MAX);
        let negative = self.bit(selector * STAGES + 2, &places, size.ilog2().min(15) as usize, value < 0);
        if negative { (size as i64).wrapping_neg() } else { size as i64 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::entropy::{Encoder, RangeDecoder, RangeEncoder};

    fn code<C: Coder>(coder: C) -> C {
        let mut model = ContextModel::new(coder, Prior::default(), 0, 64);
        let hidden = |value: i64| if C::DECODES { 0 } else { value };
        for value in
            (0..63).flat_map(|shift| [(1 << shift) - 1, 1 << shift, -(1 << shift) - 1]).chain([i64::MIN, i64::MAX])
        {
            assert_eq!(model.signed(1, [0, value as u64 % 3], hidden(value), 5), value);
            assert_eq!(model.byte(2, [0], hidden(value) as u8), value as u8);
        }
        model.coder
    }

    #[test]
    fn numbers_of_every_size_come_back() {
        code(RangeDecoder::new(&code(RangeEncoder::default()).finish()));
    }

    #[test]
    fn a_number_that_never_changes_is_almost_free() {
        let mut model = ContextModel::new(RangeEncoder::default(), Prior::default(), 0, 64);
        (0..10_000).for_each(|_| _ = model.number(0, [0, 0], 37, 8));
        assert!(model.coder.finish().len() < 40);
    }
}
