//! `plypack repair`.

use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

use super::console::{Console, games};
use super::output::{self, Content};
use super::{damage, files};
use crate::error::{Error, Result};
use crate::files::Source;
use clap::Args;

/// Mend what can be mended, and keep every whole block
#[derive(Args)]
#[command(
    after_help = "Exits with 0 if nothing is lost, and otherwise with 3.\n\nExample:\n  plypack repair damaged.plp -o mended.plp"
)]
pub struct Repair {
    /// The damaged archive, which is left as it is
    archive: PathBuf,
    /// The new archive
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace an output file that exists
    #[arg(short, long)]
    force: bool,
}

impl Repair {
    pub fn run(self, console: &Console) -> Result<()> {
        let name = &files::name(&self.archive);
        let salvage =
            output::write(&self.output, Content::Archive, self.force, std::slice::from_ref(&self.archive), |out| {
                let input = Source::new(&self.archive).repeatable()?.input()?;
                input.warnings().iter().for_each(|warning| console.warn(warning));
                let length = crate::files::sidecar::length_before_append(&self.archive).unwrap_or(u64::MAX);
                let mut bytes = input.bytes.into_seekable()?;
                let length = length.min(bytes.seek(SeekFrom::End(0))?);
                bytes.rewind()?;
                crate::archive::salvage(bytes.take(length), out).map_err(|error| match error {
                    Error::NotAnArchive => {
                        Error::Damaged("no whole block is left, or this is not a plypack archive".to_owned())
                            .in_file(name)
                    }
                    _ => error.in_file(name),
                })
            })?;
        let kept = format!("{} holds {}", self.output.display(), games(salvage.games));
        if !salvage.lost.is_empty() {
            return Err(Error::Damaged(format!("lost {}; {kept}", damage::list(&salvage.lost))).in_file(name));
        }
        match salvage.padding_bytes {
            0 => console.say(format_args!("nothing is lost: {kept}")),
            zeros => console.warn(format_args!(
                "{kept}; {zeros} zero bytes after them are left out, and may have overwritten more"
            )),
        }
        Ok(())
    }
}
