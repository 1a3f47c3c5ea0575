//! Recognises the bytes that an unfinished append has left at the end of an archive.

use std::io::{self, Read, Seek, SeekFrom};

use super::block::Block;
use super::frame::{self, HEADER_BYTES, Header, Kind, MAGIC};
use super::settings::Version;
use super::trailer::{self, TRAILER_BYTES};
use crate::error::Error;

/// The frame that ends a file while it is being added to. It says that the bytes from `start` up to the frame do not
/// count yet. It is valid only if it lies at the `offset` that it names.
#[derive(Clone, Copy)]
pub(crate) struct Pending {
    pub(crate) start: u64,
    pub(crate) offset: u64,
}

const FRAME_BYTES: u64 = frame::size(16) as u64;

impl Pending {
    pub(crate) fn frame(self) -> Vec<u8> {
        let mut bytes = Vec::new();
        frame::write(
            Version::One,
            Kind::Pending,
            [self.start, self.offset].map(u64::to_le_bytes).as_flattened(),
            &mut bytes,
        );
        bytes
    }

    pub(crate) fn end(self) -> u64 {
        self.offset + FRAME_BYTES
    }

    /// Reads the payload of a frame that was found at `offset`.
    pub(crate) fn parse(payload: &[u8], offset: u64) -> Option<Self> {
        let &[start, claimed] = payload.as_chunks().0 else { return None };
        let start = u64::from_le_bytes(start);
        (u64::from_le_bytes(claimed) == offset && start <= offset).then_some(Self { start, offset })
    }

    /// Reads the pending frame that ends at the offset `end`, if there is one.
    pub(crate) fn before(file: &mut (impl Read + Seek), end: u64) -> io::Result<Option<Self>> {
        let Some(offset) = end.checked_sub(FRAME_BYTES) else { return Ok(None) };
        file.seek(SeekFrom::Start(offset))?;
        match frame::read(&mut file.take(FRAME_BYTES), offset) {
            Ok(Some(frame)) if frame.kind == Kind::Pending => Ok(Self::parse(&frame.payload, offset)),
            Err(Error::Io(error)) => Err(error),
            _ => Ok(None),
        }
    }
}

/// Whether `input` is the start of one member of format 1 and no more: whole frames in their
/// order, and then perhaps the first bytes of one more.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) fn is_torn_member(mut input: impl Read) -> io::Result<bool> {
    let mut blocks = 0;
    let mut had_last = false;
    loop {
        let mut bytes = Vec::new();
        if input.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut bytes)? < HEADER_BYTES {
            return Ok(MAGIC.iter().chain(&[1]).zip(&bytes).all(|(one, other)| one == other));
        }
        let Some(header) = Header::parse(&bytes).ok().filter(|_| trailer::is_intact(&bytes) && bytes[MAGIC.len()] == 1)
        else {
            return Ok(false);
        };
        let mut payload = Vec::new();
        let size = header.payload_bytes + TRAILER_BYTES;
        if input.by_ref().take(size as u64).read_to_end(&mut payload)? < size {
            return Ok(!payload.windows(HEADER_BYTES).any(may_be_header));
        }
        let in_order = trailer::is_intact(&payload)
            && match header.kind {
                Kind::Block | Kind::LastBlock => {
                    blocks += 1;
                    !std::mem::replace(&mut had_last, header.kind == Kind::LastBlock)
                        && Block::parse(Version::One, payload).is_ok_and(|block| block.number + 1 == blocks)
                }
                Kind::FrontParityHeader => !had_last,
                Kind::BackParityHeader | Kind::Parity => true,
                Kind::Index | Kind::Pending | Kind::Optional => false,
            };
        if !in_order {
            return Ok(false);
        }
    }
}

/// Whether the bytes are a frame's header, perhaps with one flipped bit.
fn may_be_header(bytes: &[u8]) -> bool {
    MAGIC.iter().zip(bytes).filter(|(one, other)| one != other).count() <= 1 && trailer::mend(&mut bytes.to_vec())
}
