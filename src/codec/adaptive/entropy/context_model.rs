//! Context mixing as in PAQ: a stream of flags, symbols and numbers, each predicted from a few contexts.

use super::tables::SymbolTables;
use super::{Coder, Mixer, Predictor, Prior, mix};

/// For each class of number: its least value, and how many extra bits pick a value within the class. Two more classes
/// hold the numbers from 1024 up.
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
    const fn of(value: u64) -> u64 {
        if value < 4 { value } else { value.ilog2() as u64 * 2 + (value >> (value.ilog2() - 1) & 1) }
    }
    // Without LZCNT, some processors are slow to find a top bit.
    static SMALL: [u8; 4096] = {
        let mut small = [0; _];
        let mut value = 0;
        while value < 4096 {
            small[value] = of(value as u64) as u8;
            value += 1;
        }
        small
    };
    if value < 4096 { SMALL[value as usize].into() } else { of(value) }
}

/// The class of a number below 1024, indexed by its [`magnitude`].
const CLASS_OF: [u8; 20] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 9, 9, 10, 10, 11, 11, 12, 12, 13, 13];

/// Codes values with probabilities that adapt to their contexts. Every method takes a `selector`, a number below 32
/// that keeps unrelated decisions apart.
pub(crate) struct ContextModel<C> {
    pub(crate) coder: C,
    pub(crate) mixer: Mixer,
    predictor: Predictor,
    tables: SymbolTables,
    /// Keeps this model's contexts apart from those of others in the prior.
    salt: u64,
}

impl<C: Coder> ContextModel<C> {
    pub(crate) fn new(coder: C, predictor: Predictor, prior: Prior, salt: u64, most_slots: usize) -> Self {
        let mixer = Mixer::new(prior, most_slots, predictor == Predictor::Mixed);
        Self { coder, mixer, predictor, tables: SymbolTables::new(prior, most_slots), salt }
    }

    /// Whether all `N` contexts count. If not, a caller need not work out any but the first.
    #[inline(always)]
    fn mixes<const N: usize>(&self) -> bool {
        N > 1 && self.predictor == Predictor::Mixed
    }

    #[inline(always)]
    pub(crate) fn flag<const N: usize>(&mut self, selector: usize, contexts: [u64; N], flag: bool) -> bool {
        if self.mixes::<N>() {
            self.flag_by(selector, contexts, flag)
        } else {
            self.flag_by(selector, [contexts[0]], flag)
        }
    }

    /// Codes one of the set bits of `offered`, by asking about each from the lowest up.
    #[inline(always)]
    pub(crate) fn pick<const N: usize>(
        &mut self,
        selector: usize,
        contexts: [u64; N],
        offered: u16,
        choice: u32,
    ) -> u32 {
        if self.mixes::<N>() {
            self.pick_by(selector, contexts, offered, choice)
        } else {
            self.pick_by(selector, [contexts[0]], offered, choice)
        }
    }

    #[inline(always)]
    pub(crate) fn byte<const N: usize>(&mut self, selector: usize, contexts: [u64; N], byte: u8) -> u8 {
        if self.mixes::<N>() {
            self.byte_by(selector, contexts, byte)
        } else {
            self.byte_by(selector, [contexts[0]], byte)
        }
    }

    /// Codes a number's class, and predicts its next `depth` bits. Lower bits are taken as noise.
    #[inline(always)]
    pub(crate) fn number<const N: usize>(
        &mut self,
        selector: usize,
        contexts: [u64; N],
        value: u64,
        depth: u32,
    ) -> u64 {
        if self.mixes::<N>() {
            self.number_by(selector, contexts, value, depth)
        } else {
            self.number_by(selector, [contexts[0]], value, depth)
        }
    }

    /// Codes a number's size as [`Self::number`] does, then its sign.
    #[inline(always)]
    pub(crate) fn signed<const N: usize>(
        &mut self,
        selector: usize,
        contexts: [u64; N],
        value: i64,
        depth: u32,
    ) -> i64 {
        if self.mixes::<N>() {
            self.signed_by(selector, contexts, value, depth)
        } else {
            self.signed_by(selector, [contexts[0]], value, depth)
        }
    }

    #[inline(always)]
    fn key(&self, selector: usize, step: u64, input: usize, context: u64) -> u64 {
        mix(mix(mix(self.salt, selector as u64), step).wrapping_add(input as u64), context)
    }

    #[inline(always)]
    fn find<const N: usize>(&mut self, selector: usize, contexts: &[u64; N], step: u64) -> [usize; N] {
        let mut places = [0; N];
        for input in 0..N {
            places[input] = self.mixer.find(self.key(selector, step, input, contexts[input]));
        }
        places
    }

    #[inline(always)]
    fn bit<const N: usize>(&mut self, set: usize, places: &[usize; N], node: usize, bit: bool) -> bool {
        if N == 1 {
            self.mixer.slots[places[0]].0[node % 16].code(&mut self.coder, bit)
        } else {
            self.mixer.code(&mut self.coder, set, places, node, bit, 0).0
        }
    }

    /// As [`Self::bit`], with the help of any residual network that is at work.
    #[inline(always)]
    fn number_bit<const N: usize>(
        &mut self,
        set: usize,
        places: &[usize; N],
        step: u64,
        node: usize,
        bit: bool,
    ) -> bool {
        match self.mixer.residual.as_ref().filter(|_| N > 1).and_then(|residual| residual.output(step, node)) {
            Some(output) => self.corrected_bit(set, places, output, node, bit),
            None => self.bit(set, places, node, bit),
        }
    }

    #[inline(never)]
    fn corrected_bit<const N: usize>(
        &mut self,
        set: usize,
        places: &[usize; N],
        output: usize,
        node: usize,
        bit: bool,
    ) -> bool {
        let correction = self.mixer.residual.as_ref().map_or(0, |residual| residual.correction(output));
        let (bit, error) = self.mixer.code(&mut self.coder, set, places, node, bit, correction);
        self.mixer.residual.iter_mut().for_each(|residual| residual.learn(output, error));
        bit
    }

    /// Calls `code`, which codes one number. If there is a residual network, it corrects the odds of that number's
    /// bits, given the number's `kind` and `features`.
    #[inline(always)]
    pub(crate) fn corrected<T, const N: usize>(
        &mut self,
        kind: usize,
        features: impl FnOnce() -> [u64; N],
        code: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if let Some(residual) = &mut self.mixer.residual {
            residual.begin(kind, &features());
        }
        let value = code(self);
        self.mixer.residual.iter_mut().for_each(|residual| residual.end());
        value
    }

    /// Codes the low `width` bits of `value`, at most 4. The first symbol of a value has `step` 0.
    #[inline(always)]
    fn symbol<const N: usize>(
        &mut self,
        selector: usize,
        contexts: &[u64; N],
        step: u64,
        value: u64,
        width: u32,
    ) -> u64 {
        if N == 1 && self.predictor == Predictor::Tables {
            let key = self.key(selector, step, 0, contexts[0]);
            return self.tables.code(&mut self.coder, key, value, width);
        }
        self.tree(selector, contexts, step, value, width)
    }

    /// Codes a symbol bit by bit from its top bit down, along a binary tree of counters.
    #[inline(never)]
    fn tree<const N: usize>(&mut self, selector: usize, contexts: &[u64; N], step: u64, value: u64, width: u32) -> u64 {
        let places = self.find(selector, contexts, step);
        let set = selector * STAGES + usize::from(step != 0);
        let mut node = 1;
        for shift in (0..width).rev() {
            node = node * 2 + usize::from(self.number_bit(set, &places, step, node, value >> shift & 1 == 1));
        }
        node as u64 - (1 << width)
    }

    fn flag_by<const N: usize>(&mut self, selector: usize, contexts: [u64; N], flag: bool) -> bool {
        let places = self.find(selector, &contexts, 0);
        self.bit(selector * STAGES, &places, 0, flag)
    }

    fn pick_by<const N: usize>(&mut self, selector: usize, contexts: [u64; N], mut offered: u16, choice: u32) -> u32 {
        let places = self.find(selector, &contexts, 0);
        loop {
            let asked = offered.trailing_zeros();
            offered &= offered.wrapping_sub(1);
            if offered == 0 || self.bit(selector * STAGES, &places, asked as usize, choice == asked) {
                return asked;
            }
        }
    }

    fn byte_by<const N: usize>(&mut self, selector: usize, contexts: [u64; N], byte: u8) -> u8 {
        let high = self.symbol(selector, &contexts, 0, u64::from(byte >> 4), 4);
        (high << 4 | self.symbol(selector, &contexts, 1 + high, u64::from(byte), 4)) as u8
    }

    fn number_by<const N: usize>(&mut self, selector: usize, contexts: [u64; N], value: u64, depth: u32) -> u64 {
        let size = if C::DECODES { 0 } else { magnitude(value) };
        let top = size / 2;
        let class = CLASS_OF.get(size as usize).map_or(14 + u64::from(top >= 26), |&class| class.into());
        let class = self.symbol(selector, &contexts, 0, class, 4);
        let mut path = 1 + class;
        let mut symbol = |model: &mut Self, value: u64, width: u32| {
            let symbol = model.symbol(selector, &contexts, path, value, width);
            path = mix(path, symbol);
            symbol
        };
        let (start, mut width) = match CLASSES.get(class as usize) {
            Some(&(start, 0)) => return start,
            Some(&class) => class,
            None => {
                let above = top.wrapping_sub(if class == 14 { 10 } else { 26 });
                let sixteens = if class == 14 { 0 } else { 1 + symbol(self, above >> 4, 2) };
                let top = (10 + sixteens * 16 + symbol(self, above, 4)).min(63);
                (1 << top, top as u32)
            }
        };
        let rest = value.wrapping_sub(start);
        let mut result = 0;
        let noise = width.saturating_sub(depth);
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

    fn signed_by<const N: usize>(&mut self, selector: usize, contexts: [u64; N], value: i64, depth: u32) -> i64 {
        let size = self.number_by(selector, contexts, value.unsigned_abs(), depth);
        if size == 0 {
            return 0;
        }
        let places = self.find(selector, &contexts, u64::MAX);
        let negative = self.number_bit(
            selector * STAGES + 2,
            &places,
            u64::MAX,
            (magnitude(size) / 2).min(15) as usize,
            value < 0,
        );
        if negative { (size as i64).wrapping_neg() } else { size as i64 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::adaptive::entropy::{Encoder, RangeDecoder, RangeEncoder};

    fn code<C: Coder>(coder: C, predictor: Predictor) -> C {
        let mut model = ContextModel::new(coder, predictor, Prior::default(), 0, 64);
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
        for predictor in [Predictor::Mixed, Predictor::Unmixed] {
            code(RangeDecoder::new(&code(RangeEncoder::default(), predictor).finish()), predictor);
        }
    }

    #[test]
    fn a_number_that_never_changes_is_almost_free() {
        let mut model = ContextModel::new(RangeEncoder::default(), Predictor::Mixed, Prior::default(), 0, 64);
        (0..10_000).for_each(|_| _ = model.number(0, [0, 0], 37, 8));
        assert!(model.coder.finish().len() < 40);
    }
}
