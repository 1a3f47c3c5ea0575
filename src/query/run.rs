//! Feeds the blocks and the PGN of some sources through a query to a task, on all threads.

use std::io::Read;

use super::index::IndexPart;
use super::scan::{Purpose, Scan, Sifted, Unit};
use super::{Condition, Found, Query};
use crate::archive::{ArchiveRef, Blocks, Input, Options, Source, Tally, WarningKind, read_chunk};
use crate::columns::{Depth, Page};
use crate::pgn::{Chunk, Fitter, Writer};
use crate::values::duplicates::{Seen, Signature};
use crate::{Error, GameNumber, Result, Warning, parallel};

/// What is made of the chosen games: an output for every few of them.
pub(crate) trait Task: Sync {
    type Output: Default + Send;
    const PURPOSE: Purpose;

    fn add(&self, output: &mut Self::Output, found: &Found);

    /// Adds a chosen game that was not decoded, since the purpose did not take that.
    fn add_undecoded(&self, _output: &mut Self::Output, _index: Option<&IndexPart>, _game: usize) {}
}

/// Where games come from.
pub(crate) trait Origin {
    fn game_total(&self) -> Result<u64>;

    fn feed<T: Task>(&self, feed: &mut Feed<T>) -> Result<()>;
}

/// Takes one source after another, and numbers their games on.
pub(crate) struct Feed<'a, T: Task> {
    query: &'a Query,
    task: &'a T,
    take: &'a mut dyn FnMut(T::Output) -> Result<()>,
    /// Whether an error came from `take`, and so is not the source's.
    pub(crate) take_failed: bool,
    games: u64,
    /// The conditions whose tag no game has had so far.
    unmet: Vec<&'a Condition>,
    pub(crate) warnings: Vec<Warning>,
}

fn outputs_of<T: Task>(query: &Query, task: &T, unit: Unit, offset: u64) -> Result<(Vec<T::Output>, u64)> {
    let sifted = Sifted::new(query, unit, offset, T::PURPOSE)?;
    let scan = Scan::new(query, &sifted, T::PURPOSE)?;
    let read_pages = || {
        let (mut page, mut found, mut writer, mut outputs) =
            (Page::default(), Found::blank(), Writer::default(), Vec::new());
        while scan.next_page(query, &mut page)? {
            let mut output = None;
            for index in 0..page.games().len() {
                if page.games()[index].chosen {
                    scan.take(query, &mut page, index, &mut found, &mut writer)?;
                    task.add(output.get_or_insert_default(), &found);
                }
            }
            outputs.extend(output.map(|output| (page.first, output)));
        }
        Ok(outputs)
    };
    let mut outputs: Vec<_> =
        parallel::share(read_pages).into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    outputs.sort_by_key(|(first, _)| *first);
    let mut undecoded = None;
    for game in (0..sifted.answers.len()).filter(|&game| sifted.answers[game] == Some(true) && !scan.needs(game)) {
        task.add_undecoded(undecoded.get_or_insert_default(), sifted.index.as_ref(), game);
    }
    Ok((
        outputs.into_iter().map(|(_, output)| output).chain(undecoded).collect(),
        sifted.first + sifted.answers.len() as u64,
    ))
}

/// Runs `work` as [`parallel::in_order`] does. The jobs of a pipe are answered one by one, as they arrive.
fn each_job<J: Send, R: Send>(
    threads: usize,
    is_pipe: bool,
    mut next: impl FnMut() -> Result<Option<J>>,
    work: impl Fn(J) -> Result<R> + Sync,
    mut done: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    if !is_pipe {
        return parallel::in_order(threads, next, work, done);
    }
    while let mut job @ Some(_) = next()? {
        parallel::in_order(threads, || Ok(job.take()), &work, &mut done)?;
    }
    Ok(())
}

impl<T: Task> Feed<'_, T> {
    pub(crate) fn is_done(&self) -> bool {
        self.query.numbers.end_before(self.games)
    }

    pub(crate) fn archive(&mut self, archive: &ArchiveRef) -> Result<()> {
        let Self { query, task, take, take_failed, games: offset, .. } = self;
        let is_wanted =
            |games: std::ops::Range<u64>| !query.numbers.runs(*offset + games.start..*offset + games.end).is_empty();
        let mut wanted = (0..archive.blocks()).filter(|&number| is_wanted(archive.games_of(number)));
        for number in wanted.clone() {
            if self.unmet.is_empty() {
                break;
            }
            let names = archive.block(number)?.tag_names()?;
            self.unmet.retain(|condition| !names.iter().any(|name| condition.concerns(name)));
        }
        let work = |number| outputs_of(query, *task, Unit::Stored(archive, number), *offset);
        parallel::in_order(
            query.threads,
            || Ok(wanted.next()),
            work,
            |(outputs, end)| {
                outputs
                    .into_iter()
                    .try_for_each(&mut **take)
                    .and_then(|()| query.progress.tell(end))
                    .inspect_err(|_| *take_failed = true)
            },
        )?;
        self.games += archive.game_count();
        Ok(())
    }

    /// An archive on a pipe.
    pub(crate) fn stream(&mut self, input: impl Read) -> Result<()> {
        let Self { query, task, take, take_failed, games, unmet, .. } = self;
        let (mut blocks, offset) = (Blocks::new(input), *games);
        let next = || {
            while !query.numbers.end_before(*games)
                && let Some(block) = blocks.next_block()?
            {
                *games += block.games as u64;
                if block.games > 0 {
                    let names = if unmet.is_empty() { Vec::new() } else { block.tag_names()? };
                    unmet.retain(|condition| !names.iter().any(|name| condition.concerns(name)));
                    return Ok(Some(block));
                }
            }
            Ok(None)
        };
        let work = |block| outputs_of(query, *task, Unit::Read(block), offset);
        each_job(query.threads, true, next, work, |(outputs, end)| {
            outputs
                .into_iter()
                .try_for_each(&mut **take)
                .and_then(|()| query.progress.tell(end))
                .inspect_err(|_| *take_failed = true)
        })
    }

    /// Plain or compressed PGN. False if it holds no game.
    pub(crate) fn pgn(&mut self, input: Input, is_pipe: bool) -> Result<bool> {
        let Self { query, task, take, take_failed, games, unmet, .. } = self;
        let mut source = Source::open(input, &Options::default())?;
        let (mut tally, mut any, sought, is_done) =
            (Tally::new(source.name.clone()), false, unmet.clone(), std::cell::Cell::new(false));
        let work = |chunk: Chunk| {
            let (findings, parts) = read_chunk(&chunk, &mut Fitter::default());
            let games: Vec<_> = parts.into_iter().filter_map(|(range, entry)| Some((range, entry?.game))).collect();
            let has_tag = |condition: &&Condition| {
                games.iter().any(|(_, game)| game.tags().any(|(name, _)| condition.concerns(name)))
            };
            let met: Vec<&Condition> = sought.iter().copied().filter(has_tag).collect();
            // Any bytes may hold something like a move.
            let is_pgn =
                games.iter().any(|(_, game)| game.problem.is_none() || !game.tags.is_empty() || game.plies.len() > 1);
            let text = |range: std::ops::Range<usize>| (query.depth == Depth::Text).then(|| chunk.text[range].to_vec());
            let found = |(range, game)| {
                query.filter.holds(&game).then(|| Found { number: GameNumber::FIRST, game, text: text(range) })
            };
            Ok((findings, met, is_pgn, games.into_iter().map(found).collect::<Vec<_>>()))
        };
        let next = || if is_done.get() { Ok(None) } else { source.next_chunk() };
        each_job(query.threads, is_pipe, next, work, |(findings, met, is_pgn, found)| {
            tally.add(findings);
            unmet.retain(|&condition| !met.iter().any(|&met| std::ptr::eq(met, condition)));
            any |= is_pgn;
            let numbers = std::mem::replace(games, *games + found.len() as u64)..*games;
            let mut output = None;
            for ((index, chosen), found) in numbers.clone().zip(query.numbers.choose(numbers)).zip(found) {
                if let Some(found) = found.filter(|_| chosen && any) {
                    task.add(output.get_or_insert_default(), &Found { number: GameNumber::after(index), ..found });
                }
            }
            is_done.set(query.numbers.end_before(*games));
            output
                .map_or(Ok(()), &mut **take)
                .and_then(|()| query.progress.tell(*games))
                .inspect_err(|_| *take_failed = true)
        })?;
        self.warnings.extend(tally.lost_games());
        Ok(any)
    }
}

struct Signing;

impl Task for Signing {
    type Output = Vec<(Signature, Found)>;
    const PURPOSE: Purpose = Purpose::Read;

    fn add(&self, output: &mut Self::Output, found: &Found) {
        output.push((Signature::of(&found.game), found.clone()));
    }
}

/// Hands the task's outputs to `take`, and gives what a user should be told.
pub(super) fn run<T: Task>(
    origin: &impl Origin,
    query: &Query,
    task: &T,
    mut take: impl FnMut(T::Output) -> Result<()>,
) -> Result<Vec<Warning>> {
    let mut query = query.prepared();
    if query.numbers.shard.is_some() {
        query.numbers.total = origin.game_total()?;
    }
    if !query.unique {
        return feed(origin, &query, task, &mut take);
    }
    let mut seen = Seen::default();
    feed(origin, &query, &Signing, &mut |games| {
        let mut output = None;
        games
            .iter()
            .filter(|(signature, _)| seen.insert(*signature))
            .for_each(|(_, found)| task.add(output.get_or_insert_default(), found));
        output.map_or(Ok(()), &mut take)
    })
}

fn feed<T: Task>(
    origin: &impl Origin,
    query: &Query,
    task: &T,
    take: &mut dyn FnMut(T::Output) -> Result<()>,
) -> Result<Vec<Warning>> {
    let unmet = query.conditions().iter().filter(|condition| condition.depth() != Depth::Shapes).collect();
    let mut feed = Feed { query, task, take, take_failed: false, games: 0, unmet, warnings: Vec::new() };
    origin.feed(&mut feed)?;
    query.numbers.check(feed.games)?;
    let unmet = feed.unmet.iter().map(|condition| Warning::new(WarningKind::NoSuchTag(condition.tag().to_owned())));
    Ok(feed.warnings.into_iter().chain(unmet).collect())
}

pub(crate) fn count(origin: &impl Origin, query: &Query) -> Result<(u64, Vec<Warning>)> {
    struct Counting;

    impl Task for Counting {
        type Output = u64;
        const PURPOSE: Purpose = Purpose::Count;

        fn add(&self, count: &mut u64, _: &Found) {
            *count += 1;
        }

        fn add_undecoded(&self, count: &mut u64, _: Option<&IndexPart>, _: usize) {
            *count += 1;
        }
    }

    let mut count = 0;
    let warnings = run(origin, &query.clone().mainline_only().only_tags([""; 0]), &Counting, |games| {
        count += games;
        Ok::<_, Error>(())
    })?;
    Ok((count, warnings))
}

pub(crate) fn fold<T: Default + Send>(
    origin: &impl Origin,
    query: &Query,
    add: impl Fn(&mut T, &Found) + Sync,
    take: impl FnMut(T) -> Result<()>,
) -> Result<Vec<Warning>> {
    struct Folding<'a, T>(&'a (dyn Fn(&mut T, &Found) + Sync));

    impl<T: Default + Send> Task for Folding<'_, T> {
        type Output = T;
        const PURPOSE: Purpose = Purpose::Read;

        fn add(&self, output: &mut T, found: &Found) {
            self.0(output, found);
        }
    }

    run(origin, query, &Folding(&add), take)
}

impl Origin for ArchiveRef<'_> {
    fn game_total(&self) -> Result<u64> {
        Ok(self.game_count())
    }

    fn feed<T: Task>(&self, feed: &mut Feed<T>) -> Result<()> {
        feed.query.numbers.check(self.game_count())?;
        feed.unmet.clear();
        feed.archive(self)
    }
}
