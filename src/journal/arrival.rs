//! Whether a game arrived in the archive before its recorder was killed.

use crate::error::Result;
use crate::files::Appender;

/// Where a journal says that its game was going.
#[derive(Clone, Copy)]
pub(crate) enum ArchiveOffset {
    /// An offset in the archive's text, which repacking leaves as it is.
    Text(u64),
    /// An offset in the archive's file, from the `commit` line that journals of format 1 have in place of `save`.
    File(u64),
}

impl ArchiveOffset {
    /// Whether the game `pgn` is in the archive at this offset.
    pub(super) fn holds(self, pgn: &[u8], archive: &mut Appender) -> Result<bool> {
        match self {
            Self::Text(offset) => Ok(archive.text_from(offset)?.starts_with(pgn)),
            Self::File(offset) if offset == archive.contents.end || archive.contents.members.contains(&offset) => {
                let block = archive.contents.blocks.partition_point(|&start| start < offset);
                Ok(archive.text_of(block)?.ends_with(pgn))
            }
            // The archive has been repacked, so the game may be anywhere.
            Self::File(_) => {
                for block in (0..archive.contents.blocks.len()).rev() {
                    if memchr::memmem::find(&archive.text_of(block)?, pgn).is_some() {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }
}
