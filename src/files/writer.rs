//! Writes games one by one to a new archive or to the end of an old one, wholly or not at all.

use std::fs::File;
use std::io::Seek;
use std::path::{Path, PathBuf};

use super::names::target_of;
use super::{Attributes, Cancel, OutputFile, append_with, refuse_pgn_name};
use crate::archive::{Compressor, Options, Summary};
use crate::batch;
use crate::codec::Level;
use crate::error::{Error, Result};
use crate::game::Depth;
use crate::input::Input;
use crate::pgn::{Chunk, Holds};

enum Target {
    New(Compressor<OutputFile>),
    /// The games wait in a temporary archive, so that the real one is locked only while they are added.
    Appended(Compressor<File>, Options),
}

/// Writes games to an archive's file. Until [`Self::finish`], a new file is not there and an old one is unchanged.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("games.plp");
/// let mut writer = plypack::Writer::create(&path, false, &Default::default())?;
/// writer.write(b"1. e4 e5")?;
/// writer.write(b"1. d4 d5")?;
/// assert_eq!(writer.finish(&Default::default())?.games, 2);
/// # Ok::<(), plypack::Error>(())
/// ```
pub struct Writer {
    path: PathBuf,
    target: Target,
}

impl Writer {
    /// Starts a new archive.
    ///
    /// # Errors
    /// As for [`OutputFile::create`], and [`Error::Refused`] for a name that ends in `.pgn`.
    pub fn create(path: impl AsRef<Path>, replace: bool, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        refuse_pgn_name(path)?;
        let file = OutputFile::create(path, replace, Attributes::default(), &Cancel::default())
            .map_err(|error| error.in_file(path))?;
        Ok(Self { path: path.to_owned(), target: Target::New(Compressor::new(file, options)) })
    }

    /// Starts a writer that appends to an archive, or creates it if there is none.
    ///
    /// # Errors
    /// As for [`Archive::open`](crate::Archive::open) if a file is there, and otherwise as for [`Self::create`].
    pub fn append(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        if path.metadata().is_ok_and(|found| found.len() > 0) {
            crate::container::Archive::open(path).map(drop)
        } else {
            refuse_pgn_name(path)
        }?;
        let waiting = Compressor::new(tempfile::tempfile()?, &Options::default().level(Level::Fast).threads(1));
        Ok(Self { path: path.to_owned(), target: Target::Appended(waiting, options.clone()) })
    }

    /// Adds the games of some PGN, and gives how many those are. None of them runs on into what is written next.
    ///
    /// # Errors
    /// [`Error::Refused`] for text that is not blank but holds no game, which leaves the writer as it was;
    /// [`Error::Io`].
    pub fn write(&mut self, pgn: &[u8]) -> Result<u64> {
        let chunk = Chunk::new(pgn.to_vec(), Holds::Pgn);
        let (findings, batch) = batch::read_text(&chunk, Depth::Tags, true);
        if !findings.blank && !findings.is_chess {
            return Err(Error::Refused(format!(
                "the text holds no game{}",
                findings.seems.map_or(String::new(), |why| format!(", because {why}"))
            )));
        }
        for text in batch.games.iter().filter_map(|place| pgn.get(place.text.clone()?)) {
            match &mut self.target {
                Target::New(compressor) => compressor.add_game(text),
                Target::Appended(compressor, _) => compressor.add_game(text),
            }?;
        }
        Ok(findings.games)
    }

    /// For a writer that was never finished: keeps its games in a new archive, `NAME.unclosed-1.plp` or the next number
    /// that is free, and gives its path. They may be only some of those that were meant, so `NAME` stays as it is.
    ///
    /// # Errors
    /// As for [`OutputFile::finish`].
    pub fn set_aside(self) -> Result<PathBuf> {
        let target = target_of(&self.path)?;
        let mut paths = (1..=u32::MAX).map(|number| target.with_extension(format!("unclosed-{number}.plp")));
        let path = paths.find(|path| path.symlink_metadata().is_err()).ok_or(Error::Exists)?;
        let file = match self.target {
            Target::New(compressor) => compressor.finish()?.0,
            Target::Appended(compressor, _) => {
                let mut waiting = compressor.finish()?.0;
                let mut file = OutputFile::create(&path, false, Attributes::of(target.metadata()), &Cancel::default())?;
                waiting.rewind()?;
                std::io::copy(&mut waiting, &mut file)?;
                file
            }
        };
        file.finish_as(path.file_name().unwrap_or_default())
    }

    /// Gives the new archive its name, or appends the games to the old one. `cancel` can stop an append and undo it.
    ///
    /// # Errors
    /// As for [`OutputFile::finish`] or [`append`](crate::append).
    pub fn finish(self, cancel: &Cancel) -> Result<Summary> {
        match self.target {
            Target::New(compressor) => compressor
                .finish()
                .and_then(|(file, summary)| file.finish().map(|()| summary))
                .map_err(|error| error.in_file(self.path)),
            Target::Appended(compressor, options) => {
                let (mut file, summary) = compressor.finish()?;
                if let Some(failure) = summary.warnings.iter().find(|warning| warning.is_failed_check()) {
                    return Err(Error::Refused(format!("{failure}; nothing is added")).in_file(self.path));
                }
                if summary.games == 0 && self.path.exists() {
                    return Ok(summary);
                }
                file.rewind()?;
                append_with(
                    &self.path,
                    (summary.games > 0).then(|| Ok(Input::new(file))),
                    &options,
                    Attributes::default(),
                    cancel,
                )
            }
        }
    }
}
