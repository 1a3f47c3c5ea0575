//! A book as a file.

use std::io::Write;
use std::path::Path;

use crate::error::{Error, Result};
use crate::files::{Cancel, Database, OutputFile};
use crate::query::{Book, PositionPattern, Query};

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
    /// [`Error::Refused`] if it would have no move.
    pub fn bytes(self, book: &Book) -> Result<Vec<u8>> {
        let bytes = if self == Self::Pgn { book.to_pgn() } else { book.to_polyglot() };
        let why = if !book.is_reached() {
            "none of the chosen games reaches its position, which is the usual start unless another is named"
        } else if book.is_empty() {
            "no move is played in enough games"
        } else if bytes.is_empty() {
            "no move has a win or a draw, which give it its weight"
        } else {
            return Ok(bytes);
        };
        Err(Error::Refused(format!("the book would be empty, since {why}")))
    }
}

impl Database {
    /// Writes a [book](Self::book) as its name's ending says, to a file that appears only once it is whole. `size` is
    /// the book's depth, and the least games of a move.
    ///
    /// # Errors
    /// As for [`Self::book`], [`BookFormat::of`], [`BookFormat::bytes`] and [`OutputFile::from_inputs`].
    pub fn save_book(
        &self,
        query: &Query,
        position: &PositionPattern,
        size: (usize, u64),
        path: &Path,
        replace: bool,
        cancel: &Cancel,
    ) -> Result<()> {
        let format = BookFormat::of(path)?;
        let mut file = OutputFile::from_inputs(path, replace, &self.files().collect::<Vec<_>>(), cancel)?;
        let bytes = format.bytes(&self.book(query, position, size.0, size.1)?)?;
        file.write_all(&bytes).map_err(Error::Io).and_then(|()| file.finish()).map_err(|error| error.in_file(path))
    }
}
