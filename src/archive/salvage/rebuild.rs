//! Writes the members that were found, and accounts for every byte between them.

use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;

use super::plan::{self, Found, Member};
use super::report::{Loss, Salvage};
use super::scanner::Scanner;
use super::survey::{Label, Survey};
use crate::codec::pack;
use crate::container::index::Index;
use crate::container::{Block, MemberWriter};
use crate::error::{Error, Result};
use crate::game::GameNumber;
use crate::parallel;
use crate::pgn::{Chunk, SHARE_BYTES};

/// Whether blocks with intact frames are decoded, and what happens to one that does not decode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Decoding {
    Skip,
    /// A block counts as lost unless it restores its text.
    Verify,
    /// A block that does not restore is compressed anew, if its text can be recovered.
    Recover,
}

/// How the most recent member of the damaged archive ended, and so where the next should start.
#[derive(Clone, Copy)]
enum End {
    /// It ended with an intact frame, at this offset.
    Seen(u64),
    /// Its index is gone, and would have ended at this offset.
    Inferred(u64),
    /// Its index and its last blocks are gone, and that loss has been reported.
    Lost,
}

struct Rebuild<'a, R, W> {
    survey: &'a Survey,
    input: R,
    output: W,
    decoding: Decoding,
    report: Salvage,
    /// How many games of the damaged archive have been passed so far, including lost ones.
    games: u64,
    end: End,
}

pub(super) fn rebuild(
    survey: Survey,
    input: impl Read + Seek,
    output: impl Write,
    decoding: Decoding,
) -> Result<Salvage> {
    let members = plan::members(&survey);
    if members.iter().all(|member| matches!(member, Member::Unfinished(_))) {
        return Err(Error::NotAnArchive);
    }
    let mut rebuild =
        Rebuild { survey: &survey, input, output, decoding, report: Salvage::default(), games: 0, end: End::Seen(0) };
    for member in members {
        match member {
            Member::Indexed(found, index, range) => rebuild.indexed(&found, index, range)?,
            Member::Unlisted(found) => rebuild.unlisted(&found)?,
            Member::Unfinished(range) => {
                rebuild.expect_start(Some(range.start), range.start, false);
                rebuild.end = End::Seen(range.end);
            }
        }
    }
    Ok(rebuild.finish())
}

impl<R: Read + Seek, W: Write> Rebuild<'_, R, W> {
    fn indexed(&mut self, found: &Found, index: &Index, range: Range<u64>) -> Result<()> {
        let has_lost_blocks = found.len() < index.blocks.len();
        self.expect_start(range.start.checked_sub(index.member_bytes), range.start, has_lost_blocks);
        let first = self.games;
        self.write(found, Some(index))?;
        if found.last_key_value().map_or(0, |(number, _)| number + 1) < index.blocks.len() as u64 {
            self.lose((first + index.games()).checked_sub(self.games));
        }
        self.end = End::Seen(range.end);
        Ok(())
    }

    fn unlisted(&mut self, found: &Found) -> Result<()> {
        let losses = self.report.lost.len();
        let games = self.games;
        let (size, first_block) = self.write(found, None)?;
        let offset = found.values().map(|(range, _)| range.start).min().unwrap_or(0);
        let start = offset.checked_sub(first_block);
        // Where the member starts depends on the size of its parity header, which is known only after writing. So a
        // loss before the member is inserted ahead of the losses within it.
        if found.contains_key(&0) && !self.starts_rightly(start, offset, false) {
            self.report.lost.insert(losses, Loss { first: GameNumber::after(games), games: None });
        }
        let is_whole = found
            .last_key_value()
            .is_some_and(|(number, (_, label))| label.is_last && number + 1 == found.len() as u64);
        self.end = start.filter(|_| is_whole).map_or(End::Lost, |start| End::Inferred(start + size));
        if !is_whole {
            self.lose(None);
        }
        Ok(())
    }

    /// Whether a member that starts at `start` follows the previous one with nothing lost in between. If all frames
    /// from the previous member's end up to `until` are intact, any start will do, since moved blocks can shift it. If
    /// the member has lost blocks, it may seem to start too early.
    fn starts_rightly(&self, start: Option<u64>, until: u64, has_lost_blocks: bool) -> bool {
        match self.end {
            End::Seen(end) if !self.survey.has_gap_in(end..until) => true,
            End::Seen(end) => start == Some(end) || has_lost_blocks && start < Some(end),
            End::Inferred(end) => start == Some(end),
            End::Lost => true,
        }
    }

    fn expect_start(&mut self, start: Option<u64>, until: u64, has_lost_blocks: bool) {
        if !self.starts_rightly(start, until, has_lost_blocks) {
            self.lose(None);
        }
    }

    fn finish(mut self) -> Salvage {
        let zeros = &self.survey.zeros;
        match self.end {
            End::Seen(end) | End::Inferred(end) if (zeros.start..=zeros.end).contains(&end) => {
                self.report.padding_bytes = zeros.end - end;
            }
            End::Seen(_) | End::Inferred(_) => self.lose(None),
            End::Lost => {}
        }
        self.report
    }

    fn lose(&mut self, games: Option<u64>) {
        lose(&mut self.report, &mut self.games, games);
    }

    /// Writes a member of these blocks, and gives its size and where its first block starts.
    fn write(&mut self, found: &Found, index: Option<&Index>) -> Result<(u64, u64)> {
        let Self { input, output, report, games, decoding, .. } = self;
        let mut read = |range: &Range<u64>| {
            input.seek(SeekFrom::Start(range.start))?;
            let frame = Scanner::new(input.by_ref().take(range.end - range.start), true).next_frame()?;
            let frame = frame.ok_or_else(|| Error::damaged("the archive changed while it was read"))?;
            Block::parse(frame.version, frame.payload)
        };
        let settings = match (index, found.values().next()) {
            (Some(index), _) => index.settings,
            (None, Some((range, _))) => read(range)?.settings,
            (None, None) => return Ok((0, 0)),
        };
        let mut writer = MemberWriter::new(output, settings);
        let mut blocks = found.values();
        let first = *games;
        let mut due = 0;
        let next = || blocks.next().map(|(range, label)| Ok((*label, read(range)?))).transpose();
        let threads = usize::from(*decoding == Decoding::Skip || found.len() == 1);
        parallel::in_order(
            threads,
            next,
            |(label, block)| Ok((label, usable(block, *decoding)?)),
            |(label, Usable { blocks, lost }): (Label, Usable)| {
                if std::mem::replace(&mut due, label.number + 1) != label.number {
                    let skipped = (first + label.earlier_games).checked_sub(*games);
                    lose(report, games, skipped);
                }
                if blocks.is_empty() {
                    lose(report, games, Some(label.games));
                } else {
                    let loss = |&game: &usize| Loss { first: GameNumber::after(*games + game as u64), games: Some(1) };
                    report.lost.extend(lost.iter().map(loss));
                    *games += label.games;
                }
                report.games += blocks.iter().map(|block| block.games as u64).sum::<u64>();
                blocks.into_iter().try_for_each(|block| writer.push(block))
            },
        )?;
        writer.finish()
    }
}

/// Reports that `games` games are lost after the first `before`, and adds them to `before`. `None` is an unknown
/// number.
fn lose(report: &mut Salvage, before: &mut u64, games: Option<u64>) {
    let loss = Loss { first: GameNumber::after(*before), games };
    if games.is_some() || report.lost.last() != Some(&loss) {
        report.lost.push(loss);
    }
    // Numbers this large come only from a crafted block, and the sums must not overflow.
    *before = (*before + games.unwrap_or(0)).min(1 << 62);
}

/// What is written for a block that was found: itself, its text packed anew, or nothing.
#[derive(Default)]
struct Usable {
    blocks: Vec<Block>,
    /// The indices, within the block, of the games that could not be recovered and are left out.
    lost: Vec<usize>,
}

fn usable(block: Block, decoding: Decoding) -> Result<Usable> {
    let settings = block.settings.level()?.settings(block.settings.recovery_percent);
    if decoding == Decoding::Skip || block.text().is_ok() {
        return Ok(Usable { blocks: vec![block], lost: Vec::new() });
    }
    let codec = block.settings.codec()?;
    let lost = codec.lost_games(&block);
    let restored = codec.restore(&block, true).ok().filter(|(text, _)| block.is_its_text(text) || !lost.is_empty());
    let Some((text, ends)) = restored.filter(|_| decoding == Decoding::Recover) else { return Ok(Usable::default()) };
    let mut chunks = Vec::new();
    for (game, (&start, &end)) in [0].iter().chain(&ends).zip(&ends).enumerate() {
        if lost.binary_search(&game).is_err() {
            Chunk::add_game(&mut chunks, &text[start..end], SHARE_BYTES);
        }
    }
    Ok(Usable { blocks: pack(&chunks, settings, true)?.with_all_games()?, lost })
}
