//! The library's errors and warnings as Python's.

use std::io;

use plypack::{Error, Warning};
use pyo3::exceptions::{PyFileExistsError, PyIndexError, PyOSError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(plypack, DamagedError, PyOSError, "An archive does not hold what was written, or is none.");

pub fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error.cause() {
        Error::Damaged(_) | Error::NotAnArchive | Error::CutOff(_) => DamagedError::new_err(message),
        Error::Exists => PyFileExistsError::new_err(message + "; pass force=True to replace it"),
        Error::NoSuchGame { .. } => PyIndexError::new_err(message),
        Error::Io(cause) => match cause.get_ref().and_then(|inner| inner.downcast_ref::<PyErr>()) {
            Some(raised) => Python::attach(|py| raised.clone_ref(py)),
            None => io::Error::new(cause.kind(), message).into(),
        },
        _ => PyValueError::new_err(message),
    }
}

pub const NAME_ENCODING: &str = "; name it with encoding=, such as encoding='latin1'";

pub fn warn(py: Python, message: String) -> PyResult<()> {
    py.import("plypack._warnings")?.call_method1("warn", (message,)).map(drop)
}

pub fn warn_of(py: Python, warnings: Vec<Warning>) -> PyResult<()> {
    warnings.iter().try_for_each(|warning| {
        warn(py, format!("{warning}{}", if warning.is_about_encoding() { NAME_ENCODING } else { "" }))
    })
}
