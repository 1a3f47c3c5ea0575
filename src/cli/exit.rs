//! Exit codes, and commands that go on after an error.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::{fmt, io};

use super::console;
use crate::error::{Error, Result};

const FAILED: u8 = 1;
const USAGE: u8 = 2;
const DAMAGED: u8 = 3;
/// What a shell reports for a program that wrote to a closed pipe.
const CUT_SHORT: u8 = 141;

/// A failed write, which may surface anywhere, with the name of its output.
#[derive(Debug)]
pub struct WriteError {
    pub output: PathBuf,
    pub cause: io::Error,
    /// Whether the reader may stop early, as `head` does with text on standard output.
    pub may_stop: bool,
}

impl fmt::Display for WriteError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "cannot write {}: {}", self.output.display(), self.cause)
    }
}

impl std::error::Error for WriteError {}

impl WriteError {
    pub fn within(error: &Error) -> Option<&Self> {
        if let Error::Io(error) = error.cause() { error.get_ref()?.downcast_ref() } else { None }
    }
}

fn code(error: &Error) -> u8 {
    match error.cause() {
        Error::Io(cause) if cause.kind() == ErrorKind::BrokenPipe => {
            if WriteError::within(error).is_none_or(|write| write.may_stop) { 0 } else { CUT_SHORT }
        }
        Error::Invalid(_) => USAGE,
        Error::Damaged(_) | Error::NotAnArchive | Error::BadJournalLine(_) => DAMAGED,
        _ => FAILED,
    }
}

/// Tells the user of an error, unless it is a closed pipe, and gives its exit code.
pub fn report(error: &Error) -> u8 {
    let code = code(error);
    let hint = match error.cause() {
        Error::Exists => "; use --force to replace it",
        Error::NotAJournal => "; name another with --journal",
        Error::JournalInUse => "; give a second board its own with --journal",
        Error::BadJournalLine(_) => "; drop the game with --discard",
        Error::TagConflict { .. } => "; leave that out, or drop the game with --discard",
        _ => "",
    };
    if !matches!(code, 0 | CUT_SHORT) {
        console::complain(format_args!("{error}{hint}"));
    }
    code
}

/// Does each job. It returns the error with the highest exit code, and reports the others.
pub fn each(files: &[PathBuf], mut job: impl FnMut(&PathBuf) -> Result<()>) -> Result<()> {
    let worst = files.iter().filter_map(|file| job(file).err()).reduce(|one, other| {
        let (kept, reported) = if code(&one) > code(&other) { (one, other) } else { (other, one) };
        report(&reported);
        kept
    });
    worst.map_or(Ok(()), Err)
}
