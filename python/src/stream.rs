//! A table's batches, through Arrow's C stream interface or as plain columns.

use std::sync::Mutex;

use arrow_array::ffi::FFI_ArrowSchema;
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchIterator};
use arrow_select::coalesce::BatchCoalescer;
use plypack::arrow_schema::{ArrowError, SchemaRef};
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::columns::{Column, column};
use crate::job::Job;

type Start = Box<dyn FnOnce() -> PyResult<Job<RecordBatch>> + Send>;

/// A job that starts when it is first asked.
#[derive(Default)]
struct Lazy(Option<Start>, Option<Job<RecordBatch>>);

impl Lazy {
    fn next(&mut self, py: Python) -> PyResult<Option<RecordBatch>> {
        if let Some(start) = self.0.take() {
            self.1 = Some(start()?);
        }
        self.1.as_ref().map_or(Ok(None), |job| job.next(py))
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
        Self { schema, job: Mutex::new(Lazy(Some(Box::new(start)), None)), even: Mutex::default() }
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

    fn names(&self) -> Vec<String> {
        self.schema.fields().iter().map(|field| field.name().clone()).collect()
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
                // The interface carries only a message, so Ctrl-C is raised again once the reader has given up.
                if error.is_instance_of::<PyKeyboardInterrupt>(py) {
                    drop(py.import("_thread").and_then(|thread| thread.call_method0("interrupt_main")));
                }
                ArrowError::IoError(error.to_string().replace('\0', " "), std::io::ErrorKind::Other.into())
            })
        };
        let batches = std::iter::from_fn(move || Python::try_attach(&mut next)?.transpose());
        let reader = RecordBatchIterator::new(batches, self.schema.clone());
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(reader)), c"arrow_array_stream")
    }

    /// The next batch as it was made, in a stream of its own.
    fn next_stream<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyCapsule>>> {
        inner(&mut self.job).next(py)?.map(|batch| stream_of(py, batch)).transpose()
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
