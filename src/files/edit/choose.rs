//! Finds the games that an edit is for, and refuses a choice that may not be what was meant.

use super::change::Change;
use crate::error::{Error, Result};
use crate::files::Database;
use crate::game::GameNumber;
use crate::query::{Adding, Condition, Query};
use crate::values::Row;
use crate::warning::{Warning, WarningKind};

/// The indices of the chosen games in order, and what a user should be told.
pub(super) fn choose(database: &Database, query: &Query, change: &Change) -> Result<(Vec<u64>, Vec<Warning>)> {
    let mut chosen = Vec::new();
    let mut is_met = vec![false; change.name_pairs.len()];
    let add = |(indices, names): &mut (Vec<u64>, Vec<usize>), row: &Row| {
        indices.extend(row.number.filter(|_| change.concerns(row.game)).map(GameNumber::index));
        names.extend(change.renames.of(row.game).map(|(_, place, _)| place));
        if !change.name_pairs.is_empty() {
            // A name in another encoding matches none of the list, which calls for a warning.
            ["White", "Black"]
                .iter()
                .filter_map(|side| row.game.value(side))
                .for_each(|name| drop(row.decode(name, query.encoding)));
        }
        size_of::<u64>()
    };
    database.run(&change.narrow(query).seeking_tags_of_columns(), &Adding(&add), |(indices, names)| {
        chosen.extend(indices);
        names.into_iter().for_each(|place| is_met[place] = true);
        Ok(())
    })?;

    // A test such as `not has(Source)` is not mistyped if the edit sets `Source` for the first time.
    let is_new = |tag: &str| {
        let tests_presence = |test: &Condition| test.tests_presence() && test.concerns(tag.as_bytes());
        change.sets(tag) && query.conditions().iter().any(tests_presence)
    };
    let mut warnings = database.take_warnings();
    warnings.retain(|warning| !matches!(&warning.kind, WarningKind::NoSuchTag(tag) if is_new(tag)));
    let of_tests = query.conditions().iter().flat_map(Condition::warnings).filter(|_| !chosen.is_empty());
    if let Some(mistyped) = warnings.iter().cloned().chain(of_tests).find(Warning::is_about_a_mistyped_test) {
        return Err(Error::Refused(format!("{mistyped}; nothing is changed")));
    }
    refuse_doubtful_games(database, query, &chosen)?;
    let unmet = change.name_pairs.iter().zip(is_met).filter(|&(_, is_met)| !is_met);
    let unmet: Vec<_> = unmet.map(|((from, _), _)| from.clone()).collect();
    warnings.extend((!unmet.is_empty()).then(|| Warning::new(WarningKind::NoSuchPlayers(unmet))));
    Ok((chosen, warnings))
}

/// Fails if it is not certain that every chosen game passes the tests. A game passes `!=` or `not` also where its value
/// could not be read, and that is no reason to change it.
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
