//! What games are sorted and split by, and their values as bytes that sort as the values do.

use std::borrow::Cow;
use std::str::FromStr;

use arrow_array::{RecordBatch, UInt32Array};
use arrow_schema::Schema;
use chrono::Datelike;

use crate::bytes::digits;
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::game::Depth;
use crate::query;
use crate::table::{Cell, Per};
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
                "games are sorted, split and grouped by a tag, or by a column of a game that is no list, not by {name:?}"
            )));
        }
        Ok(Self::new(name))
    }
}

impl SortKey {
    fn new(name: &str) -> Self {
        Self { name: name.to_owned(), column: Column::named(name), kind: TagKind::of(name) }
    }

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

    /// A game's value for sorting. Unlike in a table, a date counts here also if it is known only in part.
    fn sorted_value<'a>(&self, row: &Row<'a>) -> Option<Value<'a>> {
        if self.column == Some(Column::Date) { row.date().map(Value::Date) } else { self.value(row) }
    }

    /// Appends bytes to `key` that sort as this field's values do. No value's bytes are a prefix of another's. `None`
    /// if the value is unknown. `decode` turns the bytes of a tag into text.
    fn key(&self, value: Value, decode: impl Fn(&[u8]) -> Cow<str>, key: &mut Vec<u8>) -> Option<()> {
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
                value if is_round => (key.push(2), text(&decode(value), key)).1,
                value if self.kind == TagKind::Rating => {
                    number(rating(value).filter(|&rating| rating > 0 && !is_unknown(value))?.into(), key)
                }
                value
                    if self.column.is_none()
                        && let Some(value) = Decimal::parse(value) =>
                {
                    key.extend([0].iter().chain(value.key()))
                }
                value => text(&decode(value), key),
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

/// The names in a text such as `date,-white_elo`, each with whether it is descending.
fn directions(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.split(',').map(|part| (part.trim().trim_start_matches(['-', '+']), part.trim().starts_with('-')))
}

impl FromStr for Order {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let field = |(name, is_descending): (&str, bool)| {
            Ok((if name.eq_ignore_ascii_case("date") { "date" } else { name }.parse()?, is_descending))
        };
        directions(text).map(field).collect::<Result<_>>().map(Self)
    }
}

impl Order {
    pub(super) fn fields(&self) -> impl Iterator<Item = &SortKey> {
        self.0.iter().map(|(field, _)| field)
    }

    pub(super) fn add_key(&self, row: &Row, encoding: Encoding, key: &mut Vec<u8>) {
        self.add_key_of(self.fields().map(|field| field.sorted_value(row)), |bytes| row.decode(bytes, encoding), key);
    }

    /// `values` has one for each field.
    fn add_key_of<'a>(
        &self,
        values: impl Iterator<Item = Option<Value<'a>>>,
        decode: impl Fn(&[u8]) -> Cow<str> + Copy,
        key: &mut Vec<u8>,
    ) {
        for ((field, is_descending), value) in self.0.iter().zip(values) {
            let start = key.len();
            key.push(0);
            match value.and_then(|value| field.key(value, decode, key)) {
                None => key[start] = 1,
                Some(()) => key[start + 1..].iter_mut().filter(|_| *is_descending).for_each(|byte| *byte = !*byte),
            }
        }
    }

    /// An order of the rows of a table, by its own columns in any letter case.
    pub(super) fn of_columns(text: &str, schema: &Schema) -> Result<Self> {
        let names: Vec<&str> = schema.fields().iter().map(|field| field.name().as_str()).collect();
        let field = |(name, is_descending): (&str, bool)| {
            let found =
                names.iter().find(|own| **own == name).or(names.iter().find(|own| own.eq_ignore_ascii_case(name)));
            let unknown =
                || Error::Invalid(format!("there is no column {name:?} to sort by; there are {}", names.join(", ")));
            Ok((SortKey::new(found.ok_or_else(unknown)?), is_descending))
        };
        directions(text).map(field).collect::<Result<_>>().map(Self)
    }

    /// Breaks its ties by another order.
    pub(super) fn then(self, other: Self) -> Self {
        Self([self.0, other.0].concat())
    }

    pub(super) fn then_by<'a>(self, names: impl Iterator<Item = &'a str>) -> Self {
        self.then(Self(names.map(|name| (SortKey::new(name), false)).collect()))
    }

    /// The first rows of a batch that has the columns of this order.
    pub(super) fn sorted_rows(&self, batch: &RecordBatch, most: Option<u64>) -> Result<RecordBatch> {
        let columns: Vec<_> = self.fields().filter_map(|field| batch.column_by_name(&field.name)).collect();
        let mut rows: Vec<u32> = (0..batch.num_rows() as u32).collect();
        rows.sort_by_cached_key(|&row| {
            let values = columns.iter().map(|column| match Cell::at(column, row as usize) {
                Cell::Flag(flag) => Some(Value::Flag(flag)),
                Cell::Integer(number) => Some(Value::Integer(number)),
                Cell::Unsigned(number) => Some(Value::Integer(number as i64)),
                Cell::Float(number) => Some(Value::Float(number)),
                Cell::Text(text) => Some(Value::Bytes(text.as_bytes().into())),
                Cell::Date(date) => Some(Value::Integer(date.num_days_from_ce().into())),
                Cell::Moment(moment) => Some(Value::Integer(moment.and_utc().timestamp())),
                Cell::Null | Cell::List(_) | Cell::Map(..) => None,
            });
            let mut key = Vec::with_capacity(64);
            self.add_key_of(values, String::from_utf8_lossy, &mut key);
            key
        });
        rows.truncate(most.and_then(|most| most.try_into().ok()).unwrap_or(usize::MAX));
        arrow_select::take::take_record_batch(batch, &UInt32Array::from(rows)).map_err(crate::table::fault)
    }
}
