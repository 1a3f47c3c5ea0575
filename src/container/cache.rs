//! The layout of `ARCHIVE.index`, the file that speeds up searches. It has a part for each block, whose key is the
//! checksum trailer of that block's frame. So a part from another archive, or from an earlier state of this one, is
//! never used.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::frame::{HEADER_BYTES, Header};
use super::trailer::TRAILER_BYTES;
use crate::error::Result;

const HEADING: &[u8; 16] = b"plypack index 4\n";
/// The size of a part's head: its key and its length. The part follows, and then the CRC-32 of the head and the part.
const PART_HEAD_BYTES: usize = TRAILER_BYTES + 4;

pub(crate) type Key = [u8; TRAILER_BYTES];

/// The key of the block whose frame starts where `archive` stands.
pub(super) fn key_here(archive: &mut dyn super::ReadSeek) -> Result<Key> {
    let mut header = [0; HEADER_BYTES];
    let mut key = Key::default();
    archive.read_exact(&mut header)?;
    archive.seek(SeekFrom::Current(Header::parse(&header)?.payload_bytes as i64))?;
    Ok(archive.read_exact(&mut key).map(|()| key)?)
}

/// Whether a file is an index of any version.
pub(crate) fn is_index(file: &mut impl Read) -> bool {
    let mut start = [0; HEADING.len() - 2];
    file.read_exact(&mut start).is_ok() && HEADING.starts_with(&start)
}

/// Where the next part of a file would start, if it is an index of this version.
pub(crate) fn end(file: &mut (impl Read + Seek)) -> Option<u64> {
    let mut heading = [0; HEADING.len()];
    file.rewind().and_then(|()| file.read_exact(&mut heading)).ok().filter(|()| heading == *HEADING)?;
    parts(file).values().map(|part| part.end).chain([HEADING.len() as u64]).max()
}

/// The range of bytes of each part, by its key. Reading stops at the first part that is cut off or cannot be read.
pub(super) fn parts(file: &mut (impl Read + Seek)) -> FxHashMap<Key, Range<u64>> {
    let mut parts = FxHashMap::default();
    let mut read = || -> io::Result<()> {
        let length = file.seek(SeekFrom::End(0))?;
        let mut heading = [0; HEADING.len()];
        let mut head = [0; PART_HEAD_BYTES];
        file.rewind()?;
        file.read_exact(&mut heading)?;
        let mut start = HEADING.len() as u64;
        while heading == *HEADING && start < length {
            file.seek(SeekFrom::Start(start))?;
            file.read_exact(&mut head)?;
            let [key @ .., a, b, c, d] = head;
            let end = start + PART_HEAD_BYTES as u64 + u64::from(u32::from_le_bytes([a, b, c, d])) + 4;
            parts.extend((end <= length).then_some((key, start..end)));
            start = end;
        }
        Ok(())
    };
    // What cannot be read is passed over.
    let _ = read();
    parts
}

/// Reads the part at `range`, where `file` must stand. `None` if it cannot be read or fails its checksum.
pub(super) fn read_part(file: &mut dyn super::ReadSeek, range: &Range<u64>) -> Option<Vec<u8>> {
    let mut head = [0; PART_HEAD_BYTES];
    let mut part = Vec::new();
    let mut checksum = [0; 4];
    let length = range.end - range.start - PART_HEAD_BYTES as u64 - 4;
    part.try_reserve_exact(length.try_into().ok()?).ok()?;
    file.read_exact(&mut head)
        .and_then(|()| file.take(length).read_to_end(&mut part))
        .and_then(|_| file.read_exact(&mut checksum))
        .ok()?;
    (checksum == checksum_of(&head, &part)).then_some(part)
}

fn checksum_of(head: &[u8], part: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(head);
    hasher.update(part);
    hasher.finalize().to_le_bytes()
}

pub(crate) fn write_heading(out: &mut impl Write) -> io::Result<()> {
    out.write_all(HEADING)
}

pub(crate) fn write_part(key: Key, part: &[u8], out: &mut impl Write) -> io::Result<()> {
    let head = [&key[..], &(part.len() as u32).to_le_bytes()].concat();
    [&head, part, &checksum_of(&head, part)].into_iter().try_for_each(|bytes| out.write_all(bytes))
}
