//! Recovery data. A stretch of frames is cut into pieces, dealt in turn into columns, and each
//! column gets one more piece that makes its XOR zero. A burst then costs each column at most one
//! piece, which the others give back. Checksums of the pieces tell which are bad.

use super::block::numbers;
use super::frame::{self, HEADER_BYTES, Header, Kind};
use super::seal::{self, SEAL_BYTES};
use crate::columns::wire;
use crate::repair::latin::xor_into;

/// A stretch ends with the first block that takes it to this size.
pub(super) const STRETCH_BYTES: usize = 32 << 20;
/// A guard that claims more covered bytes is ignored.
const MAX_COVERED_BYTES: u64 = 256 << 20;
/// More columns mend a longer burst with the same stripe, but take more checksums.
const COLUMNS: std::ops::RangeInclusive<usize> = 8..=64;
const USUAL_PIECE_BYTES: usize = 1024;
const SMALLEST_PIECE_BYTES: usize = 16;

/// What a guard says. The pieces cover the frames, then the parity frame up to its seal.
#[derive(Clone)]
pub(super) struct Guard {
    pub(super) frame_bytes: usize,
    piece_bytes: usize,
    columns: usize,
    checksums: Vec<[u8; 4]>,
    /// The size of either guard's frame.
    pub(super) size: u64,
}

/// Appends the parity frame and the back guard to a stretch, and returns the front guard.
pub(super) fn protect(stretch: &mut Vec<u8>, percent: u8) -> Vec<u8> {
    let (frame_bytes, start) = (stretch.len(), stretch.len() + HEADER_BYTES);
    let stripe = (frame_bytes * usize::from(percent)).div_ceil(100);
    let columns = (stripe / USUAL_PIECE_BYTES).clamp(*COLUMNS.start(), *COLUMNS.end());
    let piece_bytes = stripe.div_ceil(columns).max(SMALLEST_PIECE_BYTES);
    let (padded, stripe) = (start.next_multiple_of(piece_bytes), columns * piece_bytes);
    Header { kind: Kind::Parity, payload_bytes: padded - start + stripe }.write(stretch);
    stretch.resize(padded, 0);
    let mut parity = vec![0; stripe];
    stretch.chunks(stripe).for_each(|row| xor_into(&mut parity, row));
    parity.rotate_left(padded % stripe);
    stretch.extend(parity);

    let mut guard = Vec::new();
    [frame_bytes, piece_bytes, columns].into_iter().for_each(|number| wire::put(number as u64, &mut guard));
    guard.extend(stretch.chunks(piece_bytes).flat_map(|piece| crc32fast::hash(piece).to_le_bytes()));
    seal::seal(stretch, start);
    frame::write(Kind::BackGuard, &guard, stretch);
    let mut front = Vec::new();
    frame::write(Kind::FrontGuard, &guard, &mut front);
    front
}

impl Guard {
    pub(super) fn parse(mut payload: &[u8]) -> Option<Self> {
        let size = frame::size(payload.len()) as u64;
        let [frame_bytes, piece_bytes, columns] = numbers(&mut payload).ok()?;
        let checksums = payload.as_chunks().0.to_vec();
        let covered =
            piece_bytes.checked_mul(checksums.len() as u64).filter(|&covered| covered <= MAX_COVERED_BYTES)?;
        let (piece_bytes, sensible) =
            (piece_bytes as usize, frame_bytes < covered && (1..checksums.len() as u64).contains(&columns));
        sensible.then_some(Self {
            frame_bytes: frame_bytes as usize,
            piece_bytes,
            columns: columns as usize,
            checksums,
            size,
        })
    }

    /// The bytes from the start of the front guard to the end of the back guard.
    pub(super) fn extent(&self) -> u64 {
        (self.covered_bytes() + SEAL_BYTES) as u64 + 2 * self.size
    }

    pub(super) fn covered_bytes(&self) -> usize {
        self.piece_bytes * self.checksums.len()
    }

    /// Mends the covered bytes as far as it can, if they are all there.
    pub(super) fn mend(&self, covered: &mut [u8]) {
        let Some(covered) = covered.get_mut(..self.covered_bytes()) else { return };
        let mut pieces: Vec<&mut [u8]> = covered.chunks_mut(self.piece_bytes).collect();
        let holds = |piece: &[u8], index: usize| crc32fast::hash(piece).to_le_bytes() == self.checksums[index];
        for column in 0..self.columns {
            let members = || (column..self.checksums.len()).step_by(self.columns);
            let Some(bad) = members().find(|&index| !holds(pieces[index], index)) else { continue };
            let mut piece = vec![0; self.piece_bytes];
            members().filter(|&index| index != bad).for_each(|index| xor_into(&mut piece, pieces[index]));
            if holds(&piece, bad) {
                pieces[bad].copy_from_slice(&piece);
            }
        }
    }
}
