//! `plypack decompress`.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::{Error, Result, Summary};
use clap::Args;

use super::console::Console;
use super::output::{self, Content, Destination};
use super::{damage, files};

/// Restore the exact bytes: a.pgn.plp becomes a.pgn
#[derive(Args, Default)]
#[command(
    after_help = "Examples:\n  plypack decompress games.pgn.plp\n  plypack decompress games.pgn.plp -c | grep -c '^.Event '"
)]
pub struct Decompress {
    /// Archives, or their addresses [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
}

pub fn restore(archive: &PathBuf, out: &mut dyn Write, console: &Console) -> Result<Summary> {
    if let Some((remote, reader)) = files::open_remote(archive, console)? {
        return crate::decompress(console.progress(Some(remote.length())).wrap_read(reader), out, console.threads)
            .map_err(|error| damage::explain(remote.explain(error), archive));
    }
    let bar = files::progress(std::slice::from_ref(archive), console)?;
    crate::decompress(bar.wrap_read(files::open(archive, console)?), out, console.threads)
        .map_err(|error| damage::explain(error, archive))
}

/// What comes from an address goes to the current folder.
fn usual_output(archive: &Path) -> Result<PathBuf> {
    let last_part =
        files::address(archive).and_then(|address| Path::new(address.split(['?', '#']).next()?).file_name());
    let name = last_part.map_or(archive, Path::new);
    if name.extension().is_some_and(|extension| extension == "plp") {
        return Ok(name.with_extension(""));
    } else if last_part.is_none() {
        crate::Archive::open(archive)?;
    }
    Err(Error::Refused("the name does not end in .plp; name the output with -o, or use -c".to_owned()).in_file(archive))
}

impl Decompress {
    pub fn filter(files: Vec<PathBuf>) -> Self {
        Self { files, destination: Destination::stdout() }
    }
    pub fn run(self, console: &Console) -> Result<()> {
        self.destination.each(&self.files, usual_output, |archives, output| {
            let summaries: Vec<_> = output::write(output, Content::Text, self.destination.force, archives, |out| {
                archives.iter().map(|archive| restore(archive, out, console)).collect()
            })?;
            archives
                .iter()
                .zip(summaries)
                .for_each(|(archive, summary)| console.summarise(files::name(archive).display(), &summary));
            Ok(())
        })
    }
}
