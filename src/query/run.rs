//! Runs a query with a task, such as a count or a fold, after the extra pass that a shard, a search for duplicates or a
//! limit needs.

use super::feed::{Origin, Report, feed, feed_while};
use super::numbers::Numbers;
use super::scan::Purpose;
use super::task::{Adding, Task};
use super::{Copies, Filter, Found, Query, copies, one_pass};
use crate::error::{Error, Result};
use crate::game::GameNumber;
use crate::values::Row;

/// Runs a query, hands the task's outputs to `take` in order, and gives the warnings and the count of duplicates.
pub(crate) fn run<T: Task>(
    origin: &dyn Origin,
    query: &Query,
    task: &T,
    mut take: impl FnMut(T::Output) -> Result<()>,
) -> Result<Report> {
    let query = prepared(origin, query)?;
    if origin.pipe().is_some() && (query.copies != Copies::All || query.limit.is_some()) {
        return one_pass::run(origin, &query, task, &mut take);
    }
    let (query, Report { duplicates, .. }) =
        if query.copies == Copies::All { (query, Report::default()) } else { copies::resolved(origin, &query)? };
    let (query, first) = if query.limit.is_some() { first_games(origin, query)? } else { (query, Report::default()) };
    let Report { warnings, .. } = feed(origin, &query, task, &mut take)?;
    Ok(Report { duplicates, warnings: [first.warnings, warnings].concat() })
}

/// Reads until a prepared query has reached its limit. Gives a query that chooses those games by their numbers, and the
/// report of that pass.
fn first_games(origin: &dyn Origin, query: Query) -> Result<(Query, Report)> {
    let limit = query.limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX);
    let add = |numbers: &mut Vec<GameNumber>, row: &Row| {
        numbers.extend(row.number);
        size_of::<GameNumber>()
    };
    let mut chosen = Vec::new();
    let first = Query { other_text: Default::default(), ..query.clone().numbers_only() };
    let report = feed_while(origin, &first, &Adding(&add), &mut |numbers| {
        chosen.extend(numbers);
        Ok(chosen.len() < limit)
    })?;
    chosen.truncate(limit);
    let report = if chosen.len() == limit { report.up_to(chosen.last().copied()) } else { report };
    let numbers = Numbers { ranges: Some(chosen.into_iter().collect()), ..Numbers::default() };
    Ok((Query { numbers, filter: Filter::default(), ..query }, report))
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
