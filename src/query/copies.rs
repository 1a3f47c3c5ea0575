//! Runs a query that leaves out duplicate games, or chooses only the duplicates.

use super::feed::{Origin, Report, feed};
use super::task::Adding;
use super::{Copies, GameRanges, Query};
use crate::duplicates::{Seen, Signature};
use crate::error::Result;
use crate::game::GameNumber;
use crate::values::Row;

/// Reads the games that the other tests of a prepared `query` choose, and gives the numbers of those that
/// `Query::unique` would leave out.
pub(super) fn duplicates(origin: &dyn Origin, query: &Query) -> Result<(GameRanges, Report)> {
    let query = Query { copies: Copies::All, depth: Default::default(), text: false, ..query.clone() }.for_signatures();
    let mut seen = Seen::default();
    let mut dropped = Vec::new();
    seen.begin_reading_ahead();
    let sign = |games: &mut Vec<(GameNumber, Signature)>, row: &Row| {
        games.push((row.number.unwrap_or(GameNumber::FIRST), query.omitted.signature(row, query.encoding)));
        size_of::<Signature>()
    };
    let report = feed(origin, &query, &Adding(&sign), &mut |games| {
        for (number, signature) in games {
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
