//! The checksum trailer that follows a frame's header and its payload: a CRC-32, which notices damage, and a syndrome
//! as in a Hamming code, which locates one flipped bit.

use crate::repair::coins::syndrome_of_bytes;

pub(crate) const TRAILER_BYTES: usize = 8;

/// Appends the trailer of the bytes from `start` on.
pub(crate) fn append(bytes: &mut Vec<u8>, start: usize) {
    bytes.extend(crc32fast::hash(&bytes[start..]).to_le_bytes());
    bytes.extend((syndrome_of_bytes(&bytes[start..]) as u32).to_le_bytes());
}

fn checksum_holds(checked: &[u8]) -> bool {
    checked.split_last_chunk().is_some_and(|(bytes, checksum)| crc32fast::hash(bytes).to_le_bytes() == *checksum)
}

pub(crate) fn is_intact(covered: &[u8]) -> bool {
    covered.split_last_chunk().is_some_and(|(checked, syndrome)| {
        checksum_holds(checked) && (syndrome_of_bytes(checked) as u32).to_le_bytes() == *syndrome
    })
}

/// Checks bytes that end with their trailer, and corrects one flipped bit in place if that is what it takes. True if
/// their CRC-32 is right afterwards.
pub(crate) fn mend(covered: &mut [u8]) -> bool {
    let Some((checked, syndrome)) = covered.split_last_chunk_mut() else { return false };
    if checksum_holds(checked) {
        return true;
    }
    let bit = (syndrome_of_bytes(checked) as u32 ^ u32::from_le_bytes(*syndrome)) as usize;
    let turn = |checked: &mut [u8]| checked.get_mut(bit / 8).map(|byte| *byte ^= 1 << (bit % 8));
    turn(checked);
    let mended = checksum_holds(checked);
    if !mended {
        turn(checked);
    }
    mended
}
