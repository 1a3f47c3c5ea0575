//! Stands in for `models.rs` in the JavaScript package, which downloads a model file when decoding first needs it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::{Error, Result};

const MOVES_BYTES: usize = 1_943_296;
const LOOKAHEAD_BYTES: usize = 3_975_360;

/// The name and the checksum of each download: `moves-1.bin` followed by `counts-1.bin`,
/// and `lookahead-1.bin` followed by `numbers-1.bin`.
const DOWNLOADS: [(&str, u32); 2] = [("default.bin", 0x1585_9527), ("best.bin", 0x6ecc_a952)];
static FILES: [OnceLock<Vec<u8>>; 2] = [const { OnceLock::new() }; _];
static MISSED: AtomicUsize = AtomicUsize::new(usize::MAX);

#[inline(always)]
fn files<const N: usize>(download: usize) -> Option<(&'static [u8; N], &'static [u8])> {
    let Some(files) = FILES[download].get() else {
        MISSED.store(download, Ordering::Relaxed);
        return None;
    };
    files.split_first_chunk()
}

#[inline(always)]
pub(crate) fn moves() -> Option<&'static [u8; MOVES_BYTES]> {
    Some(files(0)?.0)
}

pub(crate) fn counts() -> Option<&'static [u8]> {
    Some(files::<MOVES_BYTES>(0)?.1)
}

pub(crate) fn lookahead() -> Option<&'static [u8; LOOKAHEAD_BYTES]> {
    Some(files(1)?.0)
}

pub(crate) fn numbers() -> Option<&'static [u8]> {
    Some(files::<LOOKAHEAD_BYTES>(1)?.1)
}

/// The name of the download that decoding has needed and lacked since the last call, if any.
pub fn missed_models() -> Option<&'static str> {
    Some(DOWNLOADS.get(MISSED.swap(usize::MAX, Ordering::Relaxed))?.0)
}

/// Installs `files` as the contents of the download `name`.
///
/// # Errors
/// [`Error::Refused`] if the name or the checksum is wrong. With wrong models, sound archives would seem damaged.
pub fn load_models(name: &str, files: Vec<u8>) -> Result<()> {
    let download = DOWNLOADS.iter().position(|&known| known == (name, crc32fast::hash(&files)));
    FILES[download.ok_or_else(|| Error::Refused(format!("{name}, which holds models, is not this package's")))?]
        .get_or_init(|| files);
    Ok(())
}
