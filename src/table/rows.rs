//! Fills the columns of a few games.

use std::cell::Cell;

use arrow_array::builder::{ArrayBuilder, MapBuilder, StringBuilder, make_builder};
use arrow_array::{ArrayRef, RecordBatch, UInt32Array};

use super::fields::TableColumn;
use super::scalars::{append, as_builder};
use super::{Per, Table, fault, plies};
use crate::error::{Error, Result};
use crate::query;
use crate::values::{PlyColumn, PlyValues, Row, Value};

/// A table of plies repeats a game's text columns in each of its rows. A batch ends once it has about this many bytes
/// of such text.
const MOST_REPEATED_BYTES: usize = 4 << 20;

enum Filling {
    OfGames(Box<dyn ArrayBuilder>),
    /// The values of a column of plies. For a list column, also where each game's list ends, and whether the game has a
    /// list.
    OfPlies(PlyValues, Vec<i32>, Vec<bool>),
}

/// The columns of some games while they are filled. Until `finish`, a column of games has one value for each game, even
/// in a table of plies.
#[derive(Default)]
pub(super) struct Rows {
    columns: Vec<Filling>,
    /// For each game, the number of its chosen plies, and the bytes of text in its columns of games.
    games: Vec<(usize, usize)>,
    /// The indices of the chosen plies of the game that is being added.
    plies: Vec<usize>,
    /// In a table of unique positions, the key of each row's position.
    pub(super) keys: Vec<u64>,
    is_faulty: bool,
}

impl Rows {
    /// Adds the rows of one game, and returns roughly how many bytes they take.
    pub(super) fn add(&mut self, table: &Table, row: &Row) -> usize {
        if self.columns.is_empty() {
            let filling = |(field, in_arrow): (&TableColumn, &arrow_schema::FieldRef)| match field {
                TableColumn::Ply(_) | TableColumn::List(_) => {
                    Filling::OfPlies(PlyValues::default(), Vec::new(), Vec::new())
                }
                _ => Filling::OfGames(make_builder(in_arrow.data_type(), 32)),
            };
            self.columns = table.fields.iter().zip(table.schema.fields()).map(filling).collect();
        }
        table.filter.choose(row, &mut self.plies);
        if table.per == Per::Ply && self.plies.is_empty() {
            return 0;
        }
        self.games.push((self.plies.len(), 0));
        if table.unique_positions {
            row.game.each_position(self.plies.iter().copied(), |now| self.keys.push(now.key()));
        }
        self.is_faulty |= (0..table.fields.len()).try_for_each(|column| self.fill(table, column, row)).is_none();
        self.games.last().map_or(0, |&(_, bytes)| bytes)
            + table.fields.iter().map(|field| field.bytes_for(self.plies.len())).sum::<usize>()
    }

    fn fill(&mut self, table: &Table, place: usize, row: &Row) -> Option<()> {
        let field = &table.fields[place];
        let text_bytes = Cell::from_mut(&mut self.games.last_mut()?.1);
        let column = match (&mut self.columns[place], field) {
            (Filling::OfGames(column), _) => column.as_mut(),
            (Filling::OfPlies(values, ends, known), &(TableColumn::Ply(column) | TableColumn::List(column))) => {
                let has_any = match field {
                    TableColumn::List(PlyColumn::Clock) => row.has_clocks(),
                    TableColumn::List(PlyColumn::Centipawns | PlyColumn::Mate) => row.has_scores(),
                    _ => true,
                };
                let plies = if has_any { &self.plies[..] } else { &[] };
                values.add(column, row, plies, table.encoding);
                ends.push(ends.last().unwrap_or(&0) + plies.len() as i32);
                known.push(has_any);
                return Some(());
            }
            _ => return None,
        };
        let mut put = |value: Option<Value>| {
            let decoded = match &value {
                Some(Value::Bytes(bytes)) => Some(Value::Text(row.decode(bytes, table.encoding))),
                _ => None,
            };
            let value = decoded.as_ref().or(value.as_ref());
            text_bytes.update(|bytes| if let Some(Value::Text(text)) = value { bytes + text.len() } else { bytes });
            append(column, table.schema.field(place).data_type(), value)
        };
        match field {
            TableColumn::Column(kind) => put(query::value(*kind, row)),
            TableColumn::Tag(name) => put(row.game.tag(name).map(Value::Bytes)),
            _ => {
                let tags: Vec<_> = row.tags(table.encoding).collect();
                text_bytes.update(|bytes| {
                    bytes + tags.iter().map(|(name, value)| 8 + name.len() + value.len()).sum::<usize>()
                });
                let map = as_builder::<MapBuilder<Box<dyn ArrayBuilder>, Box<dyn ArrayBuilder>>>(column)?;
                as_builder::<StringBuilder>(map.keys().as_mut())?.extend(tags.iter().map(|(name, _)| Some(name)));
                as_builder::<StringBuilder>(map.values().as_mut())?.extend(tags.iter().map(|(_, value)| Some(value)));
                map.append(true).ok()
            }
        }
    }

    /// Hands the rows to `take`, in batches of a bounded size.
    pub(super) fn finish(self, table: &Table, mut take: impl FnMut(RecordBatch) -> Result<()>) -> Result<()> {
        if self.is_faulty {
            return Err(Error::Refused("a table could not be made, which is a fault in plypack".to_owned()));
        }
        let array = |(filling, field)| match (filling, field) {
            (Filling::OfGames(mut column), _) => Ok(column.finish()),
            (Filling::OfPlies(values, ends, known), &TableColumn::List(column)) => {
                plies::lists(plies::array(column, values)?, ends, &known)
            }
            (Filling::OfPlies(values, ..), &TableColumn::Ply(column)) => plies::array(column, values),
            _ => Err(arrow_schema::ArrowError::SchemaError("a column is of another kind".to_owned())),
        };
        let columns: Vec<ArrayRef> =
            self.columns.into_iter().zip(&table.fields).map(array).collect::<Result<_, _>>().map_err(fault)?;
        let mut hand_over = |columns| take(RecordBatch::try_new(table.schema(), columns).map_err(fault)?);
        if self.games.is_empty() {
            return Ok(());
        } else if table.per == Per::Game || table.fields.iter().all(|field| matches!(field, TableColumn::Ply(_))) {
            return hand_over(columns);
        }
        let mut rows =
            (0u32..).zip(&self.games).flat_map(|(game, &(plies, bytes))| std::iter::repeat_n((game, bytes), plies));
        let mut first = 0;
        loop {
            let mut games = Vec::new();
            let mut bytes = 0;
            while bytes < MOST_REPEATED_BYTES
                && let Some((game, more)) = rows.next()
            {
                games.push(game);
                bytes += more;
            }
            let count = games.len();
            let games = UInt32Array::from(games);
            if count == 0 {
                return Ok(());
            }
            let part = |(field, column): (&TableColumn, &ArrayRef)| match field {
                TableColumn::Ply(_) => Ok(column.slice(first, count)),
                _ => arrow_select::take::take(column, &games, None).map_err(fault),
            };
            hand_over(table.fields.iter().zip(&columns).map(part).collect::<Result<_>>()?)?;
            first += count;
        }
    }
}
