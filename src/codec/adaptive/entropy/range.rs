//! A range coder with a 64-bit state that moves 32 bits at a time.

use super::{Coder, Cumulative, Encoder, PROBABILITY_BITS, SYMBOL_BITS, SymbolStarts};

/// Takes four bytes, big-endian, with zeros for those past the end.
#[inline]
fn take_word(bytes: &mut &[u8]) -> u32 {
    let mut word = [0; 4];
    if let Some((whole, rest)) = bytes.split_first_chunk() {
        word = *whole;
        *bytes = rest;
    } else {
        word[..bytes.len()].copy_from_slice(bytes);
        *bytes = &[];
    }
    u32::from_be_bytes(word)
}

/// The range is widened whenever it falls below this.
const NARROWEST: u64 = 1 << 32;

pub(crate) struct RangeEncoder {
    low: u64,
    range: u64,
    bytes: Vec<u8>,
}

impl Default for RangeEncoder {
    fn default() -> Self {
        Self { low: 0, range: u64::MAX, bytes: Vec::new() }
    }
}

impl RangeEncoder {
    /// The whole bits spent so far.
    pub(crate) fn bits(&self) -> u64 {
        self.bytes.len() as u64 * 8 + u64::from(self.range.leading_zeros())
    }
}

impl Encoder for RangeEncoder {
    /// Ends the stream with the fewest bytes that decode rightly, given that a decoder reads zeros past the end.
    fn finish(mut self) -> Vec<u8> {
        let to_round = (0..=8).map(|kept| self.low.wrapping_neg() & u64::MAX.unbounded_shr(8 * kept));
        self.advance(to_round.into_iter().find(|&step| step < self.range).unwrap_or(0));
        self.bytes.extend(self.low.to_be_bytes());
        while self.bytes.pop_if(|byte| *byte == 0).is_some() {}
        self.bytes
    }
}

impl RangeEncoder {
    #[inline(always)]
    fn advance(&mut self, step: u64) {
        let (low, carried) = self.low.overflowing_add(step);
        self.low = low;
        if carried {
            for byte in self.bytes.iter_mut().rev() {
                *byte = byte.wrapping_add(1);
                if *byte != 0 {
                    break;
                }
            }
        }
    }

    #[inline(always)]
    fn narrow(&mut self, start: u64, width: u64) {
        self.advance(start);
        self.range = width;
        if width < NARROWEST {
            self.bytes.extend(((self.low >> 32) as u32).to_be_bytes());
            self.low <<= 32;
            self.range <<= 32;
        }
    }
}

impl Coder for RangeEncoder {
    const DECODES: bool = false;

    #[inline(always)]
    fn choose(&mut self, index: u32, count: u32) -> u32 {
        let unit = self.range / u64::from(count);
        self.narrow(unit * u64::from(index), unit);
        index
    }
    #[inline(always)]
    fn bit(&mut self, bit: bool, set: u32) -> bool {
        let split = (self.range >> PROBABILITY_BITS) * u64::from(set);
        let (start, width) = if bit { (0, split) } else { (split, self.range - split) };
        self.narrow(start, width);
        bit
    }

    #[inline(always)]
    fn weighted(&mut self, index: usize, weights: &[u32], total: u32) -> usize {
        let unit = self.range / u64::from(total);
        let before: u32 = weights[..index].iter().sum();
        self.narrow(unit * u64::from(before), unit * u64::from(weights[index]));
        index
    }

    #[inline(always)]
    fn cumulative(&mut self, index: u32, weights: &Cumulative) -> u32 {
        let unit = self.range / u64::from(weights.total);
        let (start, size) = weights.span(index);
        self.narrow(unit * start, unit * size);
        index
    }
}

/// Decodes any bytes to some sequence of choices. Checksums tell whether it is the right one.
pub(crate) struct RangeDecoder<'a> {
    /// How far into the range the coded number lies.
    offset: u64,
    range: u64,
    bytes: &'a [u8],
}

impl<'a> RangeDecoder<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let mut decoder = Self { offset: 0, range: u64::MAX, bytes };
        decoder.refill();
        decoder.refill();
        decoder
    }

    #[inline]
    fn refill(&mut self) {
        self.offset = self.offset << 32 | u64::from(take_word(&mut self.bytes));
    }

    #[inline(always)]
    fn narrow(&mut self, start: u64, width: u64) {
        self.offset -= start;
        self.range = width;
        if width < NARROWEST {
            self.refill();
            self.range <<= 32;
        }
    }
}

impl Coder for RangeDecoder<'_> {
    const DECODES: bool = true;

    #[inline(always)]
    fn choose(&mut self, _: u32, count: u32) -> u32 {
        let unit = self.range / u64::from(count);
        let index = (self.offset / unit).min(u64::from(count - 1));
        self.narrow(unit * index, unit);
        index as u32
    }
    #[inline(always)]
    fn bit(&mut self, _: bool, set: u32) -> bool {
        let split = (self.range >> PROBABILITY_BITS) * u64::from(set);
        let bit = self.offset < split;
        let (start, width) = if bit { (0, split) } else { (split, self.range - split) };
        self.narrow(start, width);
        bit
    }

    #[inline(always)]
    fn symbol(&mut self, _: usize, starts: &SymbolStarts) -> usize {
        let unit = self.range >> SYMBOL_BITS;
        let value = (self.offset / unit).min(i16::MAX as u64) as i16;
        let later = starts[..16].iter().map(|&start| u16::from(start as i16 > value)).sum::<u16>();
        let symbol = 15usize.wrapping_sub(later.into()) % 16;
        self.narrow(unit * u64::from(starts[symbol]), unit * u64::from(starts[symbol + 1] - starts[symbol]));
        symbol
    }

    #[inline(always)]
    fn cumulative(&mut self, _: u32, weights: &Cumulative) -> u32 {
        let unit = self.range / u64::from(weights.total);
        let index = weights.find((self.offset / unit).min(u64::from(weights.total - 1)) as i32);
        let (start, size) = weights.span(index);
        self.narrow(unit * start, unit * size);
        index
    }

    #[inline(always)]
    fn weighted(&mut self, _: usize, weights: &[u32], total: u32) -> usize {
        let unit = self.range / u64::from(total);
        let mut index = 0;
        let mut start = 0;
        loop {
            let width = unit * u64::from(weights[index]);
            if self.offset - start < width || index + 1 == weights.len() {
                self.narrow(start, width);
                return index;
            }
            start += width;
            index += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    fn code(coder: &mut impl Coder, seed: u64) {
        let mut random = Random::new(seed);
        for _ in 0..random.below(300) {
            let set = 1 + random.below(65535) as u32;
            let bit = random.below(65536) < set as usize;
            assert_eq!(coder.bit(bit, set), bit);
            let count = 1 + random.below(1 << 24);
            let index = random.below(count) as u32;
            assert_eq!(coder.choose(index, count as u32), index);
            let index = random.below(3);
            assert_eq!(coder.weighted(index, &[1, 999_998, 1], 1_000_000), index);
        }
    }

    #[test]
    fn choices_come_back() {
        for seed in 0..500 {
            let mut encoder = RangeEncoder::default();
            code(&mut encoder, seed);
            let bits = encoder.bits();
            let bytes = encoder.finish();
            assert!(bytes.len() as u64 <= bits / 8 + 1);
            code(&mut RangeDecoder::new(&bytes), seed);
        }
    }

    #[test]
    fn golden_bytes() {
        let mut encoder = RangeEncoder::default();
        encoder.choose(0xa, 16);
        encoder.choose(0xb, 16);
        assert_eq!(encoder.finish(), [0xab]);
        assert_eq!(RangeEncoder::default().finish(), [0u8; 0]);
    }
}
