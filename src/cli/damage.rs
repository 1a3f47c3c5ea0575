//! What every command says of a damaged archive.

use std::path::Path;

use super::console::games;
use super::exit::WriteError;
use super::files;
use crate::archive::Loss;
use crate::error::Error;
use crate::files::Source;

pub fn list(losses: &[Loss]) -> String {
    const LISTED: usize = 20;
    let more = losses.len().checked_sub(LISTED).filter(|&more| more > 0).map(|more| format!("and {more} more ranges"));
    losses.iter().take(LISTED).map(Loss::to_string).chain(more).collect::<Vec<_>>().join(", ")
}

/// Adds the archive's name to an error, and to damage which games it reaches and what a repair saves.
pub fn explain(error: Error, archive: &Path) -> Error {
    let what = match error.cause() {
        _ if WriteError::within(&error).is_some() => return error,
        Error::Damaged(what) => what.as_str(),
        Error::NotAnArchive => "its start is not that of an archive",
        _ => return error.in_file(files::name(archive)),
    };
    if crate::files::sidecar::length_before_append(archive)
        .is_some_and(|length| archive.metadata().is_ok_and(|now| length < now.len()))
    {
        return Error::Damaged(
            "an append was interrupted; `plypack repair` leaves it out, and loses nothing else".to_owned(),
        )
        .in_file(archive);
    }
    let diagnosis = archive
        .is_file()
        .then(|| crate::files::open_finished(archive).and_then(|(file, _)| crate::archive::diagnose(file)));
    let explained = match diagnosis {
        None | Some(Err(_)) if matches!(error.cause(), Error::NotAnArchive) => error,
        Some(Err(Error::NotAnArchive)) => Error::Damaged(format!("{what}; no game can be saved")),
        None | Some(Err(_)) => Error::Damaged(format!("{what}; `plypack repair` may mend it")),
        Some(Ok(found)) => {
            let unreadable = match found.damaged.as_slice() {
                [] => String::new(),
                damaged => format!("; {} cannot be read", list(damaged)),
            };
            let help = match (found.salvage.games, found.salvage.lost.as_slice()) {
                (_, []) => "`plypack repair` mends all of this damage".to_owned(),
                (0, _) => "no game can be saved".to_owned(),
                (saved, lost) => format!("`plypack repair` saves {} and loses {}", games(saved), list(lost)),
            };
            Error::Damaged(format!("{what}{unreadable}; {help}"))
        }
    };
    explained.in_file(files::name(archive))
}

/// As [`explain`], for an error from reading a source.
pub fn explain_in(error: Error, source: &Source) -> Error {
    if WriteError::within(&error).is_some() { error } else { explain(source.explain(error), source.name()) }
}
