//! The columnar codec of formats 3 and 4, which writes the fast level. `docs/columnar.md` gives it to the bit.
//!
//! Nothing in it adapts. Tags and the numbers of comments are flat columns with static tables, and the moves of many
//! games are decoded side by side.
//!
//! `pack` and `new_block` write a block, `contents` opens one, and `reader` makes batches of its games. Each folder
//! holds the encoder and the decoder of one kind of stream.

mod columns;
mod common_openings;
mod contents;
mod effort;
mod entropy;
mod fault;
mod layout;
mod moves;
mod new_block;
mod outcomes;
mod pack;
mod reader;
mod suffixes;
mod tag_values;
mod templates;
#[cfg(test)]
mod tests;
mod text;

use columns::decode::{BITS, ENDINGS, FIRST_TAG, ORDERS, PLIES, STYLES};
use contents::Contents;
#[cfg(feature = "train")]
pub(crate) use moves::codes;
pub(super) use moves::{decode_lines, encode_lines};
use text::restore;

use super::{Attempt, BlockCodec, BlockReader, Restored, Sizes, Wanted};
use crate::container::{Block, Settings};
use crate::error::Result;
use crate::pgn::quick::style::Form;
use crate::pgn::{self, Chunk};

pub(super) struct Columnar {
    /// Whether a block that zstd would make smaller is packed again, even if that makes it slower to read.
    may_try_harder: bool,
}

pub(super) const COLUMNAR: Columnar = Columnar { may_try_harder: true };
pub(super) const FOR_INDEX: Columnar = Columnar { may_try_harder: false };

fn contents(block: &Block) -> Result<Contents<'_>> {
    Contents::new(block).map_err(|fault| fault.in_block(block))
}

impl BlockCodec for Columnar {
    fn pack(&self, chunks: &[Chunk], settings: Settings, check: bool) -> Result<Attempt> {
        super::interface::require_encoders()?;
        Ok(pack::pack(chunks, settings, check, self.may_try_harder))
    }

    fn restore(&self, block: &Block, recover: bool) -> Result<Restored> {
        restore::restore(block, recover).map_err(|fault| fault.in_block(block))
    }

    fn lost_games(&self, block: &Block) -> Vec<usize> {
        restore::lost_games(block).unwrap_or_default()
    }

    fn open<'a>(&self, block: &'a Block, wanted: Wanted) -> Result<Box<dyn BlockReader + 'a>> {
        Ok(Box::new(reader::Reader::new(block, wanted).map_err(|fault| fault.in_block(block))?))
    }

    fn has_cheap_columns(&self) -> bool {
        true
    }

    fn tag_names(&self, block: &Block) -> Result<Vec<Vec<u8>>> {
        let mut contents = contents(block)?;
        let mut names: Vec<_> =
            contents.columns.all[FIRST_TAG..].iter().flat_map(|column| column.tag_names()).collect();
        contents.decode_styles().map_err(|fault| fault.in_block(block))?;
        if contents.has(Form::Raw) {
            let (text, ends) = self.restore(block, false)?;
            let raw = [0]
                .iter()
                .chain(&ends)
                .zip(&ends)
                .enumerate()
                .filter(|&(game, _)| contents.style(game).form == Form::Raw);
            for (game, ..) in raw.filter_map(|(_, (&start, &end))| pgn::read_game(&text[start..end])) {
                names.extend(game.tags().map(|(name, _)| name.to_vec()));
            }
        }
        Ok(names)
    }

    fn sizes(&self, block: &Block) -> Result<(Sizes, u64)> {
        let contents = contents(block)?;
        let streams = |places: &[usize]| places.iter().map(|&place| contents.streams[place].len() as u64).sum::<u64>();
        let columns =
            |places: &[usize]| places.iter().map(|&place| contents.columns.all[place].size as u64).sum::<u64>();
        let moves = streams(&[1]) + columns(&[PLIES, BITS, ENDINGS]);
        let layout = streams(&[2]) + columns(&[STYLES]);
        let layout = layout + contents.streams.get(contents::STREAMS).map_or(0, |spellings| spellings.len() as u64);
        let tags =
            columns(&[ORDERS]) + contents.columns.all[FIRST_TAG..].iter().map(|column| column.size as u64).sum::<u64>();
        Ok((
            Sizes {
                moves,
                tags,
                numbers: streams(&[7]),
                comments: streams(&[3, 4, 5, 6, 8]),
                layout,
                ..Sizes::default()
            },
            moves,
        ))
    }

    fn tag_sizes(&self, block: &Block) -> Result<Vec<(Vec<u8>, usize)>> {
        Ok(contents(block)?.columns.all[FIRST_TAG..]
            .iter()
            .map(|column| (column.tag_names().join(&b'/'), column.size))
            .collect())
    }
}

/// For the trainer: adds to `counts` how often each symbol occurs in each context in a chunk's moves, for the choice of
/// the piece and for that of the target.
#[cfg(feature = "train")]
pub(crate) fn count_symbols(chunk: &Chunk, counts: &mut [Vec<[u32; codes::SYMBOLS]>; 2]) {
    let mut parsed = pgn::quick::games::Parsed::<moves::PrefixCoder>::new();
    std::mem::swap(counts, &mut parsed.coder.counts);
    parsed.read(chunk);
    std::mem::swap(counts, &mut parsed.coder.counts);
}
