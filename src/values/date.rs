//! Dates, as PGN, programs and people write them.

use std::cmp::Ordering;
use std::fmt;

use crate::bytes::digits;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// A date, as far as it is known.
///
/// ```
/// let game = plypack::Game::from_pgn(b"[Date \"Sun Jul 09 2023 10:11:12\"]\n\n*")?;
/// assert_eq!(game.date().map(|date| date.to_string()).as_deref(), Some("2023.07.09"));
/// # Ok::<(), plypack::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Date {
    /// The year.
    pub year: u16,
    /// 1 to 12.
    pub month: Option<u8>,
    /// 1 to 31. It is known only if the month is.
    pub day: Option<u8>,
}

impl Date {
    /// Makes a date. A month or a day that does not exist becomes unknown.
    pub fn new(year: u16, month: Option<u8>, day: Option<u8>) -> Self {
        let month = month.filter(|month| (1..=12).contains(month));
        let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let days = match month {
            Some(2) => 28 + u8::from(is_leap),
            Some(4 | 6 | 9 | 11) => 30,
            _ => 31,
        };
        Self { year, month, day: month.and(day).filter(|day| (1..=days).contains(day)) }
    }

    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        Self::read(text).map(|(date, _)| date)
    }

    /// A strict parser for dates that a user types. `None` if any of the numbers would be dropped, as in `2023-02-30`
    /// or `01/02/2024`.
    pub(crate) fn read_exactly(text: &str) -> Option<Self> {
        let (date, false) = Self::read(text.as_bytes())? else { return None };
        let numbers = text.split(|letter: char| !letter.is_ascii_digit()).filter(|part| !part.is_empty()).count();
        (numbers.min(3) <= 1 + date.month.iter().chain(&date.day).count()).then_some(date)
    }

    /// Parses a date in any of the common notations. The flag is true if month and day are left out because they could
    /// be either way round, as in `01/02/2024`.
    pub(crate) fn read(text: &[u8]) -> Option<(Self, bool)> {
        // PGN's own spelling is by far the most common.
        if let &[a, b, c, d, b'.', e, f, b'.', g, h] = text
            && let [a, b, c, d, e, f, g, h] = [a, b, c, d, e, f, g, h].map(|digit| digit.wrapping_sub(b'0'))
            && [a, b, c, d, e, f, g, h].iter().all(|&digit| digit < 10)
        {
            let year = 100 * u16::from(10 * a + b) + u16::from(10 * c + d);
            return Some((Self::new(year, Some(10 * e + f), Some(10 * g + h)), false));
        }
        let mut numbers = arrayvec::ArrayVec::<(Option<i64>, usize), 3>::new();
        let mut month = None;
        // A time of day has colons, and follows a blank or a `T`.
        let words = text
            .split(|byte| b" ,".contains(byte))
            .flat_map(|word| word.split(|&byte| byte == b'T' && word[0].is_ascii_digit()));
        for part in words.filter(|word| !word.contains(&b':')).flat_map(|word| word.split(|byte| b".-/".contains(byte)))
        {
            if numbers.len() + usize::from(month.is_some()) == 3 {
                break;
            }
            let names_month = |name: &&str| {
                part.len() >= 3 && name.as_bytes().get(..part.len()).is_some_and(|name| name.eq_ignore_ascii_case(part))
            };
            match digits::read(part) {
                Some((number, 8)) if numbers.is_empty() => {
                    numbers.extend([(Some(number / 10_000), 4), (Some(number / 100 % 100), 2), (Some(number % 100), 2)])
                }
                Some((number, length)) => numbers.push((Some(number).filter(|_| !part.contains(&b'?')), length)),
                None if part.starts_with(b"?") => numbers.push((None, part.len())),
                None => month = month.or(MONTHS.iter().position(names_month).map(|index| index as i64 + 1)),
            }
        }
        let place = numbers.iter().position(|&(_, length)| length == 4)?;
        let year = numbers.remove(place).0? as u16;
        let [first, second] = [0, 1].map(|index| numbers.get(index).and_then(|&(number, _)| number));
        let (month, day, is_ambiguous) = match (month, first, second) {
            (Some(_), ..) => (month, first, false),
            _ if place == 0 || numbers.len() < 2 || second > Some(12) => (first, second, false),
            // Only those who put the day first write dots.
            _ if first > Some(12) || first == second || text.contains(&b'.') => (second, first, false),
            _ => (None, None, true),
        };
        let [month, day] = [month, day].map(|part| part.and_then(|part| part.try_into().ok()));
        Some((Self::new(year, month, day), is_ambiguous))
    }

    /// Compares year, month and day, but only the parts that `other` has. `None` if the answer depends on a part of
    /// this date that is unknown.
    pub(crate) fn compare(self, other: Self) -> Option<Ordering> {
        let parts = |date: Self| [Some(date.year), date.month.map(u16::from), date.day.map(u16::from)];
        let mut pairs = parts(self).into_iter().zip(parts(other)).map_while(|(own, other)| Some((own, other?)));
        pairs
            .find(|&(own, other)| own != Some(other))
            .map_or(Some(Ordering::Equal), |(own, other)| Some(own?.cmp(&other)))
    }
}

impl fmt::Display for Date {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [month, day] = [self.month, self.day].map(|part| part.map_or("??".to_owned(), |part| format!("{part:02}")));
        write!(out, "{:04}.{month}.{day}", self.year)
    }
}

/// Parses `12`, `12:30` or `12:30:15`. Returns the seconds since midnight, and the precision in seconds: 3600, 60 or 1.
pub(crate) fn time_of_day(text: &[u8]) -> Option<(u32, u32)> {
    let mut units = [(3600, 24), (60, 60), (1, 60)].into_iter();
    text.split(|&byte| byte == b':').try_fold((0, 0), |(seconds, _), part| {
        let (unit, bound) = units.next()?;
        let (number, length) = digits::read(part)?;
        (length == part.len() && number < bound).then(|| (seconds + number as u32 * unit, unit))
    })
}
