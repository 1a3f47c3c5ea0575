//! Text that has no structure to use: stored, or packed by zstd or PPMd.

use crate::bytes::{ppmd, wire, zstd};

/// How hard text is packed. `effort.rs` chooses this for each block.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    /// Most blocks have little unstructured text, so even the lowest effort can afford more than zstd's default level.
    #[default]
    Quick,
    /// At this effort and above, a tag may also quote the value of another tag, which needs format 4.
    Medium,
    /// Slow to write, and as quick to read.
    Strong,
    /// PPMd where that is smaller still, which is slow to read too.
    Strongest,
}

impl Effort {
    pub(crate) fn zstd_level(self) -> i32 {
        match self {
            Self::Quick => 6,
            Self::Medium => 12,
            Self::Strong | Self::Strongest => 19,
        }
    }
}

/// Compresses `text` if that makes it smaller. The result is a LEB128 number, twice the text's length plus 1 if it is
/// compressed, and then the compressed data or the text itself.
pub(crate) fn pack(text: &[u8], effort: Effort) -> Vec<u8> {
    /// Shorter text seldom gains.
    const LEAST_BYTES: usize = 41;
    let by_zstd = (text.len() >= LEAST_BYTES).then(|| zstd::compress(text, effort.zstd_level()));
    let by_ppmd = (text.len() >= LEAST_BYTES && effort == Effort::Strongest).then(|| ppmd::compress(text));
    let packed = by_zstd.into_iter().chain(by_ppmd).flatten().min_by_key(Vec::len);
    let packed = packed.filter(|packed| packed.len() < text.len());
    let mut out = Vec::new();
    wire::put(2 * text.len() as u64 + u64::from(packed.is_some()), &mut out);
    out.extend_from_slice(packed.as_deref().unwrap_or(text));
    out
}

pub(crate) fn unpack(mut bytes: &[u8], limit: usize) -> Option<Vec<u8>> {
    let head = wire::take(&mut bytes)?;
    let length = usize::try_from(head / 2).ok().filter(|&length| length <= limit)?;
    let text = match (head % 2, bytes) {
        (0, _) => bytes.to_vec(),
        (_, [0, ..]) => ppmd::decompress(bytes, length)?,
        _ => zstd::decompress(bytes, length)?,
    };
    (text.len() == length).then_some(text)
}
