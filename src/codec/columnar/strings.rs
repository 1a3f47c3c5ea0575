//! Text that has no structure to use: stored, or packed by zstd.

use crate::bytes::{wire, zstd};

/// zstd's level. Little of a block is such text, so it can be above zstd's default.
const LEVEL: i32 = 6;

/// The length, doubled and plus 1 if a zstd frame follows, and then the frame or the text itself.
pub(super) fn pack(text: &[u8]) -> Vec<u8> {
    let frame =
        (text.len() > 40).then(|| zstd::compress(text, LEVEL).ok()).flatten().filter(|frame| frame.len() < text.len());
    let mut out = Vec::new();
    wire::put(2 * text.len() as u64 + u64::from(frame.is_some()), &mut out);
    out.extend_from_slice(frame.as_deref().unwrap_or(text));
    out
}

pub(super) fn unpack(mut bytes: &[u8], limit: usize) -> Option<Vec<u8>> {
    let head = wire::take(&mut bytes)?;
    let length = usize::try_from(head / 2).ok().filter(|&length| length <= limit)?;
    if head % 2 == 1 { zstd::decompress(bytes, length) } else { Some(bytes.to_vec()) }
        .filter(|text| text.len() == length)
}
