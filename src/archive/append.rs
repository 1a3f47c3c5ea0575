//! Adds a member to an archive, so that being killed at any moment loses nothing that was there.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::block::Settings;
use super::compress::write_member;
use super::file::{note, note_path, sound_length};
use super::input::Input;
use super::member::Blocks;
use super::options::Options;
use super::seekable::{Archive, read_indices};
use super::summary::Summary;
use crate::{Error, Result};

/// Adds the games of `inputs` to an archive, or to a new one. It waits for other writers, and adds
/// either all of the games or none.
///
/// # Errors
/// As for [`compress_all`](crate::compress_all), and [`Error::Damaged`] or [`Error::NotAnArchive`]
/// if the file does not end as an archive does. It is left as it is then.
pub fn append<'a>(
    archive: impl AsRef<Path>,
    inputs: impl IntoIterator<Item = Result<Input<'a>>>,
    options: &Options,
) -> Result<Summary> {
    let path = archive.as_ref();
    Appender::open(path).and_then(|appender| appender.append(inputs.into_iter(), options)).map_err(
        |error| match error {
            Error::Refused(_) => error,
            _ => error.in_file(path),
        },
    )
}

/// An archive that is locked for writing, and ends soundly.
pub(crate) struct Appender {
    file: File,
    path: PathBuf,
    pub(crate) length: u64,
    pub(crate) games: u64,
    settings: Option<Settings>,
}

impl Appender {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let mut file = lock(path)?;
        let found = file.metadata()?.len();
        let length = sound_length(&mut file, path, found)?;
        let indices = read_indices(&mut file, 0..length)?;
        if length < found {
            file.set_len(length)?;
            file.sync_all()?;
        }
        let (games, settings) =
            (indices.iter().map(|(_, index)| index.games()).sum(), indices.last().map(|(_, index)| index.settings));
        Ok(Self { file, path: path.to_owned(), length, games, settings })
    }

    /// The text of the block at `offset`, if a member starts there.
    pub(crate) fn text_at(&mut self, offset: u64) -> Option<Vec<u8>> {
        self.file.seek(SeekFrom::Start(offset)).ok()?;
        let block = Blocks::new(Read::by_ref(&mut self.file)).next_block().ok()??;
        block.text().ok().map(|(text, _)| text)
    }

    /// The text of the last block.
    pub(crate) fn last_text(&mut self) -> Result<Vec<u8>> {
        if self.length == 0 {
            return Ok(Vec::new());
        }
        let archive = Archive::from_reader(self.file.try_clone()?)?;
        archive.blocks().checked_sub(1).map_or(Ok(Vec::new()), |last| Ok(archive.block(last)?.text()?.0))
    }

    pub(crate) fn append<'a>(
        mut self,
        inputs: impl Iterator<Item = Result<Input<'a>>>,
        options: &Options,
    ) -> Result<Summary> {
        let note_path = note_path(&self.path);
        let write = || {
            let mut note_file = File::create(&note_path)?;
            note_file.write_all(&note(&mut self.file, self.length)?)?;
            note_file.sync_all()?;
            sync_folder(&note_path)?;
            self.file.seek(SeekFrom::Start(self.length))?;
            let summary = write_member(inputs, &mut self.file, options, self.settings)?;
            self.file.sync_all()?;
            Ok(summary)
        };
        let written = write();
        if written.is_err() {
            self.file.set_len(self.length)?;
            self.file.sync_all()?;
            if self.length == 0 {
                fs::remove_file(&self.path)?;
            }
        }
        // A note that stays behind is harmless: it counts only while the archive's end is torn.
        let _ = fs::remove_file(&note_path);
        written
    }
}

/// Opens or creates a file and waits for its lock. Its last holder may have removed it.
fn lock(path: &Path) -> io::Result<File> {
    loop {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        file.lock()?;
        if names_file(path, &file)? {
            return Ok(file);
        }
    }
}

/// Whether `path` still leads to `file`.
pub(crate) fn names_file(path: &Path, file: &File) -> io::Result<bool> {
    Ok(Handle::from_path(path).ok() == Some(Handle::from_file(file.try_clone()?)?))
}

/// Makes a new file's name as durable as its contents. Only Unix can sync a folder.
pub(crate) fn sync_folder(path: &Path) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
