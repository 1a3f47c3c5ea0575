//! A block: some games as columns, or a stretch of text that holds none. It decodes on its own.

use std::ops::ControlFlow;

use crate::columns::{Decoder, Depth, wire};
use crate::game::GameNumber;
use crate::pgn::{MAX_CHUNK_BYTES, Writer};
use crate::{Error, Level, Result};

pub(super) const MAX_GAMES: usize = 1 << 16;
/// The ID of the column models and their files in `data/`.
const COLUMNS_ID: u64 = 1;
/// The IDs of the move codecs: `piece`, and `model` with `data/moves-1.bin`.
const CODEC_IDS: [(u64, Level); 2] = [(1, Level::Fast), (2, Level::Default)];

/// What an archive's blocks were written with, and later ones will be.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub(crate) struct Settings {
    pub(super) level: Level,
    pub(super) recovery_percent: u8,
}

impl Settings {
    pub(super) fn write(self, out: &mut Vec<u8>) {
        let codec = CODEC_IDS.iter().find(|(_, level)| *level == self.level).map_or(0, |(id, _)| *id);
        [codec, COLUMNS_ID, self.recovery_percent.into()].into_iter().for_each(|number| wire::put(number, out));
    }

    pub(super) fn read(bytes: &mut &[u8]) -> Result<Self> {
        let [codec, columns, percent] = numbers(bytes)?;
        let (_, level) = CODEC_IDS
            .into_iter()
            .find(|(id, _)| *id == codec)
            .ok_or_else(|| Error::Newer(format!("move codec {codec}")))?;
        if columns != COLUMNS_ID {
            return Err(Error::Newer(format!("column model {columns}")));
        }
        Ok(Self { level, recovery_percent: percent.min(100) as u8 })
    }
}

pub(super) fn numbers<const N: usize>(bytes: &mut &[u8]) -> Result<[u64; N]> {
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = wire::take(bytes).ok_or_else(|| Error::damaged("a frame ends too soon"))?;
    }
    Ok(numbers)
}

#[derive(Default)]
pub(crate) struct Block {
    pub(super) settings: Settings,
    /// How many blocks and how many games come before it in its member.
    pub(super) number: u64,
    pub(super) earlier_games: u64,
    /// 0 for a block of text.
    pub(crate) games: usize,
    pub(super) plies: u64,
    pub(super) unread_games: u64,
    pub(super) text_bytes: usize,
    pub(super) text_checksum: u32,
    pub(super) data: Vec<u8>,
    /// How many games come before it in the archive. A reader works this out.
    pub(crate) first_index: u64,
}

impl Block {
    pub(super) fn payload(&self) -> Vec<u8> {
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
        payload.extend_from_slice(&self.data);
        payload
    }

    pub(super) fn parse(mut payload: Vec<u8>) -> Result<Self> {
        let mut rest = payload.as_slice();
        let settings = Settings::read(&mut rest)?;
        let [number, earlier_games, games, plies, unread_games, text_bytes, text_checksum] = numbers(&mut rest)?;
        if text_bytes > MAX_CHUNK_BYTES as u64
            || games > MAX_GAMES as u64
            || plies > text_bytes
            || unread_games > games
            || number.max(earlier_games) >> 48 > 0
        {
            return Err(Error::damaged("a block claims more than the format's limits allow"));
        }
        payload.drain(..payload.len() - rest.len());
        let (games, text_bytes, text_checksum) = (games as usize, text_bytes as usize, text_checksum as u32);
        Ok(Self {
            settings,
            number,
            earlier_games,
            games,
            plies,
            unread_games,
            text_bytes,
            text_checksum,
            data: payload,
            first_index: 0,
        })
    }

    /// The error for contents that do not decode, although their trailer holds.
    pub(crate) fn undecodable(&self) -> Error {
        let (first, last) = (GameNumber::after(self.first_index), self.first_index + self.games as u64);
        Error::Damaged(if self.games == 0 {
            format!("the text before game {first} does not decode")
        } else {
            format!("games {first}-{last} do not decode")
        })
    }

    pub(crate) fn decoder(&self) -> Result<Decoder<'_>> {
        Decoder::new(&self.data, self.settings.level, self.games, self.text_bytes).ok_or_else(|| self.undecodable())
    }

    /// The original text, checked against its checksum, and where each game ends in it.
    pub(crate) fn text(&self) -> Result<(Vec<u8>, Vec<usize>)> {
        self.text_by(|decoder| decoder)
    }

    /// The text of a block that release 1 wrote with a line feed in a tag, if its checksum confirms it.
    pub(super) fn recovered_text(&self) -> Result<(Vec<u8>, Vec<usize>)> {
        self.text_by(Decoder::with_escaped_line_feeds)
    }

    /// Makes sure that the games which `decoder` gave are what was stored, where their tags leave doubt.
    pub(crate) fn confirm(&self, decoder: &Decoder) -> Result<()> {
        if decoder.met_escaped_line_feed() { self.text().map(drop) } else { Ok(()) }
    }

    fn text_by<'a>(&'a self, adapt: fn(Decoder<'a>) -> Decoder<'a>) -> Result<(Vec<u8>, Vec<usize>)> {
        let (mut text, mut ends) = (Vec::new(), Vec::new());
        if self.games == 0 {
            text = Decoder::text(&self.data, self.text_bytes).ok_or_else(|| self.undecodable())?;
        } else {
            let mut writer = Writer::default();
            text.reserve_exact(self.text_bytes + 64);
            adapt(self.decoder()?).each_game(Depth::Text, &vec![true; self.games], &mut |_, entry| {
                if writer.write(&entry.game, &entry.layout, &mut text).is_none() || text.len() > self.text_bytes {
                    return ControlFlow::Break(());
                }
                ends.push(text.len());
                ControlFlow::Continue(())
            });
        }
        let right =
            ends.len() == self.games && text.len() == self.text_bytes && crc32fast::hash(&text) == self.text_checksum;
        if right { Ok((text, ends)) } else { Err(self.undecodable()) }
    }
}
