//! The openings that a search has given up on, by their bits. Games from the usual start that begin with the same bits
//! begin with the same moves, so most games can be left without decoding any.

use crate::codec::columnar::entropy::bits::peek;

/// How many of a game's first bits index the table.
const BITS: usize = 14;

/// For each value of a game's first `BITS` bits: the ply at which the search gave up on such games, or 0 if it has not.
#[derive(Default)]
pub(crate) struct FailedOpenings(Vec<u8>);

impl FailedOpenings {
    /// Whether the game whose moves start at `first_bit` begins with a failed opening, and goes on beyond it.
    #[inline(always)]
    pub(crate) fn holds(&self, bits: &[u8], first_bit: usize, plies: u32) -> bool {
        self.0.get((peek(bits, first_bit) >> (64 - BITS)) as usize).is_some_and(|&ply| ply > 0 && plies > ply.into())
    }

    /// Records that the search gave up on a game after `ply` plies, before its end. `used` is the range of `bits` that
    /// those plies take. An opening of more than `BITS` bits is not recorded.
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
