//! Makes blocks that are known to restore: each is decoded again, and compared with its input.
//!
//! The mainlines' bits are left out of this. They are the costly part, and one piece of code both
//! writes and reads them.

use std::sync::Mutex;

use super::columns::{self, Columns, Encoded, Method, Page, Priors};
use super::entropy::Predictor;
use super::moves::Difficulty;
use super::restore::restore;
use crate::Result;
use crate::container::{Block, Settings};
use crate::parallel::{self, locked};
use crate::pgn::{Entry, Writer};

/// How often a run of games is split at one that fails, before all the rest is stored as text.
const MOST_SPLITS: usize = 4;

/// Games, their text, and where each ends in it.
pub(super) struct Run<'a> {
    pub(super) entries: &'a mut [Entry],
    pub(super) text: &'a [u8],
    pub(super) ends: &'a [usize],
}

pub(super) struct BlockEncoder {
    method: Method,
    settings: Settings,
    check: bool,
    columns: fn(&mut [Entry], Method) -> Result<Encoded>,
    pub(super) blocks: Vec<Block>,
    /// The games that did not come back, and are stored as text.
    pub(super) failed_games: u64,
}

impl BlockEncoder {
    pub(super) fn new(method: Method, settings: Settings, check: bool) -> Self {
        let columns = |entries: &mut [Entry], method: Method| {
            columns::encode(entries, method, Priors::built_in(Predictor::Mixed), &mut |_| ())
        };
        Self { method, settings, check, columns, blocks: Vec::new(), failed_games: 0 }
    }

    /// Adds a block that holds no games.
    pub(super) fn add_text(&mut self, text: &[u8]) -> Result<()> {
        let mut block = Block::new(self.settings, text, columns::pack_text(text)?);
        if self.check && !restore(&block, self.method.coding, false).is_ok_and(|(back, _)| back == text) {
            block.data = columns::store_text(text);
        }
        self.blocks.push(block);
        Ok(())
    }

    pub(super) fn add_games(&mut self, run: Run) -> Result<()> {
        self.add_run(run, 0, MOST_SPLITS)
    }

    /// Adds the games of `run`, the first of which starts at `start` in its text.
    fn add_run(&mut self, Run { entries, text, ends }: Run, start: usize, splits: usize) -> Result<()> {
        let Some(&end) = ends.last() else { return Ok(()) };
        let block = (self.columns)(entries, self.method).map(|Encoded { data, difficulties }| {
            let plies = entries.iter().map(|entry| entry.game.plies.len() as u64).sum();
            let unread_games = entries.iter().filter(|entry| entry.game.problem.is_some()).count() as u64;
            (
                Block {
                    games: entries.len(),
                    plies,
                    unread_games,
                    ..Block::new(self.settings, &text[start..end], data)
                },
                difficulties,
            )
        });
        let sound = match &block {
            Ok((block, difficulties)) if self.check => {
                sound_games(block, self.method, difficulties, &Run { entries, text, ends }, start)
            }
            Ok((block, _)) => block.games,
            Err(_) => 0,
        };
        if sound == entries.len() {
            self.blocks.push(block?.0);
            return Ok(());
        }
        let failed = if splits == 0 { 0..entries.len() } else { sound..sound + 1 };
        let (failed_start, failed_end) = (ends[..failed.start].last().map_or(start, |&end| end), ends[failed.end - 1]);
        let (before, splits) = (
            Run { entries: &mut entries[..failed.start], text, ends: &ends[..failed.start] },
            splits.saturating_sub(1),
        );
        self.add_run(before, start, splits)?;
        self.add_text(&text[failed_start..failed_end])?;
        self.failed_games += failed.len() as u64;
        self.add_run(Run { entries: &mut entries[failed.end..], text, ends: &ends[failed.end..] }, failed_end, splits)
    }
}

/// How many of a block's games come back exactly, before the first that does not.
fn sound_games(block: &Block, method: Method, difficulties: &[Vec<Difficulty>], run: &Run, start: usize) -> usize {
    let Ok(block) = Block::parse(block.settings.version, block.payload()) else { return 0 };
    let Some((decoder, moves)) =
        Columns::new(&block, method.coding).ok().and_then(|columns| columns.open_to_check(run.entries, difficulties))
    else {
        return 0;
    };
    let decoder = Mutex::new(decoder);
    let first_fault = || {
        let (mut page, mut writer, mut back) = (Page::default(), Writer::default(), Vec::new());
        while locked(&decoder).next_page(&mut page) {
            moves.copy_mainlines(&mut page, run.entries);
            moves.annotations(&mut page);
            for (number, game) in (page.first..).zip(page.games()) {
                back.clear();
                let original = &run.text[run.ends[..number].last().map_or(start, |&end| end)..run.ends[number]];
                if writer.write(&game.entry.game, &game.entry.layout, &mut back).is_none() || back != original {
                    return number;
                }
            }
            if page.whole().is_none() {
                return page.first + page.games().len();
            }
        }
        block.games
    };
    parallel::share(first_fault).into_iter().min().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pgn::{Fitter, Reader};
    use crate::testing::Habits;

    /// The text that 40 games restore to with a fault planted in their columns, and how many failed.
    fn with_fault(check: bool, columns: fn(&mut [Entry], Method) -> Result<Encoded>) -> (bool, u64) {
        let (text, mut fitter) = (Habits::CLEAN.file(7, 40), Fitter::default());
        let (mut reader, mut entries, mut ends) = (Reader::new(&text, &mut fitter), Vec::new(), Vec::new());
        while let Some(entry) = reader.next() {
            entries.push(entry);
            ends.push(reader.offset);
        }
        entries[17].game.store(MARK);
        let mut encoder =
            BlockEncoder { columns, ..BlockEncoder::new(columns::DEFAULT, crate::Level::Default.settings(0), check) };
        encoder.add_games(Run { entries: &mut entries, text: &text, ends: &ends }).unwrap();
        let back: Result<Vec<_>> = encoder.blocks.iter().map(|block| Ok(block.text()?.0)).collect();
        (back.is_ok_and(|back| back.concat() == text), encoder.failed_games)
    }

    /// Bytes that no tag or comment points to are in no column, so they can mark the game to spoil.
    const MARK: &[u8] = b"spoil";

    fn honest(entries: &mut [Entry], method: Method) -> Result<Encoded> {
        columns::encode(entries, method, Priors::built_in(Predictor::Mixed), &mut |_| ())
    }

    fn wrong_tag(entries: &mut [Entry], method: Method) -> Result<Encoded> {
        let mut entries = entries.to_vec();
        for Entry { game, .. } in entries.iter_mut().filter(|entry| entry.game.bytes.ends_with(MARK)) {
            game.tags[1].value = game.store(b"someone else");
        }
        honest(&mut entries, method)
    }

    #[test]
    fn a_wrong_value_in_a_column_costs_only_its_game() {
        assert_eq!(with_fault(true, honest), (true, 0));
        assert_eq!(with_fault(false, wrong_tag), (false, 0));
        assert_eq!(with_fault(true, wrong_tag), (true, 1));
    }

    #[test]
    fn columns_that_never_decode_become_text() {
        assert_eq!(with_fault(true, |_, _| Ok(Encoded { data: vec![1, 2, 3], difficulties: Vec::new() })), (true, 40));
        assert_eq!(with_fault(false, |_, _| Err(crate::Error::damaged("planted"))), (true, 40));
    }
}
