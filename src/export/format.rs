//! The kinds of file that games can be written as.

use std::path::Path;
use std::str::FromStr;

use crate::error::{Error, Result};

/// An output format. It parses from a file name's extension, such as `pgn`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `plp`: an archive.
    Archive,
    /// The games' original text.
    Pgn,
    /// A JSON object for each game, or for each row of a table.
    Jsonl,
    /// A line of moves for each game.
    Uci,
    /// A table for spreadsheets.
    Csv,
    /// A table with types.
    Parquet,
    /// A line for each ply, with its position, its move and any evaluation.
    Epd,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(ending: &str) -> Result<Self> {
        Ok(match ending.to_ascii_lowercase().as_str() {
            "plp" => Self::Archive,
            "pgn" => Self::Pgn,
            "jsonl" => Self::Jsonl,
            "uci" => Self::Uci,
            "csv" => Self::Csv,
            "parquet" => Self::Parquet,
            "epd" => Self::Epd,
            _ => {
                return Err(Error::Invalid(
                    "an output's name ends in .plp, .pgn, .jsonl, .uci, .csv, .parquet or .epd".to_owned(),
                ));
            }
        })
    }
}

impl Format {
    /// The format that the extension of `path` names.
    ///
    /// # Errors
    /// [`Error::Invalid`] within [`Error::File`].
    pub fn of(path: &Path) -> Result<Self> {
        path.extension().unwrap_or_default().to_string_lossy().parse().map_err(|error: Error| error.in_file(path))
    }
}
