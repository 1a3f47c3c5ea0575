//! Choices as whole bits, in truncated binary: of five choices, three take two bits and two take
//! three. A power of two is a field of fixed width.

use bitstream_io::{BigEndian, BitRead, BitReader, BitWrite, BitWriter};

use super::Chooser;

/// The width of the short codes, and how many of the first choices get one.
#[inline(always)]
fn short_codes(count: u32) -> (u32, u32) {
    let width = count.ilog2();
    (width, (2 << width) - count)
}

pub(crate) struct BitEncoder {
    writer: BitWriter<Vec<u8>, BigEndian>,
    /// Fields gather here, because one wide write is quicker than many narrow ones.
    pending: u64,
    bits: u64,
}

impl Default for BitEncoder {
    fn default() -> Self {
        Self { writer: BitWriter::new(Vec::new()), pending: 0, bits: 0 }
    }
}

impl BitEncoder {
    pub(crate) fn bits(&self) -> u64 {
        self.bits
    }

    /// Pads the last byte with zeros.
    pub(crate) fn finish(mut self) -> std::io::Result<Vec<u8>> {
        let width = (self.bits % 32) as u32;
        self.writer.write_var(width, self.pending & ((1 << width) - 1))?;
        self.writer.byte_align()?;
        Ok(self.writer.into_writer())
    }
}

impl Chooser for BitEncoder {
    const DECODES: bool = false;

    #[inline(always)]
    fn choose(&mut self, index: u32, count: u32) -> u32 {
        let (width, short) = short_codes(count);
        let (width, code) = if index < short { (width, index) } else { (width + 1, index + short) };
        let filled = self.bits % 32 + u64::from(width);
        self.pending = self.pending << width | u64::from(code);
        self.bits += u64::from(width);
        if filled >= 32 {
            // Writing to a vector cannot fail.
            let _ = self.writer.write::<32, u32>((self.pending >> (filled - 32)) as u32);
        }
        index
    }
}

/// Reads zeros past the end, and remembers that it did.
pub(crate) struct BitDecoder<'a> {
    reader: BitReader<&'a [u8], BigEndian>,
    /// The next bits, from the top down.
    window: u64,
    in_window: u32,
    unread: u64,
    /// Negative once more bits were used than there are.
    unused: i64,
}

impl<'a> BitDecoder<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let unread = bytes.len() as u64 * 8;
        Self { reader: BitReader::new(bytes), window: 0, in_window: 0, unread, unused: unread as i64 }
    }

    pub(crate) fn ran_out(&self) -> bool {
        self.unused < 0
    }

    fn refill(&mut self) {
        let width = self.unread.min(32) as u32;
        let word: u64 = self.reader.read_var(width).unwrap_or(0);
        self.unread -= u64::from(width);
        self.window |= word << (32 - width) << (32 - self.in_window);
        self.in_window += 32;
    }
}

impl Chooser for BitDecoder<'_> {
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
        let bytes = encoder.finish().unwrap();
        assert_eq!(bytes, [0b0001_1011, 0b0111_0000]);
        let mut decoder = BitDecoder::new(&bytes);
        assert_eq!([5; 5].map(|count| decoder.choose(0, count)), [0, 1, 2, 3, 4]);
        assert!(!decoder.ran_out());
        decoder.choose(0, 32);
        assert!(decoder.ran_out());
    }
}
