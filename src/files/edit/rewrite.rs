//! Writes an archive anew with a change, block by block. Blocks that need none keep their data.

use std::io::Write;

use super::change::Change;
use crate::archive::Options;
use crate::container::{ArchiveRef, Block, MemberWriter, Settings};
use crate::error::Result;
use crate::files::follow::Identity;
use crate::game::GameNumber;
use crate::pgn::{self, Chunk, Holds};
use crate::{codec, parallel};

pub(super) struct Rewriter<'a> {
    pub(super) archive: &'a ArchiveRef<'a>,
    pub(super) change: &'a Change<'a>,
    /// The indices of the chosen games, in order.
    pub(super) chosen: &'a [u64],
    pub(super) options: &'a Options,
    pub(super) repack: bool,
    /// Positions in the old archive, as counts of blocks, that no new block may span. Followers' notes refer to them.
    pub(super) bounds: &'a [u64],
    /// From the game with this index on, a follower may have added games without recording them in its note.
    pub(super) first_unnoted: u64,
}

#[derive(Default)]
pub(super) struct Rewritten {
    pub(super) changed_games: u64,
    /// Whether the new archive differs from the old.
    pub(super) differs: bool,
    /// For each new block, the old block that it is a copy of. `None` for a block that was coded anew.
    pub(super) origins: Vec<Option<usize>>,
    /// Pairs of a count of old blocks and the count of new blocks that they have become. There is a pair for the end of
    /// each group, and so for each of `Rewriter::bounds`.
    pub(super) counts: Vec<[u64; 2]>,
    /// The index and the former identity of each game from `first_unnoted` on that a follower would no longer know.
    pub(super) unnoted: Vec<(u64, Identity)>,
}

/// Consecutive old blocks that are rewritten together, with the same settings. Only a repack puts several in a group,
/// and only small ones.
struct BlockGroup {
    first: usize,
    blocks: Vec<Block>,
    settings: Settings,
}

struct Done {
    /// The numbers of the old blocks that `blocks` replace.
    old: std::ops::Range<usize>,
    starts_member: bool,
    blocks: Vec<Block>,
    /// Whether the byte order mark of UTF-16 stood before games that are all deleted.
    lost_mark: bool,
    is_copy: bool,
    differs: bool,
    changed_games: u64,
    unnoted: Vec<(u64, Identity)>,
}

/// The text of some blocks after the change.
#[derive(Default)]
struct Changed {
    chunks: Vec<Chunk>,
    games: u64,
    unnoted: Vec<(u64, Identity)>,
}

impl Rewriter<'_> {
    /// The settings that a block with the settings `own` gets if it is coded anew, and the bytes of text in a full
    /// block. After a repack, all blocks have as much recovery data as any had.
    fn settings(&self, mut own: Settings) -> Result<(Settings, usize)> {
        if self.repack {
            own.recovery_percent = self.archive.most_recovery_percent;
        }
        let options = self.options.clone().keeping(Some(own))?;
        Ok((options.settings(), options.block_bytes()))
    }

    fn is_chosen(&self, index: u64) -> bool {
        self.chosen.binary_search(&index).is_ok()
    }

    fn chosen_in(&self, block: &Block) -> &[u64] {
        let place = |index: u64| self.chosen.partition_point(|&chosen| chosen < index);
        &self.chosen[place(block.first_index)..place(block.first_index + block.games as u64)]
    }

    fn add_block(&self, block: &Block, changed: &mut Changed) -> Result<()> {
        let (text, ends) = block.text()?;
        if ends.is_empty() {
            changed.chunks.push(Chunk::new(text, Holds::NoGames));
            return Ok(());
        }
        // What a deleted game's text held for the next game, such as a comment before that game's tags.
        let mut heading: &[u8] = &[];
        for (index, (&start, &end)) in (block.first_index..).zip([0].iter().chain(&ends).zip(&ends)) {
            let old = &text[start..end];
            let new = match self.is_chosen(index) {
                true => self.change.apply(old, GameNumber::after(index))?,
                false => Some([heading, old].concat()),
            };
            if self.is_chosen(index) && new.as_deref() != Some(old) {
                changed.games += 1;
                let former = (index >= self.first_unnoted).then(|| Identity::of_text(old));
                let former = former.filter(|&former| new.as_deref().map(Identity::of_text) != Some(former));
                changed.unnoted.extend(former.map(|former| (index, former)));
            }
            let hands_on = new.is_none() && !self.is_chosen(index + 1);
            heading = if hands_on { &old[pgn::start_of_next_games_text(old)..] } else { &[] };
            new.into_iter().for_each(|new| Chunk::add_game(&mut changed.chunks, &new, self.options.chunk_bytes));
        }
        // The next game is in another block. The text meant for it is kept as a chunk of its own, so that the other
        // block need not be coded anew.
        changed.chunks.extend((!heading.is_empty()).then(|| Chunk::new(heading.to_vec(), Holds::NoGames)));
        Ok(())
    }

    fn work(&self, BlockGroup { first, mut blocks, settings }: BlockGroup, dry_run: bool) -> Result<Done> {
        let old = first..first + blocks.len();
        let starts_member = !self.repack && blocks[0].number == 0;
        let may_stay = blocks.len() == 1 && blocks[0].settings.level()? == settings.level()?;
        let mut changed = Changed::default();
        for block in blocks.iter().filter(|block| !(may_stay || dry_run) || !self.chosen_in(block).is_empty()) {
            self.add_block(block, &mut changed)?;
        }
        let Changed { mut chunks, games: changed_games, unnoted } = changed;
        let utf16 = blocks[0].utf16.map(|utf16| utf16.form);
        Chunk::set_utf16(&mut chunks, utf16);
        let is_copy = may_stay && changed_games == 0 || dry_run;
        let differs = !is_copy || blocks[0].settings.recovery_percent != settings.recovery_percent;
        if is_copy {
            blocks[0].settings.recovery_percent = settings.recovery_percent;
        } else {
            blocks.clear();
            // The text may need several blocks, since one of the best level holds more than the other levels allow.
            let mut rest = chunks.as_slice();
            let most = self.settings(settings)?.1;
            while !rest.is_empty() {
                let sizes = rest.iter().scan(0, |sum, chunk| Some((*sum += chunk.text.len(), *sum).1));
                let count =
                    sizes.take_while(|&sum| sum <= (most + most / 8).min(Block::MOST_TEXT_BYTES)).count().max(1);
                blocks.extend(
                    codec::pack(rest.split_off(..count).unwrap_or_default(), settings, true)?.with_all_games()?,
                );
            }
        }
        let lost_mark = blocks.is_empty() && utf16.is_some_and(|form| form.has_mark);
        Ok(Done { old, starts_member, blocks, lost_mark, is_copy, differs, changed_games, unnoted })
    }

    /// Writes the changed archive to `out`. Without `out`, it only counts the games that would change.
    pub(super) fn write(&self, mut out: Option<&mut dyn Write>) -> Result<Rewritten> {
        let mut next = 0;
        let mut waiting = None::<Block>;
        let mut first_settings = None;
        let next_group = || {
            let mut group = None::<BlockGroup>;
            while next < self.archive.blocks() {
                let block = waiting.take().map_or_else(|| self.archive.block(next), Ok)?;
                let (settings, most) = self.settings(block.settings)?;
                first_settings.get_or_insert(settings);
                let group = group.get_or_insert(BlockGroup { first: next, blocks: Vec::new(), settings });
                let sizes = || group.blocks.iter().chain([&block]).map(|block| block.text_bytes);
                let joins = self.repack
                    && settings == group.settings
                    && group.blocks.iter().chain([&block]).all(|block| block.utf16.is_none())
                    && sizes().sum::<usize>() <= most
                    && sizes().all(|size| size < most / 4 * 3)
                    && !self.bounds.contains(&(next as u64));
                if !group.blocks.is_empty() && !joins {
                    waiting = Some(block);
                    break;
                }
                group.blocks.push(block);
                next += 1;
            }
            Ok(group)
        };
        let mut rewritten = Rewritten::default();
        let mut member = None::<MemberWriter<Vec<u8>>>;
        let dry_run = out.is_none();
        let mut lacks_mark = false;
        let mut pass_on = |member: &mut MemberWriter<Vec<u8>>| {
            out.as_mut().map_or(Ok(()), |out| out.write_all(&std::mem::take(&mut member.out)))
        };
        parallel::in_order(
            self.options.threads,
            next_group,
            |group| self.work(group, dry_run),
            |mut done| {
                rewritten.changed_games += done.changed_games;
                rewritten.differs |= done.differs;
                rewritten.unnoted.append(&mut done.unnoted);
                rewritten.origins.extend(dry_run.then_some(None));
                lacks_mark |= done.lost_mark;
                for mut block in done.blocks.into_iter().filter(|_| !dry_run) {
                    if let (true, Some(utf16)) = (std::mem::take(&mut lacks_mark), &mut block.utf16) {
                        utf16.form.has_mark = true;
                    }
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
