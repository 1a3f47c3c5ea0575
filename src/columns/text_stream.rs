//! Free text: strings laid end to end, and compressed as a whole by a general method.

use std::io::{Read, Write};

use ppmd_rust::{Ppmd7Decoder, Ppmd7Encoder};

use super::{Level, wire};
use crate::Result;
use crate::game::Span;

const STORED: u8 = 0;
const ZSTD: u8 = 1;
const PPMD: u8 = 2;
const PPMD_ORDER: u32 = 6;
const ZSTD_LEVEL: i32 = 3;
/// Text that zstd leaves at this percentage or more is noise, and text at this or less is mere
/// repetition. PPMd would be slow on the first and no better on either.
const NOISE_PERCENT: usize = 75;
const REPETITION_PERCENT: usize = 2;
/// A string ends with a 0. Within it, 0 and 255 are 255 followed by 1 and 255.
const ESCAPE: u8 = 255;

/// The bytes of PPMd's model, which it starts afresh when they are used up.
fn ppmd_memory(text_bytes: usize) -> u32 {
    text_bytes.clamp(1 << 10, 1 << 20) as u32 * 32
}

/// Compresses any bytes: a method, their length, and the data. No bytes give no bytes.
pub(super) fn pack(text: &[u8], level: Level) -> Result<Vec<u8>> {
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let mut best = (ZSTD, zstd::bulk::compress(text, ZSTD_LEVEL)?);
    let percent = best.1.len() * 100 / text.len();
    if level == Level::Default && (text.len() < 1 << 16 || (REPETITION_PERCENT..NOISE_PERCENT).contains(&percent)) {
        let mut encoder =
            Ppmd7Encoder::new(Vec::new(), PPMD_ORDER, ppmd_memory(text.len())).map_err(std::io::Error::other)?;
        encoder.write_all(text)?;
        let packed = encoder.finish(false)?;
        best = if packed.len() < best.1.len() { (PPMD, packed) } else { best };
    }
    Ok(if best.1.len() < text.len() { labelled(best.0, text, &best.1) } else { store(text) })
}

/// As [`pack`], without compressing.
pub(crate) fn store(text: &[u8]) -> Vec<u8> {
    labelled(STORED, text, text)
}

fn labelled(method: u8, text: &[u8], data: &[u8]) -> Vec<u8> {
    let mut packed = vec![method];
    wire::put(text.len() as u64, &mut packed);
    packed.extend_from_slice(data);
    packed
}

/// `None` if `packed` is not what [`pack`] gives for at most `limit` bytes.
pub(super) fn unpack(packed: &[u8], limit: usize) -> Option<Vec<u8>> {
    let Some((&method, mut data)) = packed.split_first() else { return Some(Vec::new()) };
    let length = usize::try_from(wire::take(&mut data)?).ok().filter(|&length| length <= limit)?;
    let text = match method {
        STORED => data.to_vec(),
        ZSTD => zstd::bulk::decompress(data, length).ok()?,
        PPMD => {
            let mut text = vec![0; length];
            Ppmd7Decoder::new(data, PPMD_ORDER, ppmd_memory(text.len())).ok()?.read_exact(&mut text).ok()?;
            text
        }
        _ => return None,
    };
    (text.len() == length).then_some(text)
}

#[derive(Default)]
pub(super) struct TextStream {
    pub(super) text: Vec<u8>,
    read: usize,
}

impl TextStream {
    pub(super) fn new(text: Vec<u8>) -> Self {
        Self { text, read: 0 }
    }

    /// Writes the string at `span` of `buffer`, or if `decodes` reads the next onto its end.
    pub(super) fn code(&mut self, decodes: bool, buffer: &mut Vec<u8>, span: Span) -> Option<Span> {
        if !decodes {
            for &byte in span.of(buffer) {
                if byte == 0 || byte == ESCAPE {
                    self.text.push(ESCAPE);
                }
                self.text.push(byte.max(1));
            }
            self.text.push(0);
            return Some(span);
        }
        let (rest, start) = (&self.text[self.read..], buffer.len());
        let length = memchr::memchr(0, rest)?;
        self.read += length + 1;
        let mut bytes = rest[..length].iter().copied();
        while let Some(byte) = bytes.next() {
            buffer.push(if byte == ESCAPE && bytes.next()? == 1 { 0 } else { byte });
        }
        Some(Span::since(start, buffer))
    }
}
