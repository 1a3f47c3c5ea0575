//! The clock, the time spent and the evaluation of one ply, after their units and sides have been settled.

use std::time::Duration;

/// What the comments after one ply say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The time that the mover had left.
    pub clock: Option<Duration>,
    /// The time that the move took, where a comment says so.
    pub elapsed: Option<Duration>,
    /// The evaluation that stands beside the move.
    pub evaluation: Option<Evaluation>,
    /// The evaluation of the position before the move: the mover's own search, or an analysis after the ply before.
    pub evaluation_before: Option<Evaluation>,
}

/// What an engine thought of a position, from White's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Evaluation {
    /// Hundredths of a pawn.
    Centipawns(i32),
    /// Mate in this many moves. It is negative if Black mates.
    Mate(i32),
}

impl Evaluation {
    pub(super) fn negated(self) -> Self {
        match self {
            Self::Centipawns(centipawns) => Self::Centipawns(centipawns.saturating_neg()),
            Self::Mate(moves) => Self::Mate(moves.saturating_neg()),
        }
    }

    /// The evaluation in centipawns. `None` for a mate.
    pub fn centipawns(self) -> Option<i32> {
        if let Self::Centipawns(centipawns) = self { Some(centipawns) } else { None }
    }

    /// The number of moves to mate, negative if Black mates. `None` unless it is a mate.
    pub fn mate(self) -> Option<i32> {
        if let Self::Mate(moves) = self { Some(moves) } else { None }
    }
}
