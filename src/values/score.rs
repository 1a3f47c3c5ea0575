//! Parses an engine's score from one comment. Its side and unit may be ambiguous, and `evaluation` settles them from
//! the whole game.

use super::number::thousandths;
use crate::bytes::digits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Pawns,
    Centipawns,
    /// A whole number without a depth, which some programs write for pawns and some for centipawns.
    Whole,
    MateInMoves,
    /// An engine's `M5`, which counts plies unless the game shows that it counts moves.
    MateOfEngine,
    MateInPlies,
}

/// The kind of comment that a score is from. It tells whose advantage a positive score is, and which position is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// From White's side, and of the position after the move: `%eval`, `%evp` and Scid's annotation.
    Analysis,
    /// From White's side, and of the position that the mover searched: TCEC's `wv=`.
    SearchForWhite,
    /// From the mover's side, and of the position that the mover searched.
    Search,
    /// As `Search`, but it counts only in an engine match. Elsewhere a number with nothing around it may mean anything.
    SearchInMatch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Score {
    /// The signed value, in thousandths of `unit`.
    pub(crate) thousandths: i64,
    pub(crate) unit: Unit,
    pub(crate) source: Source,
}

impl Score {
    /// Converts an item of a `%evp` list. There a mate is written as 30,000 minus its plies. `None` for a mate on the
    /// board.
    pub(super) fn of_list(centipawns: i16) -> Option<Self> {
        let size = i64::from(centipawns).abs();
        let sign = i64::from(centipawns).signum();
        let (size, unit) = match 30_000 - size {
            0 => return None,
            plies @ 1..1000 => (plies, Unit::MateInPlies),
            _ => (size, Unit::Centipawns),
        };
        Some(Self { thousandths: 1000 * sign * size, unit, source: Source::Analysis })
    }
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

    /// This number as a score: in pawns, or in the unit `mate` if it is marked as a mate.
    fn score(&self, mate: Unit, source: Source) -> Score {
        Score { thousandths: self.thousandths, unit: if self.is_mate { mate } else { Unit::Pawns }, source }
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
    Some(Score { thousandths: number.thousandths, unit, source: Source::Analysis })
}

/// The argument of TCEC's `wv=` or `ev=`.
pub(super) fn white_value(text: &[u8]) -> Option<Score> {
    Some(Number::parse(text)?.score(Unit::MateOfEngine, Source::SearchForWhite))
}

/// A score that a comment gives without a command or a key.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub(super) score: Score,
    depth: Option<i64>,
    /// What follows the score and its depth, where the time may be.
    pub(super) rest: &'a [u8],
}

pub(super) fn search(comment: &[u8]) -> Option<Search<'_>> {
    movers_search(comment).or_else(|| comment.split(u8::is_ascii_whitespace).find_map(scid_annotation))
}

/// The digits after any blanks, and what follows them.
fn whole_number(text: &[u8]) -> Option<(i64, &[u8])> {
    let text = text.trim_ascii_start();
    digits::read(text).map(|(number, length)| (number, &text[length..]))
}

/// A comment that starts with the mover's own score: `+0.25/14 0.5s` from cutechess and fastchess, `25/14 500ms` from
/// c-chess-cli, or `+0.25 14/20 500 12345` from OpenBench.
fn movers_search(comment: &[u8]) -> Option<Search<'_>> {
    // Arena puts the line that the engine expects first, in parentheses.
    let expected = comment.starts_with(b"(").then(|| memchr::memchr(b')', comment)).flatten();
    let number = Number::parse(comment[expected.map_or(0, |end| end + 1)..].trim_ascii_start())?;
    let is_exact = number.places == 2 || number.is_mate;
    let score = number.score(Unit::MateOfEngine, Source::Search);
    match number.rest.trim_ascii_start() {
        [] => is_exact.then_some(Search {
            score: Score { source: Source::SearchInMatch, ..score },
            depth: None,
            rest: b"",
        }),
        [b'/', depth @ ..] => {
            let (depth, rest) = whole_number(depth)?;
            // Some engines add the selective depth after a second slash.
            let rest = rest.strip_prefix(b"/").and_then(whole_number).map_or(rest, |(_, rest)| rest);
            let words = rest.trim_ascii_start();
            let has_unit = words.split(u8::is_ascii_whitespace).next().and_then(super::clock::with_unit).is_some();
            let score = match words.first() {
                // Standings such as `1.5/2 so far` go on in words.
                Some(letter) if letter.is_ascii_alphabetic() => {
                    (is_exact && (number.signed || number.thousandths == 0)).then_some(score)?
                }
                _ if number.is_mate && expected.is_some() && !has_unit => Score { unit: Unit::MateInMoves, ..score },
                _ if is_exact || number.signed && number.places > 0 => score,
                None if number.places == 0 => Score { unit: Unit::Centipawns, source: Source::SearchInMatch, ..score },
                _ => (has_unit && number.places == 0).then_some(Score { unit: Unit::Centipawns, ..score })?,
            };
            Some(Search { score, depth: Some(depth), rest })
        }
        rest => {
            let (depth, rest) = whole_number(rest).filter(|_| is_exact)?;
            let (_, rest) = whole_number(rest.strip_prefix(b"/")?)?;
            // OpenBench's bare numbers are milliseconds and nodes.
            let has_unit = rest.split(u8::is_ascii_whitespace).any(|word| super::clock::with_unit(word).is_some());
            Some(Search { score, depth: Some(depth), rest: if has_unit { rest } else { b"" } })
        }
    }
}

/// A word such as `20:+0.32` or `20:M-3`: a depth, and a score from White's side.
fn scid_annotation(word: &[u8]) -> Option<Search<'_>> {
    let (depth, rest) = whole_number(word)?;
    let number = Number::parse(rest.strip_prefix(b":")?)?;
    let is_score =
        number.rest.is_empty() && if number.is_mate { number.places == 0 } else { number.signed && number.places == 2 };
    is_score.then(|| Search { score: number.score(Unit::MateInMoves, Source::Analysis), depth: Some(depth), rest: b"" })
}

/// The depth of the search that a comment tells of: `[%eval 0.17,23]`, `[%eval 0.17/23]`, TCEC's `d=23`, or the number
/// beside a score without a command.
pub(super) fn depth(comment: &[u8]) -> Option<i32> {
    let after = |key: &'static [u8]| {
        let starts_word = move |&at: &usize| !comment[..at].last().is_some_and(u8::is_ascii_alphanumeric);
        memchr::memmem::find_iter(comment, key).find(starts_word).map(|at| comment[at + key.len()..].trim_ascii_start())
    };
    let of_command = || match Number::parse(after(b"%eval")?)?.rest {
        [b',' | b'/', depth @ ..] => Some(depth),
        _ => None,
    };
    let of_key = || after(b"d=").filter(|_| after(b"wv=").or(after(b"ev=")).is_some());
    let depth = of_command().or_else(of_key).and_then(whole_number).map(|(depth, _)| depth);
    depth.or_else(|| search(comment)?.depth)?.try_into().ok()
}
