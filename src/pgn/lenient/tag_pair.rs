//! Parses one tag pair, including common malformed ones.

use memchr::memchr3;

const LONGEST_NAME: usize = 255;
/// Text with more unescaped quotes than this is not a tag. The limit keeps a long line from being searched again and
/// again.
const MOST_STRAY_QUOTES: usize = 32;

pub(super) struct TagText<'a> {
    pub(super) name: &'a [u8],
    pub(super) value: &'a [u8],
    pub(super) length: usize,
    pub(super) quoted: bool,
}

/// The tag that `text` starts with. Names may hold spaces, and values stray quotes or none.
/// A tag that is otherwise whole may lack its opening bracket, or break its line before its value.
pub(super) fn tag(text: &[u8]) -> Option<TagText<'_>> {
    if let Some(inside) = text.strip_prefix(b"[") {
        return after_bracket(inside).map(|tag| TagText { length: tag.length + 1, ..tag });
    }
    let name = text.iter().take(LONGEST_NAME).take_while(|byte| byte.is_ascii_alphanumeric()).count();
    (text.first()?.is_ascii_uppercase() && text[name..].starts_with(b" \"")).then(|| after_bracket(text))?
}

fn after_bracket(inside: &[u8]) -> Option<TagText<'_>> {
    let mut head = inside.iter().take(LONGEST_NAME).position(|byte| b"\"[]\n\r".contains(byte))?;
    let name = inside[..head].trim_ascii();
    if !name.first()?.is_ascii_alphabetic() {
        return None;
    }
    let gap = inside[head..].iter().take(LONGEST_NAME).take_while(|byte| byte.is_ascii_whitespace()).count();
    if !name.iter().any(u8::is_ascii_whitespace) && inside.get(head + gap) == Some(&b'"') {
        head += gap;
    }
    if inside[head] == b']' {
        let (name, value) = name.split_at(name.iter().position(u8::is_ascii_whitespace)?);
        let value = value.trim_ascii();
        let value = [("'", "'"), ("“", "”")]
            .iter()
            .find_map(|(open, close)| value.strip_prefix(open.as_bytes())?.strip_suffix(close.as_bytes()))
            .unwrap_or(value);
        return Some(TagText { name, value, length: head + 1, quoted: false });
    }
    let rest = inside[head..].strip_prefix(b"\"")?;
    let mut at = 0;
    let mut stray_quotes = 0;
    while stray_quotes <= MOST_STRAY_QUOTES {
        let quote =
            memchr3(b'"', b'\n', b'\r', &rest[at..]).map(|found| at + found).filter(|&found| rest[found] == b'"')?;
        at = quote + 1;
        let bracket = at + rest[at..].iter().take_while(|byte| b" \t".contains(byte)).count();
        let escaped = rest[..quote].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
        // A backslash before the line's last quote is a path's, and escapes nothing.
        if rest.get(bracket) == Some(&b']') && (!escaped || matches!(rest.get(bracket + 1), None | Some(b'\n' | b'\r')))
        {
            return Some(TagText { name, value: &rest[..quote], length: head + bracket + 2, quoted: true });
        }
        stray_quotes += usize::from(!escaped);
    }
    None
}
