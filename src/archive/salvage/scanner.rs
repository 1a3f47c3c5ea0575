//! Finds the whole frames in a damaged archive.

use std::io::Read;

use crate::container::frame::{self, Frame, HEADER_BYTES, Header, MAGIC};
use crate::container::trailer;
use crate::error::{Error, Result};

const READ_BYTES: usize = 1 << 16;
/// After this many overlapping frames with bad payloads, no further frame is tried within the bytes that they claim.
/// That keeps the time linear in the size of the archive.
const MOST_OVERLAPS: usize = 16;

pub(super) struct Scanner<R> {
    input: R,
    mends: bool,
    buffer: Vec<u8>,
    /// How many bytes of `buffer` have been consumed. `offset` is where in the archive the next byte lies.
    used: usize,
    pub(super) offset: u64,
    /// The furthest offset that a frame with a bad payload claims to reach. `overlaps` counts such frames while they
    /// overlap.
    bad_until: u64,
    overlaps: usize,
}

impl<R: Read> Scanner<R> {
    /// With `mends`, a frame with one flipped bit in its header or its payload counts as whole.
    pub(super) fn new(input: R, mends: bool) -> Self {
        Self { input, mends, buffer: Vec::new(), used: 0, offset: 0, bad_until: 0, overlaps: 0 }
    }

    /// The next `length` bytes, or as many as there are.
    fn peek(&mut self, length: usize) -> Result<&mut [u8]> {
        if self.buffer.len() - self.used < length {
            self.buffer.drain(..std::mem::take(&mut self.used));
            self.input.by_ref().take((length - self.buffer.len() + READ_BYTES) as u64).read_to_end(&mut self.buffer)?;
        }
        let end = self.buffer.len().min(self.used + length);
        Ok(&mut self.buffer[self.used..end])
    }

    fn advance(&mut self, length: usize) {
        self.used += length;
        self.offset += length as u64;
    }

    pub(super) fn next_frame(&mut self) -> Result<Option<Frame>> {
        while !self.peek(HEADER_BYTES)?.is_empty() {
            if let Some(frame) = self.frame_here()? {
                return Ok(Some(frame));
            }
            let ahead = &self.buffer[self.used + 1..];
            let found = ahead.array_windows().position(may_be_magic);
            let skipped = 1 + found.unwrap_or(ahead.len().saturating_sub(MAGIC.len()));
            self.advance(skipped);
        }
        Ok(None)
    }

    fn frame_here(&mut self) -> Result<Option<Frame>> {
        let holds = if self.mends { trailer::mend } else { |covered: &mut [u8]| trailer::is_intact(covered) };
        self.overlaps = if self.offset < self.bad_until { self.overlaps } else { 0 };
        let mut bytes = self.peek(HEADER_BYTES)?.to_vec();
        if bytes.len() < HEADER_BYTES || !holds(&mut bytes) || self.overlaps >= MOST_OVERLAPS {
            return Ok(None);
        }
        let header = match Header::parse(&bytes) {
            Err(error @ Error::Newer(_)) => return Err(error),
            Err(_) => return Ok(None),
            Ok(header) => header,
        };
        let size = frame::size(header.payload_bytes);
        let bytes = self.peek(size)?;
        if bytes.len() == size && holds(&mut bytes[HEADER_BYTES..]) {
            let payload = bytes[HEADER_BYTES..][..header.payload_bytes].to_vec();
            self.advance(size);
            return Ok(Some(Frame { version: header.version, kind: header.kind, payload }));
        }
        self.bad_until = self.bad_until.max(self.offset + size as u64);
        self.overlaps += 1;

        Ok(None)
    }
}

/// Whether four bytes are the magic number of a frame, or differ from it in one bit.
fn may_be_magic(bytes: &[u8; 4]) -> bool {
    let difference = u32::from_le_bytes(*bytes) ^ u32::from_le_bytes(*MAGIC);
    difference & difference.wrapping_sub(1) == 0
}
