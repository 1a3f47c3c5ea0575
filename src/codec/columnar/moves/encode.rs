//! Encodes moves as prefix codes, in the same pass that checks their SAN.

use super::codes::{ENCODING, PIECE, SYMBOLS, TARGET};
use crate::lanes::boards::{Boards, LANES};
use crate::lanes::check_san::MoveCoder;

#[derive(Default)]
pub(crate) struct PrefixCoder {
    /// The code of each checked step, below a leading 1 bit that marks its length.
    pub(crate) codes: Vec<u32>,
    /// For the trainer: how often each symbol has occurred in each context, for the choice of the piece and for that of
    /// the target. Nothing is counted while these are empty.
    pub(crate) counts: [Vec<[u32; SYMBOLS]>; 2],
    /// The codes of the piece and of the target, by context and symbol.
    tables: [&'static [u8]; 2],
}

impl PrefixCoder {
    /// For the trainer: counts the symbol that each lane has chosen. `choice` is 0 for the piece and 1 for the target.
    #[inline(always)]
    fn count(&mut self, choice: usize, boards: &Boards, lanes: usize) {
        let counts = self.counts[choice].as_flattened_mut();
        if !counts.is_empty() {
            let chosen = boards.entry.iter().zip(&boards.options).take(lanes).filter(|&(_, &options)| options != 0);
            chosen.for_each(|(&entry, _)| counts[entry as usize] += 1);
        }
    }
}

impl MoveCoder for PrefixCoder {
    #[inline(always)]
    fn piece_context(situation: u64, classes: [u64; 4]) -> u64 {
        PIECE.context(situation, classes)
    }

    #[inline(always)]
    fn target_context(situation: u64, classes: [u64; 3]) -> u64 {
        TARGET.context(situation, classes)
    }

    fn begin(&mut self, steps: usize) {
        self.codes.resize(steps, 0);
        self.tables = ENCODING.each_ref().map(|table| table.as_flattened());
    }

    #[inline(always)]
    fn pieces(&mut self, boards: &mut Boards, lanes: usize) {
        boards.place_origins(lanes);
        self.count(0, boards, lanes);
        for lane in 0..lanes.min(LANES) {
            boards.put_code(self.tables[0], lane);
        }
    }

    #[inline(always)]
    fn targets(&mut self, boards: &mut Boards, lanes: usize) {
        boards.place_targets(lanes);
        self.count(1, boards, lanes);
    }

    #[inline(always)]
    fn target(&mut self, boards: &mut Boards, lane: usize) {
        boards.put_code(self.tables[1], lane);
    }

    #[inline(always)]
    fn promotion(&mut self, boards: &mut Boards, lane: usize, role: u32) {
        boards.put_bits(lane, (role - 2).into(), 2);
    }

    #[inline(always)]
    fn end_move(&mut self, boards: &mut Boards, lane: usize, index: usize) {
        self.codes[index] = boards.window[lane] as u32;
        boards.window[lane] = 1;
    }
}
