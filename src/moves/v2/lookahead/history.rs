//! What a game so far tells about its next move.

use shakmaty::{Bitboard, Square};

use super::proposal::{Proposal, key, surprise};
use crate::entropy::mix;
use crate::rules::{View, ViewMove};

const REMEMBERED: usize = 12;

/// A side's last turn.
#[derive(Clone, Copy, Default)]
struct Turn {
    /// The likeliest moves that it did not play.
    declined: [u16; REMEMBERED],
    /// For each: its surprise in bits from 1 to 7, plus 8 for each turn before that it was declined too, up to 3.
    marks: [u8; REMEMBERED],
    /// Of the move that it played, and a running mean of that. In 8ths of a bit.
    surprise: u8,
    mean_surprise: u8,
}

#[derive(Clone, Copy)]
pub(crate) struct History {
    pub(super) plies: u32,
    /// By square of the real board: the ply, modulo 256, after which its piece came there.
    arrived: [u8; 64],
    /// The mover's, and the other side's.
    turns: [Turn; 2],
    /// The positions after the latest moves, in a ring.
    seen: [u16; 8],
}

impl Default for History {
    fn default() -> Self {
        Self { plies: 0, arrived: [0; 64], turns: Default::default(), seen: [0; 8] }
    }
}

/// Stands for the position after a move.
#[inline(always)]
pub(super) fn position_hash([ours, theirs]: [Bitboard; 2]) -> u16 {
    (mix(mix(0, ours.0), theirs.0) >> 48) as u16
}

impl History {
    /// Takes in a move that is about to be played in `view`.
    #[inline(always)]
    pub(crate) fn push(&mut self, view: &View, proposal: &Proposal, ViewMove { from, to, .. }: ViewMove) {
        let (mut turn, mut odds, mut count) = (Turn::default(), proposal.rest / 4, 0);
        for proposed in &proposal.likely {
            if proposed.key() == key(from, to) {
                odds = proposed.odds;
            } else if count < REMEMBERED {
                let before = self.declined(proposed.key());
                let turns = (before / 8 + usize::from(before > 0)).min(3);
                turn.marks[count] = ((1 + surprise(proposed.odds) / 32).min(7) + 8 * turns) as u8;
                turn.declined[count] = proposed.key();
                count += 1;
            }
        }
        turn.surprise = (surprise(odds) / 4).min(80) as u8;
        let mean = if self.plies < 2 { 20 } else { u32::from(self.turns[0].mean_surprise) };
        turn.mean_surprise = ((mean * 7 + u32::from(turn.surprise) + 4) / 8) as u8;
        self.turns = [self.turns[1], turn];
        self.seen[self.plies as usize % 8] = position_hash([view.ours ^ from | to, view.theirs.without(to)]);
        self.plies = self.plies.wrapping_add(1);
        self.arrived[view.mirror(to) as usize] = self.plies as u8;
    }

    /// The mark of a move that the mover declined a turn ago, or 0.
    #[inline(always)]
    pub(super) fn declined(&self, key: u16) -> usize {
        let Turn { declined, marks, .. } = &self.turns[0];
        declined.iter().zip(marks).fold(0, |found, (&other, &mark)| found | if other == key { mark } else { 0 }).into()
    }

    /// Where the three likeliest moves start and end that the other side has just declined, as the mover sees it.
    #[inline(always)]
    pub(super) fn their_plans(&self) -> [Bitboard; 2] {
        let squares = |shift: u16| {
            let plans = self.turns[1].declined[..3].iter();
            Bitboard(plans.fold(0, |set, &key| set | u64::from(key != 0) << ((key >> shift) % 64))).flip_vertical()
        };
        [squares(6), squares(0)]
    }

    /// For how many turns a piece of the real board has stood.
    #[inline(always)]
    pub(super) fn age(&self, square: Square) -> usize {
        usize::from((self.plies as u8).wrapping_sub(self.arrived[square as usize]) / 2)
    }

    #[inline(always)]
    pub(super) fn repetitions(&self, hash: u16) -> usize {
        self.seen.iter().map(|&seen| u16::from(seen == hash)).sum::<u16>().into()
    }

    /// For the mover and the other side: the surprise of the last move, and the running mean, in 8ths of a bit.
    #[inline(always)]
    pub(super) fn surprises(&self) -> [[usize; 2]; 2] {
        self.turns.map(|turn| [turn.surprise.into(), turn.mean_surprise.into()])
    }
}
