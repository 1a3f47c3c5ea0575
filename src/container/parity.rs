//! Recovery data. A parity group of frames is cut into shards, dealt in turn into columns, and each
//! column gets one more shard that makes its XOR zero. A burst then costs each column at most one
//! shard, which the others give back. Checksums of the shards tell which are bad.

use super::frame::{self, HEADER_BYTES, Header, Kind};
use super::settings::{Settings, numbers};
use super::trailer::{self, TRAILER_BYTES};
use crate::bytes::wire;
use crate::repair::latin::xor_into;

/// A parity group ends with the first block that brings it to this many bytes.
pub(crate) const GROUP_BYTES: usize = 32 << 20;
/// A parity header that claims more covered bytes is ignored.
const MAX_COVERED_BYTES: u64 = 256 << 20;
/// The range for the number of columns. With the same amount of parity, more columns mend a longer burst of damage, but
/// take more checksums.
const COLUMNS: std::ops::RangeInclusive<usize> = 8..=64;
const USUAL_SHARD_BYTES: usize = 1024;
const SMALLEST_SHARD_BYTES: usize = 16;

/// What a parity header says. The shards cover the frames, then the parity frame up to its trailer.
#[derive(Clone)]
pub(crate) struct ParityHeader {
    pub(crate) frame_bytes: usize,
    shard_bytes: usize,
    columns: usize,
    checksums: Vec<[u8; 4]>,
    /// The size of either parity header's frame.
    pub(crate) size: u64,
}

/// Appends the parity frame and the back parity header to a group, and returns the front parity header.
pub(crate) fn protect(group: &mut Vec<u8>, Settings { version, recovery_percent: percent, .. }: Settings) -> Vec<u8> {
    let frame_bytes = group.len();
    let start = group.len() + HEADER_BYTES;
    let stripe = (frame_bytes * usize::from(percent)).div_ceil(100);
    let columns = (stripe / USUAL_SHARD_BYTES).clamp(*COLUMNS.start(), *COLUMNS.end());
    let shard_bytes = stripe.div_ceil(columns).max(SMALLEST_SHARD_BYTES);
    let padded = start.next_multiple_of(shard_bytes);
    let stripe = columns * shard_bytes;
    Header { version, kind: Kind::Parity, payload_bytes: padded - start + stripe }.write(group);
    group.resize(padded, 0);
    let mut parity = vec![0; stripe];
    group.chunks(stripe).for_each(|row| xor_into(&mut parity, row));
    parity.rotate_left(padded % stripe);
    group.extend(parity);

    let mut header = Vec::new();
    [frame_bytes, shard_bytes, columns].into_iter().for_each(|number| wire::put(number as u64, &mut header));
    header.extend(group.chunks(shard_bytes).flat_map(|shard| crc32fast::hash(shard).to_le_bytes()));
    trailer::append(group, start);
    frame::write(version, Kind::BackParityHeader, &header, group);
    let mut front = Vec::new();
    frame::write(version, Kind::FrontParityHeader, &header, &mut front);
    front
}

impl ParityHeader {
    pub(crate) fn parse(mut payload: &[u8]) -> Option<Self> {
        let size = frame::size(payload.len()) as u64;
        let [frame_bytes, shard_bytes, columns] = numbers(&mut payload).ok()?;
        let checksums = payload.as_chunks().0.to_vec();
        let covered =
            shard_bytes.checked_mul(checksums.len() as u64).filter(|&covered| covered <= MAX_COVERED_BYTES)?;
        let shard_bytes = shard_bytes as usize;
        let sensible = frame_bytes < covered && (1..checksums.len() as u64).contains(&columns);
        sensible.then_some(Self {
            frame_bytes: frame_bytes as usize,
            shard_bytes,
            columns: columns as usize,
            checksums,
            size,
        })
    }

    /// The bytes from the start of the front parity header to the end of the back parity header.
    pub(crate) fn extent(&self) -> u64 {
        (self.covered_bytes() + TRAILER_BYTES) as u64 + 2 * self.size
    }

    pub(crate) fn covered_bytes(&self) -> usize {
        self.shard_bytes * self.checksums.len()
    }

    /// Mends the covered bytes as far as it can, if they are all there.
    pub(crate) fn mend(&self, covered: &mut [u8]) {
        let Some(covered) = covered.get_mut(..self.covered_bytes()) else { return };
        let mut shards: Vec<&mut [u8]> = covered.chunks_mut(self.shard_bytes).collect();
        let holds = |shard: &[u8], index: usize| crc32fast::hash(shard).to_le_bytes() == self.checksums[index];
        for column in 0..self.columns {
            let members = || (column..self.checksums.len()).step_by(self.columns);
            let Some(bad) = members().find(|&index| !holds(shards[index], index)) else { continue };
            let mut shard = vec![0; self.shard_bytes];
            members().filter(|&index| index != bad).for_each(|index| xor_into(&mut shard, shards[index]));
            if holds(&shard, bad) {
                shards[bad].copy_from_slice(&shard);
            }
        }
    }
}
