//! Results, as the marker that ends a game's moves and as a `Result` tag.

use std::fmt;

/// How a game ended.
///
/// ```
/// use plypack::{Game, GameResult};
///
/// let game = Game::from_pgn(b"[Result \"+:-\"]\n\n*")?;
/// assert_eq!((game.outcome(), game.outcome().points()), (GameResult::WhiteWins, Some([1.0, 0.0])));
/// # Ok::<(), plypack::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GameResult {
    /// `1-0`, also by forfeit.
    WhiteWins,
    /// `0-1`, also by forfeit.
    BlackWins,
    /// `1/2-1/2`.
    Draw,
    /// `*`: unfinished or unknown.
    Unfinished,
    /// `0-0`: a double forfeit.
    BothLose,
    /// `1/2-0`: an arbiter gave White half a point, and Black none.
    WhiteHalf,
    /// `0-1/2`.
    BlackHalf,
}

impl GameResult {
    /// As PGN writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::WhiteWins => "1-0",
            Self::BlackWins => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unfinished => "*",
            Self::BothLose => "0-0",
            Self::WhiteHalf => "1/2-0",
            Self::BlackHalf => "0-1/2",
        }
    }

    /// White's and Black's points.
    pub fn points(self) -> Option<[f32; 2]> {
        let (_, halves) = HALF_POINTS.iter().find(|(result, _)| *result == self)?;
        Some(halves.map(|halves| f32::from(halves) / 2.0))
    }

    /// Parses the value of a `Result` tag. It also accepts spellings such as `+-` that among moves would be
    /// evaluations.
    pub(crate) fn of_tag(text: &[u8]) -> Option<Self> {
        let text = text.trim_ascii();
        match text {
            b"+-" | b"+/-" | b"+--" | b"+ -" => Some(Self::WhiteWins),
            b"-+" | b"-/+" | b"--+" | b"- +" => Some(Self::BlackWins),
            b"-/-" | b"---" => Some(Self::BothLose),
            b"=" | b"0.5" | b"0,5" | b"=-=" | b"=:=" => Some(Self::Draw),
            _ if text.eq_ignore_ascii_case(b"draw") => Some(Self::Draw),
            _ => Self::parse(text).map(|(result, _)| result),
        }
    }

    /// The result that `text` starts with, and its length.
    pub(crate) fn parse(text: &[u8]) -> Option<(Self, usize)> {
        let (result, rest) = match text {
            [b'*', ..] => return Some((Self::Unfinished, 1)),
            [b'+', b':', b'-', rest @ ..] => (Self::WhiteWins, rest),
            [b'-', b':', b'+', rest @ ..] => (Self::BlackWins, rest),
            [b'-', b':', b'-', rest @ ..] => (Self::BothLose, rest),
            // `1.0-0` is castling.
            _ if let Some(rest) = text.strip_prefix(b"1.0-0.0") => (Self::WhiteWins, rest),
            _ if let Some(rest) = text.strip_prefix(b"0.0-1.0") => (Self::BlackWins, rest),
            [b'0' | b'1' | 0xc2 | 0xbd, ..] => {
                let (white, rest) = half_points(text)?;
                match after_dash(rest).and_then(half_points) {
                    Some((black, rest)) => (HALF_POINTS.iter().find(|(_, halves)| *halves == [white, black])?.0, rest),
                    // A lone `0.5` is more likely a move number or an evaluation.
                    None if white == 1 && text[0] != b'0' => (Self::Draw, rest),
                    None => return None,
                }
            }
            _ => return None,
        };
        (!rest.first().is_some_and(u8::is_ascii_digit)).then_some((result, text.len() - rest.len()))
    }

    /// Whether `text` ends with a result other than `0-0`, which may be castling.
    pub(crate) fn ends(text: &[u8]) -> bool {
        const LONGEST: usize = 14;
        let ends_from = |start: usize| {
            Self::parse(&text[start..])
                .is_some_and(|(result, length)| start + length == text.len() && result != Self::BothLose)
        };
        (text.len().saturating_sub(LONGEST)..text.len()).any(ends_from)
    }
}

const HALF_POINTS: [(GameResult, [u8; 2]); 6] = {
    use GameResult::*;
    [
        (WhiteWins, [2, 0]),
        (BlackWins, [0, 2]),
        (Draw, [1, 1]),
        (BothLose, [0, 0]),
        (WhiteHalf, [1, 0]),
        (BlackHalf, [0, 1]),
    ]
};

/// One side's score in half points, and what follows it. `F` marks a forfeit, and `\xbd` is `½` in Windows-1252.
fn half_points(text: &[u8]) -> Option<(u8, &[u8])> {
    const SCORES: [(&[u8], u8); 9] = [
        (b"1/2", 1),
        ("½".as_bytes(), 1),
        (b"\xbd", 1),
        (b"0.5", 1),
        (b"0,5", 1),
        (b"1F", 2),
        (b"0F", 0),
        (b"1", 2),
        (b"0", 0),
    ];
    SCORES.iter().find_map(|&(word, halves)| Some((halves, text.strip_prefix(word)?)))
}

/// The text after the dash between two scores. If a space precedes the dash, one must follow it too.
fn after_dash(text: &[u8]) -> Option<&[u8]> {
    const DASHES: [&[u8]; 6] = [b"-", b":", "–".as_bytes(), "—".as_bytes(), "−".as_bytes(), b"\x96"];
    let (spaced, text) = text.strip_prefix(b" ").map_or((false, text), |rest| (true, rest));
    let rest = DASHES.iter().find_map(|dash| text.strip_prefix(*dash))?;
    if spaced { rest.strip_prefix(b" ") } else { Some(rest) }
}

impl fmt::Display for GameResult {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TerminationMarker {
    #[default]
    Missing,
    Given(GameResult),
}

impl TerminationMarker {
    pub(crate) const UNFINISHED: Self = Self::Given(GameResult::Unfinished);
    pub(crate) const DRAW: Self = Self::Given(GameResult::Draw);

    pub(crate) fn name(self) -> &'static str {
        self.result().unwrap_or(GameResult::Unfinished).name()
    }

    /// The result that the marker gives. `None` if the marker is missing or `*`.
    pub(crate) fn result(self) -> Option<GameResult> {
        if let Self::Given(result) = self {
            Some(result).filter(|&result| result != GameResult::Unfinished)
        } else {
            None
        }
    }
}
