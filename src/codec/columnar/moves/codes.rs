//! The prefix codes of the two choices of a move: the piece, and its target.
//!
//! The options of a choice come in classes. The code depends on how many each class has, and a symbol names a class and
//! a place in it. `data/codes-1.bin` holds the width of each symbol's code, for each context.

use std::sync::LazyLock;

/// The length of the longest code, in bits.
pub(crate) const LONGEST: u32 = 7;
/// How many symbols a context has room for.
pub(crate) const SYMBOLS: usize = 32;

/// How the options of one choice, the piece or the target, map to contexts and symbols.
pub(crate) struct CodeShape<const CLASSES: usize> {
    /// How many values the situation has, which is the part of a context besides the sizes of the classes.
    situations: usize,
    /// For each class, the most options that have a symbol each. Any further ones share the last.
    pub(crate) caps: [u32; CLASSES],
    /// The first symbol of each class.
    pub(crate) firsts: [u32; CLASSES],
}

/// The choice of the piece. Its classes are the pieces that attack the one that has just moved, the officers (all but
/// pawns) that are under attack, the other officers, and the pawns.
pub(crate) const PIECE: CodeShape<4> = CodeShape { situations: 4, caps: [2, 2, 8, 8], firsts: [0, 8, 16, 24] };
/// The choice of the target. Its classes are captures, quiet moves to squares that an enemy pawn attacks, and other
/// quiet moves.
pub(crate) const TARGET: CodeShape<3> = CodeShape { situations: 12, caps: [3, 3, 24], firsts: [0, 4, 8] };

/// The number of bits in `set`, but at most `cap`. Most vector instruction sets lack a population count, so a count up
/// to 2 clears the lowest bit instead.
#[inline(always)]
fn count_up_to(set: u64, cap: u32) -> u64 {
    let second = set & set.wrapping_sub(1);
    match cap {
        2 => u64::from(set != 0) + u64::from(second != 0),
        _ => u64::from(set.count_ones()).min(cap.into()),
    }
}

impl<const CLASSES: usize> CodeShape<CLASSES> {
    pub(crate) fn contexts(&self) -> usize {
        self.caps.iter().fold(self.situations, |count, &cap| count * (cap as usize + 1))
    }

    #[inline(always)]
    pub(crate) fn context(&self, situation: u64, classes: [u64; CLASSES]) -> u64 {
        let mut context = situation;
        for (class, cap) in classes.into_iter().zip(self.caps) {
            context = context.wrapping_mul(u64::from(cap + 1)).wrapping_add(count_up_to(class, cap));
        }
        context
    }

    /// The symbols that a context has, in order.
    pub(crate) fn symbols(&self, mut context: usize) -> impl Iterator<Item = usize> {
        let mut set = 0u64;
        for (cap, first) in self.caps.into_iter().zip(self.firsts).rev() {
            set |= ((1 << (context % (cap as usize + 1))) - 1) << first;
            context /= cap as usize + 1;
        }
        shakmaty::Bitboard(set).into_iter().map(usize::from)
    }

    /// Builds the canonical prefix codes from `widths`. Calls `visit` with each context, each of its symbols, the width
    /// of that symbol's code, and the code padded with zeros to `LONGEST` bits.
    fn each_code(&self, widths: &mut impl Iterator<Item = u8>, mut visit: impl FnMut(usize, usize, u32, usize)) {
        for context in 0..self.contexts() {
            let mut own = [0; SYMBOLS];
            let mut starts = [0; LONGEST as usize + 2];
            for symbol in self.symbols(context) {
                own[symbol] = u32::from(widths.next().unwrap_or(0) % 8);
                starts[own[symbol] as usize + 1] += 1 << (LONGEST - own[symbol]);
            }
            // The codes are canonical: shorter ones first, and those of one width in the order of their symbols.
            (1..starts.len()).for_each(|width| starts[width] += starts[width - 1]);
            for symbol in self.symbols(context) {
                let start = &mut starts[own[symbol] as usize];
                visit(context, symbol, own[symbol], *start);
                *start += 1 << (LONGEST - own[symbol]);
            }
        }
    }
}

/// Builds a table for each of the two choices, with a row for each context. `fill` enters one code in a row, given its
/// symbol, its width and its padded bits.
fn tables<T: Copy + Default, const N: usize>(fill: impl Fn(&mut [T; N], usize, u32, usize)) -> [Vec<[T; N]>; 2] {
    let file = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/codes-1.bin"));
    let mut widths = file.iter().flat_map(|pair| [pair >> 4, pair & 15]);
    let [mut pieces, mut targets] =
        [PIECE.contexts(), TARGET.contexts()].map(|contexts| vec![[T::default(); N]; contexts]);
    PIECE.each_code(&mut widths, |context, symbol, width, start| fill(&mut pieces[context], symbol, width, start));
    TARGET.each_code(&mut widths, |context, symbol, width, start| fill(&mut targets[context], symbol, width, start));
    [pieces, targets]
}

/// The decoding tables of the piece and the target. By context and the next `LONGEST` bits: the symbol times 8, plus
/// the width of its code.
pub(crate) static DECODING: LazyLock<[Vec<[u8; 1 << LONGEST]>; 2]> = LazyLock::new(|| {
    tables(|table: &mut [u8; 1 << LONGEST], symbol, width, start| {
        table
            .get_mut(start..start + (1 << (LONGEST - width)))
            .unwrap_or_default()
            .fill((symbol as u8) << 3 | width as u8)
    })
});

/// The encoding tables of the piece and the target. By context and symbol: the code, below a leading 1 bit that marks
/// its width.
pub(crate) static ENCODING: LazyLock<[Vec<[u8; SYMBOLS]>; 2]> = LazyLock::new(|| {
    tables(|table: &mut [u8; SYMBOLS], symbol, width, start| {
        table[symbol] = ((1 << LONGEST | start) >> (LONGEST - width)) as u8
    })
});

/// How many plain bits tell apart the options of `class` that share its last symbol.
#[inline(always)]
pub(crate) fn overflow_width(class: u64, cap: u32) -> u32 {
    u32::BITS - class.count_ones().saturating_sub(cap).leading_zeros()
}
