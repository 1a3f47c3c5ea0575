//! Compresses a text stream by whichever general-purpose method suits it.

use crate::bytes::{ppmd, zstd};
use crate::codec::adaptive::columns::text_stream::{PPMD, STORED, ZSTD, labelled};
use crate::error::Result;

/// Text that zstd leaves at this percentage or more is noise, and text at this or less is mere
/// repetition. PPMd would be slow on the first and no better on either.
const NOISE_PERCENT: usize = 75;
const REPETITION_PERCENT: usize = 2;

/// Compresses any bytes: a method, their length, and the data. No bytes give no bytes.
pub(crate) fn pack(text: &[u8]) -> Result<Vec<u8>> {
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let mut best = (ZSTD, zstd::compress(text, 3)?);
    let percent = best.1.len() * 100 / text.len();
    if text.len() < 1 << 16 || (REPETITION_PERCENT..NOISE_PERCENT).contains(&percent) {
        let packed = ppmd::compress(text)?;
        best = if packed.len() < best.1.len() { (PPMD, packed) } else { best };
    }
    Ok(if best.1.len() < text.len() { labelled(best.0, text, &best.1) } else { store(text) })
}

/// As [`pack`], without compressing.
pub(crate) fn store(text: &[u8]) -> Vec<u8> {
    labelled(STORED, text, text)
}
