//! Tag values that are common everywhere, such as time controls and the names of openings.

use rustc_hash::FxHashMap;

use crate::codec::adaptive::entropy::{hash_bytes, mix};

/// Lists of values, commonest first.
#[derive(Default)]
pub(crate) struct Vocabulary(FxHashMap<u64, Vec<&'static [u8]>>);

impl Vocabulary {
    /// Each line of `file` is a list: its column, its key or nothing, and its values, with tabs between.
    pub(crate) fn new(file: &'static [u8]) -> Self {
        let list = |line: &'static [u8]| {
            let mut words = line.split(|&byte| byte == b'\t');
            let column = hash_bytes(words.next()?);
            let key = words.next()?;
            Some((mix(column, if key.is_empty() { 0 } else { hash_bytes(key) }), words.collect()))
        };
        Self(file.split(|&byte| byte == b'\n').filter_map(list).collect())
    }

    pub(super) fn list(&self, column: u64, key: u64) -> &[&'static [u8]] {
        self.0.get(&mix(column, key)).map_or(&[], Vec::as_slice)
    }
}
