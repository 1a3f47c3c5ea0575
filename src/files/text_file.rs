//! Reads a small text file of the user's, such as a list of names.

use std::path::Path;

use crate::encoding::Encoding;
use crate::error::{Error, Result};

/// A file's text. It is in `encoding`, unless a byte order mark says that it is in UTF-8 or UTF-16.
pub(crate) fn read_text(path: &Path, encoding: Encoding) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|error| Error::from(error).in_file(path))?;
    let why = || {
        format!("this is not text in {encoding}, as the games are taken to be; save it as UTF-8 with a byte order mark")
    };
    let text = encoding.decode_file(&bytes).filter(|text| !text.contains('\0'));
    Ok(text.ok_or_else(|| Error::Invalid(why()).in_file(path))?.into_owned())
}
