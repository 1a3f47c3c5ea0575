//! What games are grouped by, and a group's values as bytes.

use shakmaty::Color;

use crate::error::Result;
use crate::export::order::SortKey;
use crate::values::{Column, Date, Row, Value};

#[derive(Clone, Debug)]
pub(super) enum By {
    Player,
    Opponent,
    Color,
    Field(SortKey),
}

impl By {
    pub(super) fn named(name: &str) -> Result<Self> {
        Ok(match name.to_ascii_lowercase().as_str() {
            "player" => Self::Player,
            "opponent" => Self::Opponent,
            "color" => Self::Color,
            _ => Self::Field(name.parse()?),
        })
    }

    pub(super) fn name(&self) -> &str {
        match self {
            Self::Player => "player",
            Self::Opponent => "opponent",
            Self::Color => "color",
            Self::Field(field) => &field.name,
        }
    }

    pub(super) fn field(&self) -> Option<&SortKey> {
        if let Self::Field(field) = self { Some(field) } else { None }
    }

    /// Its value for one side of a game.
    #[inline]
    pub(super) fn value<'a>(&self, row: &Row<'a>, side: Color) -> Option<Value<'a>> {
        match self {
            Self::Player => Column::Known(side.fold_wb("White", "Black")).value(row),
            Self::Opponent => Self::Player.value(row, !side),
            Self::Color => Some(Value::Text(side.fold_wb("white", "black").into())),
            Self::Field(field) => field.value(row),
        }
    }
}

/// Appends a value to a group's key: a byte for its kind, a word, and for a text the bytes that the word counts.
#[inline]
pub(super) fn write(value: Option<Value>, key: &mut Vec<u8>) {
    let day = |date: Date| {
        u64::from(date.year) << 16 | u64::from(date.month.unwrap_or(0)) << 8 | u64::from(date.day.unwrap_or(0))
    };
    let (kind, word, text): (u8, u64, &[u8]) = match &value {
        None => (0, 0, &[]),
        Some(Value::Flag(flag)) => (1, (*flag).into(), &[]),
        Some(Value::Integer(number)) => (2, *number as u64, &[]),
        Some(Value::Float(number)) => (3, number.to_bits(), &[]),
        Some(Value::Date(date)) => (4, day(*date), &[]),
        Some(Value::Moment(date, time)) => (5, day(*date) | u64::from(*time) << 32, &[]),
        Some(Value::Bytes(bytes)) => (6, bytes.len() as u64, bytes),
        Some(Value::Text(text)) => (7, text.len() as u64, text.as_bytes()),
    };
    key.push(kind);
    key.extend(word.to_le_bytes());
    key.extend_from_slice(text);
}

/// Takes from the start of a key what `write` has appended.
pub(super) fn read<'a>(key: &mut &'a [u8]) -> Option<Value<'a>> {
    let (&kind, word) = key.split_off(..9)?.split_first()?;
    let word = u64::from_le_bytes(word.try_into().ok()?);
    let date = || Date::new((word >> 16) as u16, Some((word >> 8) as u8), Some(word as u8));
    Some(match kind {
        1 => Value::Flag(word == 1),
        2 => Value::Integer(word as i64),
        3 => Value::Float(f64::from_bits(word)),
        4 => Value::Date(date()),
        5 => Value::Moment(date(), (word >> 32) as u32),
        6 => Value::Bytes(key.split_off(..word as usize)?.into()),
        7 => Value::Text(String::from_utf8_lossy(key.split_off(..word as usize)?)),
        _ => return None,
    })
}
