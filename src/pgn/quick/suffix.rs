//! What follows a move, up to the blank before the next: glyphs, comments, variations and any other words.

use crate::game::{AnnotationKind, Span};
use crate::pgn::MARKS;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Piece {
    Blank,
    Nag(u8),
    Comment,
    /// A variation, with all the comments and variations within it.
    Variation,
    Word,
}

/// The length of the comment that `text` starts with, unless another opens within it.
#[inline(always)]
pub(crate) fn comment_length(text: &[u8]) -> Option<usize> {
    let inside = text.get(1..)?;
    memchr::memchr2(b'{', b'}', inside).filter(|&brace| inside[brace] == b'}').map(|brace| brace + 2)
}

/// The piece that `text` starts with, and its length. `None` at the end, and for one that is not closed.
pub(crate) fn first_piece(text: &[u8]) -> Option<(Piece, usize)> {
    let word = || &text[..1 + text[1..].iter().take_while(|byte| !b" {()".contains(byte)).count()];
    Some(match text.first()? {
        b' ' => (Piece::Blank, 1),
        b'{' => (Piece::Comment, comment_length(text)?),
        b'(' => {
            let mut depth = 1;
            let mut at = 1;
            while depth > 0 {
                at += memchr::memchr3(b'(', b')', b'{', &text[at..])?;
                depth += i32::from(text[at] == b'(') - i32::from(text[at] == b')');
                at += if text[at] == b'{' { comment_length(&text[at..])? } else { 1 };
            }
            (Piece::Variation, at)
        }
        b'$' if word().get(1).is_some_and(u8::is_ascii_digit) => (
            str::from_utf8(&word()[1..]).ok().and_then(|digits| digits.parse().ok()).map_or(Piece::Word, Piece::Nag),
            word().len(),
        ),
        _ => (
            MARKS
                .iter()
                .position(|mark| mark.as_bytes() == word())
                .map_or(Piece::Word, |mark| Piece::Nag(mark as u8 + 1)),
            word().len(),
        ),
    })
}

pub(crate) fn pieces(mut text: &[u8]) -> impl Iterator<Item = (Piece, &[u8])> {
    std::iter::from_fn(move || first_piece(text).and_then(|(piece, length)| Some((piece, text.split_off(..length)?))))
}

/// What stands between the braces of each comment.
pub(crate) fn comments(suffix: &[u8]) -> impl Iterator<Item = &[u8]> {
    pieces(suffix).filter(|&(piece, _)| piece == Piece::Comment).map(|(_, text)| &text[1..text.len() - 1])
}

/// The glyphs and comments of a suffix that lies at `start` of some buffer.
pub(crate) fn annotations(suffix: &[u8], mut start: usize) -> impl Iterator<Item = AnnotationKind> {
    pieces(suffix).filter_map(move |(piece, text)| {
        start += text.len();
        match piece {
            Piece::Nag(nag) => Some(AnnotationKind::Nag(nag)),
            Piece::Comment => {
                Some(AnnotationKind::Comment(Span { start: (start - text.len() + 1) as u32, end: start as u32 - 1 }))
            }
            _ => None,
        }
    })
}
