//! Free text: strings laid end to end, and compressed as a whole by a general method.

use crate::bytes::{ppmd, wire, zstd};
use crate::game::Span;

pub(crate) const STORED: u8 = 0;
pub(crate) const ZSTD: u8 = 1;
pub(crate) const PPMD: u8 = 2;

/// A string ends with a 0. Within a string, a 0 is written as 255, 1 and a 255 as 255, 255.
const ESCAPE: u8 = 255;

pub(crate) fn labelled(method: u8, text: &[u8], data: &[u8]) -> Vec<u8> {
    let mut packed = vec![method];
    wire::put(text.len() as u64, &mut packed);
    packed.extend_from_slice(data);
    packed
}

/// Decompresses a text stream, which is a method byte, the text's length and the data. `None` if it is damaged or the
/// text is longer than `limit` bytes.
pub(crate) fn unpack(packed: &[u8], limit: usize) -> Option<Vec<u8>> {
    let Some((&method, mut data)) = packed.split_first() else { return Some(Vec::new()) };
    let length = usize::try_from(wire::take(&mut data)?).ok().filter(|&length| length <= limit)?;
    let text = match method {
        STORED => data.to_vec(),
        ZSTD => zstd::decompress(data, length)?,
        PPMD => ppmd::decompress(data, length)?,
        _ => return None,
    };
    (text.len() == length).then_some(text)
}

#[derive(Default)]
pub(crate) struct TextStream {
    pub(crate) text: Vec<u8>,
    read: usize,
}

impl TextStream {
    pub(crate) fn new(text: Vec<u8>) -> Self {
        Self { text, read: 0 }
    }

    pub(crate) fn push(&mut self, string: &[u8]) {
        for &byte in string {
            if byte == 0 || byte == ESCAPE {
                self.text.push(ESCAPE);
            }
            self.text.push(byte.max(1));
        }
        self.text.push(0);
    }

    /// Adds the string at `span` of `buffer` to the stream, or if `decodes` appends the stream's next string to
    /// `buffer`. Returns the string's span in `buffer`.
    pub(crate) fn code(&mut self, decodes: bool, buffer: &mut Vec<u8>, span: Span) -> Option<Span> {
        if !decodes {
            self.push(span.of(buffer));
            return Some(span);
        }
        let rest = &self.text[self.read..];
        let start = buffer.len();
        let length = memchr::memchr(0, rest)?;
        self.read += length + 1;
        let mut bytes = rest[..length].iter().copied();
        while let Some(byte) = bytes.next() {
            buffer.push(if byte == ESCAPE && bytes.next()? == 1 { 0 } else { byte });
        }
        Some(Span::since(start, buffer))
    }
}
