//! The streams of a block.

use crate::bytes::wire;

/// In the order that they are stored in. The number also keeps each one's contexts apart.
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
}

pub(crate) const STREAMS: usize = Stream::Unread as usize + 1;

/// How many games share a page of moves.
pub(crate) const PAGE_GAMES: usize = 32;

pub(crate) fn join(streams: &[Vec<u8>; STREAMS]) -> Vec<u8> {
    wire::join(streams)
}

pub(crate) fn split(data: &[u8]) -> Option<[&[u8]; STREAMS]> {
    wire::split(data, STREAMS)?.try_into().ok()
}
