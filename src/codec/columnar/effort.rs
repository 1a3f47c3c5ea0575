//! Keeps a block from being larger than zstd -19 would make its text.
//!
//! Most blocks are a third of that size, and pay nothing here. One that is mostly prose, variations or repeated games
//! is packed again, each time harder, until it is small enough.

use super::strings::Effort;
use crate::bytes::zstd;
use crate::container::Block;

/// For less text, the bytes to be saved are not worth the time.
const LEAST_TEXT_BYTES: usize = 32 << 10;
/// On PGN that does not repeat itself, zstd's level 19 stays above this share of its level 6.
const SAFE_PERCENT: usize = 76;
/// More than the frames around a block take.
const FRAME_BYTES: usize = 160;

/// A block, and what tells whether zstd could make it smaller.
pub(super) struct Packed {
    pub(super) block: Block,
    /// The bytes of the block that are packed text.
    pub(super) string_bytes: usize,
    pub(super) repeated_games: usize,
}

/// Another way to pack a block's games.
#[derive(Clone, Copy)]
pub(super) struct Method {
    pub(super) effort: Effort,
    /// Whether each game is stored as its text.
    pub(super) is_raw: bool,
}

/// Whether a block could be larger than zstd makes its text. Moves, tags and numbers by themselves never are.
fn is_at_risk(packed: &Packed) -> bool {
    let is_mostly_text = 3 * packed.string_bytes > packed.block.data.len();
    let repeats_games = 3 * packed.repeated_games > packed.block.games;
    packed.block.text_bytes >= LEAST_TEXT_BYTES && (is_mostly_text || repeats_games)
}

/// `quick` is the block of `texts` as it is usually packed, and `pack` packs them in another way.
pub(super) fn smallest(quick: Packed, texts: &[&[u8]], pack: impl Fn(Method) -> Option<Packed>) -> Packed {
    if !is_at_risk(&quick) {
        return quick;
    }
    let text = texts.concat();
    let zstd_bytes =
        |effort: Effort| zstd::compress(&text, effort.zstd_level()).map_or(usize::MAX, |frame| frame.len());
    let size = |packed: &Packed| packed.block.data.len() + FRAME_BYTES;
    let better = |best: Packed, effort: Effort, is_raw: bool| {
        pack(Method { effort, is_raw }).filter(|other| size(other) < size(&best)).unwrap_or(best)
    };

    let safe = zstd_bytes(Effort::Quick) / 100 * SAFE_PERCENT;
    let best = if size(&quick) > safe { better(quick, Effort::Strong, false) } else { quick };
    if size(&best) <= safe {
        return best;
    }
    let goal = zstd_bytes(Effort::Strong);
    // Games that are stored as their text are slow to search, so that comes last.
    [false, true]
        .into_iter()
        .fold(best, |best, is_raw| if size(&best) > goal { better(best, Effort::Strongest, is_raw) } else { best })
}
