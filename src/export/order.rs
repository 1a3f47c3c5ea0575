//! What games are sorted and split by, and their values as bytes that sort as the values do.

use std::str::FromStr;

use crate::bytes::digits;
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::game::Depth;
use crate::query;
use crate::table::Per;
use crate::values::{Column, Date, Decimal, PlyColumn, Row, TagKind, Value, is_unknown, rating, without_accents};

/// A field to sort or split by: a tag, or a column that has one value for each game.
#[derive(Clone, Debug)]
pub(super) struct SortKey {
    pub(super) name: String,
    pub(super) column: Option<Column>,
    kind: TagKind,
}

impl FromStr for SortKey {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let (name, column) = (name.trim(), Column::named(name.trim()));
        if name.is_empty()
            || column.is_none() && (Per::Game.columns().contains(&name) || PlyColumn::named(name).is_some())
        {
            return Err(Error::Invalid(format!(
                "games are sorted and split by a tag, or by a column of a game that is no list, not by {name:?}"
            )));
        }
        Ok(Self { name: name.to_owned(), column, kind: TagKind::of(name) })
    }
}

impl SortKey {
    pub(super) fn depth(&self) -> Depth {
        self.column.map_or(Depth::Tags, Column::depth)
    }

    pub(super) fn tags(&self) -> Vec<String> {
        self.column
            .map_or_else(|| vec![self.name.clone()], |column| column.tags().iter().map(|&tag| tag.to_owned()).collect())
    }

    pub(super) fn value<'a>(&self, row: &Row<'a>) -> Option<Value<'a>> {
        self.column.map_or_else(|| row.game.tag(&self.name).map(Value::Bytes), |column| query::value(column, row))
    }

    /// Appends bytes to `key` that sort as this field's values do. No value's bytes are a prefix of another's. `None`
    /// if the value is unknown.
    fn key(&self, row: &Row, encoding: Encoding, key: &mut Vec<u8>) -> Option<()> {
        let is_round = self.name.eq_ignore_ascii_case("Round");
        let number = |number: f64, key: &mut Vec<u8>| {
            let bits = (number + 0.0).to_bits();
            key.extend([0].into_iter().chain((if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }).to_be_bytes()));
        };
        let date = |date: Date, key: &mut Vec<u8>| {
            key.extend(
                [date.year.to_be_bytes(), [date.month, date.day].map(|part| part.unwrap_or(u8::MAX))].as_flattened(),
            )
        };
        let text = |text: &str, key: &mut Vec<u8>| {
            key.extend([1].into_iter().chain(without_accents(text).bytes().map(|byte| byte.max(1))).chain([0]))
        };
        // Unlike in a table, a date counts here also if it is known only in part.
        let value = if self.column == Some(Column::Date) { Value::Date(row.date()?) } else { self.value(row)? };
        match value {
            Value::Flag(flag) => key.push(flag.into()),
            Value::Integer(value) => number(value as f64, key),
            Value::Float(value) => number(value, key),
            Value::Date(value) => date(value, key),
            Value::Moment(day, time) => (date(day, key), key.extend(time.to_be_bytes())).1,
            Value::Text(value) => text(&value, key),
            Value::Bytes(value) => match value.trim_ascii() {
                value if value.iter().all(|byte| b"?-.".contains(byte)) => return None,
                value if self.kind == TagKind::Date => date(Date::parse(value)?, key),
                value if is_round && digits::read(value).is_some() => {
                    value.split(|byte| b".-".contains(byte)).map_while(digits::read).for_each(|(part, _)| {
                        key.extend([1].into_iter().chain(part.to_be_bytes()));
                    });
                    key.push(0);
                }
                value if is_round => (key.push(2), text(&row.decode(value, encoding), key)).1,
                value if self.kind == TagKind::Rating => {
                    number(rating(value).filter(|&rating| rating > 0 && !is_unknown(value))?.into(), key)
                }
                value
                    if self.column.is_none()
                        && let Some(value) = Decimal::parse(value) =>
                {
                    key.extend([0].iter().chain(value.key()))
                }
                value => text(&row.decode(value, encoding), key),
            },
        }
        Some(())
    }
}

/// An order of games. It parses from columns or tags such as `date,-white_elo`, where `-` is descending.
///
/// Unknown values come last, and games that are equal stay in their order. Text ignores letter case and accents, and rounds go part by part.
#[derive(Clone, Debug, Default)]
pub struct Order(Vec<(SortKey, bool)>);

impl FromStr for Order {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let field = |text: &str| {
            let name = text.trim().trim_start_matches(['-', '+']);
            let name = if name.eq_ignore_ascii_case("date") { "date" } else { name };
            Ok((name.parse()?, text.trim().starts_with('-')))
        };
        text.split(',').map(field).collect::<Result<_>>().map(Self)
    }
}

impl Order {
    pub(super) fn fields(&self) -> impl Iterator<Item = &SortKey> {
        self.0.iter().map(|(field, _)| field)
    }

    pub(super) fn add_key(&self, row: &Row, encoding: Encoding, key: &mut Vec<u8>) {
        for (field, is_descending) in &self.0 {
            let start = key.len();
            key.push(0);
            match field.key(row, encoding, key) {
                None => key[start] = 1,
                Some(()) => key[start + 1..].iter_mut().filter(|_| *is_descending).for_each(|byte| *byte = !*byte),
            }
        }
    }
}
