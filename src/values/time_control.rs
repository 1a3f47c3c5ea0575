//! Time controls, as PGN, engine matches and people write them.

use std::time::Duration;

use arrayvec::ArrayVec;

use super::number::thousandths;
use crate::bytes::digits;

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

/// One side's time control.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Periods {
    /// The periods, of which there is at least one. The last repeats if it has a number of moves.
    pub(crate) all: ArrayVec<TimeControl, 6>,
    /// What a move may take before the clock starts to run.
    pub(super) delay: Duration,
    pub(super) is_hourglass: bool,
    /// Whether the base times name no unit, and were taken for seconds as the PGN standard says.
    pub(super) lacks_unit: bool,
    /// Whether the base times are also written in a way that leaves only the game's clocks to tell their unit.
    pub(super) is_unit_doubtful: bool,
}

/// The spellings of each unit of time, and its length in seconds. A word comes before any word that is its prefix.
const UNITS: [(&[&str], u32); 4] = [
    (&["days", "day"], 86_400),
    (&["hours", "hour", "hrs", "hr", "h"], 3600),
    (&["seconds", "second", "secs", "sec", "sek", "s", "''", "\""], 1),
    (&["minutes", "minute", "mins", "min", "mn", "m", "'"], 60),
];

/// Phrases that people write around the figures, and the shorter text that replaces each. A phrase comes before any
/// phrase that it contains.
const PHRASES: [(&str, &str); 24] = [
    ("starting from the first move", "from move 1"),
    ("starting from", "from"),
    ("starting at", "from"),
    ("starting with", "from"),
    ("from the first move", "from move 1"),
    ("from the start", "from move 1"),
    ("for the rest of the game", "/rest"),
    ("for the remaining moves", "/rest"),
    ("for the whole game", ""),
    ("for the entire game", ""),
    ("for the game", ""),
    ("for the first", "for"),
    ("for the next", "for"),
    ("for each move", "/move"),
    ("for each player", ""),
    ("per player", ""),
    ("followed by", "then"),
    ("with an increment of", "+"),
    ("with an addition of", "+"),
    ("with increment", "+"),
    ("with an ", "+"),
    ("with a ", "+"),
    ("with", "+"),
    ("plus", "+"),
];

/// Normalises a time control for `Parser`: lower case, without blanks and filler words. The flag is true if only a
/// blank stood between a base time and an increment.
fn tidied(text: &[u8]) -> (Vec<u8>, bool) {
    const LONGEST: usize = 256;
    let mut text = text[..text.len().min(LONGEST)].trim_ascii().to_ascii_lowercase();
    if text.iter().all(|byte| byte.is_ascii_digit() || b"+/:.".contains(byte)) {
        return (text, false);
    }
    let words = String::from_utf8_lossy(&text).split_whitespace().collect::<Vec<_>>().join(" ");
    text = PHRASES.iter().fold(words, |words, (phrase, short)| words.replace(phrase, short)).into_bytes();

    let mut tidy = Vec::new();
    let mut has_blank = false;
    let is_digit = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
    for (at, &byte) in text.iter().enumerate() {
        let is_between_digits = is_digit(at.wrapping_sub(1)) && is_digit(at + 1);
        // The comma of `1,5h` and `0,1` is a decimal one, and that of `40/2,20/1` is none.
        let is_decimal = || {
            let unit = text[at + 1..].iter().find(|byte| !byte.is_ascii_digit() && **byte != b' ');
            let is_one_digit = at < 2 || !is_digit(at - 2) && text[at - 2] != b'/';
            is_one_digit && (text[at - 1] == b'0' || unit.is_some_and(|unit| b"hms".contains(unit)))
        };
        match byte {
            b' ' if is_between_digits && text.contains(&b'/') => tidy.push(b';'),
            b' ' if is_between_digits => {
                has_blank = true;
                tidy.push(b'+');
            }
            b',' if is_between_digits && is_decimal() => tidy.push(b'.'),
            // A full stop ends a unit or a sentence.
            b'.' if !is_digit(at + 1) => {}
            b' ' | b'(' | b')' => {}
            _ => tidy.push(byte),
        }
    }
    (tidy, has_blank)
}

/// Reads a time control in small letters and without blanks.
struct Parser<'a> {
    rest: &'a [u8],
    /// The unit of a base time that names none, in seconds: 1 or 60.
    usual_unit: u32,
    lacks_unit: bool,
    /// Whether a period so far was in hours without saying so.
    counts_hours: bool,
}

/// A number without a unit may count hours if it is at most 2.5. It is a `Duration` because the parser first reads such
/// a number as seconds.
const MOST_HOURS: Duration = Duration::from_millis(2500);

impl Parser<'_> {
    fn eat(&mut self, words: &[&str]) -> bool {
        words.iter().find_map(|word| self.rest.strip_prefix(word.as_bytes())).map(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self) -> Option<Duration> {
        let (amount, _, rest) = thousandths(self.rest, b".")?;
        self.rest = rest;
        Some(Duration::from_millis(amount as u64))
    }

    fn unit(&mut self) -> Option<u32> {
        let counts_moves = self.rest.starts_with(b"move") || self.rest.starts_with(b"sd");
        UNITS.iter().find(|(words, _)| !counts_moves && self.eat(words)).map(|&(_, seconds)| seconds)
    }

    /// Whether a colon and two digits follow that go on with a time, as in `1:30:00`, and start no new period.
    fn at_sixtieths(&self) -> bool {
        matches!(self.rest, [b':', b'0'..=b'5', b'0'..=b'9', rest @ ..]
            if !matches!(rest, [b'0'..=b'9' | b'/' | b'\'' | b'm', ..]))
    }

    /// A time such as `90`, `1h30m` or `1:30:00`, and whether it shows its unit. If not, it counts seconds.
    fn time(&mut self, may_have_colons: bool) -> Option<(Duration, bool)> {
        let mut time = self.number()?;
        let mut colons = 0;
        while may_have_colons && colons < 2 && self.at_sixtieths() && self.eat(&[":"]) {
            time = time.checked_mul(60)?.checked_add(self.number()?)?;
            colons += 1;
        }
        let Some(mut unit) = self.unit() else { return Some((time, colons == 2)) };
        time = time.checked_mul(unit)?;
        while unit > 1 && self.rest.first().is_some_and(u8::is_ascii_digit) {
            let more = self.number()?;
            unit = self.unit().unwrap_or(unit / 60);
            time = time.checked_add(more.checked_mul(unit)?)?;
        }
        Some((time, true))
    }

    /// A count of moves, if one of `words` follows it.
    fn moves(&mut self, words: &[&str]) -> Option<u32> {
        let (count, length) = digits::read(self.rest)?;
        let mut ahead = Parser { rest: &self.rest[length..], ..*self };
        let found = ahead.eat(words) && (words[0] != "/" || ahead.rest.first().is_some_and(u8::is_ascii_digit));
        self.rest = if found { ahead.rest } else { self.rest };
        u32::try_from(count).ok().filter(|&count| found && count > 0)
    }

    /// A period's moves and its base time.
    fn period(&mut self) -> Option<TimeControl> {
        self.eat(&["gamein", "game/", "sd/", "sd", "g/", "g"]);
        let mut moves = self.moves(&["/", "movesin", "moves/", "in"]);
        // In `40/120:60` and `5400:30` the colon parts two periods.
        let may_have_colons =
            digits::read(self.rest).is_some_and(|(first, _)| first < 60 || self.rest[2..].starts_with(b":00"));
        let (mut base, has_unit) = self.time(may_have_colons)?;
        if !has_unit {
            // Some write the time first. Nobody plays hundreds of moves in a period of 40 seconds.
            if let (Some(seconds @ 300..), count @ 10..=100) = (moves, base.as_secs()) {
                moves = Some(count as u32);
                base = Duration::from_secs(seconds.into());
            }
            // In the US, `40/2` is two hours, and then `SD/1` is one.
            let is_few = base <= MOST_HOURS;
            self.counts_hours |= self.usual_unit > 1 && is_few && moves >= Some(20);
            let unit = if self.counts_hours && is_few { 3600 } else { self.usual_unit };
            base = base.checked_mul(unit)?;
            self.lacks_unit = unit == 1;
        }
        if self.eat(&["/move", "permove"]) {
            moves = Some(1);
        } else if !self.eat(&["/end", "/rest", "/game", "/all", "fortherest"]) && self.eat(&["/", "for"]) {
            moves = Some(self.moves(&["moves", ""])?);
        }
        Some(TimeControl { base, increment: Duration::ZERO, moves })
    }

    fn periods(&mut self) -> Option<Periods> {
        let mut periods = Periods { is_hourglass: self.eat(&["*"]), ..Periods::default() };
        periods.all.push(self.period()?);
        while !self.rest.is_empty() {
            let is_parted = self.eat(&[":", ",", ";"]) | self.eat(&["andthen", "then"]);
            if self.rest.is_empty() {
                break;
            } else if self.eat(&["delay", "d/", "d"]) {
                periods.delay = self.time(false)?.0;
            } else if self.eat(&["+", "|", "increment", "inc/", "inc"]) {
                // After a period with a number of moves, `+30min` is the next period.
                let mut ahead = Parser { ..*self };
                if periods.all.last()?.moves.is_some() && ahead.number().is_some() && ahead.unit() >= Some(60) {
                    periods.all.try_push(self.period()?).ok()?;
                    continue;
                }
                let may_have_colons = self.rest.starts_with(b"0:") || self.rest.starts_with(b"00:");
                let increment = self.time(may_have_colons)?.0;
                // Nobody adds minutes for each move. That is a later period, of a control that does not say when.
                (increment < Duration::from_secs(300) || periods.all[0].base > Duration::from_secs(86_399))
                    .then_some(())?;
                while self.eat(&["/move", "permove", "amove", "increment", "inc", "bonus", "added", "fischer"]) {}
                // The standard gives each period its own increment. People write it once for all.
                let is_for_all = self.eat(&["frommove1", "frommoveone", ",frommove1", ",frommoveone"])
                    || !self.lacks_unit && self.rest.is_empty();
                let count = if is_for_all { periods.all.len() } else { 1 };
                let lacking = periods.all.iter_mut().rev().take(count).filter(|period| period.increment.is_zero());
                lacking.for_each(|period| period.increment = increment);
            } else {
                periods.all.try_push(self.period().filter(|_| is_parted)?).ok()?;
            }
        }
        Some(Periods { lacks_unit: self.lacks_unit, ..periods })
    }
}

impl Periods {
    /// Parses a time control that both sides share. `None` if it is not understood, or differs by side.
    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        Self::of_sides(text).filter(|[white, black]| white == black).map(|[white, _]| white)
    }

    /// Parses White's and Black's time controls. They differ where a second control follows one that lasts for the
    /// whole game.
    pub(super) fn of_sides(text: &[u8]) -> Option<[Self; 2]> {
        let (text, has_blank) = tidied(text);
        let of_both = || {
            let (white, black) = text.split_at(text.iter().position(|byte| b";,".contains(byte))?);
            let is_plain = text.iter().all(|byte| !byte.is_ascii_alphabetic());
            let [white, black] = [white, &black[1..]].map(|side| Self::of_one_side(side, has_blank));
            white.filter(|white| is_plain && white.all.last().is_some_and(|last| last.moves.is_none())).zip(black)
        };
        of_both()
            .map(<[Self; 2]>::from)
            .or_else(|| Self::of_one_side(&text, has_blank).map(|both| [both.clone(), both]))
    }

    fn of_one_side(text: &[u8], has_blank: bool) -> Option<Self> {
        // The US federation's `G/90` and `40/90, SD/30` count minutes, and so does `5|3`.
        let in_minutes =
            text.starts_with(b"g") || text.contains(&b'|') || text.windows(2).any(|pair| matches!(pair, b"sd" | b"g/"));
        let mut parser =
            Parser { rest: text, usual_unit: if in_minutes { 60 } else { 1 }, lacks_unit: false, counts_hours: false };
        let periods = parser.periods()?;
        // `G/2` is bullet to some, and two hours to others.
        let is_few = in_minutes && periods.all[0].base <= MOST_HOURS * 60 && matches!(text, [b'g' | b's', ..]);
        let is_few = is_few && !text.windows(2).any(|pair| pair[0].is_ascii_digit() && b"m'".contains(&pair[1]));
        // `40/2, 20/1` is hours, where the standard would have colons and seconds.
        let may_be_hours = periods.all[0].base <= MOST_HOURS && periods.all.len() > 1 && text.contains(&b',');
        Some(Self {
            lacks_unit: periods.lacks_unit || is_few,
            is_unit_doubtful: has_blank || is_few || may_be_hours,
            ..periods
        })
    }

    /// The period in which a player's move `number` lies, counting from 1. If that move is the last of its period, also
    /// returns the period that follows.
    pub(super) fn at_move(&self, mut number: u32) -> (TimeControl, Option<TimeControl>) {
        for (place, &period) in self.all.iter().enumerate() {
            let (next, Some(moves)) = (self.all.get(place + 1).copied(), period.moves) else { return (period, None) };
            if number <= moves || next.is_none() {
                return (period, number.is_multiple_of(moves).then_some(next.unwrap_or(period)));
            }
            number -= moves;
        }
        (self.all[0], None)
    }
}
