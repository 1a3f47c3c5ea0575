//! The extension module of the Python package. `plypack/_native.pyi` gives its types.

mod chess;
mod columns;
mod edit;
mod errors;
mod files;
mod game;
mod job;
mod search;
mod selection;
mod sources;
mod stream;

/// It keeps freed memory for the next block, where the system's allocator would have each page faulted in again.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        edit::edit,
        errors::DamagedError,
        files::{Writer, compress, decompress},
        game::{Game, from_token, pack, parse, to_token, unpack},
        search::{Search, Sources},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn start(_module: &Bound<PyModule>) -> PyResult<()> {
        plypack::RemoteFile::while_waiting(crate::job::while_waiting);
        Ok(())
    }

    #[pyfunction]
    fn columns(per: &str) -> PyResult<Vec<&'static str>> {
        per.parse().map(plypack::Per::columns).map_err(crate::errors::raise)
    }

    #[pyfunction]
    fn run_command(py: Python, words: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| plypack::cli::run(words))
    }
}
