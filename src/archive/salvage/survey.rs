//! Where the whole frames of a damaged archive lie, and what lies between them.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use super::scanner::Scanner;
use crate::container::block::Block;
use crate::container::frame::{self, Kind};
use crate::container::index::Index;
use crate::container::{Pending, zeros_from};
use crate::error::{Error, Result};

/// The fields of a block's head that tell where in which member it belongs.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) number: u64,
    pub(super) earlier_games: u64,
    pub(super) games: u64,
    pub(super) text_checksum: u32,
    pub(super) is_last: bool,
}

#[derive(Clone)]
pub(super) enum Part {
    Block(Label),
    Index(Index),
    /// The bytes of an append that was never acknowledged.
    Unfinished,
}

#[derive(Clone)]
pub(super) struct Survey {
    pub(super) parts: Vec<(Range<u64>, Part)>,
    /// The bytes that are in no whole frame, in order.
    pub(super) gaps: Vec<Range<u64>>,
    /// The range of the zero bytes at the end of the archive. It may be empty.
    pub(super) zeros: Range<u64>,
}

impl Survey {
    /// With `mends`, a frame with one flipped bit in its header or its payload counts as whole.
    pub(super) fn of(input: &mut (impl Read + Seek), mends: bool) -> Result<Self> {
        let length = input.seek(SeekFrom::End(0))?;
        let mut survey = Self { parts: Vec::new(), gaps: Vec::new(), zeros: zeros_from(input, 0..length)?..length };
        input.rewind()?;
        let mut scanner = Scanner::new(input, mends);
        let mut end = 0;
        while let Some(frame) = scanner.next_frame()? {
            let mut range = scanner.offset - frame::size(frame.payload.len()) as u64..scanner.offset;
            let part = match frame.kind {
                Kind::Block | Kind::LastBlock => Block::parse(frame.version, frame.payload).map(|block| {
                    let Block { number, earlier_games, text_checksum, .. } = block;
                    let games = block.games as u64;
                    let is_last = frame.kind == Kind::LastBlock;
                    Some(Part::Block(Label { number, earlier_games, games, text_checksum, is_last }))
                }),
                Kind::Index => Index::parse(frame.version, &frame.payload).map(|index| Some(Part::Index(index))),
                Kind::Pending => {
                    let Some(pending) = Pending::parse(&frame.payload, range.start) else { continue };
                    range.start = pending.start;
                    survey.forget_from(pending.start);
                    Ok(Some(Part::Unfinished))
                }
                Kind::FrontParityHeader | Kind::BackParityHeader | Kind::Parity | Kind::Optional => Ok(None),
            };
            if matches!(part, Err(Error::Damaged(_))) {
                continue;
            }
            survey.gaps.extend(Some(end..range.start).filter(|gap| !gap.is_empty()));
            end = range.end;
            survey.parts.extend(part?.map(|part| (range, part)));
        }
        survey.gaps.extend((end < survey.zeros.start).then_some(end..length));
        Ok(survey)
    }

    fn forget_from(&mut self, start: u64) {
        while self.parts.pop_if(|(range, _)| range.start >= start).is_some() {}
        while self.gaps.pop_if(|gap| gap.start >= start).is_some() {}
    }

    pub(super) fn has_gap_in(&self, range: Range<u64>) -> bool {
        self.gaps.get(self.gaps.partition_point(|gap| gap.end <= range.start)).is_some_and(|gap| gap.start < range.end)
    }

    /// Whether there is nothing but members, each with the blocks that its index lists, in order.
    pub(super) fn is_orderly(&self) -> bool {
        let mut members = self.parts.split_inclusive(|(_, part)| matches!(part, Part::Index(_)));
        self.gaps.is_empty()
            && members.all(|member| {
                let [blocks @ .., (_, Part::Index(index))] = member else { return false };
                let found = blocks
                    .iter()
                    .map(|(_, part)| if let Part::Block(label) = part { Some(label.text_checksum) } else { None });
                found.eq(index.blocks.iter().map(|listing| Some(listing.text_checksum)))
            })
    }
}
