//! Lists in files of the user's, as editors and spreadsheets save them.

use std::path::Path;

use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::query::Filter;

/// The test of `--among NAME=FILE`.
pub fn among(argument: &str, encoding: Encoding) -> Result<Filter> {
    let form = || Error::Invalid("--among takes a tag or a column and a file, like Player=names.txt".to_owned());
    let (name, path) = argument.split_once('=').filter(|(_, path)| !path.is_empty()).ok_or_else(form)?;
    let text = crate::files::read_text(Path::new(path), encoding)?;
    // A spreadsheet puts quotes around a value with a comma.
    let unquoted = |line: &str| match line.strip_prefix('"').and_then(|line| line.strip_suffix('"')) {
        Some(value) => value.replace("\"\"", "\""),
        None => line.to_owned(),
    };
    let values = text.split(['\r', '\n']).map(|line| unquoted(line.trim())).filter(|value| !value.is_empty());
    Filter::among(name, values).map_err(|error| error.in_file(path))
}
