//! `plypack verify`.

use std::io;
use std::path::PathBuf;

use super::console::{Console, games};
use super::{decompress, exit, files};
use crate::error::Result;
use clap::Args;

/// Decode everything and check every checksum
#[derive(Args)]
#[command(after_help = "Example:\n  plypack verify games.pgn.plp")]
pub struct Verify {
    /// Archives [default: standard input]
    #[arg(value_name = "ARCHIVE")]
    pub archives: Vec<PathBuf>,
}

impl Verify {
    pub fn run(self, console: &Console) -> Result<()> {
        exit::each(&files::or_standard(&self.archives), |archive| {
            let summary = decompress::restore(archive, &mut io::sink(), console)?;
            summary.warnings.iter().for_each(|warning| console.warn(warning));
            console.say(format_args!("{}: OK, {}", files::name(archive).display(), games(summary.games)));
            Ok(())
        })
    }
}
