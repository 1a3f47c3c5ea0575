//! Choices as whole bits, in truncated binary: of five choices, three take two bits and two take
//! three. A power of two is a field of fixed width.

use super::{Coder, CoderPair, Encoder};

pub(crate) struct Bits;

impl CoderPair for Bits {
    type Encoder = BitEncoder;
    type Decoder<'a> = BitDecoder<'a>;

    fn decoder(bytes: &[u8]) -> BitDecoder<'_> {
        BitDecoder::new(bytes)
    }
}

/// The width of the short codes, and how many of the first choices get one.
#[inline(always)]
fn short_codes(count: u32) -> (u32, u32) {
    let width = count.ilog2();
    (width, (2 << width) - count)
}

#[derive(Default)]
pub(crate) struct BitEncoder {
    bytes: Vec<u8>,
    /// Fields gather here, because one wide write is quicker than many narrow ones.
    pending: u64,
    bits: u64,
}

impl BitEncoder {
    pub(crate) fn bits(&self) -> u64 {
        self.bits
    }
}

impl Encoder for BitEncoder {
    /// Pads the last byte with zeros.
    fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(((self.pending << (32 - self.bits % 32)) as u32).to_be_bytes());
        self.bytes.truncate(self.bits.div_ceil(8) as usize);
        self.bytes
    }
}

impl Coder for BitEncoder {
    const DECODES: bool = false;

    #[inline(always)]
    fn choose(&mut self, index: u32, count: u32) -> u32 {
        let (width, short) = short_codes(count);
        let (width, code) = if index < short { (width, index) } else { (width + 1, index + short) };
        let filled = self.bits % 32 + u64::from(width);
        self.pending = self.pending << width | u64::from(code);
        self.bits += u64::from(width);
        if filled >= 32 {
            self.bytes.extend(((self.pending >> (filled - 32)) as u32).to_be_bytes());
        }
        index
    }
}

/// Reads zeros past the end, and remembers that it did.
pub(crate) struct BitDecoder<'a> {
    unread: &'a [u8],
    /// The next bits, from the top down.
    window: u64,
    in_window: u32,

    /// Negative once more bits were used than there are.
    unused: i64,
}

impl<'a> BitDecoder<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { unread: bytes, window: 0, in_window: 0, unused: bytes.len() as i64 * 8 }
    }

    pub(crate) fn ran_out(&self) -> bool {
        self.unused < 0
    }

    fn refill(&mut self) {
        self.window |= u64::from(super::range::take_word(&mut self.unread)) << (32 - self.in_window);
        self.in_window += 32;
    }
}

impl Coder for BitDecoder<'_> {
    const DECODES: bool = true;

    #[inline(always)]
    fn choose(&mut self, _: u32, count: u32) -> u32 {
        if self.in_window < 32 {
            self.refill();
        }
        let (width, short) = short_codes(count);
        let long = (self.window >> (63 - width)) as u32;
        let (width, index) = if long >> 1 < short { (width, long >> 1) } else { (width + 1, long - short) };
        self.window <<= width;
        self.in_window -= width;
        self.unused -= i64::from(width);
        index
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn five_choices_are_00_01_10_110_111() {
        let mut encoder = BitEncoder::default();
        for index in 0..5 {
            encoder.choose(index, 5);
            encoder.choose(0, 1);
        }
        let bytes = encoder.finish();
        assert_eq!(bytes, [0b0001_1011, 0b0111_0000]);
        let mut decoder = BitDecoder::new(&bytes);
        assert_eq!([5; 5].map(|count| decoder.choose(0, count)), [0, 1, 2, 3, 4]);
        assert!(!decoder.ran_out());
        decoder.choose(0, 32);
        assert!(decoder.ran_out());
    }
}
