//! Decompresses an archive to its text, streaming, on any number of threads.

use std::io::{Read, Write};

use super::Summary;
use crate::container::Blocks;
use crate::error::Result;
use crate::parallel;
use crate::warning::{Warning, WarningKind};

/// Writes the exact bytes that were stored, and checks every checksum. 0 threads is one for each
/// core. To verify an archive, give [`std::io::sink`] as the output.
///
/// # Errors
/// [`Error::NotAnArchive`](crate::Error::NotAnArchive), [`Error::Damaged`](crate::Error::Damaged),
/// [`Error::Newer`](crate::Error::Newer) or [`Error::Io`](crate::Error::Io). The blocks before the
/// fault have been written by then.
pub fn decompress(input: impl Read, mut output: impl Write, threads: usize) -> Result<Summary> {
    let mut blocks = Blocks::new(input);
    let mut summary = Summary::default();
    let next = || blocks.next_block().inspect(|block| block.iter().for_each(|block| summary.count(block)));
    parallel::in_order(threads, next, |block| block.original(), |text| Ok(output.write_all(&text)?))?;
    output.flush()?;
    let padding = Some(blocks.padding_bytes).filter(|&bytes| bytes > 0);
    summary.warnings.extend(padding.map(|bytes| Warning { file: None, kind: WarningKind::Padding(bytes) }));
    Ok(Summary { archive_bytes: blocks.offset + blocks.padding_bytes, ..summary })
}
