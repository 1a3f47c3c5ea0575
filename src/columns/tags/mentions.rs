//! Shortens a value that holds another tag's, as in `Termination "Anna won on time"`.

use super::known::Known;
use super::row::Row;

/// Followed by a capital for which tag is meant. No tag holds one, since a tag stays on its line.
const MENTION: u8 = b'\n';
/// Shorter values turn up by chance, and longer texts are not worth searching.
const SHORTEST: usize = 3;
const LONGEST: usize = 256;

pub(super) fn abbreviate(text: &[u8], tags: &[Known], row: &Row, out: &mut Vec<u8>) {
    out.clear();
    let mut rest = text;
    for (letter, &known) in (b'A'..).zip(tags) {
        if let Some(value) =
            row.text(known).filter(|value| (SHORTEST..=rest.len()).contains(&value.len()) && rest.len() <= LONGEST)
            && let Some(at) = rest.windows(value.len()).position(|window| window[0] == value[0] && window == value)
        {
            out.extend_from_slice(&rest[..at]);
            out.extend([MENTION, letter]);
            rest = &rest[at + value.len()..];
        }
    }
    out.extend_from_slice(rest);
}

/// Fills `out` with the full value. False, and `out` means nothing, if `text` mentions no tag.
pub(super) fn expand(text: &[u8], tags: &[Known], row: &Row, out: &mut Vec<u8>) -> bool {
    out.clear();
    let mut rest = text;
    for _ in tags {
        let Some(at) = memchr::memchr(MENTION, rest) else { break };
        let Some(&known) = rest.get(at + 1).and_then(|letter| tags.get(usize::from(letter.wrapping_sub(b'A')))) else {
            break;
        };
        out.extend_from_slice(&rest[..at]);
        out.extend_from_slice(row.text(known).unwrap_or_default());
        rest = &rest[at + 2..];
    }
    let mentions = rest.len() < text.len();
    if mentions {
        out.extend_from_slice(rest);
    }
    mentions
}
