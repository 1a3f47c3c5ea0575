//! Adds the games of a growing file to an archive, each exactly once.
//!
//! Before each append, a file beside the archive notes which bytes are going where in the archive's
//! text. After a kill, a look there tells whether they arrived. Repacking leaves such offsets as they are.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;

use same_file::Handle;

use super::{Appender, Attributes, Cancel, Contents, try_open};
use crate::archive::{add_trailer, has_trailer};
use crate::game::{Cause, TerminationMarker};
use crate::pgn::{Fitter, MAX_CHUNK_BYTES, Reader};
use crate::{Error, Input, Options, Result, Summary};

/// So many bytes at a file's start and before an offset tell it from another.
const TELLING_BYTES: u64 = 4096;

/// Follows a PGN file that a program is writing, such as an engine match's.
#[derive(Debug)]
pub struct Follower {
    archive: PathBuf,
    path: PathBuf,
    file: File,
    progress: File,
    progress_path: PathBuf,
    /// How much of the file is in the archive, and the fingerprint of that.
    done: (u64, u64),
    contents: Contents,
    options: Options,
    cancel: Cancel,
}

impl Follower {
    /// Goes on where an earlier follower of this file and archive stopped.
    ///
    /// # Errors
    /// [`Error::Refused`] if another follows the file, or either file is not the one that was followed; and as for [`append`](crate::append).
    pub fn open(
        archive: impl Into<PathBuf>,
        file: impl Into<PathBuf>,
        options: &Options,
        cancel: &Cancel,
    ) -> Result<Self> {
        let (archive, path): (PathBuf, PathBuf) = (archive.into(), file.into());
        if path.exists() && !path.is_file() || same_file::is_same_file(&archive, &path).unwrap_or(false) {
            return Err(Error::Invalid("only an ordinary file of PGN can be followed".to_owned()).in_file(path));
        }
        let file = File::open(&path).map_err(|error| Error::from(error).in_file(&path))?;
        // By its name alone, so that both may move to another folder.
        let name = crc32fast::hash(path.file_name().unwrap_or_default().as_encoded_bytes());
        let progress_path = archive.with_added_extension(format!("follow-{name:08x}"));
        let progress = try_open(&progress_path, Attributes::default())
            .map_err(|error| Error::from(error).in_file(&progress_path))?;
        let progress = progress.ok_or_else(|| {
            Error::Refused("a file of this name is being followed into the archive already".to_owned()).in_file(&path)
        })?;
        let (options, cancel) = (options.clone().raw(true), cancel.clone());
        let mut follower = Self {
            archive,
            path,
            file,
            progress,
            progress_path,
            done: (0, 0),
            contents: Contents::default(),
            options,
            cancel,
        };
        let done = follower.resume().map_err(|error| error.in_file(&follower.archive))?;
        follower.done = (done, follower.fingerprint(done)?);
        Ok(follower)
    }

    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (&self.file, Vec::new());
        file.seek(SeekFrom::Start(range.start))?;
        file.take(range.end.saturating_sub(range.start)).read_to_end(&mut bytes).map(|_| bytes)
    }

    fn fingerprint(&self, end: u64) -> io::Result<u64> {
        Ok(crc32fast::hash(
            &[self.read(0..end.min(TELLING_BYTES))?, self.read(end.saturating_sub(TELLING_BYTES)..end)?].concat(),
        )
        .into())
    }

    fn refusal(&self, what: &str) -> Error {
        Error::Refused(format!("{what}; to add the file's games as new ones, delete {}", self.progress_path.display()))
            .in_file(&self.path)
    }

    fn check(&self, (end, fingerprint): (u64, u64)) -> Result<()> {
        if self.file.metadata()?.len() < end {
            Err(self.refusal("the file has shrunk since it was followed"))
        } else if self.fingerprint(end)? != fingerprint
            || Handle::from_path(&self.path).ok() != Some(Handle::from_file(self.file.try_clone()?)?)
        {
            Err(self.refusal("the file has been replaced since it was followed"))
        } else {
            Ok(())
        }
    }

    /// How much of the file the archive has.
    fn resume(&mut self) -> Result<u64> {
        let mut noted = Vec::new();
        self.progress.read_to_end(&mut noted)?;
        if !self.archive.metadata().is_ok_and(|found| found.len() > 0) {
            return Ok(0);
        }
        let mut contents = Contents::default();
        let mut archive = Appender::open(&self.archive, Attributes::default(), &mut contents)?;
        let total = archive.text_bytes()?;
        // Whether the archive's text from `at` on is these bytes of the file.
        let mut holds = |mut at: u64, mut range: Range<u64>| -> Result<bool> {
            while !range.is_empty() {
                let mut text = archive.text_from(at)?;
                text.truncate((range.end - range.start).try_into().unwrap_or(usize::MAX));
                if text.is_empty() || self.read(range.start..range.start + text.len() as u64)? != text {
                    return Ok(false);
                }
                (at, range.start) = (at + text.len() as u64, range.start + text.len() as u64);
            }
            Ok(true)
        };
        let [start, end, fingerprint, place] = match noted.as_chunks().0 {
            // An archive that was made of the file's start has that much.
            [] => return Ok(if holds(0, 0..total)? { total } else { 0 }),
            &[start, end, fingerprint, place, _] if has_trailer(&noted) => {
                [start, end, fingerprint, place].map(u64::from_le_bytes)
            }
            _ => return Err(self.refusal("the record of how far it was followed is damaged")),
        };
        self.check((end, fingerprint))?;
        if total < place {
            return Err(self.refusal("the archive is not the one that it was followed into"));
        }
        Ok(if holds(place, start..end)? { end } else { start })
    }

    /// Adds the games that have been finished since the last call, at most 16 MiB of them.
    ///
    /// # Errors
    /// [`Error::Refused`] if the file has shrunk or was replaced, and as for [`append`](crate::append).
    pub fn poll(&mut self) -> Result<Option<Summary>> {
        self.check(self.done)?;
        let start = self.done.0;
        let text = self.read(start..start + MAX_CHUNK_BYTES as u64)?;
        let finished = match finished_bytes(&text) {
            0 if text.len() == MAX_CHUNK_BYTES => {
                return Err(Error::Refused(format!("no game ends within the limit of {} MiB", MAX_CHUNK_BYTES >> 20))
                    .in_file(&self.path));
            }
            0 => return Ok(None),
            length => &text[..length],
        };
        let end = start + finished.len() as u64;
        let done = (end, self.fingerprint(end)?);
        let mut add = || {
            let mut archive = Appender::open(&self.archive, Attributes::of(self.file.metadata()), &mut self.contents)?;
            let mut note = [start, end, done.1, archive.text_bytes()?].map(u64::to_le_bytes).concat();
            add_trailer(&mut note, 0);
            self.progress.rewind()?;
            self.progress.write_all(&note)?;
            super::sync::data(&self.progress)?;
            archive.append(std::iter::once(Ok(Input::new(finished).named(&self.path))), &self.options, &self.cancel)
        };
        let summary = add().map_err(|error| error.in_file(&self.archive))?;
        self.done = done;
        Ok(Some(summary))
    }
}

/// How much of `text` is whole games: those that have their result, or that another follows.
fn finished_bytes(text: &[u8]) -> usize {
    let has_whole_result = ["1-0", "0-1", "1/2-1/2", " *"].iter().any(|result| text.ends_with(result.as_bytes()));
    let lines =
        if has_whole_result { text } else { &text[..memchr::memrchr2(b'\n', b'\r', text).map_or(0, |last| last + 1)] };
    let (mut fitter, mut finished, mut start) = (Fitter::default(), 0, 0);
    let mut reader = Reader::new(lines, &mut fitter);
    while let Some(entry) = reader.next() {
        let is_closed = !matches!(entry.game.problem, Some((Cause::UnclosedVariation | Cause::UnclosedComment, _)));
        finished = if entry.game.marker != TerminationMarker::Missing && is_closed { reader.offset } else { start };
        start = reader.offset;
    }
    finished
}
