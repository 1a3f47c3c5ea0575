//! A block: some games as columns, or a stretch of text that holds none. It decodes on its own.

use super::settings::{Settings, Version, numbers};
use crate::bytes::utf16::Utf16;
use crate::bytes::wire;
use crate::error::{Error, Result};
use crate::game::GameNumber;
use crate::pgn::MAX_CHUNK_BYTES;

pub(crate) const MAX_GAMES: usize = 1 << 16;

/// What a block records about text that was originally in UTF-16.
#[derive(Clone, Copy)]
pub(crate) struct StoredUtf16 {
    pub(crate) form: Utf16,
    /// The length of the text in UTF-16 code units, without the byte order mark.
    units: u64,
}

impl StoredUtf16 {
    /// Packs the fields into the one number that a block's head stores. That is never 0, which stands for text that was
    /// not UTF-16.
    fn number(self) -> u64 {
        self.units << 3 | u64::from(self.form.has_mark) << 2 | u64::from(self.form.is_big_endian) << 1 | 1
    }

    fn of_number(number: u64) -> Option<Self> {
        let form = Utf16 { is_big_endian: number & 2 != 0, has_mark: number & 4 != 0 };
        (number != 0).then_some(Self { form, units: number >> 3 })
    }
}

pub(crate) struct Block {
    pub(crate) settings: Settings,
    /// How many blocks and how many games come before it in its member.
    pub(crate) number: u64,
    pub(crate) earlier_games: u64,
    /// The number of games. It is 0 for a block of text that holds none.
    pub(crate) games: usize,
    pub(crate) plies: u64,
    pub(crate) unread_games: u64,
    pub(crate) text_bytes: usize,
    pub(crate) text_checksum: u32,
    pub(crate) utf16: Option<StoredUtf16>,
    pub(crate) data: Vec<u8>,
    /// How many games come before the block in the whole archive. This is not stored: a reader works it out.
    pub(crate) first_index: u64,
}

impl Block {
    /// The most bytes of text in a block from format 2 on. In format 1 the limit is `MAX_CHUNK_BYTES`.
    pub(crate) const MOST_TEXT_BYTES: usize = 32 << 20;

    /// A block with the length and checksum of `text`, and with `data` as its coded form. All of its counts are 0.
    pub(crate) fn new(settings: Settings, text: &[u8], data: Vec<u8>) -> Self {
        let text_bytes = text.len();
        let text_checksum = crc32fast::hash(text);
        Self {
            settings,
            number: 0,
            earlier_games: 0,
            games: 0,
            plies: 0,
            unread_games: 0,
            text_bytes,
            text_checksum,
            utf16: None,
            data,
            first_index: 0,
        }
    }

    pub(crate) fn set_utf16(&mut self, form: Utf16, units: usize) {
        self.settings.version = self.settings.version.max(Version::Four);
        self.utf16 = Some(StoredUtf16 { form, units: units as u64 });
    }

    /// The size in bytes of the original text, in UTF-16 if it was in that.
    pub(crate) fn original_bytes(&self) -> u64 {
        self.utf16.map_or(self.text_bytes as u64, |utf16| 2 * (utf16.units + u64::from(utf16.form.has_mark)))
    }

    pub(crate) fn is_its_text(&self, text: &[u8]) -> bool {
        text.len() == self.text_bytes && crc32fast::hash(text) == self.text_checksum
    }

    pub(crate) fn payload(&self) -> Vec<u8> {
        let mut payload = Vec::with_capacity(self.data.len() + 40);
        self.settings.write(&mut payload);
        for number in [
            self.number,
            self.earlier_games,
            self.games as u64,
            self.plies,
            self.unread_games,
            self.text_bytes as u64,
            self.text_checksum.into(),
        ] {
            wire::put(number, &mut payload);
        }
        if self.settings.version >= Version::Four {
            wire::put(self.utf16.map_or(0, StoredUtf16::number), &mut payload);
        }
        payload.extend_from_slice(&self.data);
        payload
    }

    pub(crate) fn parse(version: Version, mut payload: Vec<u8>) -> Result<Self> {
        let mut rest = payload.as_slice();
        let settings = Settings::read(version, &mut rest)?;
        let [number, earlier_games, games, plies, unread_games, text_bytes, text_checksum] = numbers(&mut rest)?;
        let utf16 = if version >= Version::Four { StoredUtf16::of_number(numbers::<1>(&mut rest)?[0]) } else { None };
        if text_bytes > if version == Version::One { MAX_CHUNK_BYTES } else { Self::MOST_TEXT_BYTES } as u64
            || games > MAX_GAMES as u64
            || plies > text_bytes
            || utf16.is_some_and(|utf16| utf16.units > text_bytes)
            || unread_games > games
            || number.max(earlier_games) >> 48 > 0
        {
            return Err(Error::damaged("a block claims more than the format's limits allow"));
        }
        payload.drain(..payload.len() - rest.len());
        let games = games as usize;
        let text_bytes = text_bytes as usize;
        let text_checksum = text_checksum as u32;
        Ok(Self {
            settings,
            number,
            earlier_games,
            games,
            plies,
            unread_games,
            text_bytes,
            text_checksum,
            utf16,
            data: payload,
            first_index: 0,
        })
    }

    /// The error for a block whose data does not decode, although its frame's checksum is right.
    pub(crate) fn undecodable(&self) -> Error {
        Error::Damaged(self.failure())
    }

    /// As `undecodable`, with the cause that the codec gives.
    pub(crate) fn undecodable_for(&self, cause: &dyn std::fmt::Display) -> Error {
        Error::Damaged(format!("{} ({cause})", self.failure()))
    }

    fn failure(&self) -> String {
        let first = GameNumber::after(self.first_index);
        match self.games as u64 {
            0 => format!("the text before game {first} does not decode"),
            games => format!("games {first}-{} do not decode", self.first_index + games),
        }
    }
}
