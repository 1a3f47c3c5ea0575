//! Writes an archive anew with a change, block by block. Blocks that need none keep their data.

use std::io::Write;

use super::change::Change;
use crate::container::{Block, MemberWriter, Settings};
use crate::pgn::{Chunk, Holds};
use crate::{ArchiveRef, GameNumber, Options, Result, codec, parallel};

pub(super) struct Rewriter<'a> {
    pub(super) archive: &'a ArchiveRef<'a>,
    pub(super) change: &'a Change<'a>,
    /// The indices of the chosen games, in order.
    pub(super) chosen: &'a [u64],
    pub(super) options: &'a Options,
    pub(super) repack: bool,
    /// Counts of old blocks after which a new block must end.
    pub(super) bounds: &'a [u64],
}

#[derive(Default)]
pub(super) struct Rewritten {
    pub(super) changed_games: u64,
    /// Whether the new archive differs from the old.
    pub(super) differs: bool,
    /// For each new block, the old one whose data it has.
    pub(super) origins: Vec<Option<usize>>,
    /// For some counts of old blocks, among them the bounds, how many new blocks they have become.
    pub(super) counts: Vec<[u64; 2]>,
}

/// Old blocks in a row that are written with the same settings. Only small ones share a run.
struct Run {
    first: usize,
    blocks: Vec<Block>,
    settings: Settings,
}

struct Done {
    /// The old blocks.
    old: std::ops::Range<usize>,
    starts_member: bool,
    blocks: Vec<Block>,
    is_copy: bool,
    differs: bool,
    changed_games: u64,
}

impl Rewriter<'_> {
    /// Those that a block has if it is coded anew. A repack gives all blocks those of the first.
    fn settings(&self, own: Settings, first: Settings) -> Result<(Settings, usize)> {
        let options = self.options.clone().keeping(Some(if self.repack { first } else { own }))?;
        Ok((options.settings(), options.block_bytes()))
    }

    fn chosen_in(&self, block: &Block) -> &[u64] {
        let place = |index: u64| self.chosen.partition_point(|&chosen| chosen < index);
        &self.chosen[place(block.first_index)..place(block.first_index + block.games as u64)]
    }

    /// Appends a block's changed text, and gives how many games have changed.
    fn add_chunks(&self, block: &Block, chunks: &mut Vec<Chunk>) -> Result<u64> {
        let ((text, ends), mut chosen, mut changed) = (block.text()?, self.chosen_in(block), 0);
        if ends.is_empty() {
            chunks.push(Chunk::new(text, Holds::NoGames));
            return Ok(0);
        }
        for (index, (&start, &end)) in (block.first_index..).zip([0].iter().chain(&ends).zip(&ends)) {
            let old = &text[start..end];
            let new;
            let own = match chosen.strip_prefix(&[index]) {
                Some(later) => {
                    (chosen, new) = (later, self.change.apply(old, GameNumber::after(index))?);
                    changed += u64::from(new.as_deref() != Some(old));
                    new.as_deref()
                }
                None => Some(old),
            };
            own.into_iter().for_each(|own| Chunk::add_game(chunks, own, self.options.chunk_bytes));
        }
        Ok(changed)
    }

    fn work(&self, Run { first, mut blocks, settings }: Run, dry_run: bool) -> Result<Done> {
        let (old, starts_member) = (first..first + blocks.len(), !self.repack && blocks[0].number == 0);
        let may_stay = blocks.len() == 1 && blocks[0].settings.level()? == settings.level()?;
        let (mut chunks, mut changed_games) = (Vec::new(), 0);
        for block in blocks.iter().filter(|block| !(may_stay || dry_run) || !self.chosen_in(block).is_empty()) {
            changed_games += self.add_chunks(block, &mut chunks)?;
        }
        let is_copy = may_stay && changed_games == 0 || dry_run;
        let differs = !is_copy || blocks[0].settings.recovery_percent != settings.recovery_percent;
        if is_copy {
            blocks[0].settings.recovery_percent = settings.recovery_percent;
        } else {
            blocks.clear();
            // A block of the best level is too large for the others.
            let (mut rest, most) = (chunks.as_slice(), self.settings(settings, settings)?.1);
            while !rest.is_empty() {
                let sizes = rest.iter().scan(0, |sum, chunk| Some((*sum += chunk.text.len(), *sum).1));
                let count =
                    sizes.take_while(|&sum| sum <= (most + most / 8).min(Block::MOST_TEXT_BYTES)).count().max(1);
                blocks.extend(
                    codec::pack(rest.split_off(..count).unwrap_or_default(), settings, true)?.with_all_games()?,
                );
            }
        }
        Ok(Done { old, starts_member, blocks, is_copy, differs, changed_games })
    }

    /// Without `out`, it only counts the games that would change.
    pub(super) fn write(&self, mut out: Option<&mut dyn Write>) -> Result<Rewritten> {
        let (mut next, mut waiting, mut first_settings) = (0, None::<Block>, None);
        let next_run = || {
            let mut run = None::<Run>;
            while next < self.archive.blocks() {
                let block = waiting.take().map_or_else(|| self.archive.block(next), Ok)?;
                let (settings, most) = self.settings(block.settings, *first_settings.get_or_insert(block.settings))?;
                let run = run.get_or_insert(Run { first: next, blocks: Vec::new(), settings });
                let sizes = || run.blocks.iter().chain([&block]).map(|block| block.text_bytes);
                let joins = self.repack
                    && sizes().sum::<usize>() <= most
                    && sizes().all(|size| size < most / 4 * 3)
                    && !self.bounds.contains(&(next as u64));
                if !run.blocks.is_empty() && !joins {
                    waiting = Some(block);
                    break;
                }
                run.blocks.push(block);
                next += 1;
            }
            Ok(run)
        };
        let (mut rewritten, mut member, dry_run) = (Rewritten::default(), None::<MemberWriter<Vec<u8>>>, out.is_none());
        let mut pass_on = |member: &mut MemberWriter<Vec<u8>>| {
            out.as_mut().map_or(Ok(()), |out| out.write_all(&std::mem::take(&mut member.out)))
        };
        parallel::in_order(
            self.options.threads,
            next_run,
            |run| self.work(run, dry_run),
            |mut done| {
                rewritten.changed_games += done.changed_games;
                rewritten.differs |= done.differs;
                for block in done.blocks.into_iter().filter(|_| !dry_run) {
                    let starts_member = std::mem::take(&mut done.starts_member);
                    if let Some(mut ended) =
                        member.take_if(|member| starts_member || member.settings() != block.settings)
                    {
                        ended.finish()?;
                        pass_on(&mut ended)?;
                    }
                    let member = member.get_or_insert_with(|| MemberWriter::new(Vec::new(), block.settings));
                    member.push(block)?;
                    pass_on(member)?;
                    rewritten.origins.push(done.is_copy.then_some(done.old.start));
                }
                rewritten.counts.push([done.old.end as u64, rewritten.origins.len() as u64]);
                Ok(())
            },
        )?;
        let settings = self.options.clone().keeping(first_settings)?.settings();
        let mut last = member.unwrap_or_else(|| MemberWriter::new(Vec::new(), settings));
        last.finish()?;
        pass_on(&mut last)?;
        Ok(rewritten)
    }
}
