//! Compresses one thread's chunks of PGN into blocks.

use super::check::{BlockEncoder, GamesWithText};
use super::columns::Method;
use crate::codec::Attempt;
use crate::container::Settings;
use crate::container::block::MAX_GAMES;
use crate::error::Result;
use crate::parallel;
use crate::pgn::{Chunk, Entry, Fitter, Holds, Reader, SHARE_BYTES, read_chunk};

/// This many bytes at the start are read first, so that the parallel readers all know what style to expect.
const SAMPLE_BYTES: usize = 8 << 10;
struct Packer {
    encoder: BlockEncoder,
    /// The games of the next block, their text, and where each ends in it.
    entries: Vec<Entry>,
    text: Vec<u8>,
    ends: Vec<usize>,
    items: usize,
    most_items: usize,
}

pub(super) fn pack(chunks: &[Chunk], method: Method, settings: Settings, check: bool) -> Result<Attempt> {
    let text = Vec::with_capacity(chunks.iter().map(|chunk| chunk.text.len()).sum());
    let mut packer = Packer {
        encoder: BlockEncoder::new(method, settings, check),
        entries: Vec::new(),
        text,
        ends: Vec::new(),
        items: 0,
        most_items: method.most_items,
    };
    let mut fitter = Fitter::default();
    let shares = shares(chunks);
    if let [[first, ..], _, ..] = shares.as_slice() {
        let mut reader = Reader::new(
            if matches!(first.holds, Holds::Oversize | Holds::NoGames) || first.text.len() > SHARE_BYTES {
                &[]
            } else {
                &first.text
            },
            &mut fitter,
        );
        while reader.offset < SAMPLE_BYTES && reader.next().is_some() {}
    }
    let mut findings = Vec::with_capacity(chunks.len());
    let fitter = fitter.for_part(shares.len());
    // A few shares at a time, since games take far more memory than their text.
    for shares in shares.chunks(2 * parallel::helpers()) {
        let read_share = |share: &&[Chunk]| {
            let mut fitter = fitter.clone();
            share.iter().map(|chunk| read_chunk(chunk, &mut fitter)).collect::<Vec<_>>()
        };
        for (chunk, (found, parts)) in
            shares.iter().copied().flatten().zip(parallel::map(shares, read_share).into_iter().flatten())
        {
            findings.push(found);
            parts.into_iter().try_for_each(|(range, entry)| packer.add(&chunk.text[range], entry))?;
        }
    }
    packer.end_block();
    Ok(Attempt { blocks: packer.encoder.blocks, findings })
}

/// Groups the chunks into shares, each of which one thread reads. Small chunks go together, so that their style is
/// learned only once.
fn shares(mut chunks: &[Chunk]) -> Vec<&[Chunk]> {
    std::iter::from_fn(|| {
        let mut bytes = 0;
        let count = chunks
            .iter()
            .take_while(|chunk| {
                bytes += chunk.text.len();
                bytes - chunk.text.len() < SHARE_BYTES / 2
            })
            .count();
        chunks.split_off(..count).filter(|share| !share.is_empty())
    })
    .collect()
}

impl Packer {
    fn add(&mut self, text: &[u8], entry: Option<Entry>) -> Result<()> {
        let Some(entry) = entry else {
            self.end_block();
            return self.encoder.add_text(text);
        };
        self.text.extend_from_slice(text);
        self.ends.push(self.text.len());
        self.items += entry.game.size() + entry.layout.patches.len();
        self.entries.push(entry);
        if self.entries.len() == MAX_GAMES || self.items >= self.most_items {
            self.end_block();
        }
        Ok(())
    }

    /// Makes a block of the games so far.
    fn end_block(&mut self) {
        self.encoder.add_games(GamesWithText { entries: &mut self.entries, text: &self.text, ends: &self.ends });
        self.entries.clear();
        self.text.clear();
        self.ends.clear();
        self.items = 0;
    }
}
