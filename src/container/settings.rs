//! The settings that each block and each index stores: the format version, the codec's IDs and the share of recovery
//! data.

use crate::bytes::wire;
use crate::error::{Error, Result};

/// The version of a frame, and of what it holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Version {
    One = 1,
    Two,
    Three,
    Four,
}

impl Version {
    pub(crate) const LATEST: Self = Self::Four;

    pub(crate) fn with_number(number: u8) -> Result<Self> {
        match number {
            0 => Err(Error::damaged("a frame claims a version that no archive has")),
            1 => Ok(Self::One),
            2 => Ok(Self::Two),
            3 => Ok(Self::Three),
            4 => Ok(Self::Four),
            _ => Err(Error::Newer(format!("format version {number}"))),
        }
    }

    pub(crate) const fn number(self) -> u8 {
        self as u8
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Settings {
    pub(crate) version: Version,
    /// Together with the version, these two IDs name the codec.
    pub(crate) ids: [u64; 2],
    pub(crate) recovery_percent: u8,
}

impl Settings {
    /// Writes the IDs and the share of recovery data. The version is left out, since the frame's header has it.
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        self.ids.into_iter().chain([self.recovery_percent.into()]).for_each(|number| wire::put(number, out));
    }

    pub(crate) fn read(version: Version, bytes: &mut &[u8]) -> Result<Self> {
        let [first, second, percent] = numbers(bytes)?;
        Ok(Self { version, ids: [first, second], recovery_percent: percent.min(100) as u8 })
    }
}

pub(crate) fn numbers<const N: usize>(bytes: &mut &[u8]) -> Result<[u64; N]> {
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = wire::take(bytes).ok_or_else(|| Error::damaged("a frame ends too soon"))?;
    }
    Ok(numbers)
}
