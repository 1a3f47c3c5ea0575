//! Reads the list of `edit --rename`, as spreadsheets save it.

use std::path::Path;

use super::change::Edit;
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::files::read_text;

/// What stands between the cells of a row. Where a comma is the decimal sign, spreadsheets write a semicolon.
const DELIMITERS: [u8; 3] = *b",;\t";

/// The old and the new names. `None` if this delimiter does not part the first row into `from`, `to` and perhaps more.
fn pairs(text: &str, delimiter: u8) -> Option<Result<Vec<(String, String)>>> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    // Text in memory is read without fail, whatever the lengths of its rows.
    let mut rows = reader.into_records().flatten().filter(|row| row.iter().any(|cell| !cell.is_empty()));
    let heading = rows.next()?;
    let [from, to] = ["from", "to"].map(|name| heading.iter().position(|cell| cell.eq_ignore_ascii_case(name)));
    let (from, to) = from.zip(to)?;
    // A quote that is never closed takes in the rows after it.
    let has_open_quote = text.matches('"').count() % 2 == 1;
    let has_break = |cell: &str| cell.contains(['\r', '\n']);
    let pair = |row: csv::StringRecord| {
        let [from, to] = [from, to].map(|column| row.get(column).unwrap_or_default());
        let why = if row.iter().skip(heading.len()).any(|cell| !cell.is_empty()) {
            "has more cells than the heading; a name with a comma stands in quotes, right after the comma before it"
        } else if from.is_empty() || to.is_empty() {
            "lacks a name"
        } else if [from, to].iter().any(|name| name.starts_with('"') || has_break(name))
            || has_open_quote && row.iter().any(has_break)
        {
            "has a line break or a stray quote in a cell"
        } else {
            return Ok((from.to_owned(), to.to_owned()));
        };
        let cells: Vec<String> = row.iter().take(4).map(|cell| cell.chars().take(40).collect()).collect();
        Err(Error::Invalid(format!("the row {cells:?} {why}")))
    };
    Some(rows.map(pair).collect())
}

impl Edit {
    /// As [`Self::rename`], for each row of a CSV file with the columns `from` and `to`. The file is in `encoding`,
    /// unless it has a byte order mark, and may have semicolons or tabs for commas.
    ///
    /// # Errors
    /// [`Error::Io`] or [`Error::Invalid`], within [`Error::File`].
    pub fn rename_listed(self, path: impl AsRef<Path>, encoding: Encoding) -> Result<Self> {
        let text = read_text(path.as_ref(), encoding)?;
        // Excel takes a first line such as `sep=;` to name the delimiter.
        let text = text.strip_prefix("sep=").and_then(|rest| rest.get(1..)).unwrap_or(&text);
        let no_heading = || Error::Invalid("the first row must name the columns from and to".to_owned());
        let pairs =
            DELIMITERS.into_iter().find_map(|delimiter| pairs(text, delimiter)).unwrap_or_else(|| Err(no_heading()));
        Ok(pairs.map_err(|error| error.in_file(path))?.into_iter().fold(self, |edit, (from, to)| edit.rename(from, to)))
    }
}
