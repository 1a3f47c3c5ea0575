//! Opens whatever games are read from: files, web addresses, pipes and readers.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use super::snapshot::{Snapshot, SnapshotOfFile};
use crate::container::{Archive, Blocks, MAGIC, Pending, ReadSeek, Settings, may_be_archive};
use crate::error::{Error, Result, address, without_secrets};
use crate::input::{Bytes, Input};
use crate::parallel::locked;
use crate::warning::{Warning, WarningKind};

/// Where games come from. It may hold an archive, or PGN that is plain, in UTF-16 with its mark, or in zstd, bzip2,
/// gzip, xz or a zip. It is opened when it is first read, and from then on has the bytes that it had at that time.
/// Clones share that state.
///
/// ```
/// use plypack::{Database, Source};
///
/// let database = Database::default().source(Source::new("data/sample.pgn"));
/// assert_eq!(database.count(&Default::default())?, 200);
/// # Ok::<(), plypack::Error>(())
/// ```
#[derive(Clone)]
pub struct Source {
    name: PathBuf,
    kind: Arc<Kind>,
    progress: Option<Arc<ProgressFn>>,
}

type ProgressFn = dyn Fn(u64) -> Result<()> + Send + Sync;

enum Kind {
    File(SnapshotOfFile),
    #[cfg(feature = "http")]
    Address {
        address: String,
        remote: Mutex<Option<super::RemoteFile>>,
        /// What [`Source::state`] gave in another process.
        expected: std::sync::OnceLock<(u64, u32)>,
    },
    Seekable(Snapshot, Vec<Warning>),
    /// `None` once it has been read.
    Pipe(Mutex<Option<Box<dyn Read + Send>>>),
}

impl Source {
    /// A source as the command names it: `-` for standard input, an `http://` or `https://` address, or a path.
    pub fn new(name: impl AsRef<Path>) -> Self {
        let name = name.as_ref();
        match address(name) {
            #[cfg(feature = "http")]
            Some(address) => {
                let (remote, expected) = Default::default();
                Self::of(name, Kind::Address { address: address.to_owned(), remote, expected })
            }
            None if name == Path::new("-") => Self::pipe(io::stdin(), "standard input"),
            _ => Self::file(name),
        }
    }

    /// A file, whatever its name looks like.
    pub fn file(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref().to_owned();
        if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return Self::pipe(NamedPipe(path.clone(), None), path);
        }
        Self::of(&path.clone(), Kind::File(SnapshotOfFile::new(path)))
    }

    /// A source that can be read only once, with a name for messages.
    pub fn pipe(reader: impl Read + Send + 'static, name: impl AsRef<Path>) -> Self {
        Self::of(name.as_ref(), Kind::Pipe(Mutex::new(Some(Box::new(reader)))))
    }

    /// All of `reader`, such as a [`std::io::Cursor`], with a name for messages.
    ///
    /// # Errors
    /// [`Error::Io`].
    pub fn seekable(mut reader: impl Read + Seek + Send + 'static, name: impl AsRef<Path>) -> Result<Self> {
        let name = name.as_ref();
        let length = reader.seek(SeekFrom::End(0))?;
        let pending = Pending::before(&mut reader, length)?;
        let warnings = pending.map(|_| Warning::about(name, WarningKind::UnfinishedAppend)).into_iter().collect();
        let snapshot = Snapshot::of_reader(reader, pending.map_or(length, |pending| pending.start));
        Ok(Self::of(name, Kind::Seekable(snapshot, warnings)))
    }

    fn of(name: &Path, kind: Kind) -> Self {
        Self { name: without_secrets(name), kind: Arc::new(kind), progress: None }
    }

    /// Gives it another name, for messages and for the column `source`.
    #[must_use]
    pub fn named(self, name: impl AsRef<Path>) -> Self {
        Self { name: without_secrets(name.as_ref()), ..self }
    }

    /// Has `tell` called with the size of each piece that is read. An error stops the reading.
    #[must_use]
    pub fn progress(self, tell: impl Fn(u64) -> Result<()> + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(tell)), ..self }
    }

    /// For a file or an address that has been opened: its length then, and a checksum of its ends. [`Self::in_state`] takes this.
    pub fn state(&self) -> Option<(u64, u32)> {
        match &*self.kind {
            Kind::File(file) => file.state(),
            #[cfg(feature = "http")]
            Kind::Address { remote, .. } => locked(remote).clone()?.state().ok(),
            _ => None,
        }
    }

    /// Limits a file to the bytes that another process saw. An address whose file has changed since cannot be read.
    /// `state` is what [`Self::state`] gave in that process.
    #[must_use]
    pub fn in_state(self, state: (u64, u32)) -> Self {
        match &*self.kind {
            Kind::File(file) => file.keep_to(state),
            #[cfg(feature = "http")]
            Kind::Address { expected, .. } => _ = expected.set(state),
            _ => {}
        }
        self
    }

    /// Its name in messages. That of an address has no password and no query.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Where it is, if it is a file.
    pub fn path(&self) -> Option<&Path> {
        if let Kind::File(file) = &*self.kind { Some(&file.path) } else { None }
    }

    /// Whether it can be read only once.
    pub fn is_pipe(&self) -> bool {
        matches!(*self.kind, Kind::Pipe(_))
    }

    /// The same source, or for a pipe a temporary copy, which can be read again.
    ///
    /// # Errors
    /// As for [`Self::input`].
    pub fn repeatable(self) -> Result<Self> {
        if !self.is_pipe() {
            return Ok(self);
        }
        let copy = || {
            let mut file = tempfile::tempfile()?;
            let length = io::copy(&mut self.input()?, &mut file)?;
            Self::seekable(Snapshot::of_file(file, length), &self.name)
        };
        copy().map_err(|error| self.explain(error))
    }

    /// Opens it, for [`compress_all`](crate::compress_all), [`append`](crate::append) or
    /// [`decompress`](crate::decompress).
    ///
    /// # Errors
    /// [`Error::Io`], or [`Error::Refused`] for a pipe that has been read or a file that has been rewritten since it
    /// was first opened; within [`Error::File`].
    pub fn input(&self) -> Result<Input<'static>> {
        let (bytes, warnings) = self.open().map_err(|error| error.in_file(&self.name))?;
        let bytes = match (bytes, self.progress.clone()) {
            (bytes, None) => bytes,
            (Bytes::Stream(reader), Some(tell)) => Bytes::Stream(Box::new(Counted(reader, tell))),
            (Bytes::Seekable(reader), Some(tell)) => Bytes::Seekable(Box::new(Counted(reader, tell))),
        };
        let source = self.clone();
        let mut input = Input { bytes, name: Some(self.name.clone()), warnings, reopen: None };
        if !self.is_pipe() {
            input.reopen = Some(Rc::new(move || source.input()));
        }
        Ok(input)
    }

    fn open(&self) -> Result<(Bytes<'static>, Vec<Warning>)> {
        Ok(match &*self.kind {
            Kind::File(file) => {
                file.open().map(|(snapshot, warnings)| (Bytes::Seekable(Box::new(snapshot)), warnings))?
            }
            #[cfg(feature = "http")]
            Kind::Address { address, remote, expected } => {
                let known = locked(remote).clone().map_or_else(|| super::RemoteFile::open(address), Ok)?;
                expected.get().map_or(Ok(()), |&state| known.check_state(state))?;
                let reader = locked(remote).insert(known).reader()?;
                let unfinished =
                    reader.interrupted().then(|| Warning::about(&self.name, WarningKind::UnfinishedAppend));
                (Bytes::Seekable(Box::new(reader)), unfinished.into_iter().collect())
            }
            Kind::Seekable(snapshot, warnings) => (Bytes::Seekable(Box::new(snapshot.clone())), warnings.clone()),
            Kind::Pipe(pipe) => {
                let once = || Error::Refused("a pipe can be read only once".to_owned());
                (Bytes::Stream(locked(pipe).take().ok_or_else(once)?), Vec::new())
            }
        })
    }

    /// Its size in bytes, unless it is a pipe. It opens an address, but no file.
    ///
    /// # Errors
    /// As for [`Self::input`].
    pub fn length(&self) -> Result<Option<u64>> {
        let length = match &*self.kind {
            Kind::File(file) => file.path.metadata().map(|found| Some(found.len())),
            Kind::Pipe(_) => Ok(None),
            _ => self.input()?.bytes.into_seekable().and_then(|mut reader| reader.seek(SeekFrom::End(0))).map(Some),
        };
        length.map_err(|error| self.explain(error.into()))
    }

    /// Opens it as an archive, with the index beside a file or an address. A pipe is copied for that. Also gives what a user should
    /// be told.
    ///
    /// # Errors
    /// As for [`Self::input`] and [`Archive::from_reader`].
    pub fn archive(&self) -> Result<(Archive, Vec<Warning>)> {
        let Input { bytes, warnings, .. } = self.clone().repeatable()?.input()?;
        let archive = bytes.into_seekable().map_err(Error::Io).and_then(|reader| self.archive_of(reader));
        Ok((archive.map_err(|error| self.explain(error))?, warnings))
    }

    pub(super) fn archive_of(&self, reader: Box<dyn ReadSeek + Send>) -> Result<Archive> {
        let archive = Archive::from_reader(reader)?;
        Ok(match &*self.kind {
            Kind::File(file) => archive.with_index_beside(&file.path),
            #[cfg(feature = "http")]
            Kind::Address { remote, .. } => {
                locked(remote).iter().filter_map(super::RemoteFile::index).fold(archive, Archive::with_index_file)
            }
            _ => archive,
        })
    }

    /// If the source is an archive, the settings that a copy of it gets. For a pipe they are those of its first block,
    /// and the bytes that are read for this are put back.
    pub(super) fn settings(&self) -> Result<Option<Settings>> {
        let first = |reader: &mut dyn Read| {
            let mut head = Vec::new();
            reader.take(MAGIC.len() as u64).read_to_end(&mut head).ok().filter(|_| may_be_archive(&head))?;
            // Whoever reads the games will meet any error again.
            Some(Blocks::new(head.chain(reader)).next_block().ok()??.settings)
        };
        match &*self.kind {
            Kind::Pipe(pipe) => Ok(locked(pipe).as_mut().and_then(|reader| {
                let mut kept = Kept(std::mem::replace(reader, Box::new(io::empty())), Vec::new());
                let settings = first(&mut kept);
                *reader = Box::new(io::Cursor::new(kept.1).chain(kept.0));
                settings
            })),
            _ => Ok(first(&mut self.input()?)
                .map(|first| self.archive().ok().and_then(|(archive, _)| archive.settings().ok()?).unwrap_or(first))),
        }
    }

    /// Names the source in an error from reading it. A file that was replaced on its server meanwhile seems damaged,
    /// so this looks again, and says so if that is the cause.
    pub fn explain(&self, error: Error) -> Error {
        match &*self.kind {
            #[cfg(feature = "http")]
            Kind::Address { remote, .. } => locked(remote).iter().fold(error, |error, remote| remote.explain(error)),
            _ => error,
        }
        .in_file(&self.name)
    }
}

/// A pipe or a device with a name. Opening it waits for a writer, so that is put off until it is read.
struct NamedPipe(PathBuf, Option<std::fs::File>);

impl Read for NamedPipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.1 {
            Some(file) => file.read(buffer),
            None => self.1.insert(std::fs::File::open(&self.0)?).read(buffer),
        }
    }
}

/// A reader that keeps a copy of all bytes read through it.
struct Kept<R>(R, Vec<u8>);

impl<R: Read> Read for Kept<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.extend_from_slice(&buffer[..length]))
    }
}

/// A reader that reports the size of each read to a progress function.
struct Counted<R>(R, Arc<ProgressFn>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        Ok(self.1(length as u64).map(|()| length)?)
    }
}

impl<R: Seek> Seek for Counted<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}
