//! The tag section of a game.

use memchr::memchr3;

use super::Lenient;
use super::bounds::{line_end, skip_blanks};
use crate::game::{Cause, MAX_ITEMS};

/// A repeat of one of this many first tags, after a blank line, starts the next game.
const TELLING_TAGS: usize = 32;
const LONGEST_NAME: usize = 255;
/// More unescaped quotes than this are no tag, so that a long line is not searched again and again.
const MOST_STRAY_QUOTES: usize = 32;

pub(super) struct TagText<'a> {
    pub(super) name: &'a [u8],
    value: &'a [u8],
    pub(super) length: usize,
    pub(super) quoted: bool,
}

/// The tag that `text` starts with. Names may hold spaces, and values stray quotes or none.
pub(super) fn tag(text: &[u8]) -> Option<TagText<'_>> {
    let inside = text.strip_prefix(b"[")?;
    let head = inside.iter().take(LONGEST_NAME).position(|byte| b"\"[]\n\r".contains(byte))?;
    let name = inside[..head].trim_ascii();
    if !name.first()?.is_ascii_alphabetic() {
        return None;
    }
    if inside[head] == b']' {
        let (name, value) = name.split_at(name.iter().position(u8::is_ascii_whitespace)?);
        let value = value.trim_ascii();
        let value = [("'", "'"), ("“", "”")]
            .iter()
            .find_map(|(open, close)| value.strip_prefix(open.as_bytes())?.strip_suffix(close.as_bytes()))
            .unwrap_or(value);
        return Some(TagText { name, value, length: head + 2, quoted: false });
    }
    let rest = inside[head..].strip_prefix(b"\"")?;
    let (mut at, mut stray_quotes) = (0, 0);
    while stray_quotes <= MOST_STRAY_QUOTES {
        let quote =
            memchr3(b'"', b'\n', b'\r', &rest[at..]).map(|found| at + found).filter(|&found| rest[found] == b'"')?;
        at = quote + 1;
        let bracket = at + rest[at..].iter().take_while(|byte| b" \t".contains(byte)).count();
        let escaped = rest[..quote].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
        // A backslash before the line's last quote is a path's, and escapes nothing.
        if rest.get(bracket) == Some(&b']') && (!escaped || matches!(rest.get(bracket + 1), None | Some(b'\n' | b'\r')))
        {
            return Some(TagText { name, value: &rest[..quote], length: head + bracket + 3, quoted: true });
        }
        stray_quotes += usize::from(!escaped);
    }
    None
}

impl Lenient<'_> {
    pub(super) fn read_tags(&mut self) {
        let mut from = self.at;
        while self.builder.game.tags.len() < MAX_ITEMS / 2 {
            let (start, line_breaks) = skip_blanks(self.text, from);
            let (rest, game) = (&self.text[start..], &mut self.builder.game);
            if let Some(tag) = tag(rest) {
                let repeats = || game.tags.iter().take(TELLING_TAGS).any(|earlier| game.text(earlier.name) == tag.name);
                if line_breaks > 1 && repeats() {
                    return;
                }
                game.push_tag(tag.name, tag.value);
                self.at = start + tag.length;
                self.ends.push(self.at as u32);
                from = self.at;
            } else if rest.starts_with(b"[") && !rest.starts_with(b"[%") {
                self.report(Cause::BrokenTag, start);
                self.at = line_end(self.text, start);
                from = self.at;
            } else if rest.starts_with(b";") || rest.starts_with(b"%") {
                // Such a line belongs here only if more tags follow it.
                from = line_end(self.text, start);
            } else {
                return;
            }
        }
    }
}
