//! A series of numbers, each in a context that its reader can work out. A number is a token and some plain bits. Tokens
//! are coded by rANS, with a table for each context that is stored with the series.
//!
//! Each model of numbers is written once, for any [`Coder`], and so serves both directions. The model passes `code` the
//! value that it has, which is a placeholder when decoding, and goes on with the value that `code` returns.

use std::hint::select_unpredictable;

use super::bits::{self, BitWriter};
use crate::bytes::wire;

/// Every number is below this.
pub(crate) const LIMIT: u64 = 1 << 56;
const MOST_CONTEXTS: usize = 256;
/// The frequencies of a context add up to 2 to this power.
const PRECISION: u32 = 10;
const SLOTS: usize = 1 << PRECISION;
/// The lower bound of a rANS state, and the state that an encoder starts with.
const FLOOR: u32 = 1 << 16;
/// The weights that a token can have. A frequency table is stored as a 4-bit index into these for each token.
const WEIGHTS: [u32; 16] = [0, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987];

pub(crate) trait Coder {
    const DECODES: bool = false;

    fn code(&mut self, context: usize, value: u64) -> u64;

    /// Codes a signed number in zigzag order: 0, -1, 1, -2 and so on. Gives the number and its unsigned zigzag form.
    #[inline(always)]
    fn signed(&mut self, context: usize, value: i64) -> (i64, u64) {
        let folded = self.code(context, (value << 1 ^ value >> 63) as u64);
        ((folded >> 1) as i64 ^ -(folded as i64 & 1), folded)
    }
}

/// Gives a number's token, and how many of its low bits follow as plain bits. Numbers under 16 are their own tokens. A
/// larger number's token tells its length in bits and its top three bits.
#[inline(always)]
fn token_of(value: u64) -> (u8, u32) {
    let left = (value | 16).ilog2() - 2;
    select_unpredictable(value < 16, (value as u8, 0), ((4 + 4 * left + (value >> left) as u32) as u8, left))
}

/// Scales the weights that `levels` name to frequencies that add up to `SLOTS`. A token with a weight gets at least 1.
fn frequencies(levels: &[u8]) -> Vec<u32> {
    let weights = || levels.iter().map(|&level| WEIGHTS[usize::from(level % 16)]);
    let total = weights().sum::<u32>().max(1);
    let spare = (SLOTS - weights().filter(|&weight| weight > 0).count()) as u32;
    let mut frequencies: Vec<u32> = weights().map(|weight| weight * spare / total + weight.min(1)).collect();
    let rest = SLOTS as u32 - frequencies.iter().sum::<u32>();
    frequencies.iter_mut().rev().max_by_key(|frequency| **frequency).into_iter().for_each(|first| *first += rest);
    frequencies
}

/// Quantises the counts of a context's tokens to indices into [`WEIGHTS`]. Gives an even number of them, so that they
/// fill whole bytes.
fn levels(counts: &[u32; 256]) -> Vec<u8> {
    let most = counts.iter().copied().max().unwrap_or(0);
    let used = counts.iter().rposition(|&count| count > 0);
    let scale = (987.0 / f64::from(most)).min(4.0);
    let level = |&count: &u32| {
        let square = (f64::from(count) * scale).powi(2);
        u8::from(count > 0)
            + WEIGHTS[1..].windows(2).take_while(|pair| f64::from(pair[0] * pair[1]) < square).count() as u8
    };
    counts[..used.map_or(0, |last| (last + 1).next_multiple_of(2))].iter().map(level).collect()
}

#[derive(Default)]
pub(crate) struct Encoder {
    /// The context and the token of each number so far.
    tokens: Vec<[u8; 2]>,
    plain: BitWriter,
}

impl Coder for Encoder {
    #[inline(always)]
    fn code(&mut self, context: usize, value: u64) -> u64 {
        let (token, left) = token_of(value % LIMIT);
        self.tokens.push([context as u8, token]);
        let plain = value & ((1 << left) - 1);
        if left > 32 {
            self.plain.put(plain >> 32, left - 32);
        }
        self.plain.put(plain & 0xffff_ffff, left.min(32));
        value
    }
}

fn count(tokens: &[[u8; 2]]) -> Vec<[u32; 256]> {
    let mut counts = vec![[0; 256]; tokens.iter().map(|&[context, _]| usize::from(context) + 1).max().unwrap_or(0)];
    tokens.iter().for_each(|&[context, token]| counts[usize::from(context)][usize::from(token)] += 1);
    counts
}

impl Encoder {
    /// An estimate of the size of what [`Self::finish`] would give, in 256ths of a bit.
    pub(crate) fn cost(&self) -> u64 {
        // 256 times the binary logarithm, as a straight line between powers of 2 that a parabola corrects.
        let log = |count: u64| {
            let fraction = (count << 8 >> count.ilog2()) - 256;
            256 * u64::from(count.ilog2()) + fraction + fraction * (256 - fraction) / 745
        };
        let of_context = |counts: &[u32; 256]| {
            let counts = || counts.iter().filter(|&&count| count > 0).map(|&count| u64::from(count));
            let total: u64 = counts().sum();
            counts().map(|count| count * log(total).saturating_sub(log(count)) + 6 * 256).sum::<u64>()
        };
        count(&self.tokens).iter().map(of_context).sum::<u64>() + 256 * self.plain.length as u64
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        let mut spans = count(&self.tokens);
        let mut out = Vec::new();
        if spans.is_empty() {
            return out;
        }
        wire::put(spans.len() as u64, &mut out);
        for spans in &mut spans {
            let levels = levels(spans);
            let mut start = 0;
            out.push((levels.len() / 2) as u8);
            out.extend(levels.chunks(2).map(|pair| pair[0] << 4 | pair[1]));
            for (span, frequency) in spans.iter_mut().zip(frequencies(&levels)) {
                *span = start << 16 | frequency;
                start += frequency;
            }
        }
        // rANS is last in, first out.
        let mut words = vec![0u16; self.tokens.len() + 4];
        let mut used = 0;
        let [mut state, mut other] = [FLOOR; 2];
        for &[context, token] in self.tokens.iter().rev() {
            let span = spans[usize::from(context)][usize::from(token)];
            let start = span >> 16;
            let frequency = (span & 0xffff).max(1);
            let is_full = state >> (32 - PRECISION) >= frequency;
            words[used] = state as u16;
            used += usize::from(is_full);
            state = select_unpredictable(is_full, state >> 16, state);
            (state, other) = (other, ((state / frequency) << PRECISION) + state % frequency + start);
        }
        words[used..used + 4].copy_from_slice(&[state, state >> 16, other, other >> 16].map(|half| half as u16));
        wire::put(used as u64 + 4, &mut out);
        out.extend(words[..used + 4].iter().rev().flat_map(|word| word.to_be_bytes()));
        out.extend(self.plain.finish());
        out
    }
}

#[derive(Clone)]
struct Table {
    tokens: [u8; SLOTS],
    /// For each token, its first slot and its frequency.
    spans: [[u16; 2]; 256],
}

/// Decodes a series. Once its tables are read it cannot fail: damaged bytes only give wrong numbers.
pub(crate) struct Decoder {
    tables: Vec<Table>,
    /// Two interleaved rANS states, so that a processor can work on two numbers at once.
    states: [u32; 2],
    /// The 16-bit words of rANS, then the plain bits, then zeros so that no read is near the end. `word` is the byte
    /// offset of the next word, and `bit` the bit offset of the next plain bit.
    bytes: Vec<u8>,
    word: usize,
    bit: usize,
}

impl Decoder {
    pub(crate) fn new(mut bytes: &[u8]) -> Option<Self> {
        let contexts =
            if bytes.is_empty() { 0 } else { wire::take(&mut bytes).filter(|&count| count <= MOST_CONTEXTS as u64)? };
        let mut tables = vec![Table { tokens: [0; _], spans: [[0; 2]; _] }; contexts as usize];
        for table in &mut tables {
            let length = usize::from(*bytes.split_off_first().filter(|&&length| length <= 112)?);
            let levels: Vec<u8> = bytes.split_off(..length)?.iter().flat_map(|pair| [pair >> 4, pair & 15]).collect();
            let mut start = 0;
            for (token, frequency) in frequencies(&levels).into_iter().enumerate() {
                table.tokens[start..][..frequency as usize].fill(token as u8);
                table.spans[token] = [start as u16, frequency as u16];
                start += frequency as usize;
            }
        }
        let words = wire::take(&mut bytes).unwrap_or(0).min(bytes.len() as u64) as usize;
        Some(Self {
            tables,
            states: [0, 32].map(|at| (bits::peek(bytes, at) >> 32) as u32),
            bytes: [bytes, &[0; 8]].concat(),
            word: 8,
            bit: 16 * words,
        })
    }
}

impl Coder for Decoder {
    const DECODES: bool = true;

    #[inline(always)]
    fn code(&mut self, context: usize, _: u64) -> u64 {
        let Some(table) = self.tables.get(context) else { return 0 };
        let slot = self.states[0] % SLOTS as u32;
        let token = table.tokens[slot as usize];
        let [start, frequency] = table.spans[usize::from(token)].map(u32::from);
        let state = (frequency * (self.states[0] >> PRECISION)).wrapping_add(slot - start);
        let word =
            self.bytes.get(self.word..self.word + 2).map_or(0, |word| u32::from(word[0]) << 8 | u32::from(word[1]));
        self.word += 2 * usize::from(state < FLOOR);
        self.states = [self.states[1], select_unpredictable(state < FLOOR, state << 16 | word, state)];
        let (top, left) = select_unpredictable(token < 16, (token, 0), (4 + token % 4, (token / 4).wrapping_sub(2)));
        u64::from(top) << left | bits::take(&self.bytes, &mut self.bit, left.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn numbers_of_any_size_come_back() {
        for seed in 0..200 {
            let mut random = Random::new(seed);
            let longest = 1 + random.below(56);
            let mut encoder = Encoder::default();
            let mut number =
                |_| (random.below(3), (random.below(usize::MAX) as u64 % LIMIT) >> (56 - random.below(longest + 1)));
            let numbers: Vec<_> = (0..seed * seed / 10).map(&mut number).collect();
            numbers.iter().for_each(|&(context, value)| _ = encoder.code(context, value));
            let bytes = encoder.finish();
            let mut decoder = Decoder::new(&bytes).unwrap();
            assert!(numbers.iter().all(|&(context, value)| decoder.code(context, 0) == value), "seed {seed}");
        }
    }

    #[test]
    fn tokens() {
        assert_eq!(
            [15, 16, 19, 20, 31, 32, 600].map(token_of),
            [(15, 0), (16, 2), (16, 2), (17, 2), (19, 2), (20, 3), (36, 7)]
        );
    }
}
