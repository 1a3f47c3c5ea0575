//! `plypack verify`, and what every command says of a damaged archive.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use plypack::{ArchiveFile, Error, Loss, Result};

use crate::console::{Console, games};
use crate::{decompress, files};

/// Decode everything and check every checksum
#[derive(Args)]
#[command(after_help = "Example:\n  plypack verify games.pgn.plp")]
pub struct Verify {
    /// Archives [default: standard input]
    #[arg(value_name = "ARCHIVE")]
    archives: Vec<PathBuf>,
}

impl Verify {
    pub fn run(self, console: &Console) -> Result<()> {
        files::each(&files::or_standard(&self.archives), |archive| {
            let summary = decompress::restore(archive, &mut io::sink(), console)?;
            console.say(format_args!("{}: OK, {}", files::name(archive).display(), games(summary.games)));
            Ok(())
        })
    }
}

pub fn list(losses: &[Loss]) -> String {
    const LISTED: usize = 20;
    let more =
        losses.len().checked_sub(LISTED).filter(|&more| more > 0).map(|more| format!("and {more} more stretches"));
    losses.iter().take(LISTED).map(Loss::to_string).chain(more).collect::<Vec<_>>().join(", ")
}

/// Adds the archive's name to an error, and to damage which games it hits and what a repair saves.
pub fn explain(error: Error, archive: &Path) -> Error {
    let what = match error.cause() {
        Error::Io(cause) if cause.raw_os_error().is_none() => return error,
        Error::Damaged(what) => what.as_str(),
        Error::NotAnArchive => "its start is not that of an archive",
        _ => return error.in_file(files::name(archive)),
    };
    let found = Some(archive)
        .filter(|archive| archive.is_file())
        .and_then(|archive| plypack::diagnose(ArchiveFile::open(archive).ok()?).ok());
    let explained = match found {
        None if matches!(error.cause(), Error::NotAnArchive) => error,
        None if archive.is_file() => Error::Damaged(format!("{what}; no game can be saved")),
        None => Error::Damaged(format!("{what}; `plypack repair` may mend it")),
        Some(_) if what.ends_with("not decode") => error,
        Some(found) => {
            let hit = if found.damaged.is_empty() {
                "no game is hit".to_owned()
            } else {
                format!("this hits {}", list(&found.damaged))
            };
            let help = match (found.salvage.games, found.salvage.lost.as_slice()) {
                (_, []) => "`plypack repair` mends all of it".to_owned(),
                (0, _) => "no game can be saved".to_owned(),
                (saved, lost) => format!("`plypack repair` saves {} and loses {}", games(saved), list(lost)),
            };
            Error::Damaged(format!("{what}; {hit}; {help}"))
        }
    };
    explained.in_file(files::name(archive))
}
