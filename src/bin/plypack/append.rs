//! `plypack append`.

use std::path::PathBuf;

use clap::Args;
use plypack::{Error, Result};

use crate::compress::Method;
use crate::console::Console;
use crate::files;

/// Add the games of PGN files to an archive, creating it if needed
#[derive(Args)]
#[command(after_help = "Example:\n  plypack append games.plp this-week.pgn")]
pub struct Append {
    /// The archive to add to
    archive: PathBuf,
    /// PGN, also within .zst, .bz2, .gz or .plp [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    method: Method,
}

impl Append {
    pub fn run(self, console: &Console) -> Result<()> {
        let inputs = files::or_standard(&self.files);
        let bar = files::progress(&inputs, console)?;
        let summary =
            plypack::append(&self.archive, files::inputs(&inputs, &bar, console), &self.method.options(console))
                .map_err(|error| match &error {
                    Error::File { path, .. } if *path == self.archive => crate::verify::explain(error, &self.archive),
                    _ => error,
                })?;
        drop(bar);
        console.summarise(format_args!("added to {}", self.archive.display()), &summary);
        Ok(())
    }
}
