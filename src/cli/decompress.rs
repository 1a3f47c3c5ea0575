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
    /// Archives [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
}

pub fn restore(archive: &PathBuf, out: &mut dyn Write, console: &Console) -> Result<Summary> {
    let bar = files::progress(std::slice::from_ref(archive), console)?;
    crate::decompress(bar.wrap_read(files::open(archive, console)?), out, console.threads)
        .map_err(|error| damage::explain(error, archive))
}

impl Decompress {
    pub fn filter(files: Vec<PathBuf>) -> Self {
        Self { files, destination: Destination::stdout() }
    }
    pub fn run(self, console: &Console) -> Result<()> {
        let usual = |file: &Path| match file.extension() {
            Some(extension) if extension == "plp" => Ok(file.with_extension("")),
            _ => {
                crate::Archive::open(file)?;
                Err(Error::Refused("the name does not end in .plp; name the output with -o, or use -c".to_owned())
                    .in_file(file))
            }
        };
        self.destination.each(&self.files, usual, |archives, output| {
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
