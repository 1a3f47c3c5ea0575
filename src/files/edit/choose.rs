//! Finds the games that an edit is for, and refuses a choice that may not be what was meant.

use crate::query::Adding;
use crate::values::Row;
use crate::{Condition, Database, Error, GameNumber, Query, Result, Warning};

/// The indices of the chosen games in order, and what a user should be told.
pub(super) fn choose(database: &Database, query: &Query) -> Result<(Vec<u64>, Vec<Warning>)> {
    let mut chosen = Vec::new();
    let add_index = |indices: &mut Vec<u64>, row: &Row| {
        indices.extend(row.number.map(GameNumber::index));
        size_of::<u64>()
    };
    database.run(&query.clone().numbers_only(), &Adding(&add_index), |indices| {
        chosen.extend(indices);
        Ok(())
    })?;

    let warnings = database.take_warnings();
    let of_tests = query.conditions().iter().flat_map(Condition::warnings).filter(|_| !chosen.is_empty());
    if let Some(mistyped) = warnings.iter().cloned().chain(of_tests).find(Warning::is_about_a_mistyped_test) {
        return Err(Error::Refused(format!("{mistyped}; nothing is changed")));
    }
    refuse_doubtful_games(database, query, &chosen)?;
    Ok((chosen, warnings))
}

/// A game passes `!=` or `not` also where its value could not be read. That is no reason to change it.
fn refuse_doubtful_games(database: &Database, query: &Query, chosen: &[u64]) -> Result<()> {
    let numbers = chosen.iter().copied().map(GameNumber::after).collect();
    let Some((of_chosen, doubt_about)) = query.for_doubts(numbers) else { return Ok(()) };
    let keep_first = |first: &mut Option<(GameNumber, String)>, row: &Row| {
        *first = first.take().or_else(|| row.number.zip(doubt_about(row)));
        0
    };
    let mut refusal = None;
    database.run(&of_chosen, &Adding(&keep_first), |first| {
        refusal = refusal.take().or(first);
        Ok(())
    })?;
    refusal.map_or(Ok(()), |(game, why)| {
        Err(Error::Refused(format!(
            "game {game} may not be meant: {why}; nothing is changed. Leave it out with 'game!={game}', \
             or choose games by their numbers"
        )))
    })
}
