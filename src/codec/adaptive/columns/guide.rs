//! What the moves tell about the clocks and evaluations between them. People think longer where the
//! move model is unsure, and an evaluation jumps where a move surprises it or material changes hands.

use shakmaty::{Move, Role};

use crate::codec::adaptive::entropy::{magnitude, mix};
use crate::codec::adaptive::moves::Difficulty;
use crate::game::Ply;

// The kinds of number, for the residual network.
pub(crate) const CLOCKS: usize = 0;
pub(crate) const SCORES: usize = 1;
pub(crate) const QUANTITIES: usize = 2;

/// The fewest plies at which two games with the same moves may count as repeats. Shorter games share their moves by
/// chance.
const SHORTEST_REPEAT: usize = 20;

/// Fills a guide with the mainline of the game in hand.
pub(crate) type Fetch<'a> = &'a mut dyn FnMut(&mut Guide) -> Option<()>;

/// A game's mainline, with how hard each move was for the lookahead codec to predict.
#[derive(Default)]
pub(crate) struct Guide {
    plies: Vec<(Option<Move>, Difficulty)>,
    /// For each side: its rating band, and how the game ends for it.
    pub(super) sides: [[u64; 2]; 2],
    pub(super) finish: u64,
}

impl Guide {
    pub(crate) fn set(&mut self, plies: &[Ply], difficulties: &[Difficulty]) {
        self.plies.clear();
        self.plies.extend(plies.iter().map(|ply| ply.played).zip(difficulties.iter().copied()));
    }

    /// A hash of the mainline. `None` if the mainline is too short to identify a game.
    pub(super) fn hash(&self) -> Option<u64> {
        let key = |played: Move| played.to() as u64 * 8 + played.role() as u64;
        (self.plies.len() >= SHORTEST_REPEAT)
            .then(|| self.plies.iter().fold(0, |hash, ply| mix(hash, ply.0.map_or(0, key))))
    }

    /// The residual network's inputs for the numbers in the comment after ply `index`.
    pub(super) fn features(&self, index: usize) -> [u64; 21] {
        let at = |offset: isize| {
            index.checked_add_signed(offset).and_then(|index| self.plies.get(index)).copied().unwrap_or_default()
        };
        let [(_, own), (theirs, before), (played, now), (reply, next), (follows, later), (third, _)] =
            [-2, -1, 0, 1, 2, 3].map(at);
        let worth = |role: Option<Role>| role.map_or(0, |role| [1, 3, 3, 5, 9, 0][role as usize - 1]);
        let gain =
            |played: Option<Move>| played.map_or(0, |played| worth(played.capture()) + worth(played.promotion()));
        let net = |plies: &[Option<Move>]| {
            (plies.iter().rev().fold(0, |net, &played| gain(played) - net).clamp(-10, 10) + 10) as u64
        };
        let role = |role: Option<Role>| role.map_or(0, |role| role as u64);
        let same_square = |first: Option<Move>, second: Option<Move>| {
            u64::from(first.zip(second).is_some_and(|(first, second)| first.to() == second.to()))
        };
        let rough = |bits: u8| magnitude(u64::from(bits) / 2);
        let [band, outcome] = self.sides[index % 2];
        let left = self.plies.len().saturating_sub(index.saturating_add(1)) as u64;
        [
            u64::from(now.entropy) / 3,
            magnitude(now.surprise.into()),
            u64::from(now.entropy / 14).min(4) * 6 + u64::from(now.surprise / 20).min(5),
            rough(before.entropy),
            rough(before.surprise),
            rough(own.entropy),
            rough(own.surprise),
            rough(next.entropy),
            rough(next.surprise),
            rough(later.entropy),
            role(played.map(Move::role))
                + 7 * played.map_or(0, |played| u64::from(played.is_capture()) + 2 * u64::from(played.is_castle())),
            role(played.and_then(Move::capture)) + 7 * (same_square(theirs, played) + 2 * same_square(played, reply)),
            role(theirs.and_then(Move::capture)) + 7 * same_square(at(-2).0, theirs),
            net(&[played, reply]),
            net(&[played, reply, follows, third]),
            net(&[reply, follows, third, at(4).0, at(5).0, at(6).0]),
            band,
            magnitude(left),
            outcome * 8 + (magnitude(left) / 2).min(7),
            outcome * 8 + self.finish,
            magnitude(index as u64 / 2),
        ]
    }
}
