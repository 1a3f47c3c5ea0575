//! Replaces another tag's value within a tag by a back-reference, such as the player's name in
//! `Termination "Anna won on time"`.

use super::known::Known;
use super::values::TagValues;

/// Starts a back-reference, and is followed by a capital that says which tag is meant. No tag holds a line feed, since
/// a tag stays on its line.
const BACK_REFERENCE: u8 = b'\n';
/// In bytes: values below `SHORTEST` turn up by chance, and texts above `LONGEST` are not worth searching.
const SHORTEST: usize = 3;
const LONGEST: usize = 256;

pub(super) fn abbreviate(text: &[u8], tags: &[Known], tag_values: &TagValues, out: &mut Vec<u8>) {
    out.clear();
    let mut rest = text;
    for (letter, &known) in (b'A'..).zip(tags) {
        if let Some(value) = tag_values
            .text(known)
            .filter(|value| (SHORTEST..=rest.len()).contains(&value.len()) && rest.len() <= LONGEST)
            && let Some(at) = rest.windows(value.len()).position(|window| window[0] == value[0] && window == value)
        {
            out.extend_from_slice(&rest[..at]);
            out.extend([BACK_REFERENCE, letter]);
            rest = &rest[at + value.len()..];
        }
    }
    out.extend_from_slice(rest);
}

/// Fills `out` with the full value. False, and `out` means nothing, if `text` refers to no tag.
pub(super) fn expand(text: &[u8], tags: &[Known], tag_values: &TagValues, out: &mut Vec<u8>) -> bool {
    out.clear();
    let mut rest = text;
    for _ in tags {
        let Some(at) = memchr::memchr(BACK_REFERENCE, rest) else { break };
        let Some(&known) = rest.get(at + 1).and_then(|letter| tags.get(usize::from(letter.wrapping_sub(b'A')))) else {
            break;
        };
        out.extend_from_slice(&rest[..at]);
        out.extend_from_slice(tag_values.text(known).unwrap_or_default());
        rest = &rest[at + 2..];
    }
    let refers = rest.len() < text.len();
    if refers {
        out.extend_from_slice(rest);
    }
    refers
}

/// Whether `text` has a line feed after a backslash, which format 1 may have meant as itself.
pub(super) fn has_escaped_line_feed(text: &[u8]) -> bool {
    memchr::memchr_iter(BACK_REFERENCE, text).any(|at| text[..at].ends_with(b"\\"))
}

/// As `expand`, but returns the value, and takes each line feed after a backslash as itself.
pub(super) fn expand_unescaped(text: &[u8], tags: &[Known], tag_values: &TagValues) -> Vec<u8> {
    let mut full = Vec::new();
    let mut part = Vec::new();
    let escaped = memchr::memmem::find_iter(text, b"\\\n").map(|at| at + 1);
    let mut start = 0;
    for end in escaped.chain([text.len()]) {
        let line = &text[start..end];
        full.extend_from_slice(if expand(line, tags, tag_values, &mut part) { &part } else { line });
        full.extend(text.get(end));
        start = end + 1;
    }
    full
}
