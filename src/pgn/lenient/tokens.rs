//! The lexer for movetext.

use super::blanks::skip_blanks;
use super::written::Written;
use crate::game::GameResult;
use crate::pgn::layout::{MARKS, SIGNS};

/// Words that say nothing about the moves. They are kept as layout.
const HARMLESS: [&str; 15] =
    ["e.p.", "e.p", "ep", "(e.p.)", "(ep)", "(=)", "(+)", "++", "+", "#", "mate", "checkmate", "resigns", ",", "}"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Move(Written),
    /// A move number with its dots. `first` is for White's move 1.
    Number {
        first: bool,
    },
    Result(GameResult),
    Nag(u8),
    Sign(u8),
    Open,
    Close,
    Harmless,
    Unknown,
}

/// The token that `text` starts with, and its length. Comments are left to the caller.
pub(crate) fn lex(text: &[u8]) -> (Token, usize) {
    let word_ends = |length: usize| {
        !text[length - 1].is_ascii_alphabetic() || !text.get(length).is_some_and(u8::is_ascii_alphanumeric)
    };
    let longest = |words: &[&str]| {
        let found =
            words.iter().enumerate().filter(|(_, word)| text.starts_with(word.as_bytes()) && word_ends(word.len()));
        found.map(|(index, word)| (word.len(), index as u8)).max()
    };
    // `0-0` is castling, but `0-0.5` is not.
    if let Some((written, length)) = Written::parse(text)
        && !matches!(text, [b'0', _, b'0', b'.' | b',', b'5', ..])
    {
        return (Token::Move(written), length);
    }
    if let Some((marker, length)) = GameResult::parse(text) {
        return (Token::Result(marker), length);
    }
    match text {
        [b'0'..=b'9', ..] if let Some(number) = number(text) => return number,
        [b'$', digits @ ..] => {
            let length = digits.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let nag = str::from_utf8(&digits[..length]).ok().and_then(|digits| digits.parse().ok());
            return (nag.map_or(Token::Harmless, Token::Nag), length + 1);
        }
        [b')', ..] => return (Token::Close, 1),
        _ if dots(text).1 > 0 => return (Token::Harmless, dots(text).0),
        _ => {}
    }
    if let Some((length, index)) = longest(&MARKS) {
        (Token::Nag(index + 1), length)
    } else if let Some((length, index)) = longest(&SIGNS) {
        (Token::Sign(index), length)
    } else if let Some((length, _)) = longest(&HARMLESS) {
        (Token::Harmless, length)
    } else if text.starts_with(b"(") {
        (Token::Open, 1)
    } else {
        let rest = text.iter().skip(1).take_while(|byte| **byte > b' ' && !b"{()[".contains(byte));
        (Token::Unknown, text.len().min(1 + rest.count()))
    }
}

fn number(text: &[u8]) -> Option<(Token, usize)> {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let has_parenthesis = matches!(text[digits..], [b')', next, ..] if next.is_ascii_whitespace());
    let (length, count) = if has_parenthesis { (1, 1) } else { dots(&text[digits..]) };
    // In the numeric notation of correspondence chess, `5254` is the move e2-e4.
    if count == 0 && (4..=5).contains(&digits) && text[..digits].iter().all(|digit| (b'1'..=b'8').contains(digit)) {
        return None;
    }
    let ends = count > 0
        || skip_blanks(text, digits).0 > digits
        || text.get(digits).is_none_or(|next| next.is_ascii_alphabetic() || *next == b'{');
    ends.then_some((Token::Number { first: &text[..digits] == b"1" && count < 2 }, digits + length))
}

/// Measures the run of dots and ellipses that `text` starts with, which may have single spaces among them. Returns its
/// length in bytes and its number of dots, where an ellipsis counts as three.
fn dots(text: &[u8]) -> (usize, usize) {
    let mut length = 0;
    let mut count = 0;
    loop {
        let space = usize::from(text.get(length) == Some(&b' '));
        let (bytes, dots) = match text[length + space..] {
            [b'.', ..] => (1, 1),
            [0xe2, 0x80, 0xa6, ..] => (3, 3),
            [0x85, ..] => (1, 3),
            _ => return (length, count),
        };
        length = length + space + bytes;
        count += dots;
    }
}
