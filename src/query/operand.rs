//! The value that a test compares with. Its kind says how the games' values are read.

use std::cmp::Ordering;

use super::Comparison;
use crate::bytes::digits;
use crate::values::{decimal, rating};
use crate::{Date, GameResult, TimeControl};

#[derive(Clone, Debug)]
pub(super) enum Operand {
    Text,
    Number(f64),
    Rating(f64),
    Date(Date),
    /// Its parts, since round 3.10 comes after round 3.9.
    Round(Vec<i64>),
    /// Time controls are ordered by their base, and by their increment only if the test gives one.
    TimeControl(TimeControl, bool),
    /// In seconds.
    TimeBase(f64),
    TimeIncrement(f64),
    Result(GameResult),
    Plies(f64),
}

pub(super) struct Unreadable;

pub(super) fn round(text: &[u8]) -> Vec<i64> {
    text.split(|&byte| byte == b'.').map_while(|part| digits::read(part).map(|(value, _)| value)).collect()
}

impl Operand {
    pub(super) fn new(tag: &str, comparison: Comparison, value: &str) -> Self {
        let (tag, bytes) = (tag.to_ascii_lowercase(), value.as_bytes());
        let is_dated = tag.ends_with("date")
            || value.matches(['.', '-']).count() == 2
                && digits::read(bytes).is_some_and(|(_, length)| length == 4)
                && value.len() <= 10;
        match (tag.as_str(), decimal(bytes)) {
            _ if matches!(comparison, Comparison::Contains | Comparison::Lacks) => Self::Text,
            ("result", _)
                if !comparison.orders()
                    && let Some(result) = GameResult::of_tag(bytes) =>
            {
                Self::Result(result)
            }
            ("plies", Some(number)) => Self::Plies(number),
            ("time_base", Some(number)) => Self::TimeBase(number),
            ("time_increment", Some(number)) => Self::TimeIncrement(number),
            _ if tag.ends_with("timecontrol")
                && comparison.orders()
                && let Some(control) = TimeControl::parse(bytes) =>
            {
                Self::TimeControl(control, value.contains(['+', '|']))
            }
            _ if is_dated && let Some((date, false)) = Date::read(bytes) => Self::Date(date),
            ("round", Some(_)) if !round(bytes).is_empty() => Self::Round(round(bytes)),
            (_, Some(number)) if Self::is_rating(&tag) => Self::Rating(number),
            (_, Some(number)) => Self::Number(number),
            _ => Self::Text,
        }
    }

    pub(super) fn is_rating(tag: &str) -> bool {
        ["elo", "rating", "uscf"].iter().any(|ending| tag.ends_with(ending))
    }

    /// The tag that it is read from, if that is not the one which the test names.
    pub(super) fn tag(&self) -> Option<&'static str> {
        matches!(self, Self::TimeBase(_) | Self::TimeIncrement(_)).then_some("TimeControl")
    }

    /// How `value` compares with it. `None` if the value does not say enough.
    pub(super) fn compare(&self, value: &[u8]) -> Result<Option<Ordering>, Unreadable> {
        let control = || TimeControl::parse(value).ok_or(Unreadable);
        Ok(match self {
            Self::Number(wanted) => decimal(value).ok_or(Unreadable)?.partial_cmp(wanted),
            // A rating of 0 stands for none.
            Self::Rating(wanted) => decimal(value)
                .or(rating(value).map(f64::from))
                .ok_or(Unreadable)
                .map(|found| found.partial_cmp(wanted).filter(|_| found != 0.0))?,
            Self::Date(wanted) => match Date::read(value) {
                Some((date, is_ambiguous)) => date
                    .compare(*wanted)
                    .map_or(if is_ambiguous { Err(Unreadable) } else { Ok(None) }, |ordering| Ok(Some(ordering)))?,
                None if value.contains(&b'?') => None,
                None => return Err(Unreadable),
            },
            Self::Round(wanted) => {
                let found = Some(round(value)).filter(|found| !found.is_empty()).ok_or(Unreadable)?;
                let differing =
                    found.iter().zip(wanted).map(|(found, wanted)| found.cmp(wanted)).find(|ordering| ordering.is_ne());
                differing.or((found.len() >= wanted.len()).then_some(Ordering::Equal))
            }
            Self::TimeControl(wanted, by_increment) => {
                let key = |control: TimeControl| (control.base, by_increment.then_some(control.increment));
                Some(key(control()?).cmp(&key(*wanted)))
            }
            Self::TimeBase(wanted) => (control()?.base.as_millis() as f64 / 1000.0).partial_cmp(wanted),
            Self::TimeIncrement(wanted) => (control()?.increment.as_millis() as f64 / 1000.0).partial_cmp(wanted),
            Self::Text | Self::Result(_) | Self::Plies(_) => None,
        })
    }
}
