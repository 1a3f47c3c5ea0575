//! The streams of one block as they are stored, and what they tell without being decoded.

use super::budget::Budget;
use super::streams::{self, Stream, Streams};
use super::tags::Tags;
use super::{Coding, Priors, StreamLayout, tagged_streams};
use crate::codec::Sizes;
use crate::codec::adaptive::entropy::{Predictor, RangeDecoder};
use crate::codec::adaptive::moves::MoveCodec;
use crate::container::Block;
use crate::error::Result;

/// A block's data, split into its streams. The methods give `None` if the streams are not what an encoder wrote.
pub(crate) struct Columns<'a> {
    streams: Streams<'a>,
    pub(super) coding: Coding,
    pub(super) games: usize,
    pub(super) text_bytes: usize,
    escaped_line_feeds: bool,
}

impl<'a> Columns<'a> {
    pub(crate) fn new(block: &'a Block, coding: Coding) -> Result<Self> {
        let &Block { ref data, games, text_bytes, .. } = block;
        crate::codec::adaptive::models::counts().ok_or_else(|| block.undecodable())?;
        let streams = match coding.layout {
            StreamLayout::Listed if coding.move_codec == MoveCodec::Piece => streams::split(data, Predictor::Unmixed),
            StreamLayout::Listed => streams::split(data, Predictor::Mixed),
            StreamLayout::Tagged => tagged_streams::split(data)?,
        };
        Ok(Self {
            streams: streams.ok_or_else(|| block.undecodable())?,
            coding,
            games,
            text_bytes,
            escaped_line_feeds: false,
        })
    }

    /// Reads a line feed after a backslash in a tag as itself. Format 1 let such tags into its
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

    /// The compressed bytes of each part of the games, and separately the bytes that the mainlines take, their lengths
    /// included.
    pub(crate) fn sizes(&self) -> (Sizes, u64) {
        use Stream::*;
        let bytes = |streams: &[Stream]| streams.iter().map(|&stream| self.stream(stream).len() as u64).sum::<u64>();
        let mainlines = bytes(&[Shapes, Openings, Mainlines]);
        let moves = mainlines + bytes(&[Variations, Starts]);
        let tags = bytes(&[Tags]);
        let numbers = bytes(&[Numbers]);
        let comments = bytes(&[Annotations, Templates]);
        let layout = bytes(&[Layouts, PatchText]);
        (Sizes { moves, tags, numbers, comments, layout, raw: bytes(&[Unread]), ..Sizes::default() }, mainlines)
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
