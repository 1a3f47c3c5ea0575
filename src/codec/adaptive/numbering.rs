//! The numbers that termination markers and causes have in an archive.

use crate::game::{Cause, GameResult, TerminationMarker};

impl TerminationMarker {
    /// In the order of their numbers.
    pub(crate) const ALL: [Self; 8] = {
        use GameResult::*;
        use TerminationMarker::Given;
        [
            Self::Missing,
            Given(WhiteWins),
            Given(BlackWins),
            Given(Draw),
            Given(Unfinished),
            Given(BothLose),
            Given(WhiteHalf),
            Given(BlackHalf),
        ]
    };
    /// Format 1 has only this many markers, the first of `ALL`.
    pub(crate) const FORMAT_1: usize = 6;

    pub(crate) fn number(self) -> usize {
        Self::ALL.iter().position(|&marker| marker == self).unwrap_or(0)
    }
}

impl Cause {
    /// In the order of their numbers in an archive.
    pub(crate) const ALL: [Self; 14] = [
        Self::IllegalMove,
        Self::AmbiguousMove,
        Self::UnknownWord,
        Self::BadVariation,
        Self::UnknownVariant,
        Self::BadFen,
        Self::TwoFens,
        Self::FenWithoutSetUp,
        Self::UnclosedComment,
        Self::UnclosedVariation,
        Self::BrokenTag,
        Self::TooDeep,
        Self::TooLong,
        Self::StrayParenthesis,
    ];

    pub(crate) fn number(self) -> usize {
        Self::ALL.iter().position(|&cause| cause == self).unwrap_or(0)
    }
}
