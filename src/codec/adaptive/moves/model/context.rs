//! What the model knows of a move besides the position.

use shakmaty::Role;

use crate::codec::adaptive::moves::ending::Ending;
use crate::codec::adaptive::moves::history::{Difficulty, History};
use crate::rules::{View, ViewMove};

/// What a game's tags say about how it is played. Zero stands for unknown throughout.
#[derive(Clone, Copy, Default, Debug)]
pub(crate) struct Hints {
    /// White's and Black's rating bands.
    pub(crate) skill: [u8; 2],
    /// The class of the time control, below [`Hints::SPEEDS`].
    pub(crate) speed: u8,
    /// A hash of the opening's name.
    pub(crate) opening: u64,
    /// Only the lookahead codec uses this.
    pub(crate) ending: Ending,
}

impl Hints {
    pub(crate) const SKILLS: usize = 32;
    pub(crate) const SPEEDS: usize = 6;

    /// The band of a rating, or 0 if there is no rating. Bands are 100 points wide, from 500 up.
    pub(crate) fn band(rating: i64) -> u8 {
        if rating <= 0 { 0 } else { (rating / 100 - 4).clamp(1, Self::SKILLS as i64 - 1) as u8 }
    }
}

/// An earlier move, on the squares as its own mover saw them. All zero if there is none.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
pub(crate) struct EarlierMove {
    /// 1 for a pawn to 6 for a king.
    pub(crate) role: u8,
    pub(crate) from: u8,
    pub(crate) to: u8,
    pub(crate) captured: bool,
}

impl EarlierMove {
    #[inline(always)]
    pub(crate) fn key(self) -> u64 {
        u64::from(u32::from_le_bytes([self.role, self.from, self.to, u8::from(self.captured)]))
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Context {
    pub(crate) hints: Hints,
    /// The latest moves, last first.
    pub(crate) trail: [EarlierMove; 3],
    /// Only the lookahead codec updates this, and only with the moves that it codes.
    pub(crate) history: History,
    /// The difficulty of the last move that the lookahead codec coded.
    pub(crate) difficulty: Difficulty,
}

impl Context {
    pub(crate) fn new(hints: Hints) -> Self {
        Self { hints, ..Self::default() }
    }

    /// Records a move that is about to be played in `view`.
    #[inline(always)]
    pub(crate) fn push(&mut self, view: &View, ViewMove { role, from, to, .. }: ViewMove) {
        let captured = view.theirs.contains(to) | (role == Role::Pawn) & (from.file() != to.file());
        self.trail =
            [EarlierMove { role: role as u8, from: from as u8, to: to as u8, captured }, self.trail[0], self.trail[1]];
    }

    pub(crate) fn push_null(&mut self) {
        self.trail = [EarlierMove::default(), self.trail[0], self.trail[1]];
    }
}
