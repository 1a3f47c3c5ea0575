//! Runs a query with a task, such as a count or a fold, after the extra pass that a shard or a search for duplicates
//! needs.

use super::feed::{Origin, Report, feed};
use super::scan::Purpose;
use super::task::{Adding, Task};
use super::{Copies, Found, Query, copies};
use crate::error::{Error, Result};
use crate::values::Row;

/// Runs a query, hands the task's outputs to `take` in order, and gives the warnings and the count of duplicates.
pub(crate) fn run<T: Task>(
    origin: &dyn Origin,
    query: &Query,
    task: &T,
    mut take: impl FnMut(T::Output) -> Result<()>,
) -> Result<Report> {
    let query = prepared(origin, query)?;
    if query.copies == Copies::All {
        return feed(origin, &query, task, &mut take);
    } else if origin.pipe().is_some() {
        return copies::in_one_pass(origin, &query, task, &mut take);
    }
    let (second, Report { duplicates, .. }) = copies::resolved(origin, &query)?;
    Ok(Report { duplicates, ..feed(origin, &second, task, &mut take)? })
}

pub(crate) fn count(origin: &dyn Origin, query: &Query) -> Result<(u64, Report)> {
    struct Counting;

    impl Task for Counting {
        type Output = u64;
        const PURPOSE: Purpose = Purpose::Count;

        fn add(&self, count: &mut u64, _: &Row) -> usize {
            *count += 1;
            0
        }

        fn add_undecoded(&self, count: &mut u64, games: usize) {
            *count += games as u64;
        }
    }

    let query = query.clone().mainline_only().only_tags([""; 0]).ignoring_moves(true);
    let mut count = 0;
    let report = run(origin, &query, &Counting, |games| {
        count += games;
        Ok(())
    })?;
    Ok((count, report))
}

pub(crate) fn fold<T: Default + Send>(
    origin: &dyn Origin,
    query: &Query,
    add: impl Fn(&mut T, &Found) + Sync,
    mut take: impl FnMut(T) -> Result<()>,
) -> Result<Report> {
    let add = |(output, found): &mut (T, Option<Found>), row: &Row| {
        add(output, found.get_or_insert_with(Found::blank).set(row));
        // The output is taken to grow by about as many bytes as a copy of the game would take.
        16 * (row.game.tags.len() + row.game.plies.len() + row.game.annotations.len())
            + 2 * row.text.map_or(0, <[u8]>::len)
    };
    run(origin, query, &Adding(&add), |(output, _)| take(output))
}

/// The query as it is run. For a shard, that takes counting all games.
fn prepared(origin: &dyn Origin, query: &Query) -> Result<Query> {
    let mut query = query.prepared();
    if query.numbers.shard.is_some() {
        let refusal = "a pipe cannot be sharded, since its games must be counted first";
        origin.pipe().map_or(Ok(()), |pipe| Err(Error::Refused(refusal.to_owned()).in_file(pipe)))?;
        query.numbers.total = count(origin, &Query::default().threads(query.threads))?.0;
    }
    Ok(query)
}

pub(crate) fn duplicates(origin: &dyn Origin, query: &Query) -> Result<(super::GameRanges, Report)> {
    copies::duplicates(origin, &prepared(origin, query)?.ignoring_moves(true))
}
