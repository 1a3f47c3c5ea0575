//! An engine's score as one comment writes it. Its side and unit may take the whole game to tell.

use super::number::thousandths;
use crate::bytes::digits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Pawns,
    Centipawns,
    /// A whole number without a depth, which some programs write for pawns and some for centipawns.
    Whole,
    MateInMoves,
    MateInPlies,
}

/// Whose advantage a positive score is, by the habit of the program that writes this kind of comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    White,
    Mover,
    /// A score with nothing around it is the mover's in an engine match, and elsewhere may be anything.
    MoverInMatch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Score {
    /// Of its unit, with its sign.
    pub(crate) thousandths: i64,
    pub(crate) unit: Unit,
    pub(crate) side: Side,
}

struct Number<'a> {
    thousandths: i64,
    signed: bool,
    is_mate: bool,
    places: usize,
    rest: &'a [u8],
}

impl<'a> Number<'a> {
    /// Reads `0.17`, `+1.5`, `#-3`, `-M4` and the like.
    fn parse(text: &'a [u8]) -> Option<Self> {
        let marks = &text[..text.iter().take(3).take_while(|byte| b"+-#M".contains(byte)).count()];
        let (size, places, rest) = thousandths(&text[marks.len()..], b".")?;
        let has = |any: &[u8]| marks.iter().any(|mark| any.contains(mark));
        let thousandths = if has(b"-") { -size } else { size };
        Some(Self { thousandths, signed: has(b"+-"), is_mate: has(b"#M"), places, rest })
    }

    /// As engine matches write it: pawns, or a mate in plies.
    fn of_engine(&self, side: Side) -> Score {
        Score { thousandths: self.thousandths, unit: if self.is_mate { Unit::MateInPlies } else { Unit::Pawns }, side }
    }
}

/// The argument of `%eval`: pawns or a mate in moves. A whole number with a depth is ChessBase's centipawns.
pub(super) fn command(text: &[u8]) -> Option<Score> {
    let number = Number::parse(text)?;
    let unit = match number.places {
        _ if number.is_mate => Unit::MateInMoves,
        0 if number.rest.starts_with(b",") => Unit::Centipawns,
        0 => Unit::Whole,
        _ => Unit::Pawns,
    };
    Some(Score { thousandths: number.thousandths, unit, side: Side::White })
}

/// The argument of TCEC's `wv=` or `ev=`.
pub(super) fn white_value(text: &[u8]) -> Option<Score> {
    Some(Number::parse(text)?.of_engine(Side::White))
}

/// A comment that starts with the mover's own score: `+0.25/14 0.5s` from cutechess and fastchess, or
/// `+0.25 14/20 500 12345` from OpenBench.
pub(super) fn engine_comment(comment: &[u8]) -> Option<Score> {
    let number = own_score(comment)?;
    let after_number = |text: &'_ [u8]| digits::read(text).map(|(_, length)| length);
    let is_exact = number.places == 2 || number.is_mate;
    let counts = match number.rest {
        [b'/', depth @ ..] => {
            // Standings such as `1.5/2 so far` go on in words.
            if depth[after_number(depth)?..].trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic) {
                is_exact && (number.signed || number.thousandths == 0)
            } else {
                is_exact || number.signed && number.places > 0
            }
        }
        [] => return is_exact.then(|| number.of_engine(Side::MoverInMatch)),
        [blank, depth @ ..] if blank.is_ascii_whitespace() => {
            is_exact && after_number(depth).is_some_and(|length| depth[length..].starts_with(b"/"))
        }
        _ => false,
    };
    counts.then(|| number.of_engine(Side::Mover))
}

/// The depth of the search that a comment tells of: `[%eval 0.17,23]`, TCEC's `d=23`, or the number after a mover's own score.
pub(super) fn depth(comment: &[u8]) -> Option<i32> {
    let after = |key: &'static [u8]| {
        let starts_word = move |&at: &usize| !comment[..at].last().is_some_and(u8::is_ascii_alphanumeric);
        memchr::memmem::find_iter(comment, key).find(starts_word).map(|at| comment[at + key.len()..].trim_ascii_start())
    };
    let of_command = || Number::parse(after(b"%eval")?)?.rest.strip_prefix(b",");
    let of_engine = || engine_comment(comment).and(own_score(comment))?.rest.get(1..);
    let of_key = || after(b"d=").filter(|_| after(b"wv=").or(after(b"ev=")).is_some());
    digits::read(of_command().or_else(of_key).or_else(of_engine)?)?.0.try_into().ok()
}

fn own_score(comment: &[u8]) -> Option<Number<'_>> {
    // Some programs put the move that the engine expected first, in parentheses.
    let expected = comment.starts_with(b"(").then(|| memchr::memchr(b')', comment)).flatten();
    Number::parse(comment[expected.map_or(0, |end| end + 1)..].trim_ascii_start())
}
