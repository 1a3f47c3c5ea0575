//! Runs a query for a table.

use arrow_array::RecordBatch;

use super::fields::TableColumn;
use super::rows::Rows;
use super::{Table, fault};
use crate::error::Result;
use crate::files::Database;
use crate::query::{Adding, KeyCounts, Query};
use crate::warning::{Warning, WarningKind};

/// The small batches from `Database::pages` are joined until they have this many bytes, since each batch has a fixed
/// cost for its consumer.
const BATCH_BYTES: usize = 256 << 10;

impl Database {
    /// Hands the rows of the chosen games to `take`, in order. They are decoded on all threads, a block
    /// at a time, and only as far as the columns take. [`Table`] has an example.
    ///
    /// # Errors
    /// As for [`Self::fold`].
    pub fn batches(&self, query: &Query, table: &Table, mut take: impl FnMut(RecordBatch) -> Result<()>) -> Result<()> {
        let mut waiting = Vec::new();
        let mut bytes = 0;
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
        let mut any_row = false;
        let tag = |(place, field): (usize, &TableColumn)| {
            if let TableColumn::Tag(name) = field { Some((place, name.clone())) } else { None }
        };
        let mut unmet: Vec<_> = table.fields.iter().enumerate().filter_map(tag).collect();
        let mut seen = table.unique_positions.then(KeyCounts::<0>::default);
        self.run(&table.narrow(query), &Adding(&|rows: &mut Rows, row| rows.add(table, row)), |mut rows| {
            let mut keys = std::mem::take(&mut rows.keys).into_iter();
            rows.finish(table, |mut batch| {
                unmet.retain(|&(place, _)| batch.column(place).null_count() == batch.num_rows());
                any_row = true;
                if let Some(seen) = &mut seen {
                    let is_new: Vec<bool> = keys.by_ref().take(batch.num_rows()).map(|key| seen.add(key)).collect();
                    batch = arrow_select::filter::filter_record_batch(&batch, &is_new.into()).map_err(fault)?;
                }
                if batch.num_rows() > 0 { take(batch) } else { Ok(()) }
            })
        })?;
        let unmet = unmet.into_iter().filter(|_| any_row).map(|(_, name)| WarningKind::NoSuchField(name));
        self.keep(
            Ok(()),
            unmet.map(Warning::new).chain(table.filter.conditions().iter().flat_map(crate::query::Condition::warnings)),
        )
    }
}
