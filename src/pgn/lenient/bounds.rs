//! Where games and comments start and end.

use memchr::{memchr2, memchr3, memrchr2};

use super::bare_lines::BareLine;
use super::blanks::{line_end, skip_blanks};
use super::tag_pair::tag;
use super::tokens::{Token, lex};
use crate::game::GameResult;

/// On each line of a comment, at most this many opening brackets are tried as the start of a tag, which keeps the time
/// linear.
const MOST_BRACKETS: usize = 16;

/// Without quotes, only a tag of one of these names can start a game.
const USUAL_TAGS: [&str; 14] = [
    "Site",
    "Date",
    "Round",
    "White",
    "Black",
    "Result",
    "WhiteElo",
    "BlackElo",
    "ECO",
    "Opening",
    "TimeControl",
    "SetUp",
    "FEN",
    "Variant",
];

/// At most this many bytes of a line are examined to tell whether a game starts, which keeps the time linear.
const LONGEST_LINE: usize = 1 << 14;

/// Whether `text` starts with a tag that can start a game. A heading in brackets, such as `[White to move]`, cannot.
/// So unless it is `Event`, a tag without quotes must have another right after it, or the first move.
pub(crate) fn starts_with_tag(text: &[u8]) -> bool {
    let Some(first) = tag(text) else { return false };
    if first.quoted || first.name == b"Event" {
        return true;
    }
    let (next, line_breaks) = skip_blanks(text, first.length);
    let rest = &text[next..];
    let is_heading =
        first.value.starts_with(b"to ") || tag(rest).is_some_and(|second| second.quoted && second.name == b"Event");
    USUAL_TAGS.iter().any(|name| name.as_bytes() == first.name)
        && !is_heading
        && (line_breaks < 2 && tag(rest).is_some()
            || lex(rest).0 == Token::Number { first: true } && starts_with_moves(rest))
}

/// Whether the first game of `text` has tags, and only blanks, comments and escape lines come before it.
pub(crate) fn starts_with_tags(text: &[u8]) -> bool {
    let mut at = skip_blanks(text, 0).0;
    while let Some(&first @ (b';' | b'%' | b'{')) = text.get(at) {
        let end = if first == b'{' { comment_end(text, at).unwrap_or(text.len()) } else { line_end(text, at) };
        at = skip_blanks(text, end).0;
    }
    starts_with_tag(&text[at..])
}

/// Whether `text` starts with a numbered move, or with a move that is followed by another move, a result, a NAG, a
/// comment or nothing. That tells moves from prose that starts with the name of a square.
pub(super) fn starts_with_moves(text: &[u8]) -> bool {
    let (first, length) = lex(text);
    let rest = &text[skip_blanks(text, length).0..];
    let second = || lex(rest).0;
    match first {
        Token::Number { .. } => matches!(second(), Token::Move(_)),
        Token::Move(written) if written.names_a_square() => {
            rest.is_empty()
                || rest.starts_with(b"{")
                || matches!(second(), Token::Move(_) | Token::Result(_) | Token::Nag(_))
        }
        _ => false,
    }
}

/// The start of the first game from `at` on. What comes before it is stray text.
pub(super) fn next_game(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = skip_blanks(text, at.min(text.len())).0;
        let rest = text.get(at..).filter(|rest| !rest.is_empty())?;
        if starts_with_tag(rest) || starts_with_moves(rest) {
            return Some(at);
        }
        at = if rest[0] == b'{' {
            comment_end(text, at).unwrap_or_else(|_| stray_end(text, at))
        } else {
            stray_end(text, at)
        };
    }
}

/// The end of the stray text at `at`: the end of its line, or an `Event` tag on the same line.
fn stray_end(text: &[u8], mut at: usize) -> usize {
    while let Some(found) = memchr3(b'[', b'\n', b'\r', &text[at + 1..]) {
        at += 1 + found;
        let quoted_out = || {
            text[..at]
                .iter()
                .rev()
                .take(256)
                .take_while(|byte| !b"\n\r".contains(byte))
                .last()
                .is_some_and(|first| b"%;".contains(first))
        };
        if text[at] != b'[' || text[at..].starts_with(b"[Event \"") && !quoted_out() {
            return at;
        }
    }
    text.len()
}

/// Whether a game starts at the line start `at`, judged by that line and the one before it alone.
pub(crate) fn starts_afresh(text: &[u8], at: usize) -> bool {
    let line = &text[at..];
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    if !matches!(line.first(), Some(b'[' | b'1' | b'a'..=b'h' | b'N')) {
        return false;
    }
    let before = text[..at].trim_ascii_end();
    let after_result = GameResult::ends(before);
    let after_blank_line = skip_blanks(text, before.len()).1 > 1;
    let line_before = || {
        let searched = &before[before.len().saturating_sub(LONGEST_LINE)..];
        &searched[memrchr2(b'\n', b'\r', searched).map_or(0, |end| end + 1)..]
    };
    if starts_with_tag(line) {
        // Words may follow a tag on its line, and a comment may stand among the tags.
        let after_tag = before.ends_with(b"]") || is_among_tags(line_before());
        let signs = [line.starts_with(b"[Event "), after_blank_line, !after_tag];
        !before.is_empty()
            && (after_result && !is_among_tags(line_before()) || signs.into_iter().filter(|&sign| sign).count() >= 2)
    } else if after_result {
        matches!(lex(line).0, Token::Number { first: true } | Token::Move(_)) && starts_with_moves(line)
    } else {
        BareLine::new(line).surely_starts_a_game() && BareLine::new(line_before()).surely_starts_a_game()
    }
}

/// Whether a line is tags, and then anything but the moves or the result of a game.
fn is_among_tags(line: &[u8]) -> bool {
    let mut rest = line;
    while let Some(found) = tag(rest) {
        rest = &rest[skip_blanks(rest, found.length).0..];
    }
    rest.len() < line.len() && !starts_movetext(rest)
}

/// Whether `text` starts with moves or a result, perhaps after a comment, or its line ends with a result.
pub(super) fn starts_movetext(text: &[u8]) -> bool {
    let comment = text.starts_with(b"{").then(|| memchr::memchr(b'}', text)).flatten();
    let text = &text[skip_blanks(text, comment.map_or(0, |end| end + 1)).0..];
    let line = &text[..text.len().min(LONGEST_LINE)];
    starts_with_moves(text)
        || matches!(lex(text).0, Token::Result(_))
        || tag(text).is_none() && GameResult::ends(line[..line_end(line, 0)].trim_ascii_end())
}

/// The offset after the closing brace of the comment that opens at `at`. For a comment that is never closed, `Err`
/// holds where it is taken to stop: at the next game, at a line that opens another unclosed comment, or at the end of
/// the text.
///
/// A tag or a game's first line within the comment counts as the next game, unless the next brace after it is a closing
/// one.
pub(super) fn comment_end(text: &[u8], mut at: usize) -> Result<usize, usize> {
    while let Some(found) = memchr3(b'}', b'\n', b'\r', &text[at..]) {
        let line = at..at + found;
        let first_tag = memchr::memchr_iter(b'[', &text[line.clone()])
            .take(MOST_BRACKETS)
            .map(|bracket| line.start + bracket)
            .find(|&start| start > line.start && tag(&text[start..line.end]).is_some_and(|tag| tag.quoted));
        at += found + 1;
        if first_tag.is_none() && text[at - 1] == b'}' {
            return Ok(at);
        }
        if let Some(at) = first_tag.or_else(|| starts_afresh(text, at).then_some(at)) {
            let brace = memchr2(b'{', b'}', &text[at..]).map(|brace| at + brace);
            return brace.filter(|&brace| text[brace] == b'}').map(|brace| brace + 1).ok_or(at);
        }
        if text[at..].starts_with(b"{")
            && memchr2(b'{', b'}', &text[at + 1..]).is_none_or(|brace| text[at + 1 + brace] == b'{')
        {
            return Err(at);
        }
    }
    Err(text.len())
}
