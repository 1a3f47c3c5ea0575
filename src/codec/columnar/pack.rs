//! Packs chunks of PGN into blocks.

use super::contents::MOST_GAMES;
use super::effort::{self, MeasuredBlock, Retry};
use super::entropy::strings::{self, Effort};
use super::layout::irregular::Irregular;
use super::new_block::NewBlock;
use super::templates::discover::Draft;
use super::text::restore;
use crate::codec::Attempt;
use crate::container::{Block, Settings};
use crate::pgn::quick::games::Parsed;
use crate::pgn::{Chunk, Holds};

fn chunk_of(texts: &[&[u8]]) -> Chunk {
    let ends = texts.iter().scan(0, |end, text| {
        *end += text.len();
        Some(*end)
    });
    Chunk::new(texts.concat(), Holds::Games(ends.collect()))
}

fn pack_again(texts: &[&[u8]], settings: Settings, Retry { effort, is_raw }: Retry) -> Option<MeasuredBlock> {
    let chunk = chunk_of(texts);
    let mut parsed = Parsed::new();
    parsed.read(&chunk);
    let irregular = (!is_raw).then(|| Irregular::new(&chunk.text, &mut parsed));
    let mut new = NewBlock::default();
    let mut draft = Draft::default();
    (0..parsed.games.len()).for_each(|index| new.add(&chunk.text, &parsed, irregular.as_ref(), index, &mut draft));
    new.finish(settings, effort)
}

/// Packs the games of `chunks` into blocks. With `check`, each block is decoded again and compared with its input. With
/// `may_try_harder`, a block that zstd alone would beat is packed again with more effort.
pub(crate) fn pack(chunks: &[Chunk], settings: Settings, check: bool, may_try_harder: bool) -> Attempt {
    // Finishes a block. If it would not restore, gives its games as a chunk instead.
    let end_block = |new: NewBlock| {
        let texts = Some(new.texts.clone()).filter(|texts| !texts.is_empty())?;
        let mut packed = new.finish(settings, Effort::Quick);
        if may_try_harder {
            packed = packed.map(|quick| effort::smallest(quick, &texts, |method| pack_again(&texts, settings, method)));
        }
        let block = packed.map(|packed| packed.block).filter(|block| !check || restore::gives(block, &texts));
        Some(block.ok_or_else(|| chunk_of(&texts)))
    };
    let mut attempt = Attempt { blocks: Vec::new(), findings: Vec::new() };
    let mut parsed = Parsed::new();
    let mut new = NewBlock::default();
    for chunk in chunks {
        attempt.findings.push(parsed.read(chunk));
        let text = chunk.text.as_slice();
        let irregular = Irregular::new(text, &mut parsed);
        let mut draft = Draft::default();
        for index in 0..parsed.games.len() {
            new.add(text, &parsed, Some(&irregular), index, &mut draft);
            if new.texts.len() == MOST_GAMES {
                attempt.blocks.extend(end_block(std::mem::take(&mut new)));
            }
        }
        let rest = &text[parsed.games.last().map_or(0, |last| last.text.end)..];
        if !rest.is_empty() {
            attempt.blocks.extend(end_block(std::mem::take(&mut new)));
            attempt.blocks.push(Ok(Block::new(settings, rest, strings::pack(rest, Effort::Quick))));
        }
    }
    attempt.blocks.extend(end_block(new));
    attempt
}
