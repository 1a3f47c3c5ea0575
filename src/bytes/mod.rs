//! Numbers as bytes, and zstd.

mod v1;
#[cfg_attr(target_family = "wasm", path = "zstd_wasm.rs")]
pub(crate) mod zstd;

pub(crate) use v1::{digits, wire};
