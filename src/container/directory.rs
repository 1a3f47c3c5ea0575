//! The table of contents of the index beside an archive. It finds what the index has about a block by the block's
//! key, and about a run of blocks by their games. So nothing is used that was made for another archive, or for an
//! earlier state of this one.

use std::ops::Range;

use rustc_hash::FxHashMap;
use twox_hash::XxHash3_64;

use super::Settings;
use super::index::Listing;
use crate::bytes::wire;

/// Where a piece of the file lies, and the ID that its checksum covers.
#[derive(Clone)]
pub(crate) struct Piece {
    pub(crate) id: u64,
    pub(crate) range: Range<u64>,
}

/// A hash of all that an archive tells of a block without the block being read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BlockKey(u64);

impl BlockKey {
    /// `bytes` is how much of its member the block takes.
    pub(super) fn new(listing: Listing, bytes: u64, settings: Settings) -> Self {
        let mut known = vec![settings.version.number()];
        settings.write(&mut known);
        known.extend([listing.games, listing.text_checksum.into(), bytes].map(u64::to_le_bytes).as_flattened());
        Self(XxHash3_64::oneshot(&known))
    }

    pub(crate) fn copy_id(self) -> u64 {
        self.0
    }

    pub(crate) fn signatures_id(self) -> u64 {
        !self.0
    }
}

/// What an index has about one block with games.
#[derive(Clone)]
pub(crate) struct BlockEntry {
    /// A hash of all that a segment depends on: the games' starts, moves, results and ratings.
    pub(crate) content: u64,
    pub(crate) plies: u64,
    /// The block in the codec of the fast level, unless it is in that already.
    pub(crate) copy: Option<Piece>,
    pub(crate) signatures: Piece,
}

/// A *segment*: what an index has about the positions in a run of blocks with games. It is pages in a row, first those
/// of the table of common positions and then those of the posting lists.
#[derive(Clone)]
pub(crate) struct SegmentEntry {
    pub(crate) blocks: usize,
    /// The content of the first block, and the [`digest`] of all.
    pub(crate) first_content: u64,
    pub(crate) digest: u64,
    /// The games whose moves could not all be read, counted from the segment's first.
    pub(crate) cut_short: Vec<u64>,
    pub(crate) table_pages: usize,
    /// Where each page starts, and where the last ends.
    pub(crate) bounds: Vec<u64>,
}

/// A hash of the contents of some blocks.
pub(crate) fn digest(contents: &[u64]) -> u64 {
    XxHash3_64::oneshot(&contents.iter().flat_map(|content| content.to_le_bytes()).collect::<Vec<u8>>())
}

impl SegmentEntry {
    pub(crate) fn pages(&self) -> usize {
        self.bounds.len() - 1
    }

    pub(crate) fn page_id(&self, page: usize) -> u64 {
        self.digest.wrapping_add(page as u64)
    }

    pub(crate) fn page(&self, page: usize) -> Piece {
        Piece { id: self.page_id(page), range: self.bounds[page]..self.bounds[page + 1] }
    }
}

#[derive(Default)]
pub(crate) struct Directory {
    pub(crate) blocks: FxHashMap<BlockKey, BlockEntry>,
    pub(crate) segments: Vec<SegmentEntry>,
    /// False for the empty one that stands in where a file's directory cannot be read.
    pub(crate) is_sound: bool,
}

impl Directory {
    /// The segments that fit a row of blocks, in order, each with the places of its blocks in `keys`.
    pub(crate) fn segments_of(&self, keys: &[BlockKey]) -> Vec<(Range<usize>, &SegmentEntry)> {
        let content = |key| self.blocks.get(key).map_or(0, |block: &BlockEntry| block.content);
        let contents: Vec<u64> = keys.iter().map(content).collect();
        let mut found = Vec::new();
        let mut place = 0;
        while let rest @ [first, ..] = &contents[place..] {
            let fits = |segment: &&SegmentEntry| {
                segment.first_content == *first && rest.get(..segment.blocks).map(digest) == Some(segment.digest)
            };
            let longest = self.segments.iter().filter(fits).max_by_key(|segment| segment.blocks);
            found.extend(longest.map(|segment| (place..place + segment.blocks, segment)));
            place += longest.map_or(1, |segment| segment.blocks);
        }
        found
    }

    /// The size of all pieces that it lists.
    pub(crate) fn listed_bytes(&self) -> u64 {
        let of_blocks = self.blocks.values().flat_map(|block| block.copy.iter().chain([&block.signatures]));
        let of_segments = self.segments.iter().map(|segment| segment.bounds[0]..segment.bounds[segment.pages()]);
        let ranges = of_blocks.map(|piece| piece.range.clone()).chain(of_segments);
        ranges.fold(0, |sum, range| sum.saturating_add(range.end - range.start))
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        wire::put(self.blocks.len() as u64, &mut out);
        let mut blocks: Vec<_> = self.blocks.iter().collect();
        blocks.sort_unstable_by_key(|(key, _)| **key);
        for (key, BlockEntry { content, plies, copy, signatures }) in blocks {
            out.extend([key.0, *content].map(u64::to_le_bytes).as_flattened());
            wire::put(*plies, &mut out);
            for range in [copy.as_ref().map_or(0..0, |copy| copy.range.clone()), signatures.range.clone()] {
                wire::put_rising(&[range.start, range.end], &mut out);
            }
        }
        for segment in &self.segments {
            out.extend([segment.first_content, segment.digest].map(u64::to_le_bytes).as_flattened());
            wire::put(segment.blocks as u64, &mut out);
            wire::put(segment.table_pages as u64, &mut out);
            wire::put_rising(&segment.cut_short, &mut out);
            wire::put_rising(&segment.bounds, &mut out);
        }
        out
    }

    pub(super) fn parse(mut bytes: &[u8]) -> Option<Self> {
        let bytes = &mut bytes;
        let mut directory = Self { is_sound: true, ..Self::default() };
        for _ in 0..wire::take(bytes)? {
            let key = BlockKey(take_hash(bytes)?);
            let content = take_hash(bytes)?;
            let plies = wire::take(bytes).filter(|&plies| plies <= u32::MAX.into())?;
            let copy = take_piece(key.copy_id(), bytes)?;
            let copy = (!copy.range.is_empty()).then_some(copy);
            let signatures = take_piece(key.signatures_id(), bytes)?;
            directory.blocks.insert(key, BlockEntry { content, plies, copy, signatures });
        }
        while !bytes.is_empty() {
            let segment = SegmentEntry {
                first_content: take_hash(bytes)?,
                digest: take_hash(bytes)?,
                blocks: wire::take(bytes)?.try_into().ok().filter(|&blocks| blocks > 0)?,
                table_pages: wire::take(bytes)?.try_into().ok()?,
                cut_short: wire::take_rising(bytes)?,
                bounds: wire::take_rising(bytes)?,
            };
            (1..segment.bounds.len().saturating_sub(1)).contains(&segment.table_pages).then_some(())?;
            directory.segments.push(segment);
        }
        Some(directory)
    }
}

fn take_hash(bytes: &mut &[u8]) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.split_off(..8)?.first_chunk()?))
}

fn take_piece(id: u64, bytes: &mut &[u8]) -> Option<Piece> {
    let [start, end] = wire::take_rising(bytes)?.try_into().ok()?;
    Some(Piece { id, range: start..end })
}
