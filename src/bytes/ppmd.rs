//! PPMd variant H as in 7z, with the settings that archives use.

use std::io::{self, Read, Write};

use ppmd_rust::{Ppmd7Decoder, Ppmd7Encoder};

const ORDER: u32 = 6;

/// The model's memory in bytes, for a text of this length. The model starts afresh when that memory is full.
fn memory(text_bytes: usize) -> u32 {
    text_bytes.clamp(1 << 10, 1 << 20) as u32 * 32
}

/// Compresses `text` without an end marker. The data always starts with a zero byte, which tells it from a zstd frame.
pub(crate) fn compress(text: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = Ppmd7Encoder::new(Vec::new(), ORDER, memory(text.len())).map_err(io::Error::other)?;
    encoder.write_all(text)?;
    encoder.finish(false)
}

pub(crate) fn decompress(data: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut text = vec![0; length];
    Ppmd7Decoder::new(data, ORDER, memory(length)).ok()?.read_exact(&mut text).ok()?;
    Some(text)
}
