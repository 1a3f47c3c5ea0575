//! `plypack decompress`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::console::Console;
use super::output::{self, Content, Destination};
use super::{damage, files};
use crate::archive::Summary;
use crate::error::{Error, Result};
use clap::Args;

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
    let (sources, _bar) = files::with_progress(std::slice::from_ref(archive), console)?;
    let input = sources[0].input()?;
    let warnings = input.warnings().to_vec();
    let restored = crate::archive::decompress(input, out, console.threads);
    let mut summary = restored.map_err(|error| damage::explain_in(error, &sources[0]))?;
    summary.warnings.splice(..0, warnings);
    Ok(summary)
}

fn usual_output(archive: &Path) -> Result<PathBuf> {
    let name = output::local(archive);
    if name.extension().is_some_and(|extension| extension == "plp") {
        return Ok(name.with_extension(""));
    } else if name == archive {
        crate::container::Archive::open(archive)?;
    }
    Err(Error::Refused("the name does not end in .plp; name the output with -o, or use -c".to_owned()).in_file(archive))
}

impl Decompress {
    pub fn short(files: Vec<PathBuf>, destination: Destination) -> Self {
        Self { files, destination }
    }
    pub fn run(self, console: &Console) -> Result<()> {
        self.destination.each(&self.files, usual_output, |archives, output| {
            let removal = self.destination.removal(archives, output)?;
            let summaries: Vec<_> = output::write(output, Content::Text, self.destination.force, archives, |out| {
                archives.iter().map(|archive| restore(archive, out, console)).collect()
            })?;
            archives
                .iter()
                .zip(&summaries)
                .for_each(|(archive, summary)| console.summarise(files::name(archive).display(), summary));
            removal.map_or(Ok(()), |removal| removal.finish(summaries.iter().flat_map(|summary| &summary.warnings)))
        })
    }
}
