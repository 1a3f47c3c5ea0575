//! Figures for groups of games: standings, head to head, repertoires, results by year, and Elo with its error.

mod elo;
mod keys;
mod pairs;
mod rows;
mod tally;

use std::io::Write;

use arrow_array::RecordBatch;

use super::order::Order;
use super::{Format, tables};
use crate::error::Result;
use crate::files::Database;
use crate::query::Query;
use keys::By;
use rows::Layout;

/// What to group games by, and which of the groups to give. `docs/questions.md` lists the columns.
///
/// ```
/// use plypack::{Database, Format, Query, Stats};
///
/// let games = b"[White \"Wren\"] [Black \"Aldor\"] 1. e4 0-1\n\n[White \"Aldor\"] [Black \"Wren\"] 1. d4 1/2-1/2\n";
/// let (database, mut out) = (Database::default().pipe(&games[..], "typed"), Vec::new());
/// Stats::by(["player"])?.write(&database, &Query::default(), Format::Csv, &mut out)?;
/// assert!(String::from_utf8(out).unwrap().lines().nth(1).unwrap().starts_with("Aldor,2,1,1,0,1.5,0.75,"));
/// # Ok::<(), plypack::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stats {
    layout: Layout,
    order: Order,
    limit: Option<u64>,
}

impl Stats {
    /// A row for each value of these columns or tags, or one row if there are none. With `player` a game counts once
    /// for each side, and `opponent` and `color` may be named too.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for a name that games cannot be grouped by, or one that is given twice.
    pub fn by(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let by = names.into_iter().map(|name| By::named(name.as_ref().trim())).collect::<Result<_>>()?;
        Ok(Self { layout: Layout::new(by)?, order: Order::default(), limit: None })
    }

    /// Sorts the rows by columns such as `-games,player`, where `-` is descending. By default the most games come first,
    /// or by `player` the most points.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for a name that is none of its columns.
    pub fn sort(self, columns: &str) -> Result<Self> {
        Ok(Self { order: Order::of_columns(columns, &self.layout.schema())?, ..self })
    }

    /// Keeps only the first so many rows.
    #[must_use]
    pub fn limit(self, rows: u64) -> Self {
        Self { limit: Some(rows), ..self }
    }

    /// The names and types of its columns.
    pub fn schema(&self) -> arrow_schema::SchemaRef {
        self.layout.schema()
    }

    /// The rows for the chosen games.
    ///
    /// # Errors
    /// As for [`Database::count`].
    pub fn rows(&self, database: &Database, query: &Query) -> Result<RecordBatch> {
        let groups = tally::tally(database, query, &self.layout.by)?;
        let order = self.order.clone().then(Order::of_columns(self.layout.usual_order(), &self.layout.schema())?);
        let rows = self.layout.rows(groups, query.encoding, database)?;
        order.then_by(self.layout.by.iter().map(By::name)).sorted_rows(&rows, self.limit)
    }

    /// Writes the rows as CSV, Parquet or JSON Lines.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for another format, and as for [`Self::rows`].
    pub fn write(&self, database: &Database, query: &Query, format: Format, out: &mut dyn Write) -> Result<()> {
        tables::write_table(self.schema(), &|take| take(self.rows(database, query)?), format, out)
    }
}
