//! Common values of tags, such as the names of openings, which a block names by their numbers.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// Every part of the file between tabs and line feeds, counted from 1.
static WORDS: LazyLock<Vec<&[u8]>> = LazyLock::new(|| {
    let file = crate::codec::words::FILE;
    let mut start = 0;
    let words = memchr::memchr2_iter(b'\t', b'\n', file).map(|end| &file[std::mem::replace(&mut start, end + 1)..end]);
    [&b""[..]].into_iter().chain(words).collect()
});

pub(crate) fn word(number: u64) -> Option<&'static [u8]> {
    WORDS.get(usize::try_from(number).ok()?).copied()
}

/// The number of `value` in the list, or 0 if it is not there. Values of up to 6 bytes get 0 too, as their text is
/// cheap.
pub(crate) fn number_of(value: &[u8]) -> u64 {
    static NUMBERS: LazyLock<FxHashMap<&[u8], u64>> = LazyLock::new(|| WORDS.iter().copied().zip(0..).collect());
    if value.len() > 6 { NUMBERS.get(value).copied().unwrap_or(0) } else { 0 }
}
