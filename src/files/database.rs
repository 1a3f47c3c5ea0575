//! Several archives, PGN files and pipes, searched as one.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::Source;
use super::recent::RecentGames;
use crate::container::{Archive, MAGIC, Settings, may_be_archive};
use crate::error::{Error, Result};
use crate::input::{Bytes, Input};
use crate::parallel::locked;
use crate::query::{self, Book, Feed, Found, GameRanges, Gathered, Origin, PositionPattern, Query, Report, Task, Tree};
use crate::warning::{Warning, WarningKind};

/// Any number of [`Source`]s, whose games are numbered on as if they were joined.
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
    members: Vec<Member>,
    report: Mutex<Report>,
    pub(super) recent: Mutex<RecentGames>,
}

enum Member {
    Source(Source),
    Archive(Archive, PathBuf),
    /// Games that were gathered from other sources, as by sorting. The function gives them once, a few at a time.
    #[cfg_attr(not(feature = "export"), expect(dead_code))]
    Gathered(Box<Gathering>),
}

type Gathering = dyn Fn() -> Result<Option<Gathered>> + Send + Sync;

impl Database {
    /// Adds a source. It is opened when its turn comes, so that there may be thousands.
    #[must_use]
    pub fn source(mut self, source: Source) -> Self {
        self.members.push(Member::Source(source));
        self
    }

    /// Adds a file.
    #[must_use]
    pub fn path(self, path: impl Into<PathBuf>) -> Self {
        self.source(Source::file(path.into()))
    }

    /// Adds an open archive, with a name for messages.
    #[must_use]
    pub fn archive(mut self, archive: Archive, name: impl Into<PathBuf>) -> Self {
        self.members.push(Member::Archive(archive, name.into()));
        self
    }

    /// A database of the games that `next` gives. It suits only queries that choose all games.
    #[cfg(feature = "export")]
    pub(crate) fn gathering(next: Box<Gathering>) -> Self {
        Self { members: vec![Member::Gathered(next)], ..Self::default() }
    }

    /// Adds a source that can be read once, and is answered as it arrives. It cannot be sharded.
    #[must_use]
    pub fn pipe(self, input: impl Read + Send + 'static, name: impl Into<PathBuf>) -> Self {
        self.source(Source::pipe(input, name.into()))
    }

    /// What a user should be told about the sources and the searches since the last call.
    pub fn take_warnings(&self) -> Vec<Warning> {
        let mut warnings = std::mem::take(&mut locked(&self.report).warnings);
        let mut told = std::collections::HashSet::new();
        warnings.retain(|warning| told.insert(warning.to_string()));
        warnings
    }

    /// How many duplicates the searches since the last call have found.
    pub fn take_duplicate_count(&self) -> u64 {
        std::mem::take(&mut locked(&self.report).duplicates)
    }

    /// The games that [`Query::unique`] would leave out of those that `query` chooses. With [`Query::without`], later
    /// queries can keep to the rest.
    ///
    /// # Errors
    /// As for [`Self::count`].
    pub fn duplicates(&self, query: &Query) -> Result<GameRanges> {
        query::duplicates(self, query).map(|(games, report)| self.report(games, report))
    }

    /// As [`Archive::count`].
    ///
    /// # Errors
    /// As there, within [`Error::File`]; [`Error::CutOff`]; and [`Error::NotAnArchive`] for a source
    /// that is not empty, but neither is an archive nor holds a game.
    pub fn count(&self, query: &Query) -> Result<u64> {
        query::count(self, query).map(|(count, report)| self.report(count, report))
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
        query::fold(self, query, add, take).map(|report| self.report((), report))
    }

    /// As [`Archive::tree`].
    ///
    /// # Errors
    /// As for [`Self::count`].
    pub fn tree(&self, query: &Query, position: &PositionPattern) -> Result<Tree> {
        query::tree(self, query, position).map(|(tree, report)| self.report(tree, report))
    }

    /// The moves that at least `min_games` of the chosen games play within `depth` plies of a position. With
    /// `min_games` above 1 the games are read twice, unless a source is a pipe, so that rare moves take little memory.
    ///
    /// # Errors
    /// As for [`Self::count`], and [`Error::Invalid`] unless `depth` is from 1 to 1,000.
    pub fn book(&self, query: &Query, position: &PositionPattern, depth: usize, min_games: u64) -> Result<Book> {
        query::book(self, query, position, depth, min_games).map(|(book, report)| self.report(book, report))
    }

    /// Hands the outputs of a task to `take`, in order.
    pub(crate) fn run<T: Task>(
        &self,
        query: &Query,
        task: &T,
        take: impl FnMut(T::Output) -> Result<()>,
    ) -> Result<()> {
        query::run(self, query, task, take).map(|report| self.report((), report))
    }

    fn report<T>(&self, result: T, report: Report) -> T {
        locked(&self.report).duplicates += report.duplicates;
        self.keep(result, report.warnings)
    }

    pub(crate) fn keep<T>(&self, result: T, warnings: impl IntoIterator<Item = Warning>) -> T {
        locked(&self.report).warnings.extend(warnings);
        result
    }

    /// The files among its sources.
    #[cfg(feature = "export")]
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.members.iter().filter_map(|member| match member {
            Member::Source(source) => source.path(),
            Member::Archive(_, name) => Some(name),
            Member::Gathered(_) => None,
        })
    }

    /// The settings of the first source that is an archive.
    pub(crate) fn settings(&self) -> Result<Option<Settings>> {
        let of = |member: &Member| match member {
            Member::Source(source) => source.settings(),
            Member::Archive(archive, _) => archive.settings(),
            Member::Gathered(_) => Ok(None),
        };
        self.members.iter().find_map(|member| of(member).transpose()).transpose()
    }
}

impl Member {
    fn name(&self) -> &Path {
        match self {
            Self::Source(source) => source.name(),
            Self::Archive(_, name) => name,
            Self::Gathered(_) => Path::new("the sorted games"),
        }
    }

    fn feed(&self, feed: &mut Feed) -> Result<()> {
        let source = match self {
            Self::Source(source) => source,
            Self::Archive(archive, name) => return feed.archive(archive, Some(name)),
            Self::Gathered(next) => return feed.gathered(next),
        };
        let mut input = source.input()?;
        match (may_be_archive(&input.bytes.peek(MAGIC.len())?), input) {
            (true, Input { bytes: Bytes::Seekable(reader), warnings, .. }) => {
                let archive = match source.archive_of(reader) {
                    // A download that is still arriving has no index yet, but may have the blocks that are wanted.
                    Err(Error::Damaged(_)) if feed.has_last_game() => return feed.input(source.input()?, true),
                    archive => archive?,
                };
                feed.warnings.extend(warnings);
                feed.archive(&archive, Some(source.name()))?;
                feed.warnings.extend(
                    archive.index_was_lacking().then(|| Warning::about(source.name(), WarningKind::LackingIndex)),
                );
                Ok(())
            }
            (_, input) => feed.input(input, source.is_pipe()),
        }
    }
}

impl Origin for Database {
    fn pipe(&self) -> Option<&Path> {
        self.members
            .iter()
            .find(|member| matches!(member, Member::Source(source) if source.is_pipe()))
            .map(Member::name)
    }

    fn feed(&self, feed: &mut Feed) -> Result<()> {
        for member in &self.members {
            feed.begin_source(member.name());
            let fed = if feed.is_done() { Ok(()) } else { member.feed(feed) };
            let named = |error: Error| match member {
                _ if feed.take_failed => error,
                Member::Source(source) => source.explain(error),
                Member::Archive(_, name) => error.in_file(name),
                Member::Gathered(_) => error,
            };
            self.keep(fed.map_err(named), feed.warnings.drain(..))?;
        }
        Ok(())
    }
}
