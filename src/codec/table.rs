//! The one table from a block's version and IDs to its codec.

use super::adaptive::{self, BEST, DEFAULT, FAST};
use super::columnar::{self, COLUMNAR};
use super::{BlockCodec, Level, Restored};
use crate::container::{Block, Settings, Version};
use crate::error::{Error, Result};
use crate::pgn::Chunk;

/// Each codec with its format version, its IDs and its level. A level writes new archives with its first row. Adding to
/// an archive keeps to the level of that archive's row.
static CODECS: &[(Version, [u64; 2], Level, &dyn BlockCodec)] = &[
    (Version::Three, [5, 0], Level::Fast, &COLUMNAR),
    (Version::Two, [2, 1], Level::Default, &DEFAULT),
    (Version::Two, [4, 2], Level::Best, &BEST),
    // A block is of format 4 only if it needs that, as for UTF-16.
    (Version::Four, [5, 0], Level::Fast, &COLUMNAR),
    (Version::Four, [2, 1], Level::Default, &DEFAULT),
    (Version::Four, [4, 2], Level::Best, &BEST),
    (Version::Two, [3, 1], Level::Fast, &FAST),
    (Version::Two, [3, 0], Level::Fast, &FAST.game_by_game()),
    (Version::Two, [2, 0], Level::Default, &DEFAULT.game_by_game()),
    (Version::Two, [1, 1], Level::Fast, &adaptive::PIECE),
    (Version::Two, [1, 0], Level::Fast, &adaptive::PIECE.game_by_game()),
    (Version::One, [1, 1], Level::Fast, &adaptive::PIECE.in_format_1()),
    (Version::One, [2, 1], Level::Default, &DEFAULT.in_format_1()),
];

impl Level {
    pub(crate) fn settings(self, recovery_percent: u8) -> Settings {
        let &(version, ids, ..) = CODECS.iter().find(|row| row.2 == self).unwrap_or(&CODECS[0]);
        Settings { version, ids, recovery_percent }
    }
}

impl Settings {
    fn row(self) -> Result<(Level, &'static dyn BlockCodec)> {
        let row = CODECS.iter().find(|row| (row.0, row.1) == (self.version, self.ids));
        row.map(|row| (row.2, row.3)).ok_or_else(|| Error::Newer(format!("codec {}.{}", self.ids[0], self.ids[1])))
    }

    pub(crate) fn codec(self) -> Result<&'static dyn BlockCodec> {
        Ok(self.row()?.1)
    }

    pub(crate) fn level(self) -> Result<Level> {
        Ok(self.row()?.0)
    }
}

/// Packs the games of `chunk` for an index, in the codec that is quickest to search.
pub(crate) fn pack_for_index(chunk: Chunk) -> Result<Vec<Block>> {
    super::check::pack_with(&columnar::FOR_INDEX, &[chunk], Level::Fast.settings(0), true)?.with_all_games()
}

impl Block {
    /// The exact bytes that were stored.
    pub(crate) fn original(&self) -> Result<Vec<u8>> {
        let text = self.text()?.0;
        let Some(utf16) = self.utf16 else { return Ok(text) };
        let original = utf16.form.encode(&text).filter(|original| original.len() as u64 == self.original_bytes());
        original.ok_or_else(|| self.undecodable())
    }

    /// The text, checked against its checksum. What was UTF-16 is UTF-8 here.
    pub(crate) fn text(&self) -> Result<Restored> {
        let restored = self.settings.codec()?.restore(self, false)?;
        if self.is_its_text(&restored.0) {
            Ok(restored)
        } else {
            Err(self.undecodable_for(&"the text does not have its checksum"))
        }
    }
}
