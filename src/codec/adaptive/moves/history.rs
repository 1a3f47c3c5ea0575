//! What a game so far tells about its next move.

use shakmaty::{Bitboard, Square};

use crate::codec::adaptive::entropy::mix;

pub(crate) const REMEMBERED: usize = 12;

/// A side's last turn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Turn {
    /// The keys of the likeliest moves that the side did not play. Unused entries are 0.
    pub(crate) declined: [u16; REMEMBERED],
    /// For each declined move: its surprise in bits from 1 to 7, plus 8 for each earlier turn in a row, up to 3, on
    /// which it was declined too.
    pub(crate) marks: [u8; REMEMBERED],
    /// The surprise of the move that the side played, and a running mean of its surprises, in 8ths of a bit.
    pub(crate) surprise: u8,
    pub(crate) mean_surprise: u8,
}

#[derive(Clone, Copy)]
pub(crate) struct History {
    pub(crate) plies: u32,
    /// By square of the real board: the ply, modulo 256, after which its piece came there.
    pub(crate) arrived: [u8; 64],
    /// The mover's last turn, and the other side's.
    pub(crate) turns: [Turn; 2],
    /// The hashes of the positions after the last eight plies, in a ring buffer.
    pub(crate) seen: [u16; 8],
}

impl Default for History {
    fn default() -> Self {
        Self { plies: 0, arrived: [0; 64], turns: Default::default(), seen: [0; 8] }
    }
}

/// A 16-bit hash of the squares that each side occupies after a move, for spotting repetitions.
#[inline(always)]
pub(crate) fn position_hash([ours, theirs]: [Bitboard; 2]) -> u16 {
    (mix(mix(0, ours.0), theirs.0) >> 48) as u16
}

impl History {
    /// The mark of a move that the mover declined a turn ago, or 0.
    #[inline(always)]
    pub(crate) fn declined(&self, key: u16) -> usize {
        let Turn { declined, marks, .. } = &self.turns[0];
        declined.iter().zip(marks).fold(0, |found, (&other, &mark)| found | if other == key { mark } else { 0 }).into()
    }

    /// The origins and the targets of the three likeliest moves that the other side has just declined, as the mover
    /// sees the board.
    #[inline(always)]
    pub(crate) fn their_plans(&self) -> [Bitboard; 2] {
        let squares = |shift: u16| {
            let plans = self.turns[1].declined[..3].iter();
            Bitboard(plans.fold(0, |set, &key| set | u64::from(key != 0) << ((key >> shift) % 64))).flip_vertical()
        };
        [squares(6), squares(0)]
    }

    /// For how many turns the piece on `square` has stood there. `square` is on the real board, not mirrored for Black.
    #[inline(always)]
    pub(crate) fn age(&self, square: Square) -> usize {
        usize::from((self.plies as u8).wrapping_sub(self.arrived[square as usize]) / 2)
    }

    #[inline(always)]
    pub(crate) fn repetitions(&self, hash: u16) -> usize {
        self.seen.iter().map(|&seen| u16::from(seen == hash)).sum::<u16>().into()
    }

    /// For the mover and the other side: the surprise of the last move, and the running mean, in 8ths of a bit.
    #[inline(always)]
    pub(crate) fn surprises(&self) -> [[usize; 2]; 2] {
        self.turns.map(|turn| [turn.surprise.into(), turn.mean_surprise.into()])
    }
}

/// How hard a move was to foresee, in 16ths of a bit.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub(crate) struct Difficulty {
    /// The entropy of the odds of the position's moves, and the surprise of the move that was played.
    pub(crate) entropy: u8,
    pub(crate) surprise: u8,
}
