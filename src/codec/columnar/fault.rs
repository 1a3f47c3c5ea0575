//! Why a block does not decode, although its checksum holds: in which stream, and for what cause.

use std::fmt;

use crate::container::Block;
use crate::error::Error;

/// The parts of a block, by the names that `docs/columnar.md` has for them.
#[derive(Clone, Debug)]
pub(super) enum Stream {
    /// The list of all streams, or in a block without games its one text.
    Data,
    Columns,
    /// One column, by its name.
    Column(String),
    Moves,
    Exceptions,
    Templates,
    Runs,
    Strings,
    Numbers,
    Phrases,
    Spellings,
    /// What the streams give together.
    Text,
}

#[derive(Clone, Debug)]
pub(super) struct Fault {
    stream: Stream,
    cause: &'static str,
}

pub(super) type Decoded<T> = Result<T, Fault>;

pub(super) const MALFORMED: &str = "it is malformed or cut short";
pub(super) const TOO_LARGE: &str = "it gives more than the block's text can hold";

impl Stream {
    #[cold]
    pub(super) fn fault(self, cause: &'static str) -> Fault {
        Fault { stream: self, cause }
    }
}

/// Turns the `None` of a failed decoding step into a `Fault`.
pub(super) trait OrFault<T> {
    fn or_fault(self, stream: Stream, cause: &'static str) -> Decoded<T>;
}

impl<T> OrFault<T> for Option<T> {
    #[inline(always)]
    fn or_fault(self, stream: Stream, cause: &'static str) -> Decoded<T> {
        match self {
            Some(value) => Ok(value),
            None => Err(stream.fault(cause)),
        }
    }
}

impl Fault {
    pub(super) fn in_block(self, block: &Block) -> Error {
        block.undecodable_for(&self)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match &self.stream {
            Stream::Column(name) => return write!(out, "in the column {name}, {}", self.cause),
            Stream::Data => return write!(out, "in the block's data, {}", self.cause),
            Stream::Text => return write!(out, "in a game's text, {}", self.cause),
            Stream::Columns => "columns",
            Stream::Moves => "moves",
            Stream::Exceptions => "exceptions",
            Stream::Templates => "templates",
            Stream::Runs => "runs",
            Stream::Strings => "strings",
            Stream::Numbers => "numbers",
            Stream::Phrases => "phrases",
            Stream::Spellings => "spellings",
        };
        write!(out, "in the stream of {name}, {}", self.cause)
    }
}
