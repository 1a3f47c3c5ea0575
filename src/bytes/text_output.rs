//! Quick text output into a buffer that was allocated beforehand. Short pieces are copied at a fixed size, so a write
//! may run past the end of the text.

/// The spare bytes that an output buffer, or a text that is copied from, has beyond its end for copies of a fixed size.
pub(crate) const SLACK: usize = 64;

/// A buffer and the offset at which to write next. What does not fit is dropped but still counted in `at`, so one check
/// at the end tells whether everything fitted.
pub(crate) struct Out<'a> {
    pub(crate) bytes: &'a mut [u8],
    pub(crate) at: usize,
}

/// The two digits of each number under 100.
static PAIRS: [[u8; 2]; 100] = {
    let mut pairs = [[0; 2]; 100];
    let mut number = 0;
    while number < 100 {
        pairs[number] = [b'0' + number as u8 / 10, b'0' + number as u8 % 10];
        number += 1;
    }
    pairs
};

#[inline(always)]
pub(crate) fn pair(number: u64) -> [u8; 2] {
    PAIRS[(number % 100) as usize]
}

impl Out<'_> {
    /// Adds the first `length` of `bytes`.
    #[inline(always)]
    pub(crate) fn put<const N: usize>(&mut self, bytes: [u8; N], length: usize) {
        if let Some(room) = self.bytes.get_mut(self.at..self.at.wrapping_add(N)) {
            room.copy_from_slice(&bytes);
        }
        self.at += length;
    }

    pub(crate) fn text(&mut self, text: &[u8]) {
        if let Some(room) = self.bytes.get_mut(self.at..self.at.wrapping_add(text.len())) {
            room.copy_from_slice(text);
        }
        self.at = self.at.saturating_add(text.len()).min(usize::MAX / 2);
    }

    /// Adds the first `length` bytes of `source`. Up to `FEW` bytes it makes one copy of a fixed size, and no call to
    /// `memcpy`.
    #[inline(always)]
    pub(crate) fn start_of<const FEW: usize>(&mut self, source: &[u8], length: usize) {
        match source.first_chunk::<FEW>() {
            Some(&bytes) if length <= FEW => self.put(bytes, length),
            _ => self.text(source.get(..length).unwrap_or_default()),
        }
    }

    /// Adds `number` in decimal, padded with zeros to `width` digits.
    #[inline(always)]
    pub(crate) fn number(&mut self, number: u64, width: usize) {
        if number < 10_000 && width <= 4 {
            let length =
                width.max(1 + usize::from(number >= 10) + usize::from(number >= 100) + usize::from(number >= 1000));
            let [a, b] = pair(number / 100);
            let [c, d] = pair(number);
            self.put((u32::from_le_bytes([a, b, c, d]) >> (32 - 8 * length)).to_le_bytes(), length);
        } else {
            let mut buffer = itoa::Buffer::new();
            let digits = buffer.format(number);
            self.put([b'0'; 16], width.saturating_sub(digits.len()).min(16));
            self.text(digits.as_bytes());
        }
    }

    /// What has been written since `start`, if all of it fitted.
    pub(crate) fn since(&self, start: usize) -> Option<&[u8]> {
        self.bytes.get(start..self.at).filter(|_| self.at + SLACK <= self.bytes.len())
    }
}
