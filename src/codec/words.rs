//! The list of common tag values that the codecs share.

pub(super) static FILE: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/words-1.tsv"));
