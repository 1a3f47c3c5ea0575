//! Evaluations, as servers, databases and engine matches write them.

use shakmaty::Color;

use super::number::thousandths;
use crate::bytes::digits;

/// What an engine thought of a position, from White's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Evaluation {
    /// Hundredths of a pawn.
    Centipawns(i32),
    /// Mate in so many moves. It is negative if Black mates.
    Mate(i32),
}

impl Evaluation {
    /// `None` for a mate.
    pub fn centipawns(self) -> Option<i32> {
        if let Self::Centipawns(centipawns) = self { Some(centipawns) } else { None }
    }

    /// `None` unless it is a mate.
    pub fn mate(self) -> Option<i32> {
        if let Self::Mate(moves) = self { Some(moves) } else { None }
    }
}

/// ChessBase writes a mate as a number near 2^15, in a way that it does not document.
const CHESSBASE_MATES: i64 = 29_000;

/// A score as it is written, and its value if that is clear.
pub(super) type Written<'a> = (&'a str, Option<Evaluation>);

struct Score<'a> {
    text: &'a str,
    signed: bool,
    negative: bool,
    is_mate: bool,
    thousandths: i64,
    places: usize,
    rest: &'a [u8],
}

impl<'a> Score<'a> {
    /// Reads `0.17`, `+1.5`, `#-3`, `-M4` and the like.
    fn parse(text: &'a [u8]) -> Option<Self> {
        let marks = &text[..text.iter().take(3).take_while(|byte| b"+-#M".contains(byte)).count()];
        let (thousandths, places, rest) = thousandths(&text[marks.len()..], b".")?;
        let has = |any: &[u8]| marks.iter().any(|mark| any.contains(mark));
        let text = str::from_utf8(&text[..text.len() - rest.len()]).ok()?;
        Some(Self { text, signed: has(b"+-"), negative: has(b"-"), is_mate: has(b"#M"), thousandths, places, rest })
    }

    /// A mate's number counts moves, or with 2 `per_move` plies.
    fn written(&self, side: Color, per_move: i64) -> Written<'a> {
        let size = if self.is_mate {
            (self.thousandths / 1000 + per_move - 1) / per_move
        } else {
            (self.thousandths + 5) / 10
        };
        let value = i32::try_from(if self.negative == side.is_white() { -size } else { size }).ok();
        (self.text, value.map(if self.is_mate { Evaluation::Mate } else { Evaluation::Centipawns }))
    }
}

/// The argument of `%eval`: pawns or a mate in moves. A whole number with a depth is ChessBase's centipawns.
pub(super) fn command(text: &[u8]) -> Option<Written<'_>> {
    let score = Score::parse(text)?;
    if score.is_mate || score.places > 0 || !score.rest.starts_with(b",") {
        return Some(score.written(Color::White, 1));
    }
    let (text, value) = Score { thousandths: score.thousandths / 100, ..score }.written(Color::White, 1);
    Some((text, value.filter(|_| score.thousandths / 1000 < CHESSBASE_MATES)))
}

/// The argument of TCEC's `wv=`: pawns or a mate in plies, from White's side.
pub(super) fn white_value(text: &[u8]) -> Option<Written<'_>> {
    Some(Score::parse(text)?.written(Color::White, 2))
}

/// A comment that starts with the mover's own score: `+0.25/14 0.5s` from cutechess and fastchess, or
/// `+0.25 14/20 500 12345` from OpenBench. A score and nothing else counts only where `is_match` holds.
pub(super) fn engine_comment(comment: &[u8], mover: Color, is_match: impl Fn() -> bool) -> Option<Written<'_>> {
    // Some programs put the move that the engine expected first, in parentheses.
    let expected = comment.starts_with(b"(").then(|| memchr::memchr(b')', comment)).flatten();
    let score = Score::parse(comment[expected.map_or(0, |end| end + 1)..].trim_ascii_start())?;
    let after_number = |text: &'_ [u8]| digits::read(text).map(|(_, length)| length);
    let is_exact = score.places == 2 || score.is_mate;
    let counts = match score.rest {
        [b'/', depth @ ..] => {
            // Standings such as `1.5/2 so far` go on in words.
            let goes_on_in_words =
                depth[after_number(depth)?..].trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic);
            if goes_on_in_words {
                is_exact && (score.signed || score.thousandths == 0)
            } else {
                is_exact || score.signed && score.places > 0
            }
        }
        [] => is_exact && is_match(),
        [blank, depth @ ..] if blank.is_ascii_whitespace() => {
            is_exact && after_number(depth).is_some_and(|length| depth[length..].starts_with(b"/"))
        }
        _ => false,
    };
    counts.then(|| score.written(mover, 2))
}
