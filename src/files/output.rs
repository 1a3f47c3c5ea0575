//! A file that appears under its name only once it is whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::cancel::Cancellable;
use super::names::{folder_of, leads_to, refuse_input, target_of};
use super::{Attributes, Cancel, lock, sync};
use crate::error::{Error, Result};

/// A new file, written beside its place. [`Self::finish`] syncs it and gives it its name. Dropped
/// or cancelled before that, it leaves nothing.
pub struct OutputFile {
    temporary: Cancellable<NamedTempFile>,
    path: PathBuf,
    replace: bool,
    /// The file that is to be replaced, locked so that nothing is appended to it meanwhile.
    replaced: Option<File>,
    attributes: Attributes,
}

impl OutputFile {
    /// Starts a file. If `path` is a symbolic link, the link stays and its target is written.
    ///
    /// # Errors
    /// [`Error::Exists`] unless `replace` allows that, [`Error::Refused`] if another program keeps the file locked
    /// for ten seconds, [`Error::Io`] or [`Error::Cancelled`].
    pub fn create(path: &Path, replace: bool, attributes: Attributes, cancel: &Cancel) -> Result<Self> {
        if !replace && fs::symlink_metadata(path).is_ok() {
            return Err(Error::Exists);
        }
        Self::at(target_of(path)?, replace, attributes, cancel)
    }

    /// As [`Self::create`], for a file that is made from the files `inputs`. Only users who can read all inputs may
    /// read it.
    ///
    /// # Errors
    /// As for [`Self::create`], within [`Error::File`], and [`Error::Refused`] if `path` is one of the inputs.
    pub fn from_inputs(path: &Path, replace: bool, inputs: &[&Path], cancel: &Cancel) -> Result<Self> {
        refuse_input(path, inputs)?;
        let attributes = Attributes::of(inputs.iter().flat_map(|input| input.metadata()));
        Self::create(path, replace, attributes, cancel).map_err(|error| error.in_file(path))
    }

    /// As [`Self::create`], but a link at `path` is replaced itself.
    pub(super) fn at(path: PathBuf, replace: bool, attributes: Attributes, cancel: &Cancel) -> Result<Self> {
        let folder = folder_of(&path);
        if !folder.try_exists()? {
            let message = format!("the folder {} does not exist", folder.display());
            return Err(io::Error::new(io::ErrorKind::NotFound, message).into());
        }
        let replaced = if replace { lock::for_replacing(&path)? } else { None };
        let open = |name: &Path| attributes.options().create_new(true).open(name);
        let start = || Ok(tempfile::Builder::new().prefix(".plypack-").suffix(".part").make_in(folder, open)?);
        Ok(Self { temporary: cancel.watch(start)?, path, replace, replaced, attributes })
    }

    /// Starts a new version of the file `old`, which the caller has locked. It gets the owner and mode of `old`, and
    /// replaces no other file.
    pub(super) fn in_place_of(path: &Path, old: &File, cancel: &Cancel) -> Result<Self> {
        let file = Self::at(path.to_owned(), false, Attributes::exactly(&old.metadata()?), cancel)?;
        Ok(Self { replace: true, replaced: Some(old.try_clone()?), ..file })
    }

    /// As [`Self::finish`] after [`Self::in_place_of`]. Gives the new file, which is locked where the system has
    /// advisory locks.
    pub(super) fn finish_locked(self) -> Result<File> {
        let file = self.handle()?;
        if cfg!(unix) {
            file.lock()?;
        }
        if !self.replaced.as_ref().map_or(Ok(false), |old| leads_to(&self.path, old))? {
            return Err(Error::Refused("it was replaced meanwhile, so nothing is changed".to_owned()));
        }
        self.finish().map(|()| file)
    }

    /// As [`Self::finish`], under a name in the same folder that no file has.
    pub(super) fn finish_as(self, name: &std::ffi::OsStr) -> Result<PathBuf> {
        let path = self.path.with_file_name(name);
        Self { path: path.clone(), replace: false, ..self }.finish().map(|()| path)
    }

    /// Another handle of the file, for a writer that seeks and reads. It fails once the file is cancelled.
    pub(super) fn handle(&self) -> Result<File> {
        Ok(self.temporary.step(|temporary| Some(temporary.as_ref()?.as_file().try_clone()))??)
    }

    /// Puts the file in its place.
    ///
    /// # Errors
    /// As for [`Self::create`].
    pub fn finish(mut self) -> Result<()> {
        if self.replace && !self.replaced.as_ref().map_or(Ok(false), |old| leads_to(&self.path, old))? {
            self.replaced = lock::for_replacing(&self.path)?;
        }
        let place = |temporary: NamedTempFile| {
            self.attributes.set_access(temporary.as_file());
            self.attributes.set_date(temporary.as_file());
            sync::all(temporary.as_file())?;
            let placed = if self.replace {
                rename_over(temporary.into_temp_path(), &self.path)
            } else {
                // Some file systems can neither link nor rename without replacing.
                temporary.persist_noclobber(&self.path).map(drop).or_else(|failed| {
                    match fs::symlink_metadata(&self.path) {
                        Ok(_) => Err(failed.error),
                        Err(_) => rename_over(failed.file.into_temp_path(), &self.path),
                    }
                })
            };
            placed.and_then(|()| sync::name(&self.path))
        };
        self.temporary
            .step(|temporary| temporary.take().map(place))?
            .map_err(|error| if error.kind() == io::ErrorKind::AlreadyExists { Error::Exists } else { error.into() })
    }
}

/// Gives a temporary file the name `path`. A file of that name is replaced, also while it is open, as it is for its lock.
/// `TempPath::persist` cannot do that on Windows.
fn rename_over(mut new: TempPath, path: &Path) -> io::Result<()> {
    // Windows also denies the replacing of a read-only file, and that is heeded.
    let is_writable = || path.metadata().is_ok_and(|found| found.is_file() && !found.permissions().readonly());
    match fs::rename(&new, path) {
        Err(error) if cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied && is_writable() => {
            rename_in_two_steps(&new, path)?
        }
        renamed => renamed?,
    }
    new.disable_cleanup(true);
    Ok(())
}

/// On FAT, many shares and Wine, an open file can be renamed but not replaced. So the old file first moves aside, to a
/// name that ends in `.replaced`. It stays there only if the program is killed between the two steps.
fn rename_in_two_steps(new: &Path, path: &Path) -> io::Result<()> {
    let mut name = path.file_name().unwrap_or_default().to_owned();
    name.push(".");
    let mut names = tempfile::Builder::new();
    names.prefix(&name).suffix(".replaced").disable_cleanup(true);
    let old = names.make_in(folder_of(path), |aside| fs::rename(path, aside))?.into_temp_path();
    match fs::rename(new, path) {
        // The new file is in its place, whether or not the old one can be removed.
        Ok(()) => fs::remove_file(&old).or(Ok(())),
        Err(error) if fs::rename(&old, path).is_ok() => Err(error),
        Err(error) => Err(io::Error::other(format!("{error}; the old file is now {}", old.display()))),
    }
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
