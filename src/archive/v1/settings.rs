//! The IDs that a block or an index carries from reading to writing.

use super::block::numbers;
use crate::bytes::wire;
use crate::columns::{Coding, PageOrder, StreamLayout};
use crate::moves::MoveCodec;
use crate::{Error, Level, Result};

/// The version of a frame, and of what it holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Version {
    One = 1,
    Two,
}

impl Version {
    pub(crate) const LATEST: Self = Self::Two;

    pub(crate) fn with_number(number: u8) -> Result<Self> {
        match number {
            0 => Err(Error::damaged("a frame claims a version that no archive has")),
            1 => Ok(Self::One),
            2 => Ok(Self::Two),
            _ => Err(Error::Newer(format!("format version {number}"))),
        }
    }

    pub(crate) const fn number(self) -> u8 {
        self as u8
    }
}

/// The second number of the settings. In format 1 it names the only column model, and in format 2 the page order.
const SECOND_NUMBERS: [(Version, u64, StreamLayout, PageOrder); 4] = [
    (Version::One, 1, StreamLayout::Listed, PageOrder::GameByGame),
    (Version::Two, 0, StreamLayout::Tagged, PageOrder::GameByGame),
    (Version::Two, 1, StreamLayout::Tagged, PageOrder::PlyByPly),
    (Version::Two, 2, StreamLayout::Tagged, PageOrder::OpeningsFirst),
];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Settings {
    pub(crate) version: Version,
    pub(crate) coding: Coding,
    pub(crate) recovery_percent: u8,
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(Level::default(), 0)
    }
}

impl Settings {
    /// Those that are written today.
    pub(crate) fn new(level: Level, recovery_percent: u8) -> Self {
        Self { version: Version::LATEST, coding: level.method().coding(), recovery_percent }
    }

    pub(crate) fn level(self) -> Level {
        Level::of(self.coding)
    }

    /// The version is the frame's, and is not among these bytes.
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        let second = SECOND_NUMBERS
            .iter()
            .find(|&&(version, .., order)| (version, order) == (self.version, self.coding.page_order));
        for number in [self.coding.move_codec.id(), second.map_or(0, |found| found.1), self.recovery_percent.into()] {
            wire::put(number, out);
        }
    }

    pub(crate) fn read(version: Version, bytes: &mut &[u8]) -> Result<Self> {
        let [codec, second, percent] = numbers(bytes)?;
        let move_codec = MoveCodec::with_id(codec).ok_or_else(|| Error::Newer(format!("move codec {codec}")))?;
        let Some(&(.., layout, page_order)) =
            SECOND_NUMBERS.iter().find(|found| (found.0, found.1) == (version, second))
        else {
            return Err(Error::Newer(format!(
                "{} {second}",
                if version == Version::One { "column model" } else { "page order" }
            )));
        };
        if (move_codec == MoveCodec::LOOKAHEAD) != (page_order == PageOrder::OpeningsFirst) {
            return Err(Error::Newer(format!("move codec {codec} in this order")));
        }
        let coding = Coding { move_codec, page_order, layout };
        Ok(Self { version, coding, recovery_percent: percent.min(100) as u8 })
    }
}
