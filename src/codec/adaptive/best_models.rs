//! The two model files of the `best` level. They are used where they lie in the program, so only
//! those who need them read them.

use super::moves::lookahead::layout::FILE_BYTES;

/// Keeps each row within one cache line.
#[repr(align(64))]
struct Aligned([u8; FILE_BYTES]);

pub(crate) fn lookahead() -> Option<&'static [u8; FILE_BYTES]> {
    static FILE: Aligned = Aligned(*include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/lookahead-1.bin")));
    Some(&FILE.0)
}

pub(crate) fn numbers() -> Option<&'static [u8]> {
    Some(include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/numbers-1.bin")))
}
