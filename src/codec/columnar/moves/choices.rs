//! Reads and writes the prefix codes for the choice of a piece or a target, in all lanes at once. Everything but the
//! table lookups is written to be vectorised.

use super::codes::{CodeShape, LONGEST, PIECE, SYMBOLS, TARGET, overflow_width};
use crate::lanes::boards::{Boards, mask, meets, rounded};
use crate::lanes::kernel::Kernel;

impl Boards {
    /// Replaces each lane's `entry`, an index into `table`, by the byte found there. The loop is kept short so that the
    /// cache misses of many lanes overlap.
    #[inline(always)]
    fn look_up(&mut self, table: &[u8], lanes: usize) {
        for entry in &mut self.entry[rounded(lanes)] {
            *entry = table.get(*entry as usize).copied().unwrap_or(0).into();
        }
    }

    /// Reads one code from each lane's window, and leaves the class and the index that it names for [`Self::chosen`].
    #[inline(always)]
    pub(crate) fn read_codes<const N: usize>(&mut self, choice: &CodeShape<N>, table: &[u8], lanes: usize) {
        for lane in rounded(lanes) {
            self.entry[lane] = self.context[lane] << LONGEST | self.window[lane] >> (64 - LONGEST);
        }
        self.look_up(table, lanes);
        for lane in rounded(lanes) {
            let symbol = self.entry[lane] as i64 >> 3;
            let width = self.entry[lane] % 8;
            let mut options = self.classes[0][lane];
            let mut first = 0;
            let mut cap = u64::from(choice.caps[0]);
            for class in 1..N {
                let reaches = mask(symbol >= choice.firsts[class].into());
                options ^= (options ^ self.classes[class][lane]) & reaches;
                first ^= u64::from(choice.firsts[class - 1] ^ choice.firsts[class]) & reaches;
                cap ^= u64::from(choice.caps[class - 1] ^ choice.caps[class]) & reaches;
            }
            let index = (symbol as u64).wrapping_sub(first);
            self.options[lane] = options;
            self.index[lane] = index;
            self.most[lane] = cap | mask(index.wrapping_add(1) != cap);
            self.takes_last[lane] = mask(first == 0);
            self.window[lane] <<= width;
        }
    }

    /// The square that a lane's code names, as a bitboard, or 0 if it names none. Reads further plain bits if several
    /// options share the symbol.
    #[inline(always)]
    pub(crate) fn chosen(&mut self, kernel: impl Kernel, lane: usize) -> u64 {
        let options = self.options[lane];
        let mut index = self.index[lane] as u32;
        if u64::from(options.count_ones()) > self.most[lane] {
            std::hint::cold_path();
            index = (index + self.take_bits(lane, overflow_width(options, index + 1))).min(63);
        }
        kernel.select(options, index)
    }

    #[inline(always)]
    pub(crate) fn take_bits(&mut self, lane: usize, width: u32) -> u32 {
        let value = self.window[lane] >> 1 >> (63 - width);
        self.window[lane] <<= width;
        value as u32
    }

    /// Prepares [`Self::put_code`] for the origins that [`Self::resolve`] has found.
    #[inline(always)]
    pub(crate) fn place_origins(&mut self, lanes: usize) {
        for lane in rounded(lanes) {
            let origin = self.origin[lane];
            let takes_last = self.word_takes_last(lane);
            let is_in = |class: usize| !takes_last & meets(origin, self.classes[class][lane]);
            self.place(&PIECE, lane, [takes_last, is_in(1), is_in(2), is_in(3)], origin);
            self.takes_last[lane] = takes_last;
        }
    }

    /// Prepares [`Self::put_code`] for the target of each lane's SAN word. A target that the piece cannot reach becomes
    /// the empty set.
    #[inline(always)]
    pub(crate) fn place_targets(&mut self, lanes: usize) {
        for lane in rounded(lanes) {
            let target = self.word_target(lane);
            let is_in = |class: usize| meets(target, self.classes[class][lane]);
            self.place(&TARGET, lane, [is_in(0), is_in(1), is_in(2)], target);
            self.target[lane] = target & self.options[lane];
        }
    }

    /// Works out the index in the code table for choosing `square`. `is_in` is all ones for the class of the square,
    /// and 0 for the others.
    #[inline(always)]
    fn place<const N: usize>(&mut self, choice: &CodeShape<N>, lane: usize, is_in: [u64; N], square: u64) {
        let mut options = 0;
        let mut first = 0;
        let mut last = 0;
        for (class, is_in) in is_in.into_iter().enumerate() {
            options |= self.classes[class][lane] & is_in;
            first |= u64::from(choice.firsts[class]) & is_in;
            last |= u64::from(choice.caps[class] - 1) & is_in;
        }
        let index = u64::from((options & square.wrapping_sub(1)).count_ones());
        let is_early = mask((index as i64) < last as i64);
        self.entry[lane] =
            self.context[lane].wrapping_mul(SYMBOLS as u64) | first.wrapping_add(index & is_early | last & !is_early);
        self.options[lane] = options;
        self.index[lane] = index;
        self.most[lane] = last.wrapping_add(1) | is_early;
    }

    /// Adds the code of a lane's entry to its window.
    #[inline(always)]
    pub(crate) fn put_code(&mut self, table: &[u8], lane: usize) {
        let code = table.get(self.entry[lane] as usize).map_or(1, |&code| u64::from(code).max(1));
        // The code's leading 1 is added onto the window's lowest bit, so 1 is subtracted first.
        self.window[lane] = (self.window[lane].wrapping_sub(1) << code.ilog2()).wrapping_add(code);
        let options = self.options[lane];
        let most = self.most[lane];
        if u64::from(options.count_ones()) > most {
            std::hint::cold_path();
            self.put_bits(lane, self.index[lane] + 1 - most, overflow_width(options, most as u32));
        }
    }

    #[inline(always)]
    pub(crate) fn put_bits(&mut self, lane: usize, value: u64, width: u32) {
        self.window[lane] = self.window[lane] << width | value;
    }
}
