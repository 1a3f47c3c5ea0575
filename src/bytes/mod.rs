//! Numbers as bytes.

mod v1;

pub(crate) use v1::{digits, wire};
