//! What a game so far tells about its next move.

use shakmaty::{Bitboard, Square};

use crate::codec::adaptive::entropy::mix;

pub(crate) const REMEMBERED: usize = 12;

/// A side's last turn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Turn {
    /// The likeliest moves that it did not play.
    pub(crate) declined: [u16; REMEMBERED],
    /// For each: its surprise in bits from 1 to 7, plus 8 for each turn before that it was declined too, up to 3.
    pub(crate) marks: [u8; REMEMBERED],
    /// Of the move that it played, and a running mean of that. In 8ths of a bit.
    pub(crate) surprise: u8,
    pub(crate) mean_surprise: u8,
}

#[derive(Clone, Copy)]
pub(crate) struct History {
    pub(crate) plies: u32,
    /// By square of the real board: the ply, modulo 256, after which its piece came there.
    pub(crate) arrived: [u8; 64],
    /// The mover's, and the other side's.
    pub(crate) turns: [Turn; 2],
    /// The positions after the latest moves, in a ring.
    pub(crate) seen: [u16; 8],
}

impl Default for History {
    fn default() -> Self {
        Self { plies: 0, arrived: [0; 64], turns: Default::default(), seen: [0; 8] }
    }
}

/// Stands for the position after a move.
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

    /// Where the three likeliest moves start and end that the other side has just declined, as the mover sees it.
    #[inline(always)]
    pub(crate) fn their_plans(&self) -> [Bitboard; 2] {
        let squares = |shift: u16| {
            let plans = self.turns[1].declined[..3].iter();
            Bitboard(plans.fold(0, |set, &key| set | u64::from(key != 0) << ((key >> shift) % 64))).flip_vertical()
        };
        [squares(6), squares(0)]
    }

    /// For how many turns a piece of the real board has stood.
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
    /// The mean surprise of the position's moves.
    pub(crate) entropy: u8,
    pub(crate) surprise: u8,
}
