//! Codes a symbol of up to four bits in one step, by an adaptive table of cumulative frequencies.

use super::places::Places;
use super::{Coder, Prior, SYMBOL_BITS, SymbolStarts};

/// What the frequencies add up to, besides the 1 that each symbol always keeps.
const SHARED: u32 = (1 << SYMBOL_BITS) - 16;
/// A table averages at most about this many symbols.
const MEMORY: usize = 255;

/// For each count: the learning rate 1 / (count + 3), in units of 2^-16.
static STEPS: [i16; MEMORY + 1] = {
    let mut steps = [0; MEMORY + 1];
    let mut count = 0;
    while count <= MEMORY {
        steps[count] = ((1 << 16) / (count + 3)) as i16;
        count += 1;
    }
    steps
};

/// For each symbol: the cumulative frequencies of a table that is certain of that symbol. A table moves towards them
/// when the symbol occurs.
static SURE: [[i16; 16]; 16] = {
    let mut sure = [[0; 16]; 16];
    let mut index = 0;
    while index < 16 * 16 {
        let symbol = index / 16;
        let other = index % 16;
        sure[symbol][other] = other as i16 + if other > symbol { SHARED as i16 } else { 0 };
        index += 1;
    }
    sure
};

struct Table {
    starts: SymbolStarts,
    count: u8,
}

impl Table {
    /// A table that starts with the odds that the prior's binary tree for `key` gives each symbol of `width` bits.
    fn new(prior: &Prior, key: u64, width: u32) -> Self {
        let tree = prior.slot(key).0;
        let mut shares = [SHARED; 32];
        for node in 1..1 << width {
            shares[2 * node + 1] = (shares[node] * tree[node].probability()) >> 16;
            shares[2 * node] = shares[node] - shares[2 * node + 1];
        }
        let mut starts = [0; 17];
        for symbol in 0..16 {
            starts[symbol + 1] =
                starts[symbol] + 1 + if symbol >> width == 0 { shares[(1 << width) + symbol] as u16 } else { 0 };
        }
        Self { starts, count: tree[1].count() as u8 }
    }

    #[inline(always)]
    fn learn(&mut self, symbol: usize) {
        let step = i32::from(STEPS[usize::from(self.count)]);
        for (start, goal) in self.starts.iter_mut().zip(SURE[symbol % 16]) {
            *start = start.wrapping_add_signed(((i32::from(goal.wrapping_sub(*start as i16)) * step) >> 16) as i16);
        }
        self.count = self.count.saturating_add(1);
    }
}

pub(crate) struct SymbolTables {
    prior: Prior,
    places: Places,
    tables: Vec<Table>,
    /// Contexts that come after this many share the first table.
    most_tables: usize,
}

impl SymbolTables {
    pub(crate) fn new(prior: Prior, most_tables: usize) -> Self {
        Self { prior, places: Places::default(), tables: vec![Table::new(&Prior::default(), 0, 4)], most_tables }
    }

    #[inline(never)]
    fn add(&mut self, key: u64, width: u32) -> usize {
        if self.tables.len() >= self.most_tables {
            return 0;
        }
        self.places.insert(key, self.tables.len());
        self.tables.push(Table::new(&self.prior, key, width));
        self.tables.len() - 1
    }

    /// Codes the low `width` bits of `value`, 1 to 4, in the context of `key`.
    #[inline(always)]
    pub(crate) fn code(&mut self, coder: &mut impl Coder, key: u64, value: u64, width: u32) -> u64 {
        let place = self.places.get(key).unwrap_or_else(|| self.add(key, width));
        let mask = (1 << width) - 1;
        let table = &mut self.tables[place];
        let symbol = coder.symbol((value & mask) as usize, &table.starts);
        table.learn(symbol);
        symbol as u64 & mask
    }
}
