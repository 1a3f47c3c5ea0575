//! A frame: a header of fixed size and a payload, each with a checksum trailer.

use std::io::Read;

use super::settings::Version;
use super::trailer::{self, TRAILER_BYTES};
use crate::error::{Error, Result};

pub(crate) const MAGIC: &[u8; 4] = b"\x89PLP";
pub(crate) const HEADER_BYTES: usize = MAGIC.len() + 6 + TRAILER_BYTES;
/// A frame that claims a longer payload is refused.
const MAX_PAYLOAD_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Kind {
    Block,
    /// The last block of its member.
    LastBlock,
    Index,
    /// The description of a parity group, before it and after it.
    FrontParityHeader,
    BackParityHeader,
    Parity,
    /// Ends a file while it is being added to.
    Pending,
    /// From format 2 on, a kind from this number up may be skipped by a reader that does not know it.
    Optional = 128,
}

#[derive(Clone, Copy)]
pub(crate) struct Header {
    pub(crate) version: Version,
    pub(crate) kind: Kind,
    pub(crate) payload_bytes: usize,
}

pub(crate) struct Frame {
    pub(crate) version: Version,
    pub(crate) kind: Kind,
    pub(crate) payload: Vec<u8>,
}

/// Whether a file that starts with `head` is an archive, perhaps one whose start is damaged, and no text.
pub(crate) fn may_be_archive(head: &[u8]) -> bool {
    MAGIC.iter().zip(head).filter(|(one, other)| one == other).count() >= MAGIC.len() - 1
        || !head.is_empty() && head.iter().all(|&byte| byte == 0)
}

/// The size in bytes of a whole frame whose payload has `payload_bytes`.
pub(crate) const fn size(payload_bytes: usize) -> usize {
    HEADER_BYTES + payload_bytes + TRAILER_BYTES
}

pub(crate) fn write(version: Version, kind: Kind, payload: &[u8], out: &mut Vec<u8>) {
    Header { version, kind, payload_bytes: payload.len() }.write(out);
    let start = out.len();
    out.extend_from_slice(payload);
    trailer::append(out, start);
}

impl Header {
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend(
            MAGIC
                .iter()
                .chain(&[self.version.number(), self.kind as u8])
                .chain(&(self.payload_bytes as u32).to_le_bytes()),
        );
        trailer::append(out, start);
    }

    /// Parses a frame's header. It does not check the header's trailer.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        const KINDS: [Kind; 7] = [
            Kind::Block,
            Kind::LastBlock,
            Kind::Index,
            Kind::FrontParityHeader,
            Kind::BackParityHeader,
            Kind::Parity,
            Kind::Pending,
        ];
        let Some(&[version, kind, a, b, c, d, ..]) = bytes.strip_prefix(MAGIC) else { return Err(Error::NotAnArchive) };
        let version = Version::with_number(version)?;
        let optional = (version > Version::One && kind >= Kind::Optional as u8).then_some(Kind::Optional);
        let kind = KINDS
            .get(usize::from(kind))
            .copied()
            .or(optional)
            .ok_or_else(|| Error::Newer(format!("a frame of kind {kind}")))?;
        let payload_bytes = u32::from_le_bytes([a, b, c, d]) as usize;
        if payload_bytes > MAX_PAYLOAD_BYTES {
            return Err(Error::damaged("a frame claims a size that no archive has"));
        }
        Ok(Self { version, kind, payload_bytes })
    }
}

/// Reads the frame at `offset` of an archive, where `input` stands. `None` at the end.
pub(crate) fn read(input: &mut impl Read, offset: u64) -> Result<Option<Frame>> {
    let mut bytes = Vec::with_capacity(HEADER_BYTES);
    input.take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
    let damaged = |what: &str| Error::Damaged(format!("the frame at byte {offset} {what}"));
    if !(bytes.len() == HEADER_BYTES && trailer::is_intact(&bytes)) {
        let agreeing = MAGIC.iter().zip(&bytes).filter(|(one, other)| one == other).count();
        return match bytes.get(MAGIC.len()) {
            _ if offset == 0 && agreeing < MAGIC.len() - 1 => Err(Error::NotAnArchive),
            _ if bytes.is_empty() => Ok(None),
            _ if bytes.len() < HEADER_BYTES => Err(damaged("is cut off")),
            Some(&version) if agreeing == MAGIC.len() && version > Version::LATEST.number() => {
                Err(damaged("has a bad header, unless it is of a newer version and you need to upgrade plypack"))
            }
            _ => Err(damaged("has a bad header")),
        };
    }
    let header = Header::parse(&bytes)?;
    // The vector grows with what is really there, not with what the header claims.
    let mut payload = Vec::with_capacity((header.payload_bytes + TRAILER_BYTES).min(1 << 20));
    input.take((header.payload_bytes + TRAILER_BYTES) as u64).read_to_end(&mut payload)?;
    if payload.len() < header.payload_bytes + TRAILER_BYTES {
        return Err(damaged("is cut off"));
    }
    if !trailer::is_intact(&payload) {
        return Err(damaged("fails its checksum"));
    }
    payload.truncate(header.payload_bytes);
    Ok(Some(Frame { version: header.version, kind: header.kind, payload }))
}
