//! The interface between a model and an entropy coder.

/// Probabilities are in units of 2^-16.
pub(crate) const PROBABILITY_BITS: u32 = 16;
/// The frequencies of a symbol add up to 2 to this power.
pub(crate) const SYMBOL_BITS: u32 = 15;

/// The cumulative frequencies of 16 symbols: where each symbol's interval starts, and where the last one ends.
pub(crate) type SymbolStarts = [u16; 17];

/// What gives the odds of a stream's values.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(crate) enum Predictor {
    /// Bit by bit, the counters of all contexts, mixed.
    #[default]
    Mixed,
    /// Bit by bit, the counter of the first context.
    Unmixed,
    /// Whole symbols from the table of the first context, and flags by its counter.
    Tables,
}

/// Codes choices. A coder of whole bits takes all alternatives as equally likely, whatever their odds.
pub(crate) trait Coder {
    /// Whether the values passed in are placeholders.
    const DECODES: bool;

    /// Codes one of equally likely choices. `count` is 1 to 2^24, and the result is below it on any input.
    fn choose(&mut self, index: u32, count: u32) -> u32;

    /// Codes a bit that is set with probability `_set`, which is neither 0 nor 1.
    #[inline(always)]
    fn bit(&mut self, bit: bool, _set: u32) -> bool {
        self.choose(bit.into(), 2) == 1
    }

    /// Codes an index into `weights`, which are positive and add up to `_total`, at most 2^24.
    #[inline(always)]
    fn weighted(&mut self, index: usize, weights: &[u32], _total: u32) -> usize {
        self.choose(index as u32, weights.len() as u32) as usize
    }

    /// Codes one of 16 symbols.
    #[inline(always)]
    fn symbol(&mut self, symbol: usize, _starts: &SymbolStarts) -> usize {
        self.choose(symbol as u32, 16) as usize
    }

    /// As [`Self::weighted`], for at least one weight.
    #[inline(always)]
    fn cumulative(&mut self, index: u32, weights: &Cumulative) -> u32 {
        self.choose(index, weights.count as u32)
    }
}

/// Up to 64 positive weights as running totals, which a decoder can search without a branch.
pub(crate) struct Cumulative {
    /// A 0, the running totals, and then `i32::MAX` in the unused entries.
    totals: [i32; 65],
    count: usize,
    pub(super) total: u32,
}

impl Cumulative {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        let mut totals = [i32::MAX; 65];
        totals[0] = 0;
        Self { totals, count: 0, total: 0 }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, weight: u32) {
        self.total += weight;
        self.totals[1 + self.count % 64] = self.total as i32;
        self.count += 1;
    }

    /// The start and the size of the interval of the weight at `index`.
    #[inline(always)]
    pub(super) fn span(&self, index: u32) -> (u64, u64) {
        let (start, end) = (self.totals[index as usize % 64], self.totals[1 + index as usize % 64]);
        (start as u64, (end - start) as u64)
    }

    /// The index of the weight whose interval holds `value`, which is below the total.
    #[inline(always)]
    pub(super) fn find(&self, value: i32) -> u32 {
        let passed = |totals: &[i32]| totals.iter().map(|&total| u32::from(total <= value)).sum::<u32>();
        passed(&self.totals[1..17]) + if self.count > 16 { passed(&self.totals[17..]) } else { 0 }
    }
}

pub(crate) trait Encoder: Coder + Default {
    fn finish(self) -> Vec<u8>;
}
