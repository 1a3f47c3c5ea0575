//! Compressing, restoring and writing files.

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use plypack::{Cancel, Error, Options, OutputFile, Result, Source, Summary};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::raise;
use crate::job::Job;
use crate::sources::{Given, Stream};

#[derive(FromPyObject)]
pub enum Target {
    Path(PathBuf),
    File(Py<PyAny>),
}

/// A level, a percentage of recovery data, and the threads.
#[derive(FromPyObject)]
pub struct Settings(Option<String>, Option<u8>, usize);

impl Settings {
    pub fn options(self) -> PyResult<Options> {
        let level = self.0.as_deref().map(str::parse).transpose().map_err(raise)?;
        Ok(self
            .1
            .into_iter()
            .fold(level.into_iter().fold(Options::default().threads(self.2), Options::level), Options::recovery))
    }
}

/// Writes `target` from `sources`. An error or Ctrl-C leaves no part of a file.
fn convert(
    py: Python,
    (sources, target, force): (Vec<Given>, Target, bool),
    report: Option<Py<PyAny>>,
    work: impl FnOnce(&[Source], &mut dyn Write) -> Result<Summary> + Send + 'static,
) -> PyResult<u64> {
    let cancel = Cancel::default();
    let stop = cancel.clone();
    let job = Job::start(report, move |progress, send| {
        let done = Arc::new(AtomicU64::new(0));
        let watched = |given: Given| {
            let progress = Arc::clone(&progress);
            let done = Arc::clone(&done);
            Ok(given.source()?.progress(move |bytes| progress.tell(done.fetch_add(bytes, Ordering::Relaxed) + bytes)))
        };
        let sources: Vec<Source> = sources.into_iter().map(watched).collect::<Result<_>>()?;
        let summary = match target {
            Target::File(file) => work(&sources, &mut Stream(file))?,
            Target::Path(path) => {
                let inputs: Vec<_> = sources.iter().filter_map(Source::path).collect();
                let mut output = OutputFile::from_inputs(&path, force, &inputs, &stop)?;
                let summary = work(&sources, &mut output)?;
                output.finish().map(|()| summary).map_err(|error| error.in_file(&path))?
            }
        };
        send(summary.games).map(|()| summary.warnings)
    });
    job?.wait(py).map(|games| games.iter().sum()).inspect_err(|_| cancel.cancel())
}

#[pyfunction]
pub fn compress(
    py: Python,
    files: (Vec<Given>, Target, bool),
    settings: Settings,
    report: Option<Py<PyAny>>,
) -> PyResult<u64> {
    if let Target::Path(path) = &files.1 {
        plypack::python::refuse_pgn_name(path).map_err(raise)?;
    }
    let options = settings.options()?;
    convert(py, files, report, move |sources, output| {
        plypack::compress_all(sources.iter().map(Source::input), output, &options)
    })
}

#[pyfunction]
pub fn decompress(
    py: Python,
    files: (Given, Target, bool),
    threads: usize,
    report: Option<Py<PyAny>>,
) -> PyResult<u64> {
    convert(py, (vec![files.0], files.1, files.2), report, move |sources, output| {
        let source = sources.first().ok_or(Error::NotAnArchive)?;
        let input = source.input()?;
        let warnings = input.warnings().to_vec();
        let mut summary = plypack::decompress(input, output, threads).map_err(|error| source.explain(error))?;
        summary.warnings.extend(warnings);
        Ok(summary)
    })
}

#[pyclass(frozen)]
pub struct Writer {
    /// `None` once it is closed.
    writer: Mutex<Option<plypack::Writer>>,
    /// The process that made it. A forked one has a copy of its buffers, and shares its file.
    process: u32,
}

impl Writer {
    fn is_forked(&self) -> bool {
        self.process != std::process::id()
    }

    fn refuse_fork(&self) -> PyResult<()> {
        let why = "a Writer that was opened before a fork cannot be used after it; \
                   give each process a Writer of its own with append=True";
        if self.is_forked() { Err(pyo3::exceptions::PyRuntimeError::new_err(why)) } else { Ok(()) }
    }

    fn take(&self) -> Option<plypack::Writer> {
        if self.is_forked() { None } else { self.writer.lock().ok()?.take() }
    }
}

impl Drop for Writer {
    /// A forked process must not remove the temporary file that its parent is writing.
    fn drop(&mut self) {
        if self.is_forked() {
            std::mem::forget(std::mem::take(&mut self.writer));
        }
    }
}

#[pymethods]
impl Writer {
    #[new]
    fn new(py: Python, path: PathBuf, append: bool, force: bool, settings: Settings) -> PyResult<Self> {
        let options = settings.options()?;
        let start = || {
            if append {
                plypack::Writer::append(path, &options)
            } else {
                plypack::Writer::create(path, force, &options)
            }
        };
        Ok(Self { writer: Mutex::new(Some(py.detach(start).map_err(raise)?)), process: std::process::id() })
    }

    fn write(&self, py: Python, pgn: &[u8]) -> PyResult<u64> {
        self.refuse_fork()?;
        let written = py.detach(|| Some(self.writer.lock().ok()?.as_mut()?.write(pgn)));
        written.ok_or_else(|| PyValueError::new_err("the writer is closed"))?.map_err(raise)
    }

    /// Unless it is closed, keeps its games in another file, and gives that file's path.
    fn set_aside(&self) -> PyResult<Option<PathBuf>> {
        self.take().map(plypack::Writer::set_aside).transpose().map_err(raise)
    }

    /// Without `keep`, nothing is written.
    fn close(&self, py: Python, keep: bool) -> PyResult<()> {
        if keep {
            self.refuse_fork()?;
        }
        let Some(writer) = py.detach(|| self.take().filter(|_| keep)) else { return Ok(()) };
        let cancel = Cancel::default();
        let stop = cancel.clone();
        let job = Job::<()>::start(None, move |_, _| Ok(writer.finish(&stop)?.warnings));
        job?.wait(py).map(drop).inspect_err(|_| cancel.cancel())
    }
}
