//! The items of `best_models.rs` for the JavaScript package, which downloads the files when they are missed.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::moves::lookahead::layout::FILE_BYTES;
use crate::{Error, Result};

/// The two files, one after the other.
static FILES: OnceLock<Vec<u8>> = OnceLock::new();
static WERE_MISSED: AtomicBool = AtomicBool::new(false);
const CHECKSUM: u32 = 0x6ecc_a952;

fn files() -> Option<(&'static [u8; FILE_BYTES], &'static [u8])> {
    if FILES.get().is_none() {
        WERE_MISSED.store(true, Ordering::Relaxed);
    }
    FILES.get()?.split_first_chunk()
}

pub(crate) fn lookahead() -> Option<&'static [u8; FILE_BYTES]> {
    Some(files()?.0)
}

pub(crate) fn numbers() -> Option<&'static [u8]> {
    Some(files()?.1)
}

/// Whether decoding has failed for lack of the models since this was last asked.
pub fn models_were_missed() -> bool {
    WERE_MISSED.swap(false, Ordering::Relaxed)
}

/// Takes `lookahead-1.bin` followed by `numbers-1.bin`.
///
/// # Errors
/// [`Error::Refused`] for any other bytes, with which sound archives would seem damaged.
pub fn load_models(files: Vec<u8>) -> Result<()> {
    if crc32fast::hash(&files) != CHECKSUM {
        return Err(Error::Refused("the file with the models of the best level is not this package's".to_owned()));
    }
    FILES.get_or_init(|| files);
    Ok(())
}
