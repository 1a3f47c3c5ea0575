//! Games and plies as Arrow record batches. `docs/tables.md` lists the columns.

mod batches;
mod cell;
mod fields;
mod plies;
mod rows;
mod scalars;

use std::sync::Arc;

use arrow_schema::{ArrowError, Schema, SchemaRef};

use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::game::Depth;
use crate::query::{PlyFilter, Query};
pub use cell::Cell;
pub use fields::Per;
use fields::TableColumn;
#[cfg(feature = "export")]
pub(crate) use scalars::append;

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
    fields: Vec<TableColumn>,
    schema: SchemaRef,
    encoding: Encoding,
    filter: PlyFilter,
    unique_positions: bool,
}

impl Table {
    /// A table with the usual columns.
    pub fn new(per: Per) -> Self {
        Self::of(per, fields::usual(per))
    }

    /// A table with these columns. A name that is not a column's gives the tag of that name, as it is written.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is none, one is named twice, or one belongs to the other kind of row.
    pub fn with_fields(per: Per, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let mut fields: Vec<(String, TableColumn)> = Vec::new();
        for name in names {
            let name = name.as_ref().trim();
            if fields.iter().any(|(earlier, _)| earlier == name) {
                return Err(Error::Invalid(format!("the field {name} is named twice")));
            }
            fields.push((name.to_owned(), TableColumn::named(name, per)?));
        }
        if fields.is_empty() {
            Err(Error::Invalid("a table needs a field".to_owned()))
        } else {
            Ok(Self::of(per, fields))
        }
    }

    fn of(per: Per, fields: Vec<(String, TableColumn)>) -> Self {
        let schema = Arc::new(Schema::new(fields.iter().map(|(name, field)| field.in_arrow(name)).collect::<Vec<_>>()));
        Self {
            per,
            fields: fields.into_iter().map(|(_, field)| field).collect(),
            schema,
            encoding: Encoding::default(),
            filter: PlyFilter::default(),
            unique_positions: false,
        }
    }

    /// Sets the encoding of the games' text.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, filter: self.filter.encoding(encoding), ..self }
    }

    /// Keeps only the plies for which `filter` holds. The columns are computed only for those plies.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a table of games.
    pub fn filter(self, filter: PlyFilter) -> Result<Self> {
        if self.per == Per::Game {
            return Err(Error::Invalid("a filter of plies is for a table with a row per ply".to_owned()));
        }
        Ok(Self { filter: filter.encoding(self.encoding), ..self })
    }

    /// Keeps only the first row of each position, among those that pass the filter. Positions are told apart by a hash
    /// of 64 bits, and each takes up to 15 bytes of memory.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a table of games.
    pub fn unique_positions(self) -> Result<Self> {
        if self.per == Per::Game {
            return Err(Error::Invalid("unique positions are for a table with a row per ply".to_owned()));
        }
        Ok(Self { unique_positions: true, ..self })
    }

    /// The names and types of its columns.
    pub fn schema(&self) -> SchemaRef {
        Arc::clone(&self.schema)
    }

    /// A copy of `query` that decodes only what the columns and the filter need.
    fn narrow(&self, query: &Query) -> Query {
        let least = match self.per {
            Per::Game => Depth::Tags,
            Per::Ply if self.unique_positions => Depth::Mainline,
            Per::Ply => Depth::Shapes,
        };
        let depths = || self.fields.iter().map(TableColumn::depth).chain(self.filter.depths());
        let tags: Option<Vec<_>> = self.fields.iter().map(TableColumn::tags).collect();
        query
            .clone()
            .ignoring_moves(self.per == Per::Game && !self.fields.iter().any(TableColumn::uses_moves))
            .decoding_only(
                depths().filter(|&depth| depth != Depth::Text).fold(least, Depth::max),
                depths().any(|depth| depth == Depth::Text),
                tags.map(|tags| tags.concat().into_iter().map(str::to_owned).collect()),
                self.filter.conditions(),
            )
    }
}

pub(crate) fn fault(error: ArrowError) -> Error {
    Error::Refused(format!("a table could not be made: {error}"))
}
