//! What an archive holds and where its bytes go.

use std::collections::BTreeMap;

use super::member::Blocks;
use super::seekable::ArchiveRef;
use super::summary::Summary;
use crate::columns::Part;
use crate::{Level, Result};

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
    /// Where the bytes go.
    pub sizes: Sizes,
    /// The bytes of each tag, or pair such as `WhiteElo/BlackElo`, the costliest first.
    pub tags: Vec<(Vec<u8>, u64)>,
}

/// The bytes of an archive by what they hold. They add up to its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sizes {
    /// Moves of mainlines, variations and engine lines, and game lengths.
    pub moves: u64,
    /// Tags.
    pub tags: u64,
    /// Clocks, evaluations and other numbers in comments.
    pub numbers: u64,
    /// The rest of comments, NAGs and the shape of variations.
    pub comments: u64,
    /// Styles and patches, with any text between games.
    pub layout: u64,
    /// What could not be read as chess.
    pub raw: u64,
    /// Parity shards and their headers.
    pub recovery: u64,
    /// Headers, indices, checksums and syndromes.
    pub container: u64,
}

impl ArchiveRef<'_> {
    /// Reads every block and checks its trailer, but decodes no games.
    ///
    /// # Errors
    /// [`Error::Damaged`](crate::Error::Damaged), [`Error::Newer`](crate::Error::Newer) or
    /// [`Error::Io`](crate::Error::Io).
    pub fn info(&self) -> Result<Info> {
        self.read_at(0, |file| {
            let (mut blocks, mut info, mut tags, mut content) =
                (Blocks::new(file), Info::default(), BTreeMap::new(), 0);
            while let Some(block) = blocks.next_block()? {
                info.summary.count(&block);
                (info.blocks, info.level, info.recovery_percent) =
                    (info.blocks + 1, block.settings.level(), block.settings.recovery_percent);
                let mut parts = vec![(Part::Raw, block.data.len())];
                if block.games > 0 {
                    let columns = block.columns()?;
                    parts = Part::ALL.map(|part| (part, columns.bytes_of(part))).to_vec();
                    for (name, bytes) in columns.tag_sizes().ok_or_else(|| block.undecodable())? {
                        *tags.entry(name).or_insert(0) += bytes as u64;
                    }
                }
                for (part, bytes) in parts {
                    content += bytes as u64;
                    *info.sizes.of(part) += bytes as u64;
                }
            }
            (info.summary.archive_bytes, info.sizes.recovery) =
                (blocks.offset + blocks.padding_bytes, blocks.recovery_bytes);
            info.format_version = blocks.version.number();
            info.sizes.container = info.summary.archive_bytes - blocks.recovery_bytes - content;
            info.tags = tags.into_iter().filter(|(_, bytes)| *bytes > 0).collect();
            info.tags.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
            Ok(info)
        })
    }
}

impl Sizes {
    fn of(&mut self, part: Part) -> &mut u64 {
        match part {
            Part::Moves => &mut self.moves,
            Part::Tags => &mut self.tags,
            Part::Numbers => &mut self.numbers,
            Part::Comments => &mut self.comments,
            Part::Layout => &mut self.layout,
            Part::Raw => &mut self.raw,
        }
    }
}
