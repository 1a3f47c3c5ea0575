//! The file beside an archive in which a follower notes how far it came. `docs/format.md` gives its bytes.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::container::{add_trailer, has_trailer};
use crate::files::append::Mark;
use crate::files::names::{folder_of, target_of};
use crate::files::{Attributes, Contents, refuse_link, try_open};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    /// How much of the followed file has been dealt with, and the fingerprint of that.
    pub(super) end: u64,
    pub(super) fingerprint: u64,
    pub(super) proof: Proof,
}

/// What shows that an archive is still the one that the note is about.
#[derive(Clone, Copy, Debug)]
pub(super) enum Proof {
    /// It starts with these blocks.
    Blocks(Mark),
    /// In the notes of format 2: its text from `place` on is that of the file from `start` to the note's end.
    Text { start: u64, place: u64 },
}

/// It is locked, which keeps a second follower of the same file out.
#[derive(Debug)]
pub(super) struct NoteFile {
    pub(super) path: PathBuf,
    file: File,
}

impl NoteFile {
    pub(super) fn open(archive: &Path, followed: &Path) -> Result<Self> {
        // By its name alone, so that both may move to another folder.
        let name = crc32fast::hash(target_of(followed)?.file_name().unwrap_or_default().as_encoded_bytes());
        let path = target_of(archive)?.with_added_extension(format!("follow-{name:08x}"));
        refuse_link(&path)?;
        let in_use = || Error::Refused("a file of this name is being followed into the archive already".to_owned());
        let file = try_open(&path, Attributes::default()).map_err(|error| Error::from(error).in_file(&path))?;
        let mut note_file = Self { file: file.ok_or_else(|| in_use().in_file(followed))?, path };
        note_file.read().map(|_| note_file)
    }

    pub(super) fn read(&mut self) -> Result<Option<Note>> {
        let mut bytes = Vec::new();
        self.file.rewind().and_then(|()| Read::take(&self.file, 64).read_to_end(&mut bytes))?;
        let numbers: Vec<_> = bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
        match numbers[..] {
            // After a power cut, a new file may have its length but not its bytes.
            _ if bytes.iter().all(|&byte| byte == 0) && bytes.len() < 64 => Ok(None),
            [end, fingerprint, blocks, games, digest, _] if has_trailer(&bytes) => {
                Ok(Some(Note { end, fingerprint, proof: Proof::Blocks(Mark { blocks, games, digest }) }))
            }
            [start, end, fingerprint, place, _] if has_trailer(&bytes) => {
                Ok(Some(Note { end, fingerprint, proof: Proof::Text { start, place } }))
            }
            _ => Err(Error::Refused("this is no follower's note, or it is damaged; move it away".to_owned())
                .in_file(&self.path)),
        }
    }

    /// It is not synced: after a power cut, an older note only means that more of the archive is read.
    pub(super) fn write(&mut self, Note { end, fingerprint, proof }: Note) -> Result<()> {
        let Proof::Blocks(Mark { blocks, games, digest }) = proof else { return Ok(()) };
        let mut bytes = [end, fingerprint, blocks, games, digest].map(u64::to_le_bytes).concat();
        add_trailer(&mut bytes, 0);
        self.file
            .rewind()
            .and_then(|()| self.file.write_all(&bytes))
            .map_err(|error| Error::from(error).in_file(&self.path))
    }
}

/// The notes beside an archive that hold for it, with how many of its blocks each is about.
#[derive(Default)]
pub(in crate::files) struct Notes(Vec<(NoteFile, Note, u64)>);

impl Notes {
    /// The archive is locked. A follower that is running keeps its own lock on its note, and reads the note again when
    /// it finds the archive changed.
    pub(in crate::files) fn of(archive: &Path, contents: &Contents) -> Self {
        let prefix = archive.with_added_extension("follow-").file_name().unwrap_or_default().to_owned();
        let read = |entry: std::fs::DirEntry| {
            let (path, name) = (entry.path(), entry.file_name());
            let is_note =
                name.as_encoded_bytes().strip_prefix(prefix.as_encoded_bytes()).is_some_and(|rest| rest.len() == 8);
            (is_note && entry.file_type().ok()?.is_file()).then_some(())?;
            let mut file = NoteFile { file: File::options().read(true).write(true).open(&path).ok()?, path };
            let note @ Note { proof: Proof::Blocks(mark), .. } = file.read().ok()?? else { return None };
            contents.starts_as(mark).then_some((file, note, mark.blocks))
        };
        Self(folder_of(archive).read_dir().into_iter().flatten().flatten().filter_map(read).collect())
    }

    pub(in crate::files) fn bounds(&self) -> Vec<u64> {
        self.0.iter().map(|&(.., blocks)| blocks).collect()
    }

    /// Makes them hold for the archive's new state. `counts` are pairs of old blocks and of the new ones that those have become.
    /// Where this fails, a follower finds its place from the games themselves.
    pub(in crate::files) fn carry_over(self, archive: &File, counts: &[[u64; 2]]) {
        let mut contents = Contents::default();
        let mut update = || contents.update(&mut archive.try_clone()?, archive.metadata()?.len());
        if self.0.is_empty() || update().is_err() {
            return;
        }
        for (mut file, note, old) in self.0 {
            let new = [[0, 0]]
                .iter()
                .chain(counts)
                .find(|counts| counts[0] == old)
                .and_then(|counts| contents.mark_after(counts[1]));
            let _ = new.map(|mark| file.write(Note { proof: Proof::Blocks(mark), ..note }));
        }
    }
}
