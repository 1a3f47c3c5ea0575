//! Helpers for bytes that know nothing of chess: numbers in decimal and LEB128, quick text output and comparison,
//! UTF-16, zstd and PPMd.

pub(crate) mod compare;
pub(crate) mod digits;
pub(crate) mod ppmd;
pub(crate) mod text_output;
pub(crate) mod utf16;
pub(crate) mod wire;
#[cfg_attr(target_family = "wasm", path = "zstd_wasm.rs")]
pub(crate) mod zstd;
