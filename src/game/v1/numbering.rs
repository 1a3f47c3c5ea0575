//! The numbers that termination markers and causes have in an archive, and the markers' text.

use crate::game::{Cause, TerminationMarker};

impl TerminationMarker {
    /// In the order of their numbers.
    pub(crate) const ALL: [Self; 6] =
        [Self::Missing, Self::WhiteWins, Self::BlackWins, Self::Draw, Self::Unfinished, Self::BothLose];

    pub(crate) fn number(self) -> usize {
        Self::ALL.iter().position(|&marker| marker == self).unwrap_or(0)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::WhiteWins => "1-0",
            Self::BlackWins => "0-1",
            Self::Draw => "1/2-1/2",
            Self::BothLose => "0-0",
            Self::Missing | Self::Unfinished => "*",
        }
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
