//! Several archives, PGN files and pipes, searched as one.

use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::ArchiveFile;
use crate::archive::{MAGIC, ReadSeek, WarningKind};
use crate::parallel::locked;
use crate::query::{self, Feed, Origin, Task};
use crate::{Archive, Error, Found, Input, PositionPattern, Query, Result, Tree, Warning};

/// Any number of sources, whose games are numbered on as if they were joined. A source is an archive,
/// or PGN: plain, in zstd, bzip2, gzip or xz, or the PGN files of a zip in order.
///
/// ```
/// use plypack::{Database, Filter, Query};
///
/// let database = Database::default().path("data/sample.pgn").pipe(&b"1. h4 a5 *\n"[..], "typed");
/// assert_eq!(database.count(&Query::default().filter("moves(h4 a5) or Round=1".parse::<Filter>()?))?, 2);
/// # Ok::<(), plypack::Error>(())
/// ```
#[derive(Default)]
pub struct Database {
    sources: Vec<(PathBuf, Kind)>,
    warnings: Mutex<Vec<Warning>>,
}

enum Kind {
    /// It is opened when its turn comes, so that there may be thousands.
    Path,
    Archive(Archive),
    /// It can be read once.
    Pipe(Mutex<Option<Box<dyn Read + Send>>>),
}

const XZ: &[u8] = b"\xfd7zXZ";
const ZIP: &[u8] = b"PK\x03\x04";

impl Database {
    /// Adds a file.
    #[must_use]
    pub fn path(mut self, path: impl Into<PathBuf>) -> Self {
        self.sources.push((path.into(), Kind::Path));
        self
    }

    /// Adds an open archive, with a name for messages.
    #[must_use]
    pub fn archive(mut self, archive: Archive, name: impl Into<PathBuf>) -> Self {
        self.sources.push((name.into(), Kind::Archive(archive)));
        self
    }

    /// Adds a source that can be read once, and is answered as it arrives. It cannot be sharded.
    #[must_use]
    pub fn pipe(mut self, input: impl Read + Send + 'static, name: impl Into<PathBuf>) -> Self {
        self.sources.push((name.into(), Kind::Pipe(Mutex::new(Some(Box::new(input))))));
        self
    }

    /// What a user should be told about the sources and the searches since the last call.
    pub fn take_warnings(&self) -> Vec<Warning> {
        let mut warnings = std::mem::take(&mut *locked(&self.warnings));
        warnings.dedup();
        warnings
    }

    /// As [`Archive::count`].
    ///
    /// # Errors
    /// As there, within [`Error::File`]; [`Error::CutOff`]; and [`Error::NotAnArchive`] for a source
    /// that is neither an archive nor holds a game.
    pub fn count(&self, query: &Query) -> Result<u64> {
        query::count(self, query).map(|(count, warnings)| self.keep(count, warnings))
    }

    /// As [`Archive::fold`].
    ///
    /// # Errors
    /// As for [`Self::count`], and the first of `take`.
    pub fn fold<T: Default + Send>(
        &self,
        query: &Query,
        add: impl Fn(&mut T, &Found) + Sync,
        take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        query::fold(self, query, add, take).map(|warnings| self.keep((), warnings))
    }

    /// As [`Archive::tree`].
    ///
    /// # Errors
    /// As for [`Self::count`].
    pub fn tree(&self, query: &Query, position: &PositionPattern) -> Result<Tree> {
        query::tree(self, query, position).map(|(tree, warnings)| self.keep(tree, warnings))
    }

    pub(crate) fn keep<T>(&self, result: T, warnings: impl IntoIterator<Item = Warning>) -> T {
        locked(&self.warnings).extend(warnings);
        result
    }

    fn feed_one<T: Task>(&self, feed: &mut Feed<T>, name: &Path, kind: &Kind) -> Result<()> {
        let mut file = match kind {
            Kind::Archive(archive) => return feed.archive(archive),
            Kind::Pipe(pipe) => {
                return feed_pipe(
                    feed,
                    name,
                    locked(pipe).take().ok_or_else(|| Error::Refused("a pipe can be read only once".to_owned()))?,
                );
            }
            Kind::Path => ArchiveFile::open(name)?,
        };
        self.keep((), file.warnings().to_vec());
        if !name.is_file() {
            return feed_pipe(feed, name, file);
        }
        let head = head_of(&mut file)?;
        file.rewind()?;
        if head.starts_with(ZIP) {
            return feed_zip(feed, name, &mut file);
        } else if !is_archive(&head) {
            return feed_pgn(feed, name, &head, file, false);
        }
        let archive = Archive::of_file(file, name)?;
        feed.archive(&archive)?;
        self.keep(Ok(()), archive.index_was_lacking().then(|| Warning::about(name, WarningKind::LackingIndex)))
    }
}

fn head_of(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    input.take(XZ.len() as u64).read_to_end(&mut head).map(|_| head)
}

/// Also one whose start is damaged, as long as it is no text.
pub(super) fn is_archive(head: &[u8]) -> bool {
    MAGIC.iter().zip(head).filter(|(one, other)| one == other).count() >= MAGIC.len() - 1
        || head.iter().all(|&byte| byte == 0)
}

fn feed_pipe<T: Task>(feed: &mut Feed<T>, name: &Path, mut input: impl Read) -> Result<()> {
    let head = head_of(&mut input)?;
    let mut whole = head.as_slice().chain(input);
    if head.starts_with(ZIP) {
        // A zip file lists its contents at its end.
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut whole, &mut copy)?;
        feed_zip(feed, name, &mut copy)
    } else if is_archive(&head) {
        feed.stream(whole)
    } else {
        feed_pgn(feed, name, &head, whole, true)
    }
}

fn feed_pgn<T: Task>(feed: &mut Feed<T>, name: &Path, head: &[u8], input: impl Read, is_pipe: bool) -> Result<()> {
    let input = if head.starts_with(XZ) {
        Input::new(lzma_rust2::XzReader::new(BufReader::new(input), true))
    } else {
        Input::new(input)
    };
    feed.pgn(input.named(name), is_pipe)?.then_some(()).ok_or(Error::NotAnArchive)
}

fn feed_zip<T: Task>(feed: &mut Feed<T>, name: &Path, file: &mut dyn ReadSeek) -> Result<()> {
    let (mut zip, mut any) = (zip::ZipArchive::new(BufReader::new(file)).map_err(io::Error::from)?, false);
    for index in 0..zip.len() {
        let inner = PathBuf::from(&*zip.by_index_raw(index).map_err(io::Error::from)?.name().map_err(io::Error::from)?);
        // macOS adds a file of its own under each one's name.
        if inner.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"))
            && !inner.starts_with("__MACOSX")
        {
            any |= feed.pgn(Input::new(zip.by_index(index).map_err(io::Error::from)?).named(name), false)?;
        }
    }
    any.then_some(()).ok_or(Error::NotAnArchive)
}

/// One source of a database.
struct One<'a>(&'a Database, &'a Path, &'a Kind);

impl Origin for One<'_> {
    fn game_total(&self) -> Result<u64> {
        if matches!(self.2, Kind::Pipe(_)) || matches!(self.2, Kind::Path) && self.1.exists() && !self.1.is_file() {
            return Err(Error::Refused("a pipe cannot be sharded, since its games must be counted first".to_owned())
                .in_file(self.1));
        }
        Ok(query::count(self, &Query::default())?.0)
    }

    fn feed<T: Task>(&self, feed: &mut Feed<T>) -> Result<()> {
        let fed = self.0.feed_one(feed, self.1, self.2);
        self.0.keep(
            fed.map_err(|error| if feed.take_failed { error } else { error.in_file(self.1) }),
            feed.warnings.drain(..),
        )
    }
}

impl Origin for Database {
    fn game_total(&self) -> Result<u64> {
        self.sources.iter().map(|(name, kind)| One(self, name, kind).game_total()).sum()
    }

    fn feed<T: Task>(&self, feed: &mut Feed<T>) -> Result<()> {
        self.sources
            .iter()
            .try_for_each(|(name, kind)| if feed.is_done() { Ok(()) } else { One(self, name, kind).feed(feed) })
    }
}
