//! Changes the tags in a game's text, and no other byte.

use std::ops::Range;

use super::lenient::{self, TagPlace};
use super::{ROSTER, escaped};
use crate::error::{Error, Result};
use crate::game::{GameResult, TerminationMarker};

/// Refuses a name that the PGN standard does not allow.
pub(crate) fn check_tag_name(name: &str) -> Result<()> {
    let fits = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.len() < 200
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    fits.then_some(())
        .ok_or_else(|| Error::Invalid(format!("{name:?} cannot be a tag's name, which is letters, digits and _")))
}

/// A name as the standard spells it, if it is one of the standard's.
pub(crate) fn usual_spelling(name: &str) -> &str {
    let mut usual = ROSTER.iter().map(|(name, _)| *name).chain(["FEN", "SetUp", "Variant"]);
    usual.find(|usual| usual.eq_ignore_ascii_case(name)).unwrap_or(name)
}

fn line_end(text: &[u8]) -> &'static [u8] {
    match memchr::memchr2(b'\r', b'\n', text).map(|at| &text[at..]) {
        Some([b'\r', b'\n', ..]) => b"\r\n",
        Some([b'\r', ..]) => b"\r",
        _ => b"\n",
    }
}

/// Widens the byte range of a tag to its whole line, with the line end, if nothing else is on that line.
fn with_its_line(text: &[u8], tag: Range<usize>) -> Range<usize> {
    let blanks = |bytes: &mut dyn Iterator<Item = &u8>| bytes.take_while(|byte| b" \t".contains(byte)).count();
    let (start, end) =
        (tag.start - blanks(&mut text[..tag.start].iter().rev()), tag.end + blanks(&mut text[tag.end..].iter()));
    let starts_line = matches!(text[..start], [] | [.., b'\n' | b'\r'] | [0xef, 0xbb, 0xbf]);
    match text[end..] {
        [b'\r', b'\n', ..] if starts_line => start..end + 2,
        [b'\r' | b'\n', ..] if starts_line => start..end + 1,
        _ => tag,
    }
}

/// The tags of this name in any letter case, and the offset where the game's last tag ends.
fn named(text: &[u8], name: &str) -> (Vec<TagPlace>, Option<usize>) {
    let mut tags = lenient::tag_places(text);
    let end = tags.last().map(|last| last.whole.end);
    tags.retain(|tag| text[tag.name.clone()].eq_ignore_ascii_case(name.as_bytes()));
    (tags, end)
}

/// Removes every tag of this name, in any letter case.
pub(crate) fn remove_tag(text: &mut Vec<u8>, name: &str) {
    for tag in named(text, name).0.into_iter().rev() {
        text.drain(with_its_line(text, tag.whole));
    }
}

/// Gives every tag of this name the value, or adds one after the others. Line breaks in the value become blanks.
pub(crate) fn set_tag(text: &mut Vec<u8>, name: &str, value: &[u8]) {
    let (tags, end) = named(text, name);
    let value = escaped(value);
    let newline = line_end(text);
    let whole = |name: &[u8]| [b"[", name, b" \"", &value, b"\"]"].concat();
    match end {
        Some(end) if tags.is_empty() => {
            let end = end + text[end..].iter().take_while(|byte| b" \t".contains(byte)).count();
            text.splice(end..end, [newline, &whole(name.as_bytes())].concat());
        }
        Some(_) => {}
        None => {
            let start = lenient::game_start(text);
            text.splice(start..start, [&whole(name.as_bytes()), newline, newline].concat());
        }
    }
    for tag in tags.into_iter().rev() {
        let (place, new) = if tag.is_quoted { (tag.value, value.clone()) } else { (tag.whole, whole(&text[tag.name])) };
        text.splice(place, new);
    }
}

/// Sets the termination marker. `None` if the game would then be read otherwise, as where `0-0` is castling.
pub(crate) fn set_marker(text: &mut Vec<u8>, result: GameResult) -> Option<()> {
    let before = lenient::read(text)?;
    let end_of = |back: usize| before.ends.iter().nth_back(back).map_or(0, |&end| end as usize);
    match before.game.marker {
        TerminationMarker::Given(old) if old == result => return Some(()),
        TerminationMarker::Given(_) => {
            let from = end_of(2);
            let end = end_of(1);
            let start = (from..end)
                .find(|&start| GameResult::parse(&text[start..end]).is_some_and(|(_, length)| start + length == end))?;
            let is_touching = text[..start].last().is_some_and(u8::is_ascii_alphanumeric);
            text.splice(start..end, [&b" "[..is_touching.into()], result.name().as_bytes()].concat());
        }
        // A game with a problem may end within an unclosed comment, so no marker is added.
        TerminationMarker::Missing if before.game.problem.is_some() => return Some(()),
        TerminationMarker::Missing => {
            let end = end_of(1);
            let newline = line_end(text);
            let last_line = text[..end].rsplit(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
            let gap = if before.ends.len() == before.game.tags.len() + 1 {
                newline.repeat(2)
            } else if last_line.contains(&b';') {
                newline.to_vec()
            } else {
                b" ".to_vec()
            };
            text.splice(end..end, [&gap, result.name().as_bytes()].concat());
        }
    }
    let after = lenient::read(text)?.game;
    (after.marker == TerminationMarker::Given(result) && after.moves().eq(before.game.moves())).then_some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_tag_changes() {
        for (before, set, removed) in [
            ("[A \"1\"]\r\n[b  \"2\" ]\r\n\r\ne4", "[A \"1\"]\r\n[b  \"x\\\"] y\" ]\r\n\r\ne4", "[A \"1\"]\r\n\r\ne4"),
            ("[A \"[B\"] [B 2] e4", "[A \"[B\"] [B \"x\\\"] y\"] e4", "[A \"[B\"]  e4"),
            (
                "[A \"1\"]\n\ne4 {[B \"2\"]}",
                "[A \"1\"]\n[B \"x\\\"] y\"]\n\ne4 {[B \"2\"]}",
                "[A \"1\"]\n\ne4 {[B \"2\"]}",
            ),
            ("\u{feff}1. e4 *", "\u{feff}[B \"x\\\"] y\"]\n\n1. e4 *", "\u{feff}1. e4 *"),
        ] {
            let [mut one, mut other] = [before; 2].map(Vec::from);
            set_tag(&mut one, "B", b"x\"]\ny");
            remove_tag(&mut other, "B");
            assert_eq!([one, other].map(|text| String::from_utf8(text).unwrap()), [set, removed]);
        }
    }

    #[test]
    fn the_marker_follows_the_result() {
        for (before, after) in [
            ("1. e4 {1-0} 1/2 - 1/2 {end}\n", "1. e4 {1-0} 0-1 {end}\n"),
            ("1. e4*", "1. e4 0-1"),
            ("1. e4 ; so\n", "1. e4 ; so\n0-1\n"),
            ("[A \"1\"]\n", "[A \"1\"]\n\n0-1\n"),
        ] {
            let mut text = Vec::from(before);
            assert_eq!(set_marker(&mut text, GameResult::BlackWins).map(|()| text), Some(Vec::from(after)), "{before}");
        }
    }
}
