//! Inputs and outputs, with the habits of zstd and xz.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Seek, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::ProgressBar;
use plypack::{Archive, ArchiveFile, Error, Input, Result};

use crate::console::Console;

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// The name of an input, for messages.
pub fn name(path: &Path) -> &Path {
    if is_standard(path) { Path::new("standard input") } else { path }
}

/// The files that were named, or else standard input.
pub fn or_standard(files: &[PathBuf]) -> Vec<PathBuf> {
    if files.is_empty() { vec!["-".into()] } else { files.to_vec() }
}

/// Does each job, and reports all errors but the last, which it returns.
pub fn each(files: &[PathBuf], mut job: impl FnMut(&PathBuf) -> Result<()>) -> Result<()> {
    files.iter().fold(Ok(()), |outcome, file| match (outcome, job(file)) {
        (Err(earlier), Err(error)) => {
            crate::console::complain(earlier);
            Err(error)
        }
        (outcome, next) => outcome.and(next),
    })
}

/// A bar for reading all of `files`. It is an error if one is missing, before any work is done.
pub fn progress(files: &[PathBuf], console: &Console) -> Result<ProgressBar> {
    let size = |file: &PathBuf| {
        let found = (!is_standard(file))
            .then(|| fs::metadata(file))
            .transpose()
            .map_err(|error| Error::from(error).in_file(file))?;
        Ok(found.filter(fs::Metadata::is_file).map(|found| found.len()))
    };
    Ok(console.progress(files.iter().map(size).collect::<Result<Vec<_>>>()?.into_iter().sum()))
}

fn open_file(path: &Path, console: &Console) -> Result<ArchiveFile> {
    ArchiveFile::open(path).inspect(|file| {
        if file.interrupted() {
            console.warn(format_args!(
                "{}: an append was interrupted or is under way; its games are left out",
                path.display()
            ));
        }
    })
}

pub fn open(path: &Path, console: &Console) -> Result<Box<dyn Read>> {
    Ok(if is_standard(path) { Box::new(io::stdin()) } else { Box::new(open_file(path, console)?) })
}

pub fn inputs<'a>(
    files: &'a [PathBuf],
    bar: &'a ProgressBar,
    console: &'a Console,
) -> impl Iterator<Item = Result<Input<'a>>> {
    files.iter().map(|file| Ok(Input::new(bar.wrap_read(open(file, console)?)).named(name(file))))
}

/// A copy of a pipe's bytes, for those who need to seek. `None` for an ordinary file.
pub fn spool(path: &Path, console: &Console) -> Result<Option<File>> {
    if !is_standard(path) && path.is_file() {
        return Ok(None);
    }
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut open(path, console)?, &mut copy)
        .and_then(|_| copy.rewind())
        .map_err(|error| Error::from(error).in_file(name(path)))?;
    Ok(Some(copy))
}

/// Opens an archive for `job`. If it turns out damaged, the error says how badly.
pub fn with_archive<T>(path: &Path, console: &Console, job: impl FnOnce(&Archive) -> Result<T>) -> Result<T> {
    let archive = match spool(path, console)? {
        Some(copy) => Archive::from_reader(copy),
        None => Archive::from_reader(open_file(path, console)?),
    };
    archive.and_then(|archive| job(&archive)).map_err(|error| crate::verify::explain(error, path))
}

/// Where a command's output goes.
#[derive(Args, Default)]
pub struct Destination {
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write to standard output
    #[arg(short = 'c', long, conflicts_with = "output")]
    stdout: bool,
    /// Replace an output file that exists
    #[arg(short, long)]
    pub force: bool,
}

impl Destination {
    /// Runs `job` on all of `files` if there is one output, and else on each with its `usual` output.
    pub fn each(
        &self,
        files: &[PathBuf],
        usual: impl Fn(&Path) -> Result<PathBuf>,
        job: impl Fn(&[PathBuf], &Path) -> Result<()>,
    ) -> Result<()> {
        let files = or_standard(files);
        match self.output.as_deref().or(self.stdout.then_some(Path::new("-"))) {
            Some(output) => job(&files, output),
            None => each(&files, |file| {
                job(std::slice::from_ref(file), &if is_standard(file) { file.clone() } else { usual(file)? })
            }),
        }
    }
}

/// Puts an output's name into its errors, which may surface anywhere.
pub struct Named<'a, W>(pub W, pub &'a Path);

impl<W> Named<'_, W> {
    fn label(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.1.display()))
    }
}

impl<W: Write> Write for Named<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(|error| self.label(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(|error| self.label(error))
    }
}

pub fn stdout() -> Named<'static, io::StdoutLock<'static>> {
    Named(io::stdout().lock(), Path::new("standard output"))
}

pub fn refuse_terminal(output: &Path) -> Result<()> {
    if is_standard(output) && io::stdout().is_terminal() {
        return Err(Error::Refused(
            "an archive is not written to a terminal; name a file with -o, or use a pipe".to_owned(),
        ));
    }
    Ok(())
}

/// Lets `job` write an output. A file appears only once it is whole and synced, with no more
/// permissions than the first of `inputs` has.
pub fn write<T>(
    path: &Path,
    force: bool,
    inputs: &[PathBuf],
    job: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let failed = |error: io::Error| Error::from(io::Error::from(error.kind())).in_file(path);
    let exists = || Error::Refused("already exists; use --force to replace it".to_owned()).in_file(path);
    match fs::metadata(path) {
        _ if is_standard(path) => return job(&mut stdout()),
        // A device or a pipe is written to, never replaced.
        Ok(found) if !found.is_file() => {
            return job(&mut Named(File::options().write(true).open(path).map_err(failed)?, path));
        }
        Ok(_) if inputs.iter().any(|input| same_file::is_same_file(input, path).unwrap_or(false)) => {
            return Err(Error::Refused(
                "is also an input, and an input is never replaced; choose another output".to_owned(),
            )
            .in_file(path));
        }
        Ok(_) if !force => return Err(exists()),
        _ => {}
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let source = inputs.first().and_then(|input| fs::metadata(input).ok()).filter(fs::Metadata::is_file);
        builder.permissions(fs::Permissions::from_mode(
            source.map_or(0o666, |source| source.permissions().mode() & 0o666 | 0o600),
        ));
    }
    let temporary = builder.prefix(".plypack-").suffix(".part").tempfile_in(folder).map_err(failed)?;
    let outcome = job(&mut Named(temporary.as_file(), path))?;
    temporary.as_file().sync_all().map_err(failed)?;
    let placed = if force { temporary.persist(path) } else { temporary.persist_noclobber(path) };
    placed.map_err(
        |error| if error.error.kind() == io::ErrorKind::AlreadyExists { exists() } else { failed(error.error) },
    )?;
    Ok(outcome)
}
