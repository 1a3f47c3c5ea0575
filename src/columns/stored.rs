//! The streams of one block as they are stored, and what they tell without being decoded.

use super::budget::Budget;
use super::v1::streams::{self, STREAMS, Stream};
use super::v1::tags::Tags;
use super::{Coding, Priors};
use crate::entropy::RangeDecoder;

/// What bytes are spent on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Moves,
    Tags,
    Numbers,
    Comments,
    Layout,
    Raw,
}

impl Part {
    pub(crate) const ALL: [Self; 6] = [Self::Moves, Self::Tags, Self::Numbers, Self::Comments, Self::Layout, Self::Raw];

    fn streams(self) -> &'static [Stream] {
        match self {
            Self::Moves => &[Stream::Shapes, Stream::Mainlines, Stream::Variations],
            Self::Tags => &[Stream::Tags],
            Self::Numbers => &[Stream::Numbers],
            Self::Comments => &[Stream::Annotations, Stream::Templates],
            Self::Layout => &[Stream::Layouts, Stream::PatchText],
            Self::Raw => &[Stream::Unread],
        }
    }
}

/// Its methods give `None` if the streams are not what an encoder wrote.
pub(crate) struct Columns<'a> {
    streams: [&'a [u8]; STREAMS],
    pub(super) coding: Coding,
    pub(super) games: usize,
    pub(super) text_bytes: usize,
    escaped_line_feeds: bool,
}

impl<'a> Columns<'a> {
    pub(crate) fn new(data: &'a [u8], coding: Coding, games: usize, text_bytes: usize) -> Option<Self> {
        Some(Self { streams: streams::split(data)?, coding, games, text_bytes, escaped_line_feeds: false })
    }

    /// Reads a line feed after a backslash in a tag as itself. Release 1 let such tags into its
    /// columns, where a line feed otherwise starts a back-reference.
    pub(crate) fn with_escaped_line_feeds(self) -> Self {
        Self { escaped_line_feeds: true, ..self }
    }

    pub(super) fn stream(&self, stream: Stream) -> &'a [u8] {
        self.streams[stream as usize]
    }

    pub(crate) fn bytes_of(&self, part: Part) -> usize {
        part.streams().iter().map(|&stream| self.stream(stream).len()).sum()
    }

    /// A decoder of at least the `wanted` tags, and the size of each tag's column.
    pub(super) fn tags(
        &self,
        wanted: &dyn Fn(&[u8]) -> bool,
        budget: &mut Budget,
    ) -> Option<(Tags<RangeDecoder<'a>>, Vec<usize>)> {
        let (mut tags, sizes) =
            Tags::decoder(self.stream(Stream::Tags), Priors::built_in(self.coding.predictor), wanted, budget)?;
        tags.tag_values.escaped_line_feeds = self.escaped_line_feeds;
        Some((tags, sizes))
    }

    /// The size of each tag's column.
    pub(crate) fn tag_sizes(&self) -> Option<Vec<(Vec<u8>, usize)>> {
        let (tags, sizes) = self.tags(&|_| false, &mut Budget::for_text(self.text_bytes))?;
        Some(tags.plan.labels().zip(sizes).collect())
    }

    /// The names of the tags that any game has.
    pub(crate) fn tag_names(&self) -> Option<Vec<Vec<u8>>> {
        let (tags, _) = self.tags(&|_| false, &mut Budget::for_text(self.text_bytes))?;
        Some(tags.plan.names().map(<[u8]>::to_vec).collect())
    }
}
