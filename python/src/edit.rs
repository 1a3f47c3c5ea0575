//! Changes an archive in place.

use std::path::PathBuf;

use plypack::{Cancel, Condition, Edit, Options};
use pyo3::prelude::*;

use crate::errors::raise;
use crate::job::Job;
use crate::selection::Selection;

#[derive(FromPyObject)]
pub enum Renames {
    File(PathBuf),
    Pairs(Vec<(String, String)>),
}

/// Gives how many games are changed.
#[pyfunction]
pub fn edit(
    py: Python,
    path: PathBuf,
    choice: Selection,
    renames: Renames,
    classify: bool,
    dry_run: bool,
) -> PyResult<u64> {
    let (query, encoding) = choice.query().map_err(raise)?;
    let edit = Edit::default().classify(classify).dry_run(dry_run);
    let edit = match renames {
        Renames::File(list) => edit.rename_listed(list, encoding).map_err(raise)?,
        Renames::Pairs(pairs) => pairs.into_iter().fold(edit, |edit, (from, to)| edit.rename(from, to)),
    };
    let cancel = Cancel::default();
    let stop = cancel.clone();
    let job = Job::start(None, move |_, send| {
        let edited = plypack::edit(path, &query, &edit, &Options::default().threads(choice.threads), &stop)?;
        send(edited.games)?;
        Ok(edited.warnings.into_iter().chain(query.conditions().iter().flat_map(Condition::warnings)).collect())
    });
    job?.wait(py).map(|games| games.iter().sum()).inspect_err(|_| cancel.cancel())
}
