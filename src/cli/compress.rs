//! `plypack compress`.

use std::path::{Path, PathBuf};

use super::console::Console;
use super::files;
use super::output::{self, Content, Destination};
use super::remove::Removal;
use crate::archive::Options;
use crate::codec::Level;
use crate::error::{Error, Result};
use crate::files::Source;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// The flags that `compress` and `append` share.
#[derive(Args, Default)]
pub struct Method {
    /// How hard to compress [default: default, or an archive's own]
    #[arg(long, value_parser = levels())]
    level: Option<Level>,
    /// Add this share of recovery data, which mends a burst of damage almost as long
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(0..=100))]
    recovery: Option<u8>,
    /// Fail if any game cannot be read in full
    #[arg(long)]
    strict: bool,
    /// Store compressed input as it is, not the PGN within
    #[arg(long)]
    raw: bool,
    /// Keep what compressed input holds before it is cut off
    #[arg(long)]
    keep_partial: bool,
    /// Skip the check that each block restores before it is written
    #[arg(long)]
    no_check: bool,
}

pub fn levels() -> impl TypedValueParser<Value = Level> {
    let fast = PossibleValue::new("fast").help("Larger, and quicker both ways");
    let best = PossibleValue::new("best").help("Smaller, and both ways about as slow as zstd -19 compresses");
    PossibleValuesParser::new([fast, "default".into(), best]).try_map(|name| name.parse::<Level>())
}

impl Method {
    /// Names the flag that made the library refuse its input.
    pub fn explain(&self, error: Error) -> Error {
        match error {
            Error::Refused(why) if self.strict => Error::Refused(format!("{why} (--strict)")),
            _ if matches!(error.cause(), Error::CutOff(_)) && !self.keep_partial => {
                Error::Refused(format!("{error}; nothing is stored, and --keep-partial keeps what it does hold"))
            }
            _ => error,
        }
    }

    pub fn options(&self, console: &Console) -> Options {
        let options = Options::default()
            .threads(console.threads)
            .strict(self.strict)
            .raw(self.raw)
            .check(!self.no_check)
            .keep_partial(self.keep_partial);
        let options = self.level.into_iter().fold(options, Options::level);
        self.recovery.into_iter().fold(options, Options::recovery)
    }
}

/// Compress PGN files: a.pgn becomes a.pgn.plp
#[derive(Args, Default)]
#[command(after_help = "Examples:
  plypack compress games.pgn
  plypack compress dump.pgn.zst --level fast
  plypack compress january.pgn february.pgn -o year.plp --recovery 5")]
pub struct Compress {
    /// PGN or archives, also compressed, in a zip or at an address [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    method: Method,
}

impl Compress {
    /// As a filter, which `tar` takes it for, it stores its input as it is.
    pub fn short(files: Vec<PathBuf>, destination: Destination, mut method: Method) -> Self {
        method.raw |= files.iter().all(|file| files::is_standard(file)) && destination.output.is_none();
        Self { files, destination, method }
    }

    pub fn run(self, console: &Console) -> Result<()> {
        if self.destination.remove && self.method.no_check {
            return Err(Error::Invalid("--rm needs the check that --no-check skips".to_owned()));
        }
        let usual = |file: &Path| match output::local(file)
            .extension()
            .and_then(|extension| extension.to_str())
            .filter(|_| !self.method.raw)
        {
            Some("zst" | "bz2" | "gz" | "xz" | "zip") => Ok(output::local(file).with_extension("plp")),
            Some("plp") => {
                Err(Error::Invalid("to repack an archive, name the new one with -o".to_owned()).in_file(file))
            }
            _ => Ok(output::local(file).with_added_extension("plp")),
        };
        self.destination.each(&self.files, usual, |inputs, output| {
            let removal = self.destination.removal(inputs, output)?;
            removal.iter().filter(|_| !self.method.raw).try_for_each(Removal::refuse_zip)?;
            let (sources, bar) = files::with_progress(inputs, console)?;
            let options = self.method.options(console);
            let summary = output::write(output, Content::Archive, self.destination.force, inputs, |out| {
                crate::archive::compress_all(sources.iter().map(Source::input), out, &options)
                    .map_err(|error| self.method.explain(error))
            })?;
            drop(bar);
            console.summarise(if files::is_standard(output) { sources[0].name() } else { output }.display(), &summary);
            removal.map_or(Ok(()), |removal| removal.finish(summary.warnings.iter()))
        })
    }
}
