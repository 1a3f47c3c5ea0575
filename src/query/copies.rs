//! Runs a query that leaves out duplicate games, or chooses only the duplicates.

use super::feed::{Origin, Report, feed};
use super::task::Task;
use super::{Copies, Found, GameRanges, Query};
use crate::duplicates::{Seen, Signature};
use crate::error::Result;
use crate::game::GameNumber;
use crate::values::Row;

/// Makes each game's signature.
struct Signing<'a> {
    query: &'a Query,
    keeps_games: bool,
}

impl Task for Signing<'_> {
    type Output = Vec<(GameNumber, Signature, Option<Found>)>;

    fn add(&self, output: &mut Self::Output, row: &Row) -> usize {
        let signature = self.query.omitted.signature(row, self.query.encoding);
        let found = self.keeps_games.then(|| Found::blank().set(row).clone());
        output.push((row.number.unwrap_or(GameNumber::FIRST), signature, found));
        size_of::<Signature>()
    }
}

/// Reads the games that the other tests of a prepared `query` choose, and gives the numbers of those that
/// `Query::unique` would leave out.
pub(super) fn duplicates(origin: &dyn Origin, query: &Query) -> Result<(GameRanges, Report)> {
    let query = Query { copies: Copies::All, depth: Default::default(), text: false, ..query.clone() }.for_signatures();
    let mut seen = Seen::default();
    let mut dropped = Vec::new();
    seen.begin_reading_ahead();
    let report = feed(origin, &query, &Signing { query: &query, keeps_games: false }, &mut |games| {
        for (number, signature, _) in games {
            dropped.extend((!seen.insert(number.index(), signature)).then_some(number));
        }
        Ok(())
    })?;
    dropped.extend(seen.end_reading_ahead().into_iter().map(GameNumber::after));
    let duplicates = dropped.len() as u64;
    Ok((dropped.into_iter().collect(), Report { duplicates, ..report }))
}

/// Finds the duplicates in a first pass. Gives a prepared query that chooses the same games as `query` by their
/// numbers, with no further search for duplicates, and the report of the first pass.
pub(super) fn resolved(origin: &dyn Origin, query: &Query) -> Result<(Query, Report)> {
    let (dropped, mut report) = duplicates(origin, &query.clone().ignoring_moves(true))?;
    report.warnings.clear();
    let second = Query { copies: Copies::All, ..query.clone() }.silenced();
    Ok((if query.copies == Copies::Staying { second.without(&dropped) } else { second.games(dropped) }, report))
}

/// Runs the query and finds the duplicates in the same pass. This is for a pipe, which cannot be read twice, so each
/// game is compared only with earlier ones.
pub(super) fn in_one_pass<T: Task>(
    origin: &dyn Origin,
    query: &Query,
    task: &T,
    take: &mut dyn FnMut(T::Output) -> Result<()>,
) -> Result<Report> {
    let mut seen = Seen::default();
    let mut duplicates = 0;
    let notes = super::notes::Notes::default();
    let report = feed(origin, &query.clone().for_signatures(), &Signing { query, keeps_games: true }, &mut |games| {
        let mut output = None;
        for (number, signature, found) in games {
            let stays = seen.insert(number.index(), signature);
            duplicates += u64::from(!stays);
            if let Some(found) = found.filter(|_| stays == (query.copies == Copies::Staying)) {
                let row = found.row();
                task.add(output.get_or_insert_default(), &row);
                notes.after(&row);
            }
        }
        output.map_or(Ok(()), &mut *take)
    })?;
    Ok(Report { duplicates, warnings: [report.warnings, notes.warnings(true)].concat() })
}
