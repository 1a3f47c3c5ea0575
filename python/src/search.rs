//! Sources, and a query on them.

use std::path::PathBuf;
use std::sync::Arc;

use plypack::{
    Cancel, Condition, Database, Encoding, Error, Export, Format, Found, GameNumber, PlyFilter, PositionPattern, Query,
    Result, Source, Stats, Strip, Table,
};
use pyo3::prelude::*;

use crate::errors::{NAME_ENCODING, raise, warn, warn_of};
use crate::files::Settings;
use crate::game::Game;
use crate::job::Job;
use crate::selection::Selection;
use crate::sources::Given;
use crate::stream::Batches;

#[pyclass(frozen)]
pub struct Sources(Arc<Database>, Vec<Source>);

type State = Option<(u64, u32)>;

#[pymethods]
impl Sources {
    /// Looks at each source, so that a wrong one is an error at once.
    #[new]
    fn new(py: Python, sources: Vec<Given>) -> PyResult<Self> {
        let open = |given: Given| {
            let source = given.source()?.repeatable()?;
            match Database::default().source(source.clone()).count(&Query::default().games("1".parse()?).threads(1)) {
                Ok(_) | Err(Error::NoSuchGame { .. }) => Ok(source),
                Err(error) => Err(error),
            }
        };
        let sources: Vec<Source> = py.detach(|| sources.into_iter().map(open).collect::<Result<_>>()).map_err(raise)?;
        Ok(Self(Arc::new(sources.iter().cloned().fold(Database::default(), Database::source)), sources))
    }

    fn game(&self, py: Python, number: u64, encoding: &str) -> PyResult<Game> {
        let number = number.to_string().parse().map_err(raise)?;
        let encoding = encoding.parse().map_err(raise)?;
        let found = py.detach(|| self.0.game(number)).map_err(raise)?;
        warn_of(py, self.0.take_warnings())?;
        warn_of_misfit(py, std::slice::from_ref(&found), encoding).map(|_| Game::of(found, encoding))
    }

    fn names(&self) -> Vec<String> {
        self.1.iter().map(|source| source.name().display().to_string()).collect()
    }

    fn are_archives(&self, py: Python) -> bool {
        py.detach(|| self.1.iter().all(|source| source.archive().is_ok()))
    }

    fn states(&self) -> Vec<State> {
        self.1.iter().map(Source::state).collect()
    }

    /// The games of each part that can be read by itself: a block of an archive, or a whole text.
    fn games_by_part(&self, py: Python) -> PyResult<Vec<u64>> {
        let parts = |source: &Source| match source.archive() {
            Ok((archive, _)) => Ok(archive.games_by_block().collect()),
            Err(_) => Database::default().source(source.clone()).count(&Query::default()).map(|games| vec![games]),
        };
        Ok(py.detach(|| self.1.iter().map(parts).collect::<Result<Vec<Vec<u64>>>>()).map_err(raise)?.concat())
    }
}

#[pyclass(frozen)]
pub struct Search {
    database: Arc<Database>,
    choice: Selection,
    encoding: Encoding,
}

impl Search {
    fn start<T: Send + 'static>(
        &self,
        report: Option<Py<PyAny>>,
        work: impl FnOnce(&Database, Query, &mut dyn FnMut(T) -> Result<()>) -> Result<()> + Send + 'static,
    ) -> PyResult<Job<T>> {
        let database = Arc::clone(&self.database);
        let (query, _) = self.choice.query().map_err(raise)?;
        Job::start(report, move |progress, send| {
            let done = work(&database, query.clone().progress(move |games| progress.tell(games)), send);
            let warnings =
                database.take_warnings().into_iter().chain(query.conditions().iter().flat_map(Condition::warnings));
            done.map(|()| warnings.collect())
        })
    }
}

#[pymethods]
impl Search {
    #[new]
    fn new(sources: &Sources, choice: Selection) -> PyResult<Self> {
        Ok(Self { database: Arc::clone(&sources.0), encoding: choice.query().map_err(raise)?.1, choice })
    }

    fn count(&self, py: Python, report: Option<Py<PyAny>>) -> PyResult<u64> {
        Ok(self.start(report, |database, query, send| send(database.count(&query)?))?.wait(py)?.iter().sum())
    }

    /// The JSON of the tree of a FEN, or else of the position that the moves lead to.
    fn tree(&self, py: Python, moves: &str, fen: Option<&str>, report: Option<Py<PyAny>>) -> PyResult<String> {
        let position = PositionPattern::of_fen_or_moves(fen, moves).map_err(raise)?;
        let job = self
            .start(report, move |database, query, send| send(database.tree(&query, &position)?.to_json(&position)))?;
        Ok(job.wait(py)?.concat())
    }

    /// `root` has the moves and the FEN of `tree`, and `size` the depth and the least games of a move.
    fn save_book(
        &self,
        py: Python,
        target: (PathBuf, bool),
        root: (String, Option<String>),
        size: (usize, u64),
        report: Option<Py<PyAny>>,
    ) -> PyResult<()> {
        let position = PositionPattern::of_fen_or_moves(root.1.as_deref(), &root.0).map_err(raise)?;
        let cancel = Cancel::default();
        let stop = cancel.clone();
        let job = self.start::<()>(report, move |database, query, _| {
            database.save_book(&query, &position, size, &target.0, target.1, &stop)
        });
        job?.wait(py).map(drop).inspect_err(|_| cancel.cancel())
    }

    fn stats(
        slf: Py<Self>,
        by: Vec<String>,
        sort: Option<&str>,
        limit: Option<u64>,
        report: Option<Py<PyAny>>,
    ) -> PyResult<Batches> {
        let stats = Stats::by(by).and_then(|stats| sort.into_iter().try_fold(stats, Stats::sort)).map_err(raise)?;
        let stats = limit.into_iter().fold(stats, Stats::limit);
        Ok(Batches::new(stats.schema(), move || {
            slf.get().start(report, move |database, query, send| send(stats.rows(database, &query)?))
        }))
    }

    /// The numbers of the chosen games that `unique` would leave out.
    fn duplicates(&self, py: Python, report: Option<Py<PyAny>>) -> PyResult<Vec<u64>> {
        let job = self.start(report, |database, query, send| send(database.duplicates(&query)?))?;
        Ok(job.wait(py)?.iter().flat_map(|games| games.iter().map(GameNumber::get)).collect())
    }

    fn games(&self, report: Option<Py<PyAny>>) -> PyResult<Pages> {
        let job = self.start(report, |database, query, send| {
            database.fold(&query.with_text(), |page: &mut Vec<Found>, found| page.push(found.clone()), send)
        })?;
        Ok(Pages { job, encoding: self.encoding, has_warned: false })
    }

    fn save(
        &self,
        py: Python,
        target: (PathBuf, bool),
        strip: Vec<String>,
        settings: Settings,
        report: Option<Py<PyAny>>,
    ) -> PyResult<()> {
        let strip: Vec<Strip> = strip.iter().map(|name| name.parse()).collect::<Result<_>>().map_err(raise)?;
        let export = Export::new(Format::of(&target.0).map_err(raise)?).strip(&strip).options(settings.options()?);
        let cancel = Cancel::default();
        let (path, force) = target;
        let stop = cancel.clone();
        let job = self.start(report, move |database, query, send| {
            export
                .save(database, &query, &path, force, &stop)?
                .into_iter()
                .try_for_each(|summary| send(summary.warnings))
        });
        warn_of(py, job?.wait(py).inspect_err(|_| cancel.cancel())?.concat())
    }

    /// The work starts with the first batch that is asked for, since many readers want only the schema.
    fn table(
        slf: Py<Self>,
        per: &str,
        fields: Option<Vec<String>>,
        filter: Option<&str>,
        unique_positions: bool,
        report: Option<Py<PyAny>>,
    ) -> PyResult<Batches> {
        let per = per.parse().map_err(raise)?;
        let table = fields
            .map_or(Ok(Table::new(per)), |fields| Table::with_fields(per, fields))
            .map_err(raise)?
            .encoding(slf.get().encoding);
        let filter = filter.map(str::parse::<PlyFilter>).transpose().map_err(raise)?;
        let table = filter.into_iter().try_fold(table, Table::filter).map_err(raise)?;
        let table = if unique_positions { table.unique_positions().map_err(raise)? } else { table };
        Ok(Batches::new(table.schema(), move || {
            slf.get().start(report, move |database, query, send| database.batches(&query, &table, send))
        }))
    }
}

/// The chosen games, a list of a few at a time.
#[pyclass]
pub struct Pages {
    job: Job<Vec<Found>>,
    encoding: Encoding,
    has_warned: bool,
}

#[pymethods]
impl Pages {
    fn __iter__(slf: PyRef<Self>) -> PyRef<Self> {
        slf
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<Vec<Game>>> {
        let (Some(page), encoding) = (self.job.next(py)?, self.encoding) else { return Ok(None) };
        self.has_warned = self.has_warned || warn_of_misfit(py, &page, encoding)?;
        Ok(Some(page.into_iter().map(|found| Game::of(found, encoding)).collect()))
    }
}

/// Gives whether one of the games has text in another encoding.
fn warn_of_misfit(py: Python, games: &[Found], encoding: Encoding) -> PyResult<bool> {
    let Some(misfit) = games.iter().find(|found| encoding.decode(found.text.as_deref().unwrap_or_default()).1) else {
        return Ok(false);
    };
    warn(py, format!("game {} has text that is not {encoding}{NAME_ENCODING}", misfit.number)).map(|()| true)
}
