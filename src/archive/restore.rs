//! A block to its text.

use super::Block;
use crate::Result;
use crate::columns::{self, Columns, Depth, Page};
use crate::pgn::Writer;

/// A block's text, and where each game ends in it.
pub(crate) type Restored = (Vec<u8>, Vec<usize>);

impl Block {
    pub(crate) fn columns(&self) -> Result<Columns<'_>> {
        Columns::new(&self.data, self.settings.coding, self.games, self.text_bytes).ok_or_else(|| self.undecodable())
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
        let (mut decoder, moves) = columns.open(Depth::Text, &|_| true)?;
        let (mut text, mut ends) = (Vec::with_capacity(self.text_bytes + 64), Vec::new());
        let (mut page, mut writer) = (Page::default(), Writer::default());
        while decoder.next_page(&mut page) {
            moves.mainlines(&mut page);
            moves.annotations(&mut page);
            page.whole()?;
            for game in page.games() {
                writer
                    .write(&game.entry.game, &game.entry.layout, &mut text)
                    .filter(|()| text.len() <= self.text_bytes)?;
                ends.push(text.len());
            }
        }
        Some((text, ends))
    }
}
