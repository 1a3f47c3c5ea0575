//! Finds indices and blocks in bytes that can be read in any order.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use super::block::Block;
use super::frame::{self, HEADER_BYTES, Kind};
use super::index::Index;
use super::member::Blocks;
use super::trailer::TRAILER_BYTES;
use crate::error::{Error, Result};

/// The size of the last two fields of an index's frame: the size of the frame, and the trailer.
const INDEX_END_BYTES: u64 = 4 + TRAILER_BYTES as u64;
/// An upper bound on the bytes that a block's frame header and the numbers at the start of its payload take.
const BLOCK_HEAD_BYTES: u64 = 128;

pub(crate) trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

/// Reads the index of each member within `range`, each with the offset at which its member starts. Also gives the
/// offset at which the last member ends. Only zeros may follow that.
pub(crate) fn read_indices(file: &mut (impl Read + Seek), range: Range<u64>) -> Result<(Vec<(u64, Index)>, u64)> {
    // An index may itself end with zeros.
    let zeros_from = zeros_from(file, range.clone())?;
    let mut last_end = range.end;
    for end in (zeros_from..=range.end.min(zeros_from + INDEX_END_BYTES)).rev() {
        if (end == range.start && end > 0) || index_before(file, end)?.is_some() {
            last_end = end;
            break;
        }
    }
    let mut indices = Vec::new();
    let mut end = last_end;
    while end > range.start {
        let Some(found) = index_before(file, end)?.filter(|(start, _)| *start >= range.start) else {
            // Reading from the front says best what is wrong.
            file.rewind()?;
            let mut blocks = Blocks::new(file.take(range.end));
            while blocks.next_block()?.is_some() {}
            return Err(Error::damaged("an index cannot be found"));
        };
        end = found.0;
        indices.push(found);
    }
    indices.reverse();
    Ok((indices, last_end))
}

/// The offset at which the trailing zero bytes of `range` start, or the end of `range` if there are none.
pub(crate) fn zeros_from(file: &mut (impl Read + Seek), mut range: Range<u64>) -> io::Result<u64> {
    let mut buffer = [0; 4096];
    while !range.is_empty() {
        let bytes = &mut buffer[..(range.end - range.start).min(4096) as usize];
        range.end = file.seek(SeekFrom::Start(range.end - bytes.len() as u64))?;
        file.read_exact(bytes)?;
        if let Some(last) = bytes.iter().rposition(|&byte| byte != 0) {
            return Ok(range.end + last as u64 + 1);
        }
    }
    Ok(range.start)
}

/// The index that ends at `end`, and where its member starts. `None` if no intact index ends there. A failure to read
/// is an error, and is not taken for damage.
fn index_before(file: &mut (impl Read + Seek), end: u64) -> Result<Option<(u64, Index)>> {
    let (Some(at), mut size) = (end.checked_sub(INDEX_END_BYTES), [0; 4]) else { return Ok(None) };
    file.seek(SeekFrom::Start(at))?;
    file.read_exact(&mut size)?;
    let size = u64::from(u32::from_le_bytes(size));
    let Some(start) = end.checked_sub(size) else { return Ok(None) };
    file.seek(SeekFrom::Start(start))?;
    let index = frame::read(&mut file.take(size), start).and_then(|frame| {
        let frame = frame.filter(|frame| frame.kind == Kind::Index && frame::size(frame.payload.len()) as u64 == size);
        frame.map(|frame| Index::parse(frame.version, &frame.payload)).transpose()
    });
    match index {
        Err(Error::Damaged(_) | Error::NotAnArchive) => Ok(None),
        index => Ok(index?.and_then(|index| Some((start.checked_sub(index.member_bytes)?, index)))),
    }
}

/// The block that an index lists at `offset`.
pub(crate) fn read_block(file: &mut (impl Read + Seek), offset: u64) -> Result<Block> {
    file.seek(SeekFrom::Start(offset))?;
    let frame = frame::read(file, offset)?.filter(|frame| matches!(frame.kind, Kind::Block | Kind::LastBlock));
    frame.ok_or_else(|| not_listed(offset)).and_then(|frame| Block::parse(frame.version, frame.payload))
}

pub(super) fn not_listed(offset: u64) -> Error {
    Error::Damaged(format!("the block at byte {offset} is not the one in the index"))
}

/// Reads the head of the block at `offset`, with only the first bytes of its data and without verifying a checksum.
/// `None` if the head does not parse.
pub(crate) fn head_at(file: &mut (impl Read + Seek), offset: u64) -> io::Result<Option<Block>> {
    let mut head = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(BLOCK_HEAD_BYTES).read_to_end(&mut head)?;
    let payload = head.split_off(HEADER_BYTES.min(head.len()));
    Ok(frame::Header::parse(&head).and_then(|header| Block::parse(header.version, payload)).ok())
}
