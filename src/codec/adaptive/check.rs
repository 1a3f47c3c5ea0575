//! Makes blocks that are known to restore: each is decoded again, and compared with its input.
//!
//! The check does not decode the mainlines: it copies them from the input. They are the costly part, and one piece of
//! code both writes and reads them.

use std::sync::Mutex;

use super::columns::{self, Columns, Encoded, Method, Page, Priors};
use super::entropy::Predictor;
use super::moves::Difficulty;
use super::restore::restore;
use crate::container::{Block, Settings};
use crate::error::Result;
use crate::parallel::{self, locked};
use crate::pgn::{Chunk, Entry, Holds, Writer};

/// Parsed games, their PGN text, and the offset in that text at which each game ends.
pub(super) struct GamesWithText<'a> {
    pub(super) entries: &'a mut [Entry],
    pub(super) text: &'a [u8],
    pub(super) ends: &'a [usize],
}

pub(super) struct BlockEncoder {
    method: Method,
    settings: Settings,
    check: bool,
    columns: fn(&mut [Entry], Method) -> Result<Encoded>,
    pub(super) blocks: Vec<Result<Block, Chunk>>,
}

impl BlockEncoder {
    pub(super) fn new(method: Method, settings: Settings, check: bool) -> Self {
        let columns = |entries: &mut [Entry], method: Method| {
            columns::encode(entries, method, Priors::built_in(Predictor::Mixed), &mut |_| ())
        };
        Self { method, settings, check, columns, blocks: Vec::new() }
    }

    /// Adds a block that holds no games.
    pub(super) fn add_text(&mut self, text: &[u8]) -> Result<()> {
        let mut block = Block::new(self.settings, text, columns::pack_text(text)?);
        if self.check && !restore(&block, self.method.coding, false).is_ok_and(|(back, _)| back == text) {
            block.data = columns::store_text(text);
        }
        self.blocks.push(Ok(block));
        Ok(())
    }

    pub(super) fn add_games(&mut self, run: GamesWithText) {
        if run.entries.is_empty() {
            return;
        }
        let block = (self.columns)(run.entries, self.method).ok().and_then(|Encoded { data, difficulties }| {
            let plies = run.entries.iter().map(|entry| entry.game.plies.len() as u64).sum();
            let unread_games = run.entries.iter().filter(|entry| entry.game.problem.is_some()).count() as u64;
            let block =
                Block { games: run.entries.len(), plies, unread_games, ..Block::new(self.settings, run.text, data) };
            (!self.check || restores(&block, self.method, &difficulties, &run)).then_some(block)
        });
        self.blocks.push(block.ok_or_else(|| Chunk::new(run.text.to_vec(), Holds::Games(run.ends.to_vec()))));
    }
}

/// Whether all games of a block come back exactly.
fn restores(block: &Block, method: Method, difficulties: &[Vec<Difficulty>], run: &GamesWithText) -> bool {
    let Ok(block) = Block::parse(block.settings.version, block.payload()) else { return false };
    let Some((decoder, moves)) =
        Columns::new(&block, method.coding).ok().and_then(|columns| columns.open_to_check(run.entries, difficulties))
    else {
        return false;
    };
    let decoder = Mutex::new(decoder);
    let check_pages = || {
        let mut page = Page::default();
        let mut writer = Writer::default();
        let mut back = Vec::new();
        while locked(&decoder).next_page(&mut page) {
            moves.copy_mainlines(&mut page, run.entries);
            moves.annotations(&mut page);
            for (number, game) in (page.first..).zip(page.games()) {
                back.clear();
                let original = &run.text[run.ends[..number].last().map_or(0, |&end| end)..run.ends[number]];
                if writer.write(&game.entry.game, &game.entry.layout, &mut back).is_none() || back != original {
                    return false;
                }
            }
            if page.whole().is_none() {
                return false;
            }
        }
        true
    };
    parallel::share(check_pages).into_iter().all(|is_sound| is_sound)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pgn::{Fitter, Reader};
    use crate::testing::Habits;

    /// Compresses 40 games with `columns`, which may plant a fault, and restores their text. `None` if the encoder
    /// gives their block up.
    fn with_fault(check: bool, columns: fn(&mut [Entry], Method) -> Result<Encoded>) -> Option<Result<Vec<u8>>> {
        let text = Habits::CLEAN.file(7, 40);
        let mut fitter = Fitter::default();
        let mut reader = Reader::new(&text, &mut fitter);
        let mut entries = Vec::new();
        let mut ends = Vec::new();
        while let Some(entry) = reader.next() {
            entries.push(entry);
            ends.push(reader.offset);
        }
        entries[17].game.store(MARK);
        let mut encoder =
            BlockEncoder { columns, ..BlockEncoder::new(columns::DEFAULT, crate::Level::Default.settings(0), check) };
        encoder.add_games(GamesWithText { entries: &mut entries, text: &text, ends: &ends });
        Some(encoder.blocks.remove(0).ok()?.text().map(|(text, _)| text))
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
    fn the_check_finds_a_wrong_value_in_a_column() {
        assert!(with_fault(true, honest).unwrap().unwrap() == Habits::CLEAN.file(7, 40));
        assert!(with_fault(false, wrong_tag).unwrap().is_err());
        assert!(with_fault(true, wrong_tag).is_none());
    }

    #[test]
    fn columns_that_never_decode_are_given_up() {
        assert!(with_fault(true, |_, _| Ok(Encoded { data: vec![1, 2, 3], difficulties: Vec::new() })).is_none());
        assert!(with_fault(false, |_, _| Err(crate::Error::damaged("planted"))).is_none());
    }
}
