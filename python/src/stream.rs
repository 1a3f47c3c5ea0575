//! A table's batches, through Arrow's C stream interface or as plain columns.

use std::cell::RefCell;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use arrow_array::ffi::FFI_ArrowSchema;
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchIterator};
use arrow_select::coalesce::BatchCoalescer;
use plypack::arrow_schema::{ArrowError, SchemaRef};
use plypack::{Cancel, Error, Format, OutputFile};
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::columns::{Column, column};
use crate::errors::raise;
use crate::job::{Job, Polled};

type Start = Box<dyn FnOnce() -> PyResult<Job<RecordBatch>> + Send>;

/// A job that starts when it is first asked.
#[derive(Default)]
struct Lazy {
    start: Option<Start>,
    job: Option<Job<RecordBatch>>,
    /// How many more rows are wanted, unless that is all.
    room: Option<usize>,
}

impl Lazy {
    fn poll(&mut self, py: Python) -> PyResult<Polled<RecordBatch>> {
        if let Some(start) = self.start.take() {
            self.job = Some(start()?);
        }
        self.job.take_if(|_| self.room == Some(0));
        Ok(match (self.job.as_ref().map_or(Ok(Polled::End), |job| job.poll(py))?, &mut self.room) {
            (Polled::Item(batch), Some(room)) => {
                let rows = batch.num_rows().min(*room);
                *room -= rows;
                Polled::Item(batch.slice(0, rows))
            }
            (polled, _) => polled,
        })
    }

    fn next(&mut self, py: Python) -> PyResult<Option<RecordBatch>> {
        Polled::wait(|| self.poll(py))
    }
}

fn invalid(error: ArrowError) -> PyErr {
    PyValueError::new_err(error.to_string())
}

fn stream_of(py: Python, batch: RecordBatch) -> PyResult<Bound<PyCapsule>> {
    let reader = RecordBatchIterator::new([Ok(batch.clone())], batch.schema());
    PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(reader)), c"arrow_array_stream")
}

/// One pass over a table.
#[pyclass]
pub struct Batches {
    schema: SchemaRef,
    job: Mutex<Lazy>,
    even: Mutex<Option<BatchCoalescer>>,
}

impl Batches {
    pub fn new(schema: SchemaRef, start: impl FnOnce() -> PyResult<Job<RecordBatch>> + Send + 'static) -> Self {
        Self {
            schema,
            job: Mutex::new(Lazy { start: Some(Box::new(start)), ..Lazy::default() }),
            even: Mutex::default(),
        }
    }

    fn write(&mut self, py: Python, format: Format, out: &mut dyn Write) -> plypack::Result<()> {
        let job = RefCell::new(inner(&mut self.job));
        let batches = |take: &mut dyn FnMut(RecordBatch) -> plypack::Result<()>| {
            while let Some(batch) = job.borrow_mut().next(py).map_err(std::io::Error::other)? {
                take(batch)?;
            }
            Ok(())
        };
        plypack::python::write_table(self.schema.clone(), &batches, format, out)
    }
}

/// Only one caller at a time gets this far, so the lock is there for the type's sake alone.
fn inner<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner)
}

#[pymethods]
impl Batches {
    fn schema<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        PyCapsule::new_with_value(py, FFI_ArrowSchema::try_from(&*self.schema).map_err(invalid)?, c"arrow_schema")
    }

    /// Each column's name and type.
    fn types(&self) -> Vec<(String, String)> {
        self.schema.fields().iter().map(|field| (field.name().clone(), field.data_type().to_string())).collect()
    }

    /// Ends the pass after so many rows.
    fn keep_first(&mut self, rows: usize) {
        inner(&mut self.job).room = Some(rows);
    }

    fn csv(&mut self, py: Python) -> PyResult<String> {
        let mut text = Vec::new();
        self.write(py, Format::Csv, &mut text).map_err(raise)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// `inputs` are the files that the rows come from.
    fn save(&mut self, py: Python, path: PathBuf, force: bool, inputs: Vec<PathBuf>) -> PyResult<()> {
        let mut save = || {
            let no_table =
                |_| Error::Invalid("a table's name ends in .csv, .parquet or .jsonl".to_owned()).in_file(&path);
            let format = Format::of(&path).map_err(no_table)?;
            let inputs: Vec<&Path> = inputs.iter().map(PathBuf::as_path).collect();
            let mut file = OutputFile::from_inputs(&path, force, &inputs, &Cancel::default())?;
            self.write(py, format, &mut file)?;
            file.finish().map_err(|error| error.in_file(&path))
        };
        save().map_err(raise)
    }

    /// Columns without rows.
    fn empty<'py>(&self, py: Python<'py>) -> PyResult<Vec<Column<'py>>> {
        self.schema
            .fields()
            .iter()
            .map(|field| column(py, field, &arrow_array::new_empty_array(field.data_type())))
            .collect()
    }

    fn stream<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let mut job = std::mem::take(inner(&mut self.job));
        let mut next = move |py: Python| {
            job.next(py).map_err(|error| {
                // The interface carries only a message, so Ctrl-C is raised again once the reader has given up. From
                // then on, Python can print nothing.
                let message = error.to_string().replace('\0', " ");
                if error.is_instance_of::<PyKeyboardInterrupt>(py) {
                    drop(py.import("_thread").and_then(|thread| thread.call_method0("interrupt_main")));
                }
                ArrowError::IoError(message, std::io::ErrorKind::Other.into())
            })
        };
        let batches = std::iter::from_fn(move || Python::try_attach(&mut next)?.transpose());
        let reader = RecordBatchIterator::new(batches, self.schema.clone());
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(reader)), c"arrow_array_stream")
    }

    /// The next batch as it was made, in a stream of its own. If none comes soon it is an empty one, so that a reader on
    /// another thread than Python's first can see Ctrl-C.
    fn next_stream<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyCapsule>>> {
        match inner(&mut self.job).poll(py)? {
            Polled::Item(batch) => stream_of(py, batch).map(Some),
            Polled::Nothing => self.empty_stream(py).map(Some),
            Polled::End => Ok(None),
        }
    }

    fn empty_stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        stream_of(py, RecordBatch::new_empty(self.schema.clone()))
    }

    /// Reads the rest, and gives how many rows that is.
    fn count(&mut self, py: Python) -> PyResult<usize> {
        std::iter::from_fn(|| inner(&mut self.job).next(py).transpose()).map(|batch| Ok(batch?.num_rows())).sum()
    }

    /// The next so many rows, or the rest.
    fn columns<'py>(&mut self, py: Python<'py>, rows: usize) -> PyResult<Option<Vec<Column<'py>>>> {
        let even = inner(&mut self.even).get_or_insert_with(|| BatchCoalescer::new(self.schema.clone(), rows));
        while !even.has_completed_batch() {
            let Some(batch) = inner(&mut self.job).next(py)? else {
                even.finish_buffered_batch().map_err(invalid)?;
                break;
            };
            even.push_batch(batch).map_err(invalid)?;
        }
        let columns = |batch: RecordBatch| {
            self.schema.fields().iter().zip(batch.columns()).map(|(field, values)| column(py, field, values)).collect()
        };
        even.next_completed_batch().map(columns).transpose()
    }
}
