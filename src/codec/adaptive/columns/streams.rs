//! The streams of a block.

use crate::bytes::wire;
use crate::codec::adaptive::entropy::Predictor;

/// The streams, in the order that they are stored in. A stream's number also salts the hashes of its contexts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stream {
    Tags,
    Shapes,
    Mainlines,
    Variations,
    Annotations,
    Templates,
    Numbers,
    Layouts,
    PatchText,
    Unread,
    /// From here on, only in format 2.
    Starts,
    Openings,
}

pub(crate) const STREAMS: usize = Stream::ALL.len();

/// How many games share a page of moves.
pub(crate) const PAGE_GAMES: usize = 32;

pub(crate) type Streams<'a> = [(Predictor, &'a [u8]); STREAMS];

impl Stream {
    pub(crate) const ALL: [Self; 12] = {
        use Stream::*;
        [
            Tags,
            Shapes,
            Mainlines,
            Variations,
            Annotations,
            Templates,
            Numbers,
            Layouts,
            PatchText,
            Unread,
            Starts,
            Openings,
        ]
    };

    pub(crate) fn is_predicted(self) -> bool {
        matches!(self, Self::Tags | Self::Shapes | Self::Annotations | Self::Numbers | Self::Layouts)
    }
}

/// Splits the data of a block of format 1, which is a list of exactly ten streams with one predictor for all.
pub(crate) fn split(data: &[u8], predictor: Predictor) -> Option<Streams<'_>> {
    const LISTED: usize = Stream::Starts as usize;
    let listed = wire::split(data, LISTED).filter(|listed| listed.len() == LISTED)?;
    Some(std::array::from_fn(|stream| (predictor, listed.get(stream).copied().unwrap_or_default())))
}
