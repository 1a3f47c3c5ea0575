//! The value that a test compares with. Its kind says how the games' values are read.

use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use shakmaty::san::{San, SanPlus};
use shakmaty::{Piece, Square};

use super::Comparison;
use crate::bytes::digits;
use crate::game::GameResult;
use crate::values::{
    Column, Date, Decimal, Periods, PlyColumn, PlyKind, TagKind, TimeControl, as_typed, decimal, is_unknown, rating,
    time_of_day,
};

#[derive(Clone, Debug)]
pub(super) enum Operand {
    Text,
    /// Text in which letter case matters, such as SAN or a FEN.
    Exact,
    /// As `Exact`, for a whole move in SAN.
    San(San),
    /// Any of a list of values of this kind, by their keys.
    Among(Box<Operand>, Arc<FxHashSet<Vec<u8>>>),
    Flag(bool),
    /// A date, and perhaps a time of day: the seconds since midnight, and the unit in seconds that it was given to.
    Moment(Date, Option<(u32, u32)>),
    /// For a column of numbers.
    Number(f64),
    /// For a tag, whose number may have any length.
    Decimal(Decimal),
    Rating(f64),
    Date(Date),
    /// The numbers between the dots of a round, which are compared one by one, since round 3.10 comes after round 3.9.
    Round(Vec<i64>),
    /// Time controls are ordered by their base, and by their increment only if the test gives one.
    TimeControl(TimeControl, bool),
    Result(GameResult),
    /// The first and the last of a range of ECO codes.
    Openings([u8; 3], [u8; 3]),
    /// Any value that does not say that it is unknown.
    Known,
}

pub(super) struct Unreadable;

const NOT_A_NUMBER: &str = "its value is no number; a range takes two tests, with >= and <=";

const NO_RULES: &str = "the rules are chess, chess960, antichess, giveaway, atomic, crazyhouse, horde, kingofthehill, racingkings, threecheck";
const RULES: &str = NO_RULES.split_at("the rules are ".len()).1;

fn flag(comparison: Comparison, value: &str) -> Result<Operand, &'static str> {
    let flag = value.to_ascii_lowercase().parse().ok().filter(|_| !comparison.orders() && !comparison.searches());
    flag.map(Operand::Flag).ok_or("the column is tested with =true or =false")
}

/// A date, perhaps with a time after a `T` or a blank.
fn moment(text: &str) -> Option<Operand> {
    let Some((day, time)) = text.split_once(['T', ' ']) else {
        return Some(Operand::Moment(Date::read_exactly(text)?, None));
    };
    let time = time_of_day(time.trim_end_matches('Z').trim_end_matches("+00:00").as_bytes())?;
    Some(Operand::Moment(Date::read_exactly(day).filter(|date| date.day.is_some())?, Some(time)))
}

fn round(text: &[u8]) -> Vec<i64> {
    text.split(|&byte| byte == b'.').map_while(|part| digits::read(part).map(|(value, _)| value)).collect()
}

/// The ECO code that `text` starts with, in capitals.
fn eco(text: &[u8]) -> Option<[u8; 3]> {
    let &[letter, tens, ones] = text.first_chunk()?;
    let code = [letter.to_ascii_uppercase(), tens, ones];
    matches!(code, [b'A'..=b'E', b'0'..=b'9', b'0'..=b'9']).then_some(code)
}

/// Parses a range of ECO codes: `B20-B99`, `B20-99`, or a prefix such as `B` or `B2`, perhaps with a wildcard after it.
fn openings(text: &str) -> Option<Operand> {
    let (first, last) = match text.split_once(['-', '–']).map(|(first, last)| (first.trim(), last.trim())) {
        Some((first, last)) if last.len() == 2 => (first.to_owned(), format!("{}{last}", first.get(..1)?)),
        Some((first, last)) => (first.to_owned(), last.to_owned()),
        None => {
            let start = Some(text.trim_end_matches(['*', '?', 'x', '%'])).filter(|start| start.len() < 3)?;
            (format!("{start:0<3}"), format!("{start:9<3}"))
        }
    };
    let [first, last] = [first, last].map(|code| eco(code.as_bytes()).filter(|_| code.len() == 3));
    Some(Operand::Openings(first?, last?)).filter(|_| first <= last)
}

/// Refuses an empty value, except with `=`. It is what an unset variable of the shell gives, and most tests would then
/// hold for every game.
fn refuse_empty(comparison: Comparison, value: &str) -> Result<(), &'static str> {
    let is_empty = comparison != Comparison::Equal && as_typed(value).is_empty();
    if is_empty { Err("its value is empty; has(NAME) in a filter tests whether a value is there") } else { Ok(()) }
}

/// Parses a square such as `f5`, or a piece's letter as in a FEN, to the number that the column holds for it. `None`
/// for other columns, and for a value that is a number already.
fn board_code(column: PlyColumn, value: &str) -> Option<Result<u8, &'static str>> {
    let is_number = decimal(value.as_bytes()).is_some();
    match column {
        _ if is_number => None,
        PlyColumn::FromSquare | PlyColumn::ToSquare | PlyColumn::EnPassant => {
            let square = Square::from_ascii(value.to_ascii_lowercase().as_bytes());
            Some(square.map(u8::from).map_err(|_| "a square is like f5"))
        }
        PlyColumn::Piece | PlyColumn::Captured | PlyColumn::Promotion => {
            let piece = value.parse().ok().and_then(Piece::from_char);
            let code = piece.map(|piece| piece.role as u8 + piece.color.fold_wb(0, 6));
            Some(code.ok_or("a piece is one of PNBRQK for White, or of pnbrqk for Black"))
        }
        _ => None,
    }
}

impl Operand {
    /// Parses a test's value as the kind that its tag or column calls for. The error says why no game's value can be
    /// compared with `value`.
    pub(super) fn new(
        name: &str,
        column: Option<Column>,
        comparison: Comparison,
        value: &str,
    ) -> Result<Self, &'static str> {
        refuse_empty(comparison, value)?;
        let kind = TagKind::of(name);
        let name = name.to_ascii_lowercase();
        let bytes = value.as_bytes();
        let number = decimal(bytes);
        let is_rating = kind == TagKind::Rating;
        let is_numeric = is_rating || kind == TagKind::Number;
        // A tag may say that it is unknown, where a column is null.
        let seeks_unknown = column.is_none() && !comparison.orders() && is_unknown(bytes);
        let is_dated = value.matches(['.', '-']).count() == 2
            && digits::read(bytes).is_some_and(|(_, length)| length == 4)
            && value.len() <= 10;
        Ok(match column {
            Some(Column::HasClocks | Column::HasEvaluations) => flag(comparison, value)?,
            Some(Column::StartFen | Column::FinalFen | Column::Token) => Self::Exact,
            _ if comparison.searches() || seeks_unknown => Self::Text,
            Some(Column::Rules)
                if !comparison.orders() && !RULES.split(", ").any(|rules| rules.eq_ignore_ascii_case(value)) =>
            {
                return Err(NO_RULES);
            }
            Some(Column::Moment) => moment(value).ok_or("a time is like 2024-03-01 or 2024-03-01T18:30:00, in UTC")?,
            Some(
                Column::Game
                | Column::RatingChange(_)
                | Column::Rating(_)
                | Column::Plies
                | Column::Year
                | Column::TimeBase
                | Column::TimeIncrement,
            ) => Self::Number(number.ok_or(NOT_A_NUMBER)?),
            Some(Column::Month) => Self::Date(
                Date::read_exactly(value).filter(|date| date.day.is_none()).ok_or("a month is like 2024-03")?,
            ),
            Some(Column::Result) if !comparison.orders() => {
                Self::Result(GameResult::of_tag(bytes).ok_or("a result is like 1-0, 0-1, 1/2-1/2 or *")?)
            }
            Some(Column::Known(_)) if bytes.iter().all(|&byte| byte == b'?') => {
                return Err("the column is null where its tag is unknown; name the tag with a capital letter");
            }
            _ if kind == TagKind::Name && !comparison.orders() => Self::Text,
            _ if kind == TagKind::Date => {
                Self::Date(Date::read_exactly(value).ok_or("a date is like 2024, 2024.03 or 2024-03-01")?)
            }
            _ if (name == "eco" || column == Some(Column::BookEco))
                && !comparison.orders()
                && (eco(bytes).is_none() || value.contains(['-', '–', '*', ','])) =>
            {
                openings(value).ok_or("an ECO code is like B20, and a range like B20-B99 or B2*")?
            }
            _ if name == "round"
                && number.is_some()
                && !round(bytes).is_empty()
                && (column.is_none() || comparison.orders()) =>
            {
                Self::Round(round(bytes))
            }
            Some(_) => Self::Text,
            _ if name.ends_with("timecontrol") && comparison.orders() => {
                let periods = Periods::parse(bytes).ok_or("a time control is like 300 or 180+2")?;
                Self::TimeControl(periods.all[0], value.contains(['+', '|']))
            }
            _ if is_dated && let Some(date) = Date::read_exactly(value) => Self::Date(date),
            _ => match number {
                Some(number) if is_rating => Self::Rating(number),
                Some(_) => Self::Decimal(Decimal::parse(bytes).ok_or(NOT_A_NUMBER)?),
                None if is_numeric && (comparison.orders() || is_rating && rating(bytes).is_none()) => {
                    return Err(NOT_A_NUMBER);
                }
                None => Self::Text,
            },
        })
    }

    pub(super) fn of_ply(column: PlyColumn, comparison: Comparison, value: &str) -> Result<Self, &'static str> {
        refuse_empty(comparison, value)?;
        if let Some(code) = board_code(column, value).filter(|_| !comparison.searches()) {
            return code.map(|code| Self::Number(code.into()));
        }
        match column.kind() {
            PlyKind::Flag => flag(comparison, value),
            PlyKind::Boards(_) | PlyKind::Targets => {
                Err("to test the board, use position(…), material(…) or pattern(…)")
            }
            PlyKind::Key if comparison.orders() || value.parse::<u64>().is_err() => {
                Err("a hash is tested with = and a decimal number")
            }
            PlyKind::Text if column == PlyColumn::Comment => Ok(Self::Text),
            PlyKind::Text if column == PlyColumn::San && !comparison.searches() && !comparison.orders() => {
                let san = value.parse::<SanPlus>().ok().filter(|san| san.to_string() == value);
                san.map(|san| Self::San(san.san)).ok_or("a move is written like e4, Nxf7+, O-O or e8=Q")
            }
            PlyKind::Key | PlyKind::Text => Ok(Self::Exact),
            _ if comparison.searches() => Err("~ is for text, and this column holds numbers"),
            _ => decimal(value.as_bytes()).map(Self::Number).ok_or(NOT_A_NUMBER),
        }
    }

    /// How a tag's value compares with the operand. `None` if the value does not say enough.
    pub(super) fn compare(&self, value: &[u8]) -> Result<Option<Ordering>, Unreadable> {
        Ok(match self {
            Self::Number(wanted) => decimal(value).ok_or(Unreadable)?.partial_cmp(wanted),
            Self::Decimal(wanted) => Some(Decimal::parse(value).ok_or(Unreadable)?.cmp(wanted)),
            // A rating of 0 stands for none.
            Self::Rating(wanted) => {
                let found = decimal(value).or_else(|| rating(value).map(f64::from)).ok_or(Unreadable)?;
                found.partial_cmp(wanted).filter(|_| found != 0.0)
            }
            Self::Date(wanted) => match Date::read(value) {
                Some((date, true)) => Some(date.compare(*wanted).ok_or(Unreadable)?),
                Some((date, false)) => date.compare(*wanted),
                None if value.contains(&b'?') => None,
                None => return Err(Unreadable),
            },
            Self::Round(wanted) => {
                let found = Some(round(value)).filter(|found| !found.is_empty()).ok_or(Unreadable)?;
                let differing =
                    found.iter().zip(wanted).map(|(found, wanted)| found.cmp(wanted)).find(|ordering| ordering.is_ne());
                differing.or((found.len() >= wanted.len()).then_some(Ordering::Equal))
            }
            Self::TimeControl(..) => self.compare_control(Periods::parse(value).ok_or(Unreadable)?.all[0]),
            Self::Openings(first, last) => {
                (first..=last).contains(&&eco(value).ok_or(Unreadable)?).then_some(Ordering::Equal)
            }
            Self::Result(wanted) => (value == wanted.name().as_bytes()).then_some(Ordering::Equal),
            Self::Text
            | Self::Exact
            | Self::San(_)
            | Self::Among(..)
            | Self::Flag(_)
            | Self::Moment(..)
            | Self::Known => None,
        })
    }

    /// Bytes that two values have in common exactly if a test with an operand of this kind takes them for equal. `folded`
    /// gives the value without its letter case. `None` if the value cannot be read, or the kind has no such bytes.
    pub(super) fn key(&self, value: &[u8], folded: impl FnOnce() -> String) -> Option<Vec<u8>> {
        match self {
            Self::Text => Some(folded().into_bytes()),
            Self::Exact => Some(value.to_vec()),
            Self::Number(_) | Self::Decimal(_) => Some(Decimal::parse(value)?.key().to_vec()),
            Self::Rating(_) => Some(rating(value).filter(|&rating| rating > 0)?.to_be_bytes().to_vec()),
            _ => None,
        }
    }

    pub(super) fn compare_control(&self, found: TimeControl) -> Option<Ordering> {
        let Self::TimeControl(wanted, by_increment) = self else { return None };
        let key = |control: TimeControl| (control.base, by_increment.then_some(control.increment));
        Some(key(found).cmp(&key(*wanted)))
    }
}
