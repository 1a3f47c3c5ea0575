//! Time controls, as PGN, engine matches and people write them.

use std::time::Duration;

use super::number::thousandths;

/// The first period of a time control.
///
/// ```
/// let game = plypack::Game::from_pgn(b"[TimeControl \"40/5400+30:1800+30\"]\n\n*")?;
/// let control = game.time_control().unwrap();
/// assert_eq!((control.moves, control.base.as_secs(), control.increment.as_secs()), (Some(40), 5400, 30));
/// # Ok::<(), plypack::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TimeControl {
    /// The time that each side starts with.
    pub base: Duration,
    /// What each move adds.
    pub increment: Duration,
    /// How many moves the period has, unless it is the whole game. It is 1 for a fixed time a move.
    pub moves: Option<u32>,
}

/// In seconds, longer words before their beginnings.
const UNITS: [(&str, u32); 18] = [
    ("days", 86_400),
    ("day", 86_400),
    ("hours", 3600),
    ("hour", 3600),
    ("h", 3600),
    ("minutes", 60),
    ("minute", 60),
    ("mins", 60),
    ("min", 60),
    ("m", 60),
    ("seconds", 1),
    ("second", 1),
    ("secs", 1),
    ("sec", 1),
    ("s", 1),
    ("''", 1),
    ("\"", 1),
    ("'", 60),
];

/// A time whose unit, if it names none, is `seconds` long; and what follows it.
fn time(text: &[u8], seconds: u32) -> Option<(Duration, &[u8])> {
    let (amount, _, rest) = thousandths(text, b".")?;
    let named = UNITS.iter().find_map(|&(word, seconds)| Some((seconds, rest.strip_prefix(word.as_bytes())?)));
    let (unit, rest) = named.unwrap_or((seconds, rest));
    Some((Duration::from_millis(amount as u64).checked_mul(unit)?, rest))
}

impl TimeControl {
    /// Plain numbers are seconds, but for the minutes of `G/90` and `5|3`.
    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        let text: Vec<u8> =
            text.iter().filter(|byte| !byte.is_ascii_whitespace()).map(u8::to_ascii_lowercase).collect();
        let (mut moves, mut unit, mut text) = (None, if text.contains(&b'|') { 60 } else { 1 }, text.as_slice());
        if let Some(rest) = text.strip_prefix(b"g/").or(text.strip_prefix(b"g")) {
            (unit, text) = (60, rest);
        } else if let Some((count, 0, [b'/', rest @ ..])) = thousandths(text, b".")
            && rest.first().is_some_and(u8::is_ascii_digit)
        {
            (moves, text) = (u32::try_from(count / 1000).ok().filter(|&moves| moves > 0), rest);
        }
        // A star marks an hourglass.
        let (base, rest) = time(text.strip_prefix(b"*").unwrap_or(text), unit)?;
        let increment = match rest {
            [b'+' | b'|', rest @ ..] => time(rest, 1)?.0,
            b"/move" | b"permove" => return Some(Self { base, increment: Duration::ZERO, moves: Some(1) }),
            // Later periods, or a delay.
            [] | [b':' | b',' | b';' | b'd', ..] => Duration::ZERO,
            _ => return None,
        };
        Some(Self { base, increment, moves })
    }
}
