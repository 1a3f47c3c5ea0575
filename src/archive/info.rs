//! What an archive holds and where its bytes go.

use std::collections::BTreeMap;

use super::summary::Summary;
use crate::codec::{Level, Sizes};
use crate::container::{ArchiveRef, Blocks};
use crate::error::Result;

/// What an archive holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The version of its format. If its members differ, the latest.
    pub format_version: u8,
    /// Its games, plies and sizes.
    pub summary: Summary,
    /// The number of blocks.
    pub blocks: u64,
    /// The level of the last block.
    pub level: Level,
    /// The share of recovery data of the last block.
    pub recovery_percent: u8,
    /// How many of its bytes go to moves, tags, comments and so on.
    pub sizes: Sizes,
    /// The bytes of each tag, or pair such as `WhiteElo/BlackElo`, the costliest first.
    pub tags: Vec<(Vec<u8>, u64)>,
}

impl ArchiveRef<'_> {
    /// Sums the counts and sizes in the blocks' heads, and gives the level of the last block. It reads only the start
    /// of each block, and so does not verify the blocks' checksums.
    #[cfg(feature = "cli")]
    pub(crate) fn outline(&self) -> Result<(Summary, Level)> {
        let archive_bytes = self.read_at(0, |file| Ok(file.seek(std::io::SeekFrom::End(0))?))?;
        let mut summary = Summary { archive_bytes, ..Summary::default() };
        let mut level = Level::default();
        for number in 0..self.blocks() {
            let head = self.head(number)?;
            summary.count_head(&head);
            level = head.settings.level()?;
        }
        Ok((summary, level))
    }

    /// Reads every block and checks its trailer, but decodes no games.
    ///
    /// # Errors
    /// [`Error::Damaged`](crate::Error::Damaged), [`Error::Newer`](crate::Error::Newer) or
    /// [`Error::Io`](crate::Error::Io).
    pub fn info(&self) -> Result<Info> {
        self.read_at(0, |file| {
            let mut blocks = Blocks::new(file);
            let mut info = Info::default();
            let mut tags = BTreeMap::new();
            while let Some(block) = blocks.next_block()? {
                info.summary.count(&block);
                (info.blocks, info.level, info.recovery_percent) =
                    (info.blocks + 1, block.settings.level()?, block.settings.recovery_percent);
                let mut sizes = Sizes { raw: block.data.len() as u64, ..Sizes::default() };
                if block.games > 0 {
                    sizes = block.settings.codec()?.sizes(&block)?.0;
                    for (name, bytes) in block.settings.codec()?.tag_sizes(&block)? {
                        *tags.entry(name).or_insert(0) += bytes as u64;
                    }
                }
                info.sizes.add(sizes);
            }
            info.summary.archive_bytes = blocks.offset + blocks.padding_bytes;
            info.sizes.recovery = blocks.recovery_bytes;
            info.format_version = blocks.version.number();
            let Sizes { moves, tags: in_tags, numbers, comments, layout, raw, recovery, .. } = info.sizes;
            info.sizes.container = info
                .summary
                .archive_bytes
                .saturating_sub(moves + in_tags + numbers + comments + layout + raw + recovery);
            info.tags = tags.into_iter().filter(|(_, bytes)| *bytes > 0).collect();
            info.tags.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
            Ok(info)
        })
    }
}
