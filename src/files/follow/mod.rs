//! Adds the games of a growing file to an archive, each exactly once.
//!
//! What the archive holds decides where a follower goes on. A note beside the archive saves reading all of it again,
//! and tells the games that someone took out of the archive from those that never arrived.

mod growing;
mod identity;
mod note;
mod place;

use std::collections::VecDeque;
use std::path::PathBuf;

use super::append::Mark;
use super::{Appender, Attributes, Cancel, Contents};
use crate::archive::{Options, Summary};
use crate::error::{Error, Result};
use crate::pgn::{Chunk, Holds};
use crate::warning::{Warning, WarningKind};
use growing::GrowingFile;
pub(super) use identity::Identity;
pub(super) use note::Notes;
use note::{Note, NoteFile, Proof};

/// Follows a PGN file that a program is writing, such as an engine match's.
#[derive(Debug)]
pub struct Follower {
    archive: PathBuf,
    file: GrowingFile,
    note_file: NoteFile,
    /// How much of the followed file has been added or skipped so far.
    note: Option<Note>,
    /// For each of the file's next games, whether the archive has it already.
    present: VecDeque<bool>,
    contents: Contents,
    options: Options,
    cancel: Cancel,
    warnings: Vec<Warning>,
}

impl Follower {
    /// Finds out which of the file's games the archive has.
    ///
    /// # Errors
    /// [`Error::Refused`] if another follows the file, if the file is not the one that was followed, or if the archive
    /// holds its games with other tags; and as for [`append`](crate::append).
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
        let file = GrowingFile::open(&path).map_err(|error| error.in_file(&path))?;
        let is_new = !archive.metadata().is_ok_and(|found| found.len() > 0);
        if is_new {
            super::refuse_pgn_name(&archive)?;
        }
        let mut note_file = NoteFile::open(&archive, &path)?;
        if is_new {
            note_file.clear()?;
        }
        let note = note_file.read()?.0;
        let options = options.clone();
        let cancel = cancel.clone();
        let (present, contents, warnings) = Default::default();
        let mut follower = Self { archive, file, note_file, note, present, contents, options, cancel, warnings };
        follower.check_file()?;
        if !is_new {
            follower.with_archive(|follower, mut archive| follower.find_place(&mut archive))?;
        }
        Ok(follower)
    }

    /// What a user should be told about the games that are not added, since the last call.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings)
    }

    /// Adds the games that have been finished since the last call, at most 16 MiB of them. `None` if there are none.
    ///
    /// # Errors
    /// As for [`Self::open`].
    pub fn poll(&mut self) -> Result<Option<Summary>> {
        self.check_file()?;
        while !self.file.finished_games(self.done())?.1.is_empty() {
            if let added @ Some(_) = self.with_archive(Self::add)? {
                return Ok(added);
            }
        }
        Ok(None)
    }

    fn done(&self) -> u64 {
        self.note.map_or(0, |note| note.end)
    }

    fn check_file(&self) -> Result<()> {
        let Some(change) = self.file.change(self.note.map(|note| (note.end, note.fingerprint)))? else { return Ok(()) };
        Err(self.refusal(&format!("the file has {change} since it was followed")))
    }

    fn refusal(&self, what: &str) -> Error {
        let note = self.note_file.path.display();
        Error::Refused(format!("{what}; to add the games that the archive lacks, delete {note}"))
            .in_file(&self.file.path)
    }

    /// Runs `job` with the archive locked.
    fn with_archive<T>(&mut self, job: impl FnOnce(&mut Self, Appender) -> Result<T>) -> Result<T> {
        let mut contents = std::mem::take(&mut self.contents);
        let path = self.archive.clone();
        let done = Appender::open(&path, Attributes::of(self.file.path.metadata()), &mut contents)
            .and_then(|archive| job(self, archive));
        self.contents = contents;
        done.map_err(|error| error.in_file(path))
    }

    fn find_place(&mut self, archive: &mut Appender) -> Result<()> {
        // An edit rewrites the note along with the archive.
        let (note, edited) = self.note_file.read()?;
        self.note = note.or(self.note);
        let Some(place) = place::find(&self.file, self.note, &edited, archive, self.options.threads)? else {
            return Err(
                self.refusal("the archive has the games that were added, but with other tags, so they may be others")
            );
        };

        let kinds = [
            (place.removed > 0).then_some(WarningKind::RemovedGames(place.removed)),
            (place.held > 0).then_some(WarningKind::PresentGames(place.held)),
        ];
        self.warnings.extend(kinds.into_iter().flatten().map(|kind| Warning::about(&self.file.path, kind)));
        self.present = place.present;
        self.advance(place.end, archive.contents.mark())
    }

    /// Records that the followed file has been added or skipped up to the offset `end`, and that the archive then had
    /// this mark.
    fn advance(&mut self, end: u64, mark: Mark) -> Result<()> {
        let note = Note { end, fingerprint: self.file.fingerprint(end)?, proof: Proof::Blocks(mark) };
        self.note = Some(note);
        // While the archive already has some of the file's next games, the note is not saved: a follower that started
        // from it would not look for those games in the archive.
        if self.present.contains(&true) { Ok(()) } else { self.note_file.write(note, &[]) }
    }

    /// Appends the file's next finished games, except those that the archive has. `None` if it had all of them.
    fn add(&mut self, mut archive: Appender) -> Result<Option<Summary>> {
        if !matches!(self.note, Some(Note { proof: Proof::Blocks(mark), .. }) if archive.contents.starts_as(mark)) {
            self.find_place(&mut archive)?;
        }
        let (text, games) = self.file.finished_games(self.done())?;
        let mut start = 0;
        let mut ends = Vec::new();
        let mut new = Vec::new();
        for (place, &(end, _)) in games.iter().enumerate() {
            if self.present.get(place) != Some(&true) {
                new.extend_from_slice(&text[start..end]);
                ends.push(new.len());
            }
            start = end;
        }
        let mut added = None;
        let mut mark = archive.contents.mark();
        // Keeps the archive locked until the note is written, so that no edit comes between the games and their note.
        let _lock = archive.file().try_clone()?;
        if !ends.is_empty() {
            let (summary, after) =
                archive.append_games(Chunk::new(new, Holds::Games(ends)), &self.options, &self.cancel)?;
            added = Some(summary);
            mark = after;
        }
        self.present.drain(..games.len().min(self.present.len()));
        self.advance(self.done() + start as u64, mark).map(|()| added)
    }
}
