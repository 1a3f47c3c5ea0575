//! The file beside an archive in which a follower notes how far it came. `docs/format.md` gives its bytes.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::Identity;
use crate::container::{TRAILER_BYTES, add_trailer, has_trailer};
use crate::error::{Error, Result};
use crate::files::append::Mark;
use crate::files::names::{folder_of, target_of};
use crate::files::{Attributes, Contents, refuse_link, try_open};

#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    /// The offset up to which the followed file has been added or skipped. `fingerprint` is that of the file up to
    /// there.
    pub(super) end: u64,
    pub(super) fingerprint: u64,
    pub(super) proof: Proof,
}

/// What shows that an archive is still the one that the note is about.
#[derive(Clone, Copy, Debug)]
pub(super) enum Proof {
    /// The archive starts with the blocks of this mark.
    Blocks(Mark),
    /// Only in notes of format 2: the archive's text from `place` on equals the followed file's from `start` to the
    /// note's `end`.
    Text { start: u64, place: u64 },
}

/// The size of a note: five numbers and a trailer. The digests of edited games may follow, with a trailer of their own.
const NOTE_BYTES: usize = 5 * 8 + TRAILER_BYTES;

/// The open file of a note. A follower keeps it locked, which keeps a second follower of the same file out.
#[derive(Debug)]
pub(super) struct NoteFile {
    pub(super) path: PathBuf,
    file: File,
}

impl NoteFile {
    pub(super) fn open(archive: &Path, followed: &Path) -> Result<Self> {
        // The note is named after the followed file's name without its folder, so that the file and the archive may be
        // moved.
        let name = crc32fast::hash(target_of(followed)?.file_name().unwrap_or_default().as_encoded_bytes());
        let path = target_of(archive)?.with_added_extension(format!("follow-{name:08x}"));
        refuse_link(&path)?;
        let in_use = || Error::Refused("a file of this name is being followed into the archive already".to_owned());
        let file = try_open(&path, Attributes::default()).map_err(|error| Error::from(error).in_file(&path))?;
        let mut note_file = Self { file: file.ok_or_else(|| in_use().in_file(followed))?, path };
        note_file.read().map(|_| note_file)
    }

    /// The note, and the digests of the games past it that an edit has changed or deleted.
    pub(super) fn read(&mut self) -> Result<(Option<Note>, Vec<u64>)> {
        let mut bytes = Vec::new();
        self.file.rewind().and_then(|()| Read::take(&self.file, NOTE_BYTES as u64).read_to_end(&mut bytes))?;
        let note = self.parse(&bytes)?;
        bytes.clear();
        self.file.read_to_end(&mut bytes)?;
        // A list that is not whole is from an edit that was killed, and so has changed nothing.
        let digests = if has_trailer(&bytes) { &bytes[..bytes.len() - TRAILER_BYTES] } else { &[] };
        Ok((note, numbers(digests)))
    }

    fn parse(&self, bytes: &[u8]) -> Result<Option<Note>> {
        match numbers(bytes)[..] {
            // After a power cut, a new file may have its length but not its bytes.
            _ if bytes.iter().all(|&byte| byte == 0) => Ok(None),
            [end, fingerprint, blocks, games, digest, _] if has_trailer(bytes) => {
                Ok(Some(Note { end, fingerprint, proof: Proof::Blocks(Mark { blocks, games, digest }) }))
            }
            [start, end, fingerprint, place, _] if has_trailer(bytes) => {
                Ok(Some(Note { end, fingerprint, proof: Proof::Text { start, place } }))
            }
            _ => Err(Error::Refused("this is no follower's note, or it is damaged; move it away".to_owned())
                .in_file(&self.path)),
        }
    }

    /// Writes the note and the digests of edited games. It does not sync them: after a power cut, an older note only
    /// means that more of the archive is read.
    pub(super) fn write(&mut self, Note { end, fingerprint, proof }: Note, edited: &[u64]) -> Result<()> {
        let Proof::Blocks(Mark { blocks, games, digest }) = proof else { return Ok(()) };
        let mut bytes = [end, fingerprint, blocks, games, digest].map(u64::to_le_bytes).concat();
        add_trailer(&mut bytes, 0);
        if !edited.is_empty() {
            bytes.extend(edited.iter().flat_map(|digest| digest.to_le_bytes()));
            add_trailer(&mut bytes, NOTE_BYTES);
        }
        let written = self.file.rewind().and_then(|()| self.file.write_all(&bytes));
        written
            .and_then(|()| self.file.set_len(bytes.len() as u64))
            .map_err(|error| Error::from(error).in_file(&self.path))
    }

    pub(super) fn clear(&mut self) -> Result<()> {
        self.file.set_len(0).map_err(|error| Error::from(error).in_file(&self.path))
    }
}

fn numbers(bytes: &[u8]) -> Vec<u64> {
    bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
}

/// A note beside an archive.
struct FoundNote {
    file: NoteFile,
    note: Note,
    /// The note's mark, or `None` if the archive no longer starts with those blocks. Then any of the archive's games
    /// may have come from this follower.
    mark: Option<Mark>,
    edited: Vec<u64>,
}

/// The notes beside an archive.
#[derive(Default)]
pub(in crate::files) struct Notes(Vec<FoundNote>);

impl Notes {
    /// Reads the notes of all followers of an archive, which the caller has locked. The notes themselves are not locked
    /// here: a running follower keeps its own lock, and reads its note again when it finds the archive changed.
    pub(in crate::files) fn of(archive: &Path, contents: &Contents) -> Self {
        let prefix = archive.with_added_extension("follow-").file_name().unwrap_or_default().to_owned();
        let read = |entry: std::fs::DirEntry| {
            let path = entry.path();
            let name = entry.file_name();
            let is_note =
                name.as_encoded_bytes().strip_prefix(prefix.as_encoded_bytes()).is_some_and(|rest| rest.len() == 8);
            (is_note && entry.file_type().ok()?.is_file()).then_some(())?;
            let mut file = NoteFile { file: File::options().read(true).write(true).open(&path).ok()?, path };
            let (note, edited) = file.read().ok()?;
            let note = note.unwrap_or(Note { end: 0, fingerprint: 0, proof: Proof::Blocks(Mark::default()) });
            let Proof::Blocks(mark) = note.proof else { return None };
            Some(FoundNote { file, note, mark: contents.starts_as(mark).then_some(mark), edited })
        };
        Self(folder_of(archive).read_dir().into_iter().flatten().flatten().filter_map(read).collect())
    }

    pub(in crate::files) fn bounds(&self) -> Vec<u64> {
        self.0.iter().filter_map(|found| Some(found.mark?.blocks)).collect()
    }

    /// The index of the first game that a follower may have added without noting it, before it was killed.
    pub(in crate::files) fn first_unnoted_game(&self) -> u64 {
        self.0.iter().map(|found| found.mark.unwrap_or_default().games).min().unwrap_or(u64::MAX)
    }

    /// Takes the index and former identity of each game that an edit changes or deletes, and adds it to the notes that
    /// do not cover that game yet, so that no follower adds it again. This comes before the edit takes effect.
    pub(in crate::files) fn add_edited_games(&mut self, games: &[(u64, Identity)]) -> Result<()> {
        for FoundNote { file, note, mark, edited } in &mut self.0 {
            let before = edited.len();
            edited.extend(
                games
                    .iter()
                    .filter(|(index, _)| *index >= mark.unwrap_or_default().games)
                    .map(|(_, game)| game.digest()),
            );
            if edited.len() > before {
                file.write(*note, edited)?;
                crate::files::sync::all(&file.file)?;
            }
        }
        Ok(())
    }

    /// Rewrites the notes to fit the edited archive. `counts` pairs counts of old blocks with the counts of new blocks
    /// that they have become. Where this fails, a follower finds its place from the games themselves.
    pub(in crate::files) fn carry_over(self, archive: &File, counts: &[[u64; 2]]) {
        let mut contents = Contents::default();
        let mut update = || contents.update(&mut archive.try_clone()?, archive.metadata()?.len());
        if self.0.is_empty() || update().is_err() {
            return;
        }
        for FoundNote { mut file, note, mark: old, edited } in self.0 {
            let new = [[0, 0]]
                .iter()
                .chain(counts)
                .find(|counts| old.is_some_and(|old| counts[0] == old.blocks))
                .and_then(|counts| contents.mark_after(counts[1]));
            let _ = new.map(|mark| file.write(Note { proof: Proof::Blocks(mark), ..note }, &edited));
        }
    }
}
