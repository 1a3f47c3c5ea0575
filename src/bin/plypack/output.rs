//! Outputs, with the habits of zstd and xz.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::Args;
use plypack::{Error, Result};

use crate::files::{each, is_standard, or_standard};

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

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
    remove_if_interrupted(temporary.path());
    let outcome = job(&mut Named(temporary.as_file(), path))?;
    temporary.as_file().sync_all().map_err(failed)?;
    let placed = if force { temporary.persist(path) } else { temporary.persist_noclobber(path) };
    placed.map_err(
        |error| if error.error.kind() == io::ErrorKind::AlreadyExists { exists() } else { failed(error.error) },
    )?;
    Ok(outcome)
}

fn remove_if_interrupted(temporary: &Path) {
    static LATEST: Mutex<Option<PathBuf>> = Mutex::new(None);
    let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    if latest().replace(temporary.to_owned()).is_none() {
        // Without a handler, as under nohup, the worst is a file left behind.
        let _ = ctrlc::try_set_handler(move || {
            let _ = latest().as_ref().map(fs::remove_file);
            std::process::exit(INTERRUPTED);
        });
    }
}
