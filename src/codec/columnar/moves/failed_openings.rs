//! The openings that a search has given up on, by their bits. Games from the usual start that begin with the same bits
//! begin with the same moves, so most games can be left without decoding any.

use std::ops::Range;

use crate::codec::columnar::entropy::bits::peek;

/// How many of a game's first bits index a table of openings.
pub(crate) const OPENING_BITS: usize = 14;

/// The place in a table of openings of the game whose moves start at `first_bit`.
#[inline(always)]
pub(crate) fn opening_bits(bits: &[u8], first_bit: usize) -> usize {
    (peek(bits, first_bit) >> (64 - OPENING_BITS)) as usize
}

/// The places of all games that begin with the bits in `used`. `None` if those are more than `OPENING_BITS`.
#[inline(always)]
pub(crate) fn sharing_bits(bits: &[u8], used: Range<usize>) -> Option<Range<usize>> {
    let spare = OPENING_BITS.checked_sub(used.len())?;
    let first = opening_bits(bits, used.start) >> spare << spare;
    Some(first..first + (1 << spare))
}

/// For each value of a game's first bits: the ply at which the search gave up on such games, or 0 if it has not.
#[derive(Default)]
pub(crate) struct FailedOpenings(Vec<u8>);

impl FailedOpenings {
    /// Whether the game whose moves start at `first_bit` begins with a failed opening, and goes on beyond it.
    #[inline(always)]
    pub(crate) fn holds(&self, bits: &[u8], first_bit: usize, plies: u32) -> bool {
        self.0.get(opening_bits(bits, first_bit)).is_some_and(|&ply| ply > 0 && plies > ply.into())
    }

    /// Records that the search gave up on a game after `ply` plies, before its end. `used` is the range of `bits` that
    /// those plies take. An opening of more than `OPENING_BITS` bits is not recorded.
    #[inline(always)]
    pub(crate) fn add(&mut self, bits: &[u8], used: Range<usize>, ply: usize) {
        if let (Some(places), Ok(ply)) = (sharing_bits(bits, used), u8::try_from(ply)) {
            self.0.resize(1 << OPENING_BITS, 0);
            if self.0[places.start] == 0 {
                self.0[places].fill(ply);
            }
        }
    }
}
