//! Games and plies as Arrow record batches. `docs/tables.md` lists the columns.

mod cell;
mod fields;
mod plies;
mod rows;

use std::str::FromStr;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, Schema, SchemaRef};

use crate::archive::WarningKind;
use crate::columns::Depth;
use crate::{Database, Encoding, Error, Query, Result, Warning};
pub use cell::Cell;
use fields::Field;
use rows::Rows;

/// The batches of pages are joined until they have this much, which spreads a reader's cost for each batch.
const BATCH_BYTES: usize = 256 << 10;

/// What a row of a table is. It parses from `game` or `ply`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Per {
    /// A game.
    #[default]
    Game,
    /// A move of a mainline, with the position before it.
    Ply,
}

impl FromStr for Per {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "game" => Ok(Self::Game),
            "ply" => Ok(Self::Ply),
            _ => Err(Error::Invalid("a row is a game or a ply".to_owned())),
        }
    }
}

/// The columns to make of games. Their types never depend on the data, and what is unknown is null.
///
/// ```
/// use plypack::{Database, Per, Query, Table};
///
/// let (table, mut rows) = (Table::with_fields(Per::Ply, ["fen", "move", "White"])?, 0);
/// let database = Database::default().pipe(&b"1. e4 e5 2. Nf3 *\n"[..], "typed");
/// database.batches(&Query::default(), &table, |batch| Ok(rows += batch.num_rows()))?;
/// assert_eq!(rows, 3);
/// # Ok::<(), plypack::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    per: Per,
    fields: Vec<Field>,
    schema: SchemaRef,
    encoding: Encoding,
}

impl Table {
    /// With the usual columns.
    pub fn new(per: Per) -> Self {
        Self::of(per, fields::usual(per))
    }

    /// With these columns. A name that is not a column's is a tag, as it is written.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is none, one is named twice, or one belongs to the other kind of row.
    pub fn with_fields(per: Per, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let mut fields: Vec<(String, Field)> = Vec::new();
        for name in names {
            let name = name.as_ref().trim();
            if fields.iter().any(|(earlier, _)| earlier == name) {
                return Err(Error::Invalid(format!("the field {name} is named twice")));
            }
            fields.push((name.to_owned(), Field::named(name, per)?));
        }
        if fields.is_empty() {
            Err(Error::Invalid("a table needs a field".to_owned()))
        } else {
            Ok(Self::of(per, fields))
        }
    }

    fn of(per: Per, fields: Vec<(String, Field)>) -> Self {
        let schema = Arc::new(Schema::new(fields.iter().map(|(name, field)| field.in_arrow(name)).collect::<Vec<_>>()));
        Self {
            per,
            fields: fields.into_iter().map(|(_, field)| field).collect(),
            schema,
            encoding: Encoding::default(),
        }
    }

    /// Sets the encoding of the games' text.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// The names and types of its columns.
    pub fn schema(&self) -> SchemaRef {
        Arc::clone(&self.schema)
    }

    /// `query`, decoding only what the columns take.
    fn narrow(&self, query: &Query) -> Query {
        let least = if self.per == Per::Ply { Depth::Shapes } else { Depth::Tags };
        let tags: Option<Vec<_>> = self.fields.iter().map(Field::tags).collect();
        query.clone().ignoring_moves(self.per == Per::Game && !self.fields.iter().any(Field::uses_moves)).decoding_only(
            self.fields.iter().map(Field::depth).fold(least, Depth::max),
            tags.map(|tags| tags.concat().into_iter().map(str::to_owned).collect()),
        )
    }
}

fn fault(error: ArrowError) -> Error {
    Error::Refused(format!("a table could not be made: {error}"))
}

impl Database {
    /// Hands the rows of the chosen games to `take`, in order. They are decoded on all threads, a block
    /// at a time, and only as far as the columns take. [`Table`] has an example.
    ///
    /// # Errors
    /// As for [`Self::fold`].
    pub fn batches(&self, query: &Query, table: &Table, mut take: impl FnMut(RecordBatch) -> Result<()>) -> Result<()> {
        let (mut waiting, mut bytes) = (Vec::new(), 0);
        let mut flush = |waiting: Vec<RecordBatch>| match waiting.as_slice() {
            [] => Ok(()),
            [one] => take(one.clone()),
            _ => take(arrow_select::concat::concat_batches(&table.schema, &waiting).map_err(fault)?),
        };
        self.pages(query, table, |batch| {
            bytes += batch
                .columns()
                .iter()
                .map(|column| column.to_data().get_slice_memory_size().unwrap_or(BATCH_BYTES))
                .sum::<usize>();
            waiting.push(batch);
            if bytes < BATCH_BYTES {
                return Ok(());
            }
            bytes = 0;
            flush(std::mem::take(&mut waiting))
        })?;
        flush(waiting)
    }

    /// As [`Self::batches`], with a batch for every few games as soon as they are decoded.
    pub(crate) fn pages(
        &self,
        query: &Query,
        table: &Table,
        mut take: impl FnMut(RecordBatch) -> Result<()>,
    ) -> Result<()> {
        let (mut misfit, mut any_row) = (None, false);
        let tag = |(place, field): (usize, &Field)| {
            if let Field::Tag(name) = field { Some((place, name.clone())) } else { None }
        };
        let mut unmet: Vec<_> = table.fields.iter().enumerate().filter_map(tag).collect();
        self.fold(
            &table.narrow(query),
            |rows: &mut Rows, found| {
                let row = found.row();
                rows.add(table, &row);
                self.note_doubts(&row);
            },
            |rows| {
                misfit = misfit.or(rows.misfit);
                rows.finish(table, |batch| {
                    unmet.retain(|&(place, _)| batch.column(place).null_count() == batch.num_rows());
                    any_row = true;
                    take(batch)
                })
            },
        )?;
        let unmet = unmet.into_iter().filter(|_| any_row).map(|(_, name)| WarningKind::NoSuchField(name));
        self.keep(Ok(()), unmet.chain(misfit.map(|game| WarningKind::Misfit(game, table.encoding))).map(Warning::new))
    }
}
