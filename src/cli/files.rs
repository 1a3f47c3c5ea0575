//! Inputs: files, pipes and addresses.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use crate::archive::WarningKind;
use crate::{ArchiveFile, Attributes, Error, Input, RangeReader, RemoteFile, Result, Warning};
use indicatif::ProgressBar;
use same_file::Handle;

use super::console::Console;

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn address(path: &Path) -> Option<&str> {
    let (scheme, _) = path.to_str()?.split_once("://")?;
    path.to_str().filter(|_| ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known)))
}

/// `None` if `path` is no address.
pub fn open_remote(path: &Path, console: &Console) -> Result<Option<(RemoteFile, RangeReader<'static>)>> {
    let Some(remote) = address(path).map(RemoteFile::open).transpose()? else { return Ok(None) };
    let reader = remote.reader().map_err(|error| error.in_file(path))?;
    if reader.interrupted() {
        console.warn(Warning::about(path, WarningKind::UnfinishedAppend));
    }
    Ok(Some((remote, reader)))
}

/// The name of an input, for messages.
pub fn name(path: &Path) -> &Path {
    if is_standard(path) { Path::new("standard input") } else { path }
}

/// The files that were named, or else standard input.
pub fn or_standard(files: &[PathBuf]) -> Vec<PathBuf> {
    if files.is_empty() { vec!["-".into()] } else { files.to_vec() }
}

/// Whether an input is an ordinary file, and the same as `other`.
pub fn is_file(input: &Path, other: &Handle) -> bool {
    let handle = if is_standard(input) {
        Handle::stdin().ok()
    } else {
        input.is_file().then(|| Handle::from_path(input).ok()).flatten()
    };
    handle.is_some_and(|handle| handle == *other && handle.as_file().metadata().is_ok_and(|found| found.is_file()))
}

/// For a file that is made of `inputs`.
pub fn attributes(inputs: &[PathBuf]) -> Attributes {
    let metadata =
        |input: &PathBuf| if is_standard(input) { Handle::stdin()?.as_file().metadata() } else { input.metadata() };
    Attributes::of(inputs.iter().flat_map(metadata))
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

pub fn open_file(path: &Path, console: &Console) -> Result<ArchiveFile> {
    ArchiveFile::open(path).inspect(|file| file.warnings().iter().for_each(|warning| console.warn(warning)))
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
