//! The time left on a clock, as a comment gives it.
//!
//! This is the one parser that gives a clock its meaning. The two codecs also parse clocks, but only to write the same
//! bytes again, and each accepts just what its frozen format can spell.

use std::time::Duration;

use super::number::thousandths;

/// Reads `h:mm:ss`, `m:ss` or seconds, with decimals after a point or a comma. Gives the time, how
/// many colons it has, and what follows it.
pub(crate) fn parse(mut text: &[u8]) -> Option<(Duration, usize, &[u8])> {
    // Nearly every clock looks like this.
    if let [
        hours @ b'0'..=b'9',
        b':',
        a @ b'0'..=b'5',
        b @ b'0'..=b'9',
        b':',
        c @ b'0'..=b'5',
        d @ b'0'..=b'9',
        b']',
        ..,
    ] = *text
    {
        let [hours, a, b, c, d] = [hours, a, b, c, d].map(|digit| u64::from(digit - b'0'));
        return Some((Duration::from_secs(hours * 3600 + a * 600 + b * 60 + c * 10 + d), 2, &text[7..]));
    }
    let mut millis: i64 = 0;
    for colons in 0..3 {
        let (part, _, rest) = thousandths(text, if colons == 0 { b"." } else { b".," })?;
        millis = millis.checked_mul(60)?.checked_add(part)?;
        match rest {
            [b':', next @ ..] if next.first().is_some_and(u8::is_ascii_digit) => text = next,
            _ => return Some((Duration::from_millis(millis as u64), colons, rest)),
        }
    }
    None
}

/// The argument of `tl=`: milliseconds from TCEC, or `h:mm:ss`, or seconds with an `s` from fastchess.
pub(super) fn time_left(text: &[u8]) -> Option<Duration> {
    let (time, colons, rest) = parse(text)?;
    Some(if colons > 0 || rest.starts_with(b"s") { time } else { time / 1000 })
}

/// The time in a comment that is only `h:mm:ss`, which is how ICC writes clocks.
pub(super) fn bare(comment: &[u8]) -> Option<Duration> {
    parse(comment).filter(|(_, colons, rest)| *colons == 2 && rest.is_empty()).map(|(time, ..)| time)
}

/// The time of an engine's move, in seconds or milliseconds. It follows the score and perhaps a count of nodes, as in
/// `+0.25/14 0.5s`. `after_score` is the rest of the comment.
pub(super) fn engine_time(after_score: &[u8]) -> Option<(Duration, Timing)> {
    let mut words = after_score.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.clone().take(3).find_map(with_unit).map(|time| (time, Timing::Stated)).or_else(|| {
        // Arena and xboard end the comment with seconds or `m:ss`. Others add the move that they expected.
        let (time, colons, rest) = parse(words.next()?)?;
        let is_last = rest.is_empty() && words.next().is_none_or(|word| word.starts_with(b"("));
        is_last.then_some((time, if colons == 0 { Timing::WithoutUnit } else { Timing::Stated }))
    })
}

/// Parses a time with its unit, such as `0.5s` or `250ms`.
pub(super) fn with_unit(word: &[u8]) -> Option<Duration> {
    match parse(word)? {
        (time, 0, b"s" | b"s,") => Some(time),
        (time, 0, b"ms" | b"ms,") => Some(time / 1000),
        _ => None,
    }
}

/// How a comment gives the time of a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Timing {
    #[default]
    Stated,
    /// As a bare number, which is taken for seconds.
    WithoutUnit,
    /// As Chess.com's `%timestamp`, which is taken for tenths of a second.
    Timestamp,
}

/// Takes a clock that was parsed as `m:ss` or `m:ss.cc`, and reinterprets it as `h:mm` or `h:mm.ss`. `None` if that
/// would give 60 seconds or more.
pub(super) fn in_hours(clock: Duration) -> Option<Duration> {
    let seconds = u64::from(clock.subsec_millis() / 10);
    (seconds < 60).then(|| Duration::from_secs(clock.as_secs().saturating_mul(60).saturating_add(seconds)))
}
