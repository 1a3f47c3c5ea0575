//! Blanks and line ends.

use memchr::memchr2;

/// Unicode spaces and byte order marks.
const WIDE_BLANKS: [&str; 8] =
    ["\u{a0}", "\u{feff}", "\u{2002}", "\u{2003}", "\u{2009}", "\u{200b}", "\u{202f}", "\u{3000}"];

/// Returns the offset of the first byte from `at` on that is not blank, and the number of line breaks that were
/// skipped.
#[inline]
pub(super) fn skip_blanks(text: &[u8], mut at: usize) -> (usize, usize) {
    let mut feeds = 0;
    let mut returns = 0;
    loop {
        at += match text.get(at) {
            Some(b'\n') => {
                feeds += 1;
                1
            }
            Some(b'\r') => {
                returns += 1;
                1
            }
            // Control characters such as Ctrl-Z, and Latin-1's non-breaking space.
            Some(1..=b' ' | 0xa0) => 1,
            Some(0xc2..)
                if let Some(blank) = WIDE_BLANKS.iter().find(|blank| text[at..].starts_with(blank.as_bytes())) =>
            {
                blank.len()
            }
            _ => return (at, if feeds > 0 { feeds } else { returns }),
        };
    }
}

pub(super) fn line_end(text: &[u8], at: usize) -> usize {
    memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |length| at + length)
}
