//! The openings that a search has given up on, by their bits. Games from the usual start that begin with the same bits
//! begin with the same moves, so most games can be left without decoding any.

use crate::codec::columnar::entropy::bits::peek;

const BITS: usize = 14;

/// For each run of so many bits, 0 or the ply at which its games were left.
#[derive(Default)]
pub(crate) struct FailedOpenings(Vec<u8>);

impl FailedOpenings {
    #[inline(always)]
    pub(crate) fn holds(&self, bits: &[u8], first_bit: usize, plies: u32) -> bool {
        self.0.get((peek(bits, first_bit) >> (64 - BITS)) as usize).is_some_and(|&ply| ply > 0 && plies > ply.into())
    }

    /// Takes in that a game was left before its end, after so many plies, which had these bits.
    #[inline(always)]
    pub(crate) fn add(&mut self, bits: &[u8], used: std::ops::Range<usize>, ply: usize) {
        if let (Some(spare), Ok(ply)) = (BITS.checked_sub(used.len()), u8::try_from(ply)) {
            let first = (peek(bits, used.start) >> (64 - BITS)) as usize >> spare << spare;
            self.0.resize(1 << BITS, 0);
            if self.0[first] == 0 {
                self.0[first..first + (1 << spare)].fill(ply);
            }
        }
    }
}
