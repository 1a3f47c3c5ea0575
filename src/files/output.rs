//! A file that appears under its name only once it is whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::cancel::Cancellable;
use super::{Attributes, Cancel, folder_of, sync_folder};
use crate::{Error, Result};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A new file, written beside its place. [`Self::finish`] syncs it and gives it its name. Dropped
/// or cancelled before that, it leaves nothing.
pub struct OutputFile {
    temporary: Cancellable<NamedTempFile>,
    path: PathBuf,
    replace: bool,
    attributes: Attributes,
}

impl OutputFile {
    /// Starts a file. If `path` is a symbolic link, the link stays and its target is written.
    ///
    /// # Errors
    /// [`Error::Exists`] unless `replace` allows that, [`Error::Io`] or [`Error::Cancelled`].
    pub fn create(path: &Path, replace: bool, attributes: Attributes, cancel: &Cancel) -> Result<Self> {
        if !replace && fs::symlink_metadata(path).is_ok() {
            return Err(Error::Exists);
        }
        let path = target_of(path)?;
        let folder = folder_of(&path);
        if !folder.try_exists()? {
            let message = format!("the folder {} does not exist", folder.display());
            return Err(io::Error::new(io::ErrorKind::NotFound, message).into());
        }
        let open = |name: &Path| attributes.options().create_new(true).open(name);
        let start = || Ok(tempfile::Builder::new().prefix(".plypack-").suffix(".part").make_in(folder, open)?);
        Ok(Self { temporary: cancel.watch(start)?, path, replace, attributes })
    }

    /// Puts the file in its place.
    ///
    /// # Errors
    /// As for [`Self::create`].
    pub fn finish(self) -> Result<()> {
        let place = |temporary: NamedTempFile| {
            self.attributes.set_access(temporary.as_file());
            self.attributes.set_date(temporary.as_file())?;
            temporary.as_file().sync_all()?;
            let placed =
                if self.replace { temporary.persist(&self.path) } else { temporary.persist_noclobber(&self.path) };
            placed.map_err(|failed| failed.error).and_then(|_| sync_folder(&self.path))
        };
        self.temporary
            .step(|temporary| temporary.take().map(place))?
            .map_err(|error| if error.kind() == io::ErrorKind::AlreadyExists { Error::Exists } else { error.into() })
    }
}

/// Where a chain of links ends, whether or not a file is there.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path).join(path.read_link()?);
    }
    path.canonicalize()
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary
            .step(|temporary| Some(temporary.as_mut()?.as_file_mut().write(bytes)))
            .map_err(io::Error::other)?
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
