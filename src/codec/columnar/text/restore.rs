//! Restores the text of a whole block, or compares it with the text that was packed.

use super::writer::Writer;
use crate::bytes::text_output::{Out, SLACK};
use crate::codec::Restored;
use crate::codec::columnar::contents::Contents;
use crate::codec::columnar::entropy::strings;
use crate::codec::columnar::fault::{Decoded, MALFORMED, OrFault, Stream};
use crate::codec::columnar::moves::decode;
use crate::container::Block;

/// How many games are decoded at a time: few enough that their moves stay in the cache until they are written.
pub(crate) const PAGE_GAMES: usize = 512;

pub(crate) const UNWRITABLE: &str = "it is longer than the block says, or names something that the block lacks";

/// The indices of the games whose start position the block does not hold. See `Contents::has_lost_start`.
pub(crate) fn lost_games(block: &Block) -> Decoded<Vec<usize>> {
    let mut contents = Contents::new(block)?;
    contents.decode_styles().and_then(|()| contents.decode_shapes())?;
    Ok((0..block.games).filter(|&game| contents.has_lost_start(game)).collect())
}

/// Writes the text of each game to `out`, and calls `done` after each.
fn write_games(block: &Block, out: &mut Out, mut done: impl FnMut(&mut Out) -> Option<()>) -> Decoded<()> {
    let mut contents = Contents::new(block)?;
    contents.decode_styles().and_then(|()| contents.decode_text())?;
    let mut writer = Writer::new(&contents);
    let mut lines = Vec::new();
    let mut steps = Vec::new();
    for first in (0..block.games).step_by(PAGE_GAMES) {
        lines.clear();
        (first..block.games.min(first + PAGE_GAMES))
            .try_for_each(|game| contents.mainline(game).map(|line| lines.push(line)))?;
        decode(contents.streams[1], &mut lines, false, &mut steps);
        let mut rest = steps.as_mut_slice();
        for line in &lines {
            let own_steps = rest.split_off_mut(..line.plies + 1).and_then(|steps| steps.get_mut(1..));
            let written =
                own_steps.and_then(|steps| writer.write(line, steps, out)).filter(|()| out.since(0).is_some());
            written.and_then(|()| done(out)).or_fault(Stream::Text, UNWRITABLE)?;
        }
    }
    Ok(())
}

/// Gives a block's text and where each game ends. With `recover`, the text may be longer than the block says, as it is
/// after a wrong guess at a lost start position.
pub(crate) fn restore(block: &Block, recover: bool) -> Decoded<Restored> {
    if block.games == 0 {
        return Ok((strings::unpack(&block.data, block.text_bytes).or_fault(Stream::Data, MALFORMED)?, Vec::new()));
    }
    let mut text = vec![0; block.text_bytes + SLACK * if recover { block.games + 1 } else { 1 }];
    let mut ends = Vec::with_capacity(block.games);
    write_games(block, &mut Out { bytes: &mut text, at: 0 }, |out| Some(out.at).map(|end| ends.push(end)))?;
    text.truncate(ends.last().copied().unwrap_or(0));
    Ok((text, ends))
}

/// Whether a block decodes in full, moves included, to the games with these texts.
pub(crate) fn gives(block: &Block, mut texts: &[&[u8]]) -> bool {
    let mut room = vec![0; texts.iter().map(|text| text.len()).max().unwrap_or(0) + SLACK];
    let is_whole = texts.iter().map(|text| text.len()).sum::<usize>() == block.text_bytes;
    let compare = |out: &mut Out| (out.since(0)? == *texts.split_off_first()?).then(|| out.at = 0);
    is_whole && write_games(block, &mut Out { bytes: &mut room, at: 0 }, compare).is_ok()
}
