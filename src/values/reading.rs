//! The clock, the time spent and the evaluation of one ply, after their units and sides have been settled.

use std::time::Duration;

use shakmaty::Color;

/// A loss is worked out from evaluations of at most so many centipawns, and a mate counts as much.
const MOST_CENTIPAWNS: i32 = 1000;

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
    /// Whether `evaluation` is the mover's own search, and so says nothing of the position after the move.
    pub(super) is_own_search: bool,
}

/// What the move of the first of `readings` cost its player. The later readings are those of the next plies.
pub(super) fn centipawn_loss(readings: &[Reading], mover: Color) -> Option<i32> {
    let own = readings.first()?;
    let after = own.evaluation.filter(|_| !own.is_own_search).or_else(|| readings.get(1)?.evaluation_before)?;
    let for_mover = |evaluation| match evaluation {
        Evaluation::Centipawns(centipawns) => {
            mover.fold_wb(1, -1) * centipawns.clamp(-MOST_CENTIPAWNS, MOST_CENTIPAWNS)
        }
        // The move has mated.
        Evaluation::Mate(0) => MOST_CENTIPAWNS,
        Evaluation::Mate(moves) => mover.fold_wb(1, -1) * moves.signum() * MOST_CENTIPAWNS,
    };
    Some((for_mover(own.evaluation_before?) - for_mover(after)).max(0))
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
