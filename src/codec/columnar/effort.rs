//! Keeps a block from being larger than zstd -19 would make its text.
//!
//! Most blocks are a third of that size, and take no extra time here. One that is mostly prose, variations or repeated
//! games is packed again, each time harder, until it is small enough.

use super::entropy::strings::Effort;
use crate::bytes::zstd;
use crate::container::Block;

/// A block with less text than this is never packed again: the bytes to be saved are not worth the time.
const LEAST_TEXT_BYTES: usize = 32 << 10;
/// zstd's level 19 is slow, so its size is first estimated from levels 6 and 12. On PGN that is mostly text, it stays
/// above `QUICK_PERCENT` of the size at level 6, and above `MEDIUM_PERCENT` of the size at level 12.
const QUICK_PERCENT: usize = 84;
const MEDIUM_PERCENT: usize = 90;
/// An upper bound on the bytes that the container's frames add to a block.
const FRAME_BYTES: usize = 160;

/// A block, and what tells whether zstd could make it smaller.
pub(crate) struct MeasuredBlock {
    pub(crate) block: Block,
    /// The bytes of the block that are packed text.
    pub(crate) string_bytes: usize,
    pub(crate) repeated_games: usize,
}

/// Another way to pack a block's games.
#[derive(Clone, Copy)]
pub(crate) struct Retry {
    pub(crate) effort: Effort,
    /// Whether each game is stored as its text.
    pub(crate) is_raw: bool,
}

/// Whether a block could be larger than zstd makes its text. Moves, tags and numbers by themselves never are.
fn is_at_risk(packed: &MeasuredBlock) -> bool {
    let is_mostly_text = 3 * packed.string_bytes > packed.block.data.len();
    let repeats_games = 3 * packed.repeated_games > packed.block.games;
    packed.block.text_bytes >= LEAST_TEXT_BYTES && (is_mostly_text || repeats_games)
}

/// Gives `quick`, the block of `texts` as it is usually packed, unless zstd might beat it. In that case it calls `pack`
/// with more and more effort, and gives the smallest result.
pub(crate) fn smallest(
    quick: MeasuredBlock,
    texts: &[&[u8]],
    pack: impl Fn(Retry) -> Option<MeasuredBlock>,
) -> MeasuredBlock {
    if !is_at_risk(&quick) {
        return quick;
    }
    let text = texts.concat();
    let zstd_bytes =
        |effort: Effort| zstd::compress(&text, effort.zstd_level()).map_or(usize::MAX, |frame| frame.len());
    let size = |packed: &MeasuredBlock| packed.block.data.len() + FRAME_BYTES;
    let better = |best: MeasuredBlock, effort: Effort, is_raw: bool| {
        pack(Retry { effort, is_raw }).filter(|other| size(other) < size(&best)).unwrap_or(best)
    };

    if size(&quick) <= zstd_bytes(Effort::Quick) / 100 * QUICK_PERCENT {
        return quick;
    }
    let best = better(quick, Effort::Medium, false);
    if size(&best) <= zstd_bytes(Effort::Medium) / 100 * MEDIUM_PERCENT {
        return best;
    }
    let goal = zstd_bytes(Effort::Strong);
    // Games that are stored as their text are slow to search, so that comes last.
    let harder = [(Effort::Strong, false), (Effort::Strongest, false), (Effort::Strongest, true)];
    harder
        .into_iter()
        .fold(best, |best, (effort, is_raw)| if size(&best) > goal { better(best, effort, is_raw) } else { best })
}
