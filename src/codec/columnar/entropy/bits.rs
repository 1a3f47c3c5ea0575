//! Writes and reads bit strings, with the most significant bit of each byte first.

#[derive(Default)]
pub(crate) struct BitWriter {
    bytes: Vec<u8>,
    /// The latest bits, in the low end. The last `length % 32` of them are not yet in `bytes`.
    pending: u64,
    pub(crate) length: usize,
}

impl BitWriter {
    /// Appends `value` in `width` bits. It must fit in them, and `width` must be at most 32.
    #[inline(always)]
    pub(crate) fn put(&mut self, value: u64, width: u32) {
        let filled = (self.length % 32) as u32 + width;
        self.pending = self.pending << width | value;
        self.length += width as usize;
        if filled >= 32 {
            self.bytes.extend_from_slice(&((self.pending >> (filled - 32)) as u32).to_be_bytes());
        }
    }

    /// Adds the bits of `code` below its top 1.
    #[inline(always)]
    pub(crate) fn put_code(&mut self, code: u32) {
        let width = (code | 1).ilog2();
        self.put((code & !(1 << width)).into(), width);
    }

    pub(crate) fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(((self.pending << (32 - self.length % 32)) as u32).to_be_bytes());
        self.bytes.truncate(self.length.div_ceil(8));
        self.bytes
    }
}

/// At least 57 bits from bit `at` on, at the top of the result. Past the end they are zeros.
#[inline(always)]
pub(crate) fn peek(bytes: &[u8], at: usize) -> u64 {
    #[cold]
    fn near_the_end(rest: &[u8]) -> [u8; 8] {
        std::array::from_fn(|place| rest.get(place).copied().unwrap_or(0))
    }
    let word = match bytes.get(at / 8..at / 8 + 8).and_then(<[u8]>::first_chunk) {
        Some(word) => *word,
        None => near_the_end(bytes.get(at / 8..).unwrap_or_default()),
    };
    u64::from_be_bytes(word) << (at % 8)
}

/// The next `width` bits, which may be 0 to 57.
#[inline(always)]
pub(crate) fn take(bytes: &[u8], at: &mut usize, width: u32) -> u64 {
    let value = peek(bytes, *at) >> 1 >> (63 - width);
    *at += width as usize;
    value
}
