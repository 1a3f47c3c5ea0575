//! `--rm`: removes an input once its output is safely on disk, and only if nothing of it is lost by that.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::files::is_standard;
use crate::error::{Error, Result};
use crate::warning::Warning;

/// An input that is to be removed, as it was before it was read.
pub struct Removal<'a> {
    input: &'a Path,
    before: Metadata,
}

impl<'a> Removal<'a> {
    /// `None` for standard input, which is no file to remove.
    pub fn new(inputs: &'a [PathBuf], output: &Path) -> Result<Option<Self>> {
        let invalid = |why: &str| Err(Error::Invalid(format!("--rm {why}")));
        let [input] = inputs else { return invalid("is for inputs that each have an output of their own") };
        if is_standard(input) {
            return Ok(None);
        } else if is_standard(output) || output.exists() && !output.is_file() {
            return invalid("needs an output that is a file, so that it is known to be whole");
        }
        let before = input.symlink_metadata().map_err(|error| Error::from(error).in_file(input))?;
        if !before.is_file() {
            return invalid("removes only ordinary files").map_err(|error| error.in_file(input));
        }
        Ok(Some(Self { input, before }))
    }

    /// For an input that is about to be unpacked: the names of a zip's members would be lost.
    pub fn refuse_zip(&self) -> Result<()> {
        let mut head = Vec::new();
        File::open(self.input)?.take(8).read_to_end(&mut head)?;
        let refusal = || Error::Refused("--rm keeps a zip, since only its games are stored".to_owned());
        if crate::input::is_zip(&head) { Err(refusal().in_file(self.input)) } else { Ok(()) }
    }

    /// `warnings` are those of reading the input.
    pub fn finish<'w>(self, mut warnings: impl Iterator<Item = &'w Warning>) -> Result<()> {
        let mut remove = || {
            let now = self.input.symlink_metadata()?;
            if warnings.any(Warning::is_about_input_left_out) {
                return Err(Error::Refused("it is kept, since the output lacks some of it".to_owned()));
            } else if now.len() != self.before.len() || now.modified().ok() != self.before.modified().ok() {
                return Err(Error::Refused("it is kept, since it has changed meanwhile".to_owned()));
            }
            let kept = |error: io::Error| format!("its output is whole, but it cannot be removed ({error})");
            fs::remove_file(self.input).map_err(|error| io::Error::other(kept(error)).into())
        };
        remove().map_err(|error: Error| error.in_file(self.input))
    }
}
