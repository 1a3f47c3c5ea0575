//! Inputs: files, pipes and archives.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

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
    let mut last = None;
    for error in files.iter().filter_map(|file| job(file).err()) {
        last.replace(error).into_iter().for_each(crate::console::complain);
    }
    last.map_or(Ok(()), Err)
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
