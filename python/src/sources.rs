//! Python's paths, bytes and file objects as sources and outputs.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use plypack::{Result, Source};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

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
        attached(&self.file, call)
    }
}

impl Read for FileObject {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.with(|file| {
            file.call_method1("seek", (self.position,))?;
            read(file, buffer)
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

/// A binary file that is read or written from where it stands.
pub struct Stream(pub Py<PyAny>);

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        attached(&self.0, |file| read(file, buffer))
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = attached(&self.0, |file| {
            file.call_method1("write", (PyBytes::new(file.py(), bytes),))?.extract::<Option<usize>>()
        });
        Ok(written?.unwrap_or(bytes.len()).min(bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn attached<T>(file: &Py<PyAny>, call: impl FnOnce(&Bound<PyAny>) -> PyResult<T>) -> io::Result<T> {
    Python::try_attach(|py| call(file.bind(py)).map_err(io::Error::other))
        .unwrap_or_else(|| Err(io::ErrorKind::BrokenPipe.into()))
}

fn read(file: &Bound<PyAny>, buffer: &mut [u8]) -> PyResult<usize> {
    Ok((&*file.call_method1("read", (buffer.len(),))?.extract::<PyBackedBytes>()?).read(buffer)?)
}

#[derive(FromPyObject)]
enum Content {
    Bytes(PyBackedBytes),
    /// A path or an address.
    Name(PathBuf),
    File(Py<PyAny>),
}

/// The attributes of the package's `Given`.
#[derive(FromPyObject)]
pub struct Given {
    content: Content,
    name: PathBuf,
    is_stream: bool,
    state: Option<(u64, u32)>,
}

impl Given {
    pub fn source(self) -> Result<Source> {
        let source = match self.content {
            Content::Bytes(bytes) => Source::seekable(io::Cursor::new(bytes), self.name)?,
            Content::Name(name) => Source::new(name).named(self.name),
            Content::File(file) if self.is_stream => Source::pipe(Stream(file), self.name),
            Content::File(file) => Source::seekable(FileObject { file, position: 0 }, self.name)?,
        };
        Ok(self.state.into_iter().fold(source, Source::in_state))
    }
}
