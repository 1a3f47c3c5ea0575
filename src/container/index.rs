//! The index that ends a member. It is for seeking, and for noticing blocks that went missing.

use super::block::Block;
use super::frame::{self, Kind};
use super::settings::{Settings, Version, numbers};
use crate::bytes::wire;
use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Listing {
    /// Where the block's frame starts, in bytes from the start of the member.
    pub(crate) offset: u64,
    pub(crate) games: u64,
    pub(crate) text_checksum: u32,
}

impl Listing {
    pub(crate) fn of(block: &Block, offset: u64) -> Self {
        Self { offset, games: block.games as u64, text_checksum: block.text_checksum }
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Index {
    pub(crate) settings: Settings,
    /// The size in bytes of the member, without its index.
    pub(crate) member_bytes: u64,
    pub(crate) blocks: Vec<Listing>,
}

impl Index {
    pub(crate) fn games(&self) -> u64 {
        self.blocks.iter().map(|block| block.games).sum()
    }

    /// The index as a whole frame. Its payload ends with the size of the frame, so that a reader can find it from its
    /// end.
    pub(crate) fn frame(&self) -> Vec<u8> {
        let mut payload = Vec::new();
        self.settings.write(&mut payload);
        let listings = self.blocks.iter().flat_map(|block| [block.offset, block.games, block.text_checksum.into()]);
        [self.member_bytes, self.blocks.len() as u64]
            .into_iter()
            .chain(listings)
            .for_each(|number| wire::put(number, &mut payload));
        payload.extend((frame::size(payload.len() + 4) as u32).to_le_bytes());
        let mut bytes = Vec::new();
        frame::write(self.settings.version, Kind::Index, &payload, &mut bytes);
        bytes
    }

    pub(crate) fn parse(version: Version, mut payload: &[u8]) -> Result<Self> {
        let settings = Settings::read(version, &mut payload)?;
        let [member_bytes, count] = numbers(&mut payload)?;
        let mut blocks: Vec<Listing> = Vec::new();
        for _ in 0..count {
            let [offset, games, checksum] = numbers(&mut payload)?;
            let least = blocks.last().map_or(0, |last| last.offset + frame::size(0) as u64);
            if !(least..member_bytes).contains(&offset) || games > super::block::MAX_GAMES as u64 {
                return Err(Error::damaged("an index lists a block that cannot be"));
            }
            blocks.push(Listing { offset, games, text_checksum: checksum as u32 });
        }
        Ok(Self { settings, member_bytes, blocks })
    }
}
