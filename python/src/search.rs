//! Sources, and a query on them.

use std::sync::Arc;

use plypack::{
    Condition, Database, Encoding, Error, Filter, Found, GameNumber, MaterialPattern, MovesPattern, PiecePattern,
    PositionPattern, Query, Result, Shard, Source, Table,
};
use pyo3::prelude::*;

use crate::errors::{NAME_ENCODING, raise, warn};
use crate::files::Given;
use crate::game::Game;
use crate::job::Job;
use crate::stream::Batches;

#[pyclass(frozen)]
pub struct Sources(Arc<Database>, Vec<Source>);

type State = Option<(u64, u32)>;

#[pymethods]
impl Sources {
    /// Looks at each source, so that a wrong one is an error at once.
    #[new]
    fn new(py: Python, sources: Vec<(Given, State)>) -> PyResult<Self> {
        let open = |(given, state): (Given, State)| {
            let source = state.into_iter().fold(given.source()?, Source::in_state).repeatable()?;
            match Database::default().source(source.clone()).count(&Query::default().games("1".parse()?).threads(1)) {
                Ok(_) | Err(Error::NoSuchGame { .. }) => Ok(source),
                Err(error) => Err(error),
            }
        };
        let sources: Vec<Source> = py.detach(|| sources.into_iter().map(open).collect::<Result<_>>()).map_err(raise)?;
        Ok(Self(Arc::new(sources.iter().cloned().fold(Database::default(), Database::source)), sources))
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

/// The attributes of the package's `Choice`.
#[derive(FromPyObject, Clone)]
struct Choice {
    /// Each test's kind, and its text.
    tests: Vec<(String, String)>,
    games: Vec<String>,
    sample: Option<(f64, u64)>,
    shard: Option<(u64, u64)>,
    unique: bool,
    /// Numbers to leave out, as `games` lists them.
    without: Option<String>,
    threads: usize,
    encoding: String,
}

impl Choice {
    fn query(&self) -> Result<(Query, Encoding)> {
        let (mut query, encoding) =
            (Query::default().threads(self.threads).unique(self.unique), self.encoding.parse::<Encoding>()?);
        for (kind, text) in &self.tests {
            query = query.filter(match kind.as_str() {
                "moves" => text.parse::<MovesPattern>()?.into(),
                "position" => text.parse::<PositionPattern>()?.into(),
                "material" => text.parse::<MaterialPattern>()?.into(),
                "pattern" => text.parse::<PiecePattern>()?.into(),
                _ => text.parse::<Filter>()?,
            });
        }
        for games in &self.games {
            query = query.games(games.parse()?);
        }
        query = self
            .shard
            .map(|(number, count)| Shard::new(number, count))
            .transpose()?
            .into_iter()
            .fold(query, Query::shard);
        query = self.without.as_deref().map(str::parse).transpose()?.iter().fold(query, Query::without);
        query = self.sample.into_iter().fold(query, |query, (share, seed)| query.sample(share, seed));
        Ok((query.encoding(encoding), encoding))
    }
}

#[pyclass(frozen)]
pub struct Search {
    database: Arc<Database>,
    choice: Choice,
    encoding: Encoding,
}

impl Search {
    fn start<T: Send + 'static>(
        &self,
        report: Option<Py<PyAny>>,
        work: impl FnOnce(&Database, Query, &mut dyn FnMut(T) -> Result<()>) -> Result<()> + Send + 'static,
    ) -> PyResult<Job<T>> {
        let (database, (query, _)) = (Arc::clone(&self.database), self.choice.query().map_err(raise)?);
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
    fn new(sources: &Sources, choice: Choice) -> PyResult<Self> {
        Ok(Self { database: Arc::clone(&sources.0), encoding: choice.query().map_err(raise)?.1, choice })
    }

    fn count(&self, py: Python, report: Option<Py<PyAny>>) -> PyResult<u64> {
        Ok(self.start(report, |database, query, send| send(database.count(&query)?))?.wait(py)?.iter().sum())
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

    /// The work starts with the first batch that is asked for, since many readers want only the schema.
    fn table(slf: Py<Self>, per: &str, fields: Option<Vec<String>>, report: Option<Py<PyAny>>) -> PyResult<Batches> {
        let per = per.parse().map_err(raise)?;
        let table = fields
            .map_or(Ok(Table::new(per)), |fields| Table::with_fields(per, fields))
            .map_err(raise)?
            .encoding(slf.get().encoding);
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
        if let Some(misfit) =
            page.iter().find(|found| !self.has_warned && encoding.decode(found.text.as_deref().unwrap_or_default()).1)
        {
            self.has_warned = true;
            warn(py, format!("game {} has text that is not {encoding}{NAME_ENCODING}", misfit.number))?;
        }
        Ok(Some(
            page.into_iter()
                .map(|found| Game { number: Some(found.number.get()), game: found.game, text: found.text, encoding })
                .collect(),
        ))
    }
}
