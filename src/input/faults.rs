//! Tells damage in compressed input from a failure to read that input.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;

use crate::bytes::zstd;

/// The most bytes that a decompressor is asked for at once. One that fails drops what it had put in the buffer, so this
/// is kept small.
const STEP_BYTES: usize = 1 << 15;

/// What has gone wrong in any layer of one input. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct Faults {
    /// Whether an error has occurred that is not damage, such as a failure to read the input. Outer readers then pass
    /// it on.
    failed: Rc<Cell<bool>>,
    /// The outermost format that was found damaged.
    damaged: Rc<Cell<Option<&'static str>>>,
}

impl Faults {
    /// The format that has turned out to be cut off or damaged, if any.
    pub(crate) fn damaged(&self) -> Option<&'static str> {
        self.damaged.get()
    }

    pub(super) fn forget_damage(&self) {
        self.damaged.set(None);
    }

    /// Notes that the input's own bytes could not be read.
    pub(super) fn note_failure(&self) {
        self.failed.set(true);
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failed.get()
    }

    /// Wraps the reader of the compressed bytes, so that its errors are noted as failures and never taken for damage.
    pub(super) fn watch<R: Read>(&self, reader: R) -> impl Read + use<R> {
        Watched(reader, self.clone())
    }

    /// Wraps the `decoder` of a `format`, so that damage is noted and reads as the end of the input instead of as an
    /// error.
    pub(super) fn until_damage<R: Read>(&self, format: &'static str, decoder: R) -> impl Read + use<R> {
        UntilDamage { format, decoder: Some(decoder), faults: self.clone() }
    }
}

struct Watched<R>(R, Faults);

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect_err(|error| self.1.failed.set(error.kind() != io::ErrorKind::Interrupted))
    }
}

struct UntilDamage<R> {
    format: &'static str,
    decoder: Option<R>,
    faults: Faults,
}

impl<R: Read> Read for UntilDamage<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some(decoder), length) = (&mut self.decoder, buffer.len().min(STEP_BYTES)) else { return Ok(0) };
        decoder.read(&mut buffer[..length]).or_else(|error| {
            if self.faults.has_failed() || error.kind() == io::ErrorKind::Interrupted {
                return Err(error);
            }
            let lacks_memory = (error.kind() == io::ErrorKind::OutOfMemory).then_some("more memory than there is");
            if let Some(need) = zstd::unmet_need(&error).or(lacks_memory) {
                self.faults.note_failure();
                return Err(io::Error::new(
                    io::ErrorKind::Unsupported,
                    format!("the {} input needs {need}", self.format),
                ));
            }
            self.faults.damaged.set(self.faults.damaged().or(Some(self.format)));
            self.decoder = None;
            Ok(0)
        })
    }
}
