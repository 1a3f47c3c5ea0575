//! The IDs that a block or an index carries from reading to writing.

use super::block::numbers;
use crate::bytes::wire;
use crate::columns::{Coding, PageOrder, Predictor};
use crate::moves::MoveCodec;
use crate::{Error, Level, Result};

/// The version of a frame, and of what it holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Version {
    One = 1,
}

impl Version {
    pub(crate) const LATEST: Self = Self::One;

    pub(crate) fn with_number(number: u8) -> Result<Self> {
        match number {
            0 => Err(Error::damaged("a frame claims a version that no archive has")),
            1 => Ok(Self::One),
            _ => Err(Error::Newer(format!("format version {number}"))),
        }
    }

    pub(crate) const fn number(self) -> u8 {
        self as u8
    }
}

/// The only column model of format 1. It mixes contexts unless the moves are by the piece codec.
const COLUMN_MODEL: u64 = 1;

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
        Self { version: Version::LATEST, coding: level.method().coding, recovery_percent }
    }

    pub(crate) fn level(self) -> Level {
        Level::of(self.coding)
    }

    /// The version is the frame's, and is not among these bytes.
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        for number in [self.coding.move_codec.id(), COLUMN_MODEL, self.recovery_percent.into()] {
            wire::put(number, out);
        }
    }

    pub(crate) fn read(version: Version, bytes: &mut &[u8]) -> Result<Self> {
        let [codec, columns, percent] = numbers(bytes)?;
        let move_codec = MoveCodec::with_id(codec).ok_or_else(|| Error::Newer(format!("move codec {codec}")))?;
        if columns != COLUMN_MODEL {
            return Err(Error::Newer(format!("column model {columns}")));
        }
        let predictor = if move_codec == MoveCodec::PIECE { Predictor::Unmixed } else { Predictor::Mixed };
        let coding = Coding { move_codec, page_order: PageOrder::GameByGame, predictor };
        Ok(Self { version, coding, recovery_percent: percent.min(100) as u8 })
    }
}
