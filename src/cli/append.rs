//! `plypack append`.

use std::path::PathBuf;

use super::compress::Method;
use super::console::{Console, counted};
use super::{damage, files, signals};
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::files::{Follower, Source};
use clap::Args;
use same_file::Handle;

use std::time::Duration;

/// Add the games of PGN files to an archive, creating it if needed
#[derive(Args)]
#[command(after_help = "Example:\n  plypack append games.plp this-week.pgn --unique")]
pub struct Append {
    /// The archive to add to
    archive: PathBuf,
    /// Archives or PGN, also compressed, in a zip or at an address [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Leave out the games that the archive already has
    #[arg(long)]
    unique: bool,
    /// The encoding of the names that tell duplicates apart, such as latin1
    #[arg(long, value_name = "LABEL", default_value = "utf-8", requires = "unique")]
    encoding: Encoding,
    /// Add each game of one growing file once it is complete, until stopped. Started again, it goes on where it was
    #[arg(long, conflicts_with = "unique")]
    follow: bool,
    #[command(flatten)]
    method: Method,
}

impl Append {
    fn follow(&self, console: &Console) -> Result<()> {
        const PAUSE: Duration = Duration::from_secs(1);
        let [file] = self.files.as_slice() else {
            return Err(Error::Invalid("--follow takes exactly one file".to_owned()));
        };
        if !file.try_exists()? && !files::is_standard(file) && crate::error::address(file).is_none() {
            console.say(format_args!("waiting for {}", file.display()));
            while !file.try_exists()? {
                std::thread::sleep(PAUSE / 4);
            }
        }
        let mut follower = Follower::open(&self.archive, file, &self.method.options(console), signals::cancel())?;
        loop {
            let added = follower.poll();
            follower.take_warnings().iter().for_each(|warning| console.warn(warning));
            match added? {
                Some(summary) => console.summarise(format_args!("added to {}", self.archive.display()), &summary),
                None => std::thread::sleep(PAUSE),
            }
        }
    }

    pub fn run(self, console: &Console) -> Result<()> {
        if self.follow {
            return self.follow(console);
        }
        let inputs = files::or_standard(&self.files);
        let (sources, bar) = files::with_progress(&inputs, console)?;
        // A named input is read only as far as it went when it was opened.
        let reads_itself =
            |archive: Handle| inputs.iter().any(|input| files::is_standard(input) && files::is_file(input, &archive));
        if self.archive.is_file() && Handle::from_path(&self.archive).is_ok_and(reads_itself) {
            let message = "is also standard input, and would be read without end";
            return Err(Error::Refused(message.to_owned()).in_file(&self.archive));
        }
        let options = self.method.options(console).unique(self.unique).encoding(self.encoding);
        let attributes = files::attributes(&inputs);
        let added = crate::files::append_with(
            &self.archive,
            sources.iter().map(Source::input),
            &options,
            attributes,
            signals::cancel(),
        );
        let summary = added.map_err(|error| match (&error, error.cause()) {
            (Error::File { path, .. }, Error::Damaged(_) | Error::NotAnArchive) if *path == self.archive => {
                damage::explain(error, &self.archive)
            }
            _ => self.method.explain(error),
        })?;
        drop(bar);
        console.summarise(format_args!("added to {}", self.archive.display()), &summary);
        if self.unique {
            console.say(format_args!("{} left out", counted(summary.duplicates, "duplicate", "duplicates")));
        }
        Ok(())
    }
}
