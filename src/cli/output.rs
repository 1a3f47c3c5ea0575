//! Outputs, with the habits of zstd and xz.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::exit::{self, WriteError};
use super::files::{self, is_standard};
use super::remove::Removal;
use super::signals;
use crate::error::{Error, Result};
use crate::export::Format;
use crate::files::OutputFile;
use clap::Args;
use same_file::Handle;

/// Where a command's output goes.
#[derive(Args, Default)]
pub struct Destination {
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write to standard output
    #[arg(short = 'c', long, conflicts_with = "output")]
    pub stdout: bool,
    /// Keep the input, as is the default
    #[arg(short, long)]
    keep: bool,
    /// Remove each input once its output is checked and on disk
    #[arg(long = "rm", conflicts_with_all = ["keep", "stdout"])]
    pub remove: bool,
    /// Replace an output file that exists
    #[arg(short, long)]
    pub force: bool,
}

impl Destination {
    pub fn stdout() -> Self {
        Self { stdout: true, ..Self::default() }
    }

    /// The input to remove afterwards, if any.
    pub fn removal<'a>(&self, inputs: &'a [PathBuf], output: &Path) -> Result<Option<Removal<'a>>> {
        if self.remove { Removal::new(inputs, output) } else { Ok(None) }
    }

    /// Runs `job` on all of `files` if there is one output, and else on each with its `usual` output.
    pub fn each(
        &self,
        files: &[PathBuf],
        usual: impl Fn(&Path) -> Result<PathBuf>,
        job: impl Fn(&[PathBuf], &Path) -> Result<()>,
    ) -> Result<()> {
        let files = files::or_standard(files);
        // A missing file may be a mistyped command, and then no input is to be removed.
        for file in files.iter().filter(|file| self.remove && !is_standard(file)) {
            file.symlink_metadata().map_err(|error| Error::from(error).in_file(file))?;
        }
        match self.output.as_deref().or(self.stdout.then_some(Path::new("-"))) {
            Some(output) => job(&files, output),
            None => {
                // With `--force`, an output would otherwise replace one of these.
                let in_use =
                    RefCell::new(files.iter().filter_map(|file| file.canonicalize().ok()).collect::<HashSet<_>>());
                exit::each(&files, |file| {
                    let output = if is_standard(file) { file.clone() } else { usual(file)? };
                    let place = || output.canonicalize().ok().filter(|_| !is_standard(file));
                    if place().is_some_and(|place| in_use.borrow().contains(&place)) {
                        let message =
                            format!("its output {} is another input, or another input's output", output.display());
                        return Err(Error::Refused(message).in_file(file));
                    }
                    let done = job(std::slice::from_ref(file), &output);
                    in_use.borrow_mut().extend(place());
                    done
                })
            }
        }
    }
}

/// A source's own name, for naming its output. What comes from an address goes to the current folder.
pub fn local(source: &Path) -> PathBuf {
    match crate::error::address(source) {
        Some(_) => files::name(source).file_name().unwrap_or_default().into(),
        None => source.to_owned(),
    }
}

/// The format that `--format` or an output's name gives. `None` if neither does, and the output is no ordinary file.
pub fn format(given: Option<Format>, path: &Path) -> Result<Option<Format>> {
    match (given, Format::of(path)) {
        (None, Ok(named)) | (Some(Format::Pgn), Ok(named @ Format::Archive)) => Ok(Some(named)),
        (Some(format), Ok(named)) if format != named => {
            Err(Error::Invalid("its name does not agree with --format".to_owned()).in_file(path))
        }
        (None, Err(error)) if !is_standard(path) && (!path.exists() || path.is_file()) => Err(error),
        (given, _) => Ok(given),
    }
}

pub fn refuse_parquet_on_terminal(format: Option<Format>, on_terminal: bool) -> Result<()> {
    let message = "Parquet is not written to a terminal; name a file with -o, or use a pipe";
    if on_terminal && format == Some(Format::Parquet) { Err(Error::Refused(message.to_owned())) } else { Ok(()) }
}

/// What an output holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Archive,
    /// What an archive held.
    Text,
    Picture,
    /// Chosen games, or a table of them.
    Selection,
}

/// Puts an output's name into its errors.
pub struct Named<'a, W> {
    out: W,
    name: &'a Path,
    may_stop: bool,
}

impl<W> Named<'_, W> {
    fn label(&self, cause: io::Error) -> io::Error {
        io::Error::new(cause.kind(), WriteError { output: self.name.to_owned(), cause, may_stop: self.may_stop })
    }
}

impl<W: Write> Write for Named<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).map_err(|error| self.label(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|error| self.label(error))
    }
}

pub fn stdout() -> Named<'static, io::StdoutLock<'static>> {
    Named { out: io::stdout().lock(), name: Path::new("standard output"), may_stop: true }
}

/// Lets `job` write an output. A file appears only once it is whole and synced. It has the mode and
/// group of `inputs`, and the date of a single one.
pub fn write<T>(
    path: &Path,
    content: Content,
    force: bool,
    inputs: &[PathBuf],
    job: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let name = if is_standard(path) { Path::new("standard output") } else { path };
    let is_file = fs::metadata(path).ok().map(|found| found.is_file());
    let open = || if is_standard(path) { Handle::stdout() } else { Handle::from_path(path) };
    let existing = (is_standard(path) || is_file == Some(true)).then(open).and_then(io::Result::ok);
    if existing.as_ref().is_some_and(|output| inputs.iter().any(|input| files::is_file(input, output))) {
        let message = "is also an input, and an input is never replaced; choose another output";
        return Err(Error::Refused(message.to_owned()).in_file(name));
    }
    // A link such as /dev/stdout leads to a file that the shell has opened, perhaps to add to it.
    if is_standard(path) || path.is_symlink() && existing.is_some() && existing == Handle::stdout().ok() {
        if content == Content::Archive && io::stdout().is_terminal() {
            let message = "an archive is not written to a terminal; name a file with -o, or use a pipe";
            return Err(Error::Refused(message.to_owned()));
        }
        return job(&mut Named { may_stop: content != Content::Archive, ..stdout() });
    }
    // A device or a pipe is written to, never replaced.
    if is_file == Some(false) {
        let out = File::options().write(true).open(path).map_err(|error| Error::from(error).in_file(path))?;
        return job(&mut Named { out, name, may_stop: false });
    }
    if content == Content::Archive {
        crate::files::refuse_pgn_name(path)?;
    }
    let date = match inputs {
        [input] if !matches!(content, Content::Picture | Content::Selection) && input.is_file() => {
            input.metadata().and_then(|found| found.modified()).ok()
        }
        _ => None,
    };
    let attributes = date.into_iter().fold(files::attributes(inputs), crate::files::Attributes::modified);
    let mut file =
        OutputFile::create(path, force, attributes, signals::cancel()).map_err(|error| error.in_file(path))?;
    let outcome = job(&mut Named { out: &mut file, name, may_stop: false })?;
    file.finish().map_err(|error| error.in_file(path))?;
    Ok(outcome)
}
