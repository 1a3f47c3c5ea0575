//! The streams of one block as they are stored, and what they tell without being decoded.

use super::budget::Budget;
use super::v1::streams::{self, Stream, Streams};
use super::v1::tags::Tags;
use super::{Coding, Priors};
use super::{StreamLayout, v2};
use crate::Result;
use crate::entropy::Predictor;
use crate::entropy::RangeDecoder;
use crate::moves::MoveCodec;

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
            Self::Moves => &[Stream::Shapes, Stream::Mainlines, Stream::Variations, Stream::Starts, Stream::Openings],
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
    streams: Streams<'a>,
    pub(super) coding: Coding,
    pub(super) games: usize,
    pub(super) text_bytes: usize,
    escaped_line_feeds: bool,
}

impl<'a> Columns<'a> {
    pub(crate) fn new(data: &'a [u8], coding: Coding, games: usize, text_bytes: usize) -> Result<Option<Self>> {
        let streams = match coding.layout {
            StreamLayout::Listed if coding.move_codec == MoveCodec::PIECE => streams::split(data, Predictor::Unmixed),
            StreamLayout::Listed => streams::split(data, Predictor::Mixed),
            StreamLayout::Tagged => v2::streams::split(data)?,
        };
        Ok(streams.map(|streams| Self { streams, coding, games, text_bytes, escaped_line_feeds: false }))
    }

    /// Reads a line feed after a backslash in a tag as itself. Release 1 let such tags into its
    /// columns, where a line feed otherwise starts a back-reference.
    pub(crate) fn with_escaped_line_feeds(self) -> Self {
        Self { escaped_line_feeds: true, ..self }
    }

    pub(super) fn stream(&self, stream: Stream) -> &'a [u8] {
        self.streams[stream as usize].1
    }

    pub(super) fn priors(&self, stream: Stream) -> Priors {
        Priors::built_in(self.streams[stream as usize].0)
    }

    pub(crate) fn bytes_of(&self, part: Part) -> usize {
        part.streams().iter().map(|&stream| self.stream(stream).len()).sum()
    }

    /// The bytes of the mainlines, with their lengths.
    pub(crate) fn mainline_bytes(&self) -> usize {
        [Stream::Shapes, Stream::Openings, Stream::Mainlines].into_iter().map(|stream| self.stream(stream).len()).sum()
    }

    /// A decoder of at least the `wanted` tags, and the size of each tag's column.
    pub(super) fn tags(
        &self,
        wanted: &dyn Fn(&[u8]) -> bool,
        summarise: bool,
        budget: &mut Budget,
    ) -> Option<(Tags<RangeDecoder<'a>>, Vec<usize>)> {
        let (mut tags, sizes) = Tags::decoder(
            self.stream(Stream::Tags),
            self.priors(Stream::Tags),
            wanted,
            summarise.then_some(self.coding.layout),
            budget,
        )?;
        tags.tag_values.escaped_line_feeds = self.escaped_line_feeds;
        tags.tag_values.may_escape_line_feeds = self.coding.layout == StreamLayout::Listed;
        Some((tags, sizes))
    }

    /// The size of each tag's column.
    pub(crate) fn tag_sizes(&self) -> Option<Vec<(Vec<u8>, usize)>> {
        let (tags, sizes) = self.tags(&|_| false, false, &mut Budget::for_text(self.text_bytes))?;
        Some(tags.plan.labels().zip(sizes).collect())
    }

    /// The names of the tags that any game has.
    pub(crate) fn tag_names(&self) -> Option<Vec<Vec<u8>>> {
        let (tags, _) = self.tags(&|_| false, false, &mut Budget::for_text(self.text_bytes))?;
        Some(tags.plan.names().map(<[u8]>::to_vec).collect())
    }
}
