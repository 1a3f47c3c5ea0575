//! `plypack index`.

use std::path::PathBuf;

use super::console::Console;
use super::{damage, exit, signals};
use crate::error::Result;
use clap::Args;
use indicatif::HumanCount;

/// Write ARCHIVE.index, which makes trees, searches, tables and single games quicker
#[derive(Args)]
#[command(
    after_help = "`append` and `edit` keep it up to date. The file may be deleted at any time.\n\nExample:\n  plypack index games.plp"
)]
pub struct Index {
    /// Archives
    #[arg(value_name = "ARCHIVE", required = true)]
    archives: Vec<PathBuf>,
}

impl Index {
    pub fn run(self, console: &Console) -> Result<()> {
        exit::each(&self.archives, |archive| {
            let bar = console.progress_in_games();
            let built = crate::files::build_index(archive, console.threads, signals::cancel(), |done, games| {
                bar.set_length(games);
                bar.set_position(done);
            });
            drop(bar);
            let index = built.map_err(|error| damage::explain(error, archive))?;
            console.say(format_args!("{}: {} bytes", index.display(), HumanCount(index.metadata()?.len())));
            Ok(())
        })
    }
}
