//! Fills the columns of a few games.

use std::cell::Cell;
use std::iter::once;

use arrow_array::builder::{ArrayBuilder, ListBuilder, MapBuilder, StringBuilder, make_builder};
use arrow_array::types::{Date32Type, Float64Type, Int32Type, UInt64Type};
use arrow_array::{ArrayRef, RecordBatch, UInt32Array};

use super::fields::{Field, PlyField};
use super::plies::{self, as_builder, put};
use super::{Per, Table};
use crate::values::{Column, Row, Value};
use crate::{Error, GameNumber, Result};

/// A table of plies repeats a game's text in each row. A batch of it has about this much of such text at most.
const MOST_REPEATED_BYTES: usize = 4 << 20;

/// Until [`Self::finish`], a column of games has one value for each game, also in a table of plies.
#[derive(Default)]
pub(super) struct Rows {
    columns: Vec<Box<dyn ArrayBuilder>>,
    /// Each game's plies, and the bytes of text in its columns of games.
    games: Vec<(usize, usize)>,
    is_faulty: bool,
}

/// Since 1970.
fn days(value: Value) -> Option<i32> {
    let Value::Date(date) = value else { return None };
    chrono::NaiveDate::from_ymd_opt(date.year.into(), date.month?.into(), date.day?.into())
        .map(Date32Type::from_naive_date)
}

impl Rows {
    /// Gives about how many bytes that takes.
    pub(super) fn add(&mut self, table: &Table, row: &Row) -> usize {
        if self.columns.is_empty() {
            let rows = 32 * if table.per == Per::Ply { 80 } else { 1 };
            self.columns = table.schema.fields().iter().map(|field| make_builder(field.data_type(), rows)).collect();
        }

        self.games.push((row.game.plies.len(), 0));
        self.is_faulty |= (0..table.fields.len()).try_for_each(|column| self.fill(table, column, row)).is_none();
        self.games.last().map_or(0, |&(_, bytes)| bytes)
            + table.fields.iter().map(|field| field.bytes_for(row.game.plies.len())).sum::<usize>()
    }

    fn fill(&mut self, table: &Table, place: usize, row: &Row) -> Option<()> {
        let (game, column) = (row.game, self.columns[place].as_mut());
        let text_bytes = Cell::from_mut(&mut self.games.last_mut()?.1);
        let put_text = |column: &mut dyn ArrayBuilder, bytes: Option<&[u8]>| {
            let text = bytes.map(|bytes| row.decode(bytes, table.encoding));

            text_bytes.update(|bytes| bytes + text.as_ref().map_or(0, |text| text.len()));
            as_builder::<StringBuilder>(column).map(|column| column.append_option(text))
        };
        match &table.fields[place] {
            Field::Column(kind) => match (kind, kind.value(row)) {
                (Column::Game, _) => put::<UInt64Type>(column, once(row.number.map(GameNumber::get))),
                (Column::Date, value) => put::<Date32Type>(column, once(value.and_then(days))),
                (Column::Rating(_) | Column::Plies, value) => put::<Int32Type>(
                    column,
                    once(if let Some(Value::Integer(number)) = value { Some(number as i32) } else { None }),
                ),
                (Column::TimeBase | Column::TimeIncrement, value) => put::<Float64Type>(
                    column,
                    once(if let Some(Value::Seconds(time)) = value { Some(time) } else { None }),
                ),
                (_, Some(Value::Bytes(bytes))) => put_text(column, Some(&bytes)),
                (_, Some(Value::Text(text))) => {
                    as_builder::<StringBuilder>(column).map(|column| column.append_value(text))
                }
                _ => put_text(column, None),
            },
            Field::Tag(name) => put_text(column, game.tag(name).as_deref()),
            Field::Tags => {
                let tags: Vec<_> = row.tags(table.encoding).collect();
                text_bytes.update(|bytes| {
                    bytes + tags.iter().map(|(name, value)| 8 + name.len() + value.len()).sum::<usize>()
                });
                let map = as_builder::<MapBuilder<Box<dyn ArrayBuilder>, Box<dyn ArrayBuilder>>>(column)?;
                as_builder::<StringBuilder>(map.keys().as_mut())?.extend(tags.iter().map(|(name, _)| Some(name)));
                as_builder::<StringBuilder>(map.values().as_mut())?.extend(tags.iter().map(|(_, value)| Some(value)));
                map.append(true).ok()
            }
            Field::Ply(field) => plies::fill(*field, row, column),
            Field::List(field) => {
                let has_any = match field {
                    PlyField::Clock => row.times().iter().any(|reading| reading.clock.is_some()),
                    PlyField::Centipawns | PlyField::Mate => row.readings().1,
                    _ => true,
                };
                let list = as_builder::<ListBuilder<Box<dyn ArrayBuilder>>>(column)?;
                if has_any {
                    plies::fill(*field, row, list.values().as_mut())?;
                }
                list.append(has_any);
                Some(())
            }
        }
    }

    /// Hands the rows to `take`, in batches of a bounded size.
    pub(super) fn finish(mut self, table: &Table, mut take: impl FnMut(RecordBatch) -> Result<()>) -> Result<()> {
        if self.is_faulty {
            return Err(Error::Refused("a table could not be made, which is a fault in plypack".to_owned()));
        }
        let columns: Vec<ArrayRef> = self.columns.iter_mut().map(|column| column.finish()).collect();
        let mut hand_over = |columns| take(RecordBatch::try_new(table.schema(), columns).map_err(super::fault)?);
        if table.per == Per::Game {
            return hand_over(columns);
        }
        let mut rows =
            (0u32..).zip(&self.games).flat_map(|(game, &(plies, bytes))| std::iter::repeat_n((game, bytes), plies));
        let mut first = 0;
        loop {
            let (mut games, mut bytes) = (Vec::new(), 0);
            while bytes < MOST_REPEATED_BYTES
                && let Some((game, more)) = rows.next()
            {
                games.push(game);
                bytes += more;
            }
            let (count, games) = (games.len(), UInt32Array::from(games));
            if count == 0 {
                return Ok(());
            }
            let part = |(field, column): (&Field, &ArrayRef)| match field {
                Field::Ply(_) => Ok(column.slice(first, count)),
                _ => arrow_select::take::take(column, &games, None).map_err(super::fault),
            };
            hand_over(table.fields.iter().zip(&columns).map(part).collect::<Result<_>>()?)?;
            first += count;
        }
    }
}
