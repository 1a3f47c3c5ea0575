//! The counts, sizes and warnings that compressing or decompressing reports.

use crate::container::block::Block;
use crate::warning::Warning;

/// What was compressed or restored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The number of games.
    pub games: u64,
    /// The number of mainline plies.
    pub plies: u64,
    /// The games of which some moves are stored as text.
    pub unread_games: u64,
    /// The size of the text.
    pub pgn_bytes: u64,
    /// The size of the archive, or of what was added to it.
    pub archive_bytes: u64,
    /// The bytes spent on moves, with game lengths and variations.
    pub move_bytes: u64,
    /// The part of `move_bytes` that is spent on mainlines and their lengths.
    pub mainline_bytes: u64,
    /// The games that were left out as duplicates.
    pub duplicates: u64,
    /// What was odd about the input. All of it is stored exactly nonetheless.
    pub warnings: Vec<Warning>,
}

impl Summary {
    /// Adds the counts and the size of text that a block's head gives.
    pub(super) fn count_head(&mut self, block: &Block) {
        self.games += block.games as u64;
        self.plies += block.plies;
        self.unread_games += block.unread_games;
        self.pgn_bytes += block.original_bytes();
    }

    pub(super) fn count(&mut self, block: &Block) {
        self.count_head(block);
        if let Some(Ok((sizes, mainlines))) = (block.games > 0).then(|| block.settings.codec()?.sizes(block)) {
            self.move_bytes += sizes.moves;
            self.mainline_bytes += mainlines;
        }
    }
}
