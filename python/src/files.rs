//! Compressing and restoring files, and Python's file objects as readers.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use plypack::{Attributes, Cancel, Error, Options, OutputFile, Result, Source, Summary};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::errors::raise;
use crate::job::Job;

/// A seekable binary file. It keeps its own position, since the caller may use the file too.
struct FileObject {
    file: Py<PyAny>,
    position: u64,
}

impl FileObject {
    fn with<T>(&self, call: impl FnOnce(&Bound<PyAny>) -> PyResult<T>) -> io::Result<T> {
        // Several databases may share one file object, and a read must follow its own seek.
        static TURNS: [Mutex<()>; 61] = [const { Mutex::new(()) }; _];
        let _turn = TURNS[self.file.as_ptr().addr() % TURNS.len()].lock();
        Python::try_attach(|py| call(self.file.bind(py)).map_err(io::Error::other))
            .unwrap_or_else(|| Err(io::ErrorKind::BrokenPipe.into()))
    }
}

impl Read for FileObject {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.with(|file| {
            file.call_method1("seek", (self.position,))?;
            Ok((&*file.call_method1("read", (buffer.len(),))?.extract::<PyBackedBytes>()?).read(buffer)?)
        })?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for FileObject {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let (origin, offset) = match target {
            SeekFrom::Start(position) => (position, 0),
            SeekFrom::Current(offset) => (self.position, offset),
            SeekFrom::End(offset) => (
                self.with(|file| file.call_method1("seek", (0, 2)).and_then(|_| file.call_method0("tell")?.extract()))?,
                offset,
            ),
        };
        self.position = origin.checked_add_signed(offset).ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// A source as Python gives it.
#[derive(FromPyObject)]
pub enum Given {
    /// A path or an address.
    Name(PathBuf),
    File(Py<PyAny>),
}

impl Given {
    pub fn source(self) -> Result<Source> {
        match self {
            Self::Name(name) => Ok(Source::new(name)),
            Self::File(file) => Source::seekable(FileObject { file, position: 0 }, "the file object"),
        }
    }
}

/// Writes `target` from `source`. An error or Ctrl-C leaves no part of it.
fn convert(
    py: Python,
    (source, target, force): (PathBuf, PathBuf, bool),
    report: Option<Py<PyAny>>,
    work: impl FnOnce(&Source, &mut OutputFile) -> Result<Summary> + Send + 'static,
) -> PyResult<u64> {
    if same_file::is_same_file(&source, &target).unwrap_or(false) {
        return Err(raise(
            Error::Refused("is also the input, and an input is never replaced".to_owned()).in_file(target),
        ));
    }
    let cancel = Cancel::default();
    let mut output = OutputFile::create(&target, force, Attributes::of(source.metadata()), &cancel)
        .map_err(|error| raise(error.in_file(&target)))?;
    let job = Job::start(report, move |progress, send| {
        let done = AtomicU64::new(0);
        let source =
            Source::new(source).progress(move |bytes| progress.tell(done.fetch_add(bytes, Ordering::Relaxed) + bytes));
        let summary = work(&source, &mut output)?;
        output.finish().map_err(|error| error.in_file(&target))?;
        send(summary.games).map(|()| summary.warnings)
    });
    job?.wait(py).map(|games| games.iter().sum()).inspect_err(|_| cancel.cancel())
}

#[pyfunction]
pub fn compress(
    py: Python,
    files: (PathBuf, PathBuf, bool),
    level: Option<&str>,
    recovery: Option<u8>,
    threads: usize,
    report: Option<Py<PyAny>>,
) -> PyResult<u64> {
    let options = level
        .map(str::parse)
        .transpose()
        .map_err(raise)?
        .into_iter()
        .fold(Options::default().threads(threads), Options::level);
    let options = recovery.into_iter().fold(options, Options::recovery);
    convert(py, files, report, move |source, output| plypack::compress_all([source.input()], output, &options))
}

#[pyfunction]
pub fn decompress(
    py: Python,
    files: (PathBuf, PathBuf, bool),
    threads: usize,
    report: Option<Py<PyAny>>,
) -> PyResult<u64> {
    convert(py, files, report, move |source, output| {
        let input = source.input()?;
        let warnings = input.warnings().to_vec();
        let mut summary = plypack::decompress(input, output, threads).map_err(|error| source.explain(error))?;
        summary.warnings.extend(warnings);
        Ok(summary)
    })
}
