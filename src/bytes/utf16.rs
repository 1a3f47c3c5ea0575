//! UTF-16 to UTF-8 and back, without any loss. A surrogate that lacks its partner takes three bytes, as in WTF-8.

use std::io::{self, BufRead, Read};

const MARK: u16 = 0xfeff;

/// The original form of a UTF-16 text that is stored as UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Utf16 {
    pub(crate) is_big_endian: bool,
    /// Whether a byte order mark stands before it.
    pub(crate) has_mark: bool,
}

impl Utf16 {
    /// The form of a file that starts with `head`. `None` if it has no UTF-16 byte order mark.
    pub(crate) fn of(head: &[u8]) -> Option<Self> {
        let is_big_endian = *head.first_chunk()? == MARK.to_be_bytes();
        (is_big_endian || head.starts_with(&MARK.to_le_bytes())).then_some(Self { is_big_endian, has_mark: true })
    }

    /// The form of a later part of the same file: the same byte order, and no mark.
    pub(crate) fn continued(self) -> Self {
        Self { has_mark: false, ..self }
    }

    /// Converts `text` back to its original UTF-16 bytes. `None` if [`Decoder`] cannot have made it.
    pub(crate) fn encode(self, mut text: &[u8]) -> Option<Vec<u8>> {
        let mut out = Vec::with_capacity(2 * text.len() + 2);
        let mut push = |unit: u16| out.extend(if self.is_big_endian { unit.to_be_bytes() } else { unit.to_le_bytes() });
        if self.has_mark {
            push(MARK);
        }
        loop {
            let valid = text.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            valid.encode_utf16().for_each(&mut push);
            match text[valid.len()..] {
                [] => return Some(out),
                [0xed, high @ 0xa0..=0xbf, low @ 0x80..=0xbf, ..] => {
                    push(0xd000 | u16::from(high & 0x3f) << 6 | u16::from(low & 0x3f));
                }
                _ => return None,
            }
            text = &text[valid.len() + 3..];
        }
    }
}

/// Reads UTF-16 from after its mark, and gives UTF-8.
pub(crate) struct Decoder<R> {
    input: R,
    is_big_endian: bool,
    /// What has been read and not yet decoded. At the end of the input, that is at most one odd byte.
    pub(crate) rest: Vec<u8>,
    text: io::Cursor<Vec<u8>>,
}

impl<R: Read> Decoder<R> {
    pub(crate) fn new(mut input: R, form: Utf16) -> io::Result<Self> {
        input.read_exact(&mut [0; size_of_val(&MARK)])?;
        Ok(Self { input, is_big_endian: form.is_big_endian, rest: Vec::new(), text: io::Cursor::default() })
    }

    fn decode_more(&mut self) -> io::Result<()> {
        const STEP_BYTES: usize = 1 << 16;
        let has_ended = self.input.by_ref().take(STEP_BYTES as u64).read_to_end(&mut self.rest)? < STEP_BYTES;
        let unit = if self.is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let mut units: Vec<u16> = self.rest.as_chunks().0.iter().copied().map(unit).collect();
        // The partner of a leading surrogate may be still to come.
        units.pop_if(|last| !has_ended && matches!(last, 0xd800..=0xdbff));
        self.rest.drain(..2 * units.len());
        let mut text = Vec::with_capacity(units.len());
        for letter in char::decode_utf16(units) {
            match letter.map_err(|error| error.unpaired_surrogate()) {
                Ok(letter) => text.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes()),
                Err(unit) => text.extend([0xed, 0x80 | (unit >> 6 & 0x3f) as u8, 0x80 | (unit & 0x3f) as u8]),
            }
        }
        self.text = io::Cursor::new(text);
        Ok(())
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.fill_buf()?.is_empty() {
            self.decode_more()?;
        }
        self.text.read(buffer)
    }
}

#[test]
fn any_units_come_back() {
    for is_big_endian in [false, true] {
        let form = Utf16 { is_big_endian, has_mark: true };
        let mut bytes = form.encode(b"").unwrap();
        bytes.extend(
            (0..200_001u32)
                .map(|place| [0, 0, 0x41, 0xd8, 0xdc, 0xfe, 0xff][crc32fast::hash(&place.to_le_bytes()) as usize % 7]),
        );
        let mut decoder = Decoder::new(bytes.as_slice(), Utf16::of(&bytes).unwrap()).unwrap();
        let mut text = Vec::new();
        decoder.read_to_end(&mut text).unwrap();
        assert!([form.encode(&text).unwrap(), decoder.rest].concat() == bytes);
    }
}
