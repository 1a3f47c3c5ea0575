//! A block to its text.

use std::sync::Mutex;

use super::Block;
use crate::Result;
use crate::columns::{self, Columns, Depth, Page};
use crate::parallel::{self, locked};
use crate::pgn::Writer;

/// A block's text, and where each game ends in it.
pub(crate) type Restored = (Vec<u8>, Vec<usize>);

impl Block {
    pub(crate) fn columns(&self) -> Result<Columns<'_>> {
        Columns::new(&self.data, self.settings.coding, self.games, self.text_bytes)?.ok_or_else(|| self.undecodable())
    }

    /// The names of the tags that any of its games has.
    pub(crate) fn tag_names(&self) -> Result<Vec<Vec<u8>>> {
        self.columns()?.tag_names().ok_or_else(|| self.undecodable())
    }

    /// The original text, checked against its checksum.
    pub(crate) fn text(&self) -> Result<Restored> {
        let restored = match self.games {
            0 => columns::unpack_text(&self.data, self.text_bytes).map(|text| (text, Vec::new())),
            _ => self.write_games(&self.columns()?),
        };
        self.checked(restored)
    }

    /// The text of a block that release 1 wrote with a line feed in a tag, if its checksum confirms it.
    pub(super) fn recovered_text(&self) -> Result<Restored> {
        self.checked(self.write_games(&self.columns()?.with_escaped_line_feeds()))
    }

    fn checked(&self, restored: Option<Restored>) -> Result<Restored> {
        let is_right =
            |(text, _): &Restored| text.len() == self.text_bytes && crc32fast::hash(text) == self.text_checksum;
        restored.filter(is_right).ok_or_else(|| self.undecodable())
    }

    fn write_games(&self, columns: &Columns) -> Option<Restored> {
        let (decoder, moves) = columns.open(Depth::Text, &|_| true)?;
        let decoder = Mutex::new(decoder);
        // Each thread's text, and for each of its games the number and the place in that text.
        let write_pages = || {
            let (mut page, mut writer, mut text, mut games) =
                (Page::default(), Writer::default(), Vec::new(), Vec::new());
            while locked(&decoder).next_page(&mut page) {
                moves.mainlines(&mut page, None);
                moves.annotations(&mut page);
                page.whole()?;
                if page.first == 0 {
                    text.reserve_exact(self.text_bytes + 64);
                }
                for (number, game) in (page.first..).zip(page.games()) {
                    let start = text.len();
                    writer
                        .write(&game.entry.game, &game.entry.layout, &mut text)
                        .filter(|()| text.len() <= self.text_bytes)?;
                    games.push((number, start..text.len()));
                }
            }
            Some((text, games))
        };
        let mut shares: Vec<_> = parallel::share(write_pages).into_iter().collect::<Option<_>>()?;
        shares.retain(|(_, games)| !games.is_empty());
        if let [(text, games)] = shares.as_mut_slice() {
            return Some((std::mem::take(text), games.iter().map(|(_, range)| range.end).collect()));
        }
        let mut games: Vec<_> = shares
            .iter()
            .flat_map(|(text, games)| games.iter().map(|(number, range)| (number, &text[range.clone()])))
            .collect();
        games.sort_by_key(|(number, _)| *number);
        let mut text = Vec::with_capacity(self.text_bytes);
        let ends = games
            .into_iter()
            .map(|(_, game)| {
                text.extend_from_slice(game);
                text.len()
            })
            .collect();
        Some((text, ends))
    }
}
