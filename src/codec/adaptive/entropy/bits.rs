//! Choices as whole bits, in truncated binary: of five choices, three take two bits and two take
//! three. A power of two is a field of fixed width.

use bitstream_io::{BigEndian, BitRead, BitReader, BitWrite, BitWriter};

use super::{Coder, Encoder};

/// The width of the short codes, and how many of the first choices get one.
fn short_codes(count: u32) -> (u32, u32) {
    let width = count.ilog2();
    (width, (2 << width) - count)
}

/// Writes choices as whole bits. Writing to memory cannot fail, so the writer's errors are dropped.
pub(crate) struct BitEncoder {
    writer: BitWriter<Vec<u8>, BigEndian>,
    bits: u64,
}

impl Default for BitEncoder {
    fn default() -> Self {
        Self { writer: BitWriter::new(Vec::new()), bits: 0 }
    }
}

impl BitEncoder {
    pub(crate) fn bits(&self) -> u64 {
        self.bits
    }
}

impl Encoder for BitEncoder {
    /// Pads the last byte with zeros.
    fn finish(mut self) -> Vec<u8> {
        _ = self.writer.byte_align();
        self.writer.into_writer()
    }
}

impl Coder for BitEncoder {
    const DECODES: bool = false;

    #[inline]
    fn choose(&mut self, index: u32, count: u32) -> u32 {
        let (width, short) = short_codes(count);
        let (width, code) = if index < short { (width, index) } else { (width + 1, index + short) };
        _ = self.writer.write_var(width, code);
        self.bits += u64::from(width);
        index
    }
}

/// Reads choices as whole bits. Past the end it reads zeros, and remembers that it did.
pub(crate) struct BitDecoder<'a> {
    reader: BitReader<&'a [u8], BigEndian>,
    ran_out: bool,
}

impl<'a> BitDecoder<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { reader: BitReader::new(bytes), ran_out: false }
    }

    pub(crate) fn ran_out(&self) -> bool {
        self.ran_out
    }

    #[inline]
    fn read(&mut self, width: u32) -> u32 {
        self.reader.read_var(width).inspect_err(|_| self.ran_out = true).unwrap_or(0)
    }
}

impl Coder for BitDecoder<'_> {
    const DECODES: bool = true;

    #[inline]
    fn choose(&mut self, _: u32, count: u32) -> u32 {
        let (width, short) = short_codes(count);
        let code = self.read(width);
        if code < short { code } else { 2 * code + self.read(1) - short }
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
