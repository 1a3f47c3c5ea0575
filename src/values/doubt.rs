//! Why a value that a game gives cannot be trusted.

use std::fmt;

use crate::game::GameNumber;

/// Why a value is ambiguous. It displays as a sentence that names the cause and what became of the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Doubt {
    /// The time control is written in a way that is not understood.
    TimeControl,
    /// The time control may be in seconds or in minutes.
    TimeUnit,
    /// The two sides have different time controls.
    TimeOdds,
    /// A player may have gone berserk on Lichess, and so have had no increment.
    Berserk,
    /// The clocks do not show when the time of a later period was added.
    Period,
    /// Scores may be in pawns or in centipawns.
    ScoreUnit,
    /// Scores may be from White's side or from the mover's.
    ScoreSide,
    /// The month and the day may be either way round.
    DateOrder,
    /// The game contradicts its result.
    Result,
    /// Clocks may be hours and minutes, or minutes and seconds.
    ClockUnit,
    /// The times of moves have no unit, and are too long for seconds.
    SpentUnit,
    /// A score is so large that it stands for a mate, in a way that is not known.
    MateCode,
}

impl Doubt {
    const ALL: [Self; 12] = {
        use Doubt::*;
        [
            TimeControl,
            TimeUnit,
            TimeOdds,
            Berserk,
            Period,
            ScoreUnit,
            ScoreSide,
            DateOrder,
            Result,
            ClockUnit,
            SpentUnit,
            MateCode,
        ]
    };
}

impl fmt::Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::TimeControl => "a time control is not understood, so its values are null",
            Self::TimeUnit => "a time control may be in seconds or minutes, and the clocks do not tell, so it is null",
            Self::TimeOdds => "White and Black have different time controls, so time_base and time_increment are null",
            Self::Berserk => "a player whose clock never rises may have gone berserk, so the time spent is null",
            Self::Period => {
                "the clocks do not show when a later period's time was added, so the time spent is null there"
            }
            Self::ScoreUnit => "evaluations are whole numbers that may be pawns or centipawns, so they are null",
            Self::ScoreSide => "the signs of evaluations fit neither White's side nor the mover's, so they are null",
            Self::ClockUnit => {
                "clocks with one colon may be hours and minutes or minutes and seconds, so they are null"
            }
            Self::SpentUnit => "the times of moves have no unit and are too long for seconds, so they are null",
            Self::MateCode => "a score of 290 pawns or more stands for a mate of unknown length, so it is null",
            Self::DateOrder => "a date's month and day may be either way round, so only its year is known",
            Self::Result => {
                "the Result tag contradicts the marker after the moves, a mate or a stalemate; the tag counts"
            }
        })
    }
}

/// The doubts about one game, as a bit set.
#[derive(Clone, Copy, Default)]
pub(crate) struct Doubts(u16);

impl Doubts {
    #[must_use]
    pub(crate) fn with(self, doubt: Doubt) -> Self {
        Self(self.0 | 1 << doubt as u16)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Doubt> {
        Doubt::ALL.into_iter().filter(move |&doubt| self.0 >> doubt as u16 & 1 == 1)
    }
}

/// For each kind of doubt, how many games have it, and the number of the first such game.
#[derive(Clone, Default)]
pub(crate) struct DoubtTally([(u64, Option<GameNumber>); Doubt::ALL.len()]);

impl DoubtTally {
    pub(crate) fn add(&mut self, doubts: Doubts, game: Option<GameNumber>) {
        for doubt in doubts.iter() {
            let (count, first) = &mut self.0[doubt as usize];
            *count += 1;
            *first = first.iter().copied().chain(game).min();
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Doubt, u64, Option<GameNumber>)> {
        let all = Doubt::ALL.into_iter().zip(self.0);
        all.filter(|(_, (count, _))| *count > 0).map(|(doubt, (count, first))| (doubt, count, first))
    }
}
