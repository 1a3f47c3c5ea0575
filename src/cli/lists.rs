//! Lists in files of the user's, as editors and spreadsheets save them.

use std::path::Path;

use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::query::Filter;

/// A line without what CSV adds to a value: quotes where it has a comma, and an apostrophe where it looks like a formula.
fn cell(line: &str) -> String {
    let line = line.trim();
    let value = match line.strip_prefix('"').and_then(|line| line.strip_suffix('"')) {
        Some(value) => value.replace("\"\"", "\""),
        None => line.to_owned(),
    };
    value.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(&value).to_owned()
}

/// The test of `--among NAME=FILE`.
pub fn among(argument: &str, encoding: Encoding) -> Result<Filter> {
    let form = || Error::Invalid("--among takes a tag or a column and a file, like Player=names.txt".to_owned());
    let (name, path) = argument.split_once('=').filter(|(_, path)| !path.is_empty()).ok_or_else(form)?;
    let text = crate::files::read_text(Path::new(path), encoding)?;
    let mut values = text.split(['\r', '\n']).map(cell).filter(|value| !value.is_empty()).peekable();
    // A table of one column has its name as a heading.
    values.next_if(|first| first.eq_ignore_ascii_case(name.trim()));
    Filter::among(name, values).map_err(|error| error.in_file(path))
}
