//! The last defence against a fault in an encoder: a game that does not restore is stored as text.
//!
//! No test may need this fallback unless it has planted the fault itself, so builds with debug assertions panic
//! instead.

use super::{Attempt, BlockCodec, Packed};
use crate::bytes::utf16::Utf16;
use crate::container::{Block, Settings};
use crate::error::{Error, Result};
use crate::pgn::{Chunk, Holds};

/// Packs `chunks` into blocks with the codec that `settings` name. Each chunk must be one that [can
/// follow](Chunk::can_follow) the one before it. With `check`, each block is decoded again and compared with its input.
pub(crate) fn pack(chunks: &[Chunk], settings: Settings, check: bool) -> Result<Packed> {
    pack_with(settings.codec()?, chunks, settings, check)
}

pub(super) fn pack_with(codec: &dyn BlockCodec, chunks: &[Chunk], settings: Settings, check: bool) -> Result<Packed> {
    let Attempt { blocks, findings } = attempt(codec, chunks, settings, check)?;
    let mut packed = Packed { blocks: Vec::new(), findings, failed_games: 0 };
    add_sound_blocks(codec, blocks, settings, &mut packed)?;
    if let Some(form) = chunks.first().and_then(|first| first.utf16) {
        let text: Vec<u8> = chunks.iter().flat_map(|chunk| &chunk.text).copied().collect();
        mark_as_utf16(&mut packed.blocks, &text, form)?;
    }
    Ok(packed)
}

/// Records in each block that its text was UTF-16, and in how many code units. `text` is the UTF-8 of all the blocks.
fn mark_as_utf16(blocks: &mut [Block], mut text: &[u8], mut form: Utf16) -> Result<()> {
    for block in blocks {
        let original = text.split_off(..block.text_bytes).and_then(|own| form.continued().encode(own));
        let original = original.ok_or_else(|| Error::Refused("the text cannot be written in UTF-16".to_owned()))?;
        block.set_utf16(form, original.len() / 2);
        form = form.continued();
    }
    Ok(())
}

/// Adds `blocks` to `packed`. A block that has failed is bisected and packed again, so that only the games at fault are
/// stored as text.
fn add_sound_blocks(
    codec: &dyn BlockCodec,
    blocks: Vec<Result<Block, Chunk>>,
    settings: Settings,
    packed: &mut Packed,
) -> Result<()> {
    for block in blocks {
        let failed = match block {
            Ok(block) => {
                packed.blocks.push(block);
                continue;
            }
            Err(failed) => failed,
        };
        debug_assert!(planted::is_in(&failed.text), "this does not restore: {}", failed.text.escape_ascii());
        let parts = match &failed.holds {
            Holds::Games(ends) if ends.len() > 1 => {
                let (front, back) = ends.split_at(ends.len() / 2);
                let middle = front[front.len() - 1];
                let back = back.iter().map(|end| end - middle).collect();
                vec![
                    Chunk::new(failed.text[..middle].to_vec(), Holds::Games(front.to_vec())),
                    Chunk::new(failed.text[middle..].to_vec(), Holds::Games(back)),
                ]
            }
            _ => {
                packed.failed_games += 1;
                vec![Chunk::new(failed.text, Holds::NoGames)]
            }
        };
        for part in parts {
            add_sound_blocks(codec, attempt(codec, &[part], settings, true)?.blocks, settings, packed)?;
        }
    }
    Ok(())
}

fn attempt(codec: &dyn BlockCodec, chunks: &[Chunk], settings: Settings, check: bool) -> Result<Attempt> {
    codec.pack(chunks, settings, check).map(planted::spoil)
}

#[cfg(not(test))]
mod planted {
    pub(super) fn is_in(_text: &[u8]) -> bool {
        false
    }

    pub(super) fn spoil(attempt: super::Attempt) -> super::Attempt {
        attempt
    }
}

/// In the library's own tests, a game that holds [`planted::FAULT`] does not restore at the level that a test names.
#[cfg(test)]
pub(crate) mod planted {
    use super::*;
    use crate::codec::Level;

    pub(crate) const FAULT: &str = "a planted fault";

    thread_local! {
        pub(crate) static LEVEL: std::cell::Cell<Option<Level>> = const { std::cell::Cell::new(None) };
    }

    pub(super) fn is_in(text: &[u8]) -> bool {
        memchr::memmem::find(text, FAULT.as_bytes()).is_some()
    }

    pub(super) fn spoil(Attempt { blocks, findings }: Attempt) -> Attempt {
        let spoil = |block: Block| {
            if block.games == 0 || block.settings.level().ok() != LEVEL.get() {
                return Ok(block);
            }
            let (text, ends) = block.text().unwrap();
            if is_in(&text) { Err(Chunk::new(text, Holds::Games(ends))) } else { Ok(block) }
        };
        Attempt { blocks: blocks.into_iter().map(|block| block.and_then(spoil)).collect(), findings }
    }
}
