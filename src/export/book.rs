//! A book as a file.

use std::path::Path;

use crate::error::{Error, Result};
use crate::query::Book;

/// A kind of file that a [`Book`] can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BookFormat {
    /// `.pgn`: one game with variations.
    Pgn,
    /// `.bin`: a Polyglot book.
    Polyglot,
}

impl BookFormat {
    /// The format that the extension of `path` names.
    ///
    /// # Errors
    /// [`Error::Invalid`] within [`Error::File`].
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("pgn") => Ok(Self::Pgn),
            Some("bin") => Ok(Self::Polyglot),
            _ => Err(Error::Invalid("a book's name ends in .pgn, or in .bin for Polyglot".to_owned()).in_file(path)),
        }
    }

    /// The contents of the file.
    ///
    /// # Errors
    /// [`Error::Refused`] if a Polyglot book would be empty although there are moves, as where no game has a result.
    pub fn bytes(self, book: &Book) -> Result<Vec<u8>> {
        let bytes = if self == Self::Pgn { book.to_pgn() } else { book.to_polyglot() };
        if bytes.is_empty() && !book.is_empty() {
            let why = "no move has a win or a draw, which give it its weight, so the Polyglot book would be empty";
            return Err(Error::Refused(why.to_owned()));
        }
        Ok(bytes)
    }
}
