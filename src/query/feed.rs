//! Feeds the blocks and the PGN of some sources through a query to a task.

use std::cell::Cell;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::notes::Notes;
use super::scan::{Scan, Stored};
use super::task::{AnyOutput, AnyTask, Task, TypedTask, step};
use super::{OtherText, Query};
use crate::archive::{Chunks, Options, Tally};
use crate::batch::{self, Batch, GameEntry};
use crate::container::{ArchiveRef, Block, Blocks};
use crate::error::{Error, Result};
use crate::game::{Depth, GameNumber};
use crate::input::{Input, Part, Parts, Unpacking};
use crate::parallel;
use crate::pgn::{Chunk, Findings, Holds};
use crate::warning::{Warning, WarningKind};

/// Where games come from.
pub(crate) trait Origin {
    /// The name of a source that can be read only once, if there is one.
    fn pipe(&self) -> Option<&Path>;

    fn feed(&self, feed: &mut Feed) -> Result<()>;
}

/// Runs a query on one source after another, and numbers their games consecutively.
pub(crate) struct Feed<'a> {
    query: &'a Query,
    notes: &'a Notes,
    task: &'a dyn AnyTask,
    take: &'a mut dyn FnMut(AnyOutput) -> Result<()>,
    /// Whether an error came from `take`, and so is not the source's.
    pub(crate) take_failed: bool,
    games: &'a Cell<u64>,
    pub(crate) warnings: Vec<Warning>,
}

/// What a user should be told of a search.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) warnings: Vec<Warning>,
    /// How many games were found to be duplicates.
    pub(crate) duplicates: u64,
}

impl Report {
    /// Drops the warnings that are only about games after `last`, which were read ahead of a limit.
    pub(super) fn up_to(mut self, last: Option<GameNumber>) -> Self {
        self.warnings.retain(|warning| !matches!(warning.kind, WarningKind::CutShort(_, first) if Some(first) > last));
        self
    }
}

/// Games from anywhere in some sources, each with its number and its source's name.
pub(crate) struct Gathered {
    pub(crate) text: Vec<u8>,
    pub(crate) ends: Vec<usize>,
    pub(crate) origins: Vec<(GameNumber, Option<Arc<str>>)>,
}

enum Job<'a> {
    Stored(&'a Stored, &'a ArchiveRef<'a>, usize),
    Block(Block),
    /// A chunk of PGN, with the counts of games before it and up to its end. Its games are counted only as it is
    /// parsed, so each job waits for the first count and sets the second for the next job.
    Text(Chunk, [Arc<OnceLock<u64>>; 2]),
    Gathered(Gathered),
    Unfinished(Box<Scan>),
}

/// What one step of a job gives.
#[derive(Default)]
struct Answer<'a> {
    outputs: Vec<AnyOutput<'a>>,
    /// How many games there are up to the end of the job.
    end: u64,
    findings: Option<Findings>,
    /// Whether the job was a block of text without games that is left out, which calls for a warning.
    left_out: bool,
}

/// Runs one step of a job. Gives the step's results, and the rest of the job if it is not finished. `offset` games come
/// before the job's source.
fn work<'a, 't>(
    job: Job<'a>,
    query: &Query,
    notes: &Notes,
    task: &'t dyn AnyTask,
    offset: u64,
) -> Result<(Answer<'t>, Option<Job<'a>>)> {
    /// A block without games that has more bytes of text than this is taken not to be blank, without decoding it.
    const MOST_BLANKS: usize = 4096;
    let mut answer = Answer::default();
    let copies_text = query.other_text == OtherText::Copied;
    let scan = match job {
        Job::Stored(_, archive, number) if archive.games_of(number).is_empty() => {
            return work(Job::Block(archive.block(number)?), query, notes, task, offset);
        }
        Job::Block(block) if block.games == 0 => {
            if copies_text {
                answer.outputs.push_mut(task.new_output()).add_other_text(block.text()?.0);
            }
            answer.left_out =
                !copies_text && (block.text_bytes > MOST_BLANKS || !block.text()?.0.trim_ascii().is_empty());
            return Ok((Answer { end: offset + block.first_index, ..answer }, None));
        }
        Job::Stored(stored, archive, number) => Scan::stored(query, notes, stored, archive, number)?,
        Job::Block(block) => Scan::of_block(query, notes, task.purpose(), block, offset)?,
        Job::Text(chunk, [before, after]) => {
            let depth = query.depth.max(query.filter.depth());
            let (findings, mut batch) = batch::read_text(&chunk, depth, query.text || depth == Depth::Text);
            let earlier = *before.wait();
            after.get_or_init(|| earlier + findings.games);
            if findings.games > 0 {
                batch.texts = chunk.text;
            } else if copies_text {
                answer.outputs.push_mut(task.new_output()).add_other_text(chunk.text);
            }
            answer.findings = Some(findings);
            Scan::of_text(query, notes, batch, earlier)
        }
        Job::Gathered(Gathered { text, ends, origins }) => {
            let place = |(index, (&start, &end))| GameEntry { index, text: Some(start..end), ..GameEntry::default() };
            let mut batch = Batch {
                games: [0].iter().chain(&ends).zip(&ends).enumerate().map(place).collect(),
                ..Batch::default()
            };
            let chunk = Chunk::new(text, Holds::Games(ends));
            if !query.takes_only_text() {
                batch = batch::read_text(&chunk, query.depth, query.text).1;
            }
            Scan::of_text(query, notes, Batch { texts: chunk.text, origins, ..batch }, 0)
        }
        Job::Unfinished(scan) => *scan,
    };
    let (outputs, goes_on) = step(&scan, query, notes, task)?;
    answer.outputs.extend(outputs);
    Ok((
        Answer { end: scan.earlier + scan.answers.len() as u64, ..answer },
        goes_on.then(|| Job::Unfinished(Box::new(scan))),
    ))
}

impl Feed<'_> {
    pub(crate) fn is_done(&self) -> bool {
        self.query.ends_before(self.games.get())
    }

    /// Whether the query needs no game past some number.
    pub(crate) fn has_last_game(&self) -> bool {
        self.query.ends_before(u64::MAX - 1)
    }

    /// Names the source of the games that come next.
    pub(crate) fn begin_source(&self, name: &Path) {
        self.notes.begin_source(&name.to_string_lossy());
    }

    /// Runs the jobs of one source. Those of a pipe are answered one by one, as they arrive.
    fn run<'j>(
        &mut self,
        name: Option<&Path>,
        is_pipe: bool,
        next: &mut dyn FnMut() -> Result<Option<Job<'j>>>,
    ) -> Result<()> {
        let Self { query, notes, task, take, take_failed, games, .. } = self;
        let offset = games.get();
        let mut tally = Tally::new(name.map(Path::to_owned));
        let mut left_out = Vec::new();
        let work = |job| work(job, query, notes, *task, offset);
        let mut done = |answer: Answer| {
            answer.findings.into_iter().for_each(|findings| tally.add(findings));
            left_out.extend(answer.left_out.then_some(GameNumber::after(answer.end)));
            games.set(answer.end);
            let taken = answer.outputs.into_iter().filter(|_| !tally.is_foreign()).try_for_each(&mut **take);
            taken.and_then(|()| query.progress.tell(answer.end)).inspect_err(|_| *take_failed = true)
        };
        if is_pipe {
            while let mut job @ Some(_) = next()? {
                parallel::in_steps(query.threads, || Ok(job.take()), work, &mut done)?;
            }
        } else {
            parallel::in_steps(query.threads, next, work, done)?;
        }
        let kind = left_out.first().map(|&first| WarningKind::OtherText(left_out.len() as u64, first));
        self.warnings.extend(kind.map(|kind| Warning::about(name.unwrap_or(Path::new("the archive")), kind)));
        let is_foreign = tally.is_foreign();
        self.warnings.extend(tally.lost_games());
        if is_foreign { Err(Error::NotAnArchive) } else { Ok(()) }
    }

    pub(crate) fn archive(&mut self, archive: &ArchiveRef, name: Option<&Path>) -> Result<()> {
        let offset = self.games.get();
        let notes = self.notes;
        let mut stored = Stored::new(self.query, notes, self.task.purpose(), archive, offset)?;
        if stored.lookup.tree.games > 0 {
            let mut output = self.task.new_output();
            output.add_tree(std::mem::take(&mut stored.lookup.tree));
            (self.take)(output).inspect_err(|_| self.take_failed = true)?;
        }
        let wanted = self.query.wanted_blocks(archive, offset, 0);
        let mut wanted = wanted.filter(|&block| stored.leaves_open(notes, archive, block));
        self.run(name, false, &mut || Ok(wanted.next().map(|number| Job::Stored(&stored, archive, number))))?;
        self.games.set(offset + archive.game_count());
        Ok(())
    }

    /// Feeds the games that `next` gives. The query must be one that chooses all games.
    pub(crate) fn gathered(&mut self, mut next: impl FnMut() -> Result<Option<Gathered>>) -> Result<()> {
        self.run(None, false, &mut || Ok(next()?.map(Job::Gathered)))
    }

    /// Feeds an archive that can be read only from front to back.
    fn stream(&mut self, input: impl Read, name: Option<&Path>, is_pipe: bool) -> Result<()> {
        let query = self.query;
        let games = self.games;
        let mut blocks = Blocks::new(input);
        self.run(name, is_pipe, &mut || {
            Ok(if query.ends_before(games.get()) { None } else { blocks.next_block()?.map(Job::Block) })
        })
    }

    fn pgn(&mut self, part: Part, is_pipe: bool) -> Result<()> {
        let query = self.query;
        let games = self.games;
        let mut chunks = Chunks::new(part, &Options::default())?;
        let mut count = Arc::new(OnceLock::from(games.get()));
        self.run(chunks.name.clone().as_deref(), is_pipe, &mut || {
            let chunk = if query.numbers.end_before(games.get()) { None } else { chunks.next_chunk()? };
            Ok(chunk.map(|chunk| Job::Text(chunk, [std::mem::take(&mut count), Arc::clone(&count)])))
        })
    }

    /// Feeds all texts and archives within an input.
    pub(crate) fn input(&mut self, input: Input, is_pipe: bool) -> Result<()> {
        let mut parts = Parts::new(input, Unpacking::Games);
        let mut feed = || {
            while !self.is_done()
                && let Some(part) = parts.next_part()?
            {
                let name = part.name.clone();
                let faults = part.faults.clone();
                let fed = if part.is_archive {
                    self.stream(part.bytes, name.as_deref(), is_pipe)
                } else {
                    self.pgn(part, is_pipe)
                };
                let fed =
                    faults.damaged().filter(|_| !self.take_failed).map_or(fed, |format| Err(Error::CutOff(format)));
                fed.map_err(|error| if self.take_failed { error } else { error.in_any_file(name.as_deref()) })?;
            }
            Ok(())
        };
        let fed = feed();
        self.warnings.append(&mut parts.warnings);
        fed
    }
}

/// Runs a prepared query that keeps all copies of a game.
pub(super) fn feed<T: Task>(
    origin: &dyn Origin,
    query: &Query,
    task: &T,
    take: &mut dyn FnMut(T::Output) -> Result<()>,
) -> Result<Report> {
    feed_while(origin, query, task, &mut |output| take(output).map(|()| true))
}

/// As `feed`, but stops reading once `take` gives false.
pub(super) fn feed_while<T: Task>(
    origin: &dyn Origin,
    query: &Query,
    task: &T,
    take: &mut dyn FnMut(T::Output) -> Result<bool>,
) -> Result<Report> {
    let typed = TypedTask { task, finished: Default::default() };
    feed_any(origin, query, &typed, &mut |output| {
        output.hand_over();
        let output = parallel::locked(&typed.finished).take();
        output.map_or(Ok(true), &mut *take)
    })
}

fn feed_any(
    origin: &dyn Origin,
    query: &Query,
    task: &dyn AnyTask,
    take: &mut dyn FnMut(AnyOutput) -> Result<bool>,
) -> Result<Report> {
    let notes = &Notes::new(query);
    let games = &Cell::new(0);
    // Only an error stops the threads and the sources, so one is raised and then dropped here.
    let has_enough = Cell::new(false);
    let take = &mut |output: AnyOutput| {
        has_enough.set(!take(output)?);
        if has_enough.get() { Err(Error::Cancelled) } else { Ok(()) }
    };
    let mut feed = Feed { query, notes, task, take, take_failed: false, games, warnings: Vec::new() };
    let fed = origin.feed(&mut feed);
    if !has_enough.get() {
        fed.and_then(|()| query.numbers.check(games.get()))?;
    }
    Ok(Report { warnings: [feed.warnings, notes.warnings(true)].concat(), duplicates: 0 })
}

impl Origin for ArchiveRef<'_> {
    fn pipe(&self) -> Option<&Path> {
        None
    }

    fn feed(&self, feed: &mut Feed) -> Result<()> {
        feed.query.numbers.check(self.game_count())?;
        feed.archive(self, None)
    }
}
