//! Feeds the blocks and the PGN of some sources through a query to a task, on all threads.

use std::io::Read;
use std::path::Path;

use super::cut_games::CutGames;
use super::index::IndexPart;
use super::scan::{Purpose, Scan, Sifted, Unit};
use super::{Condition, Copies, Found, OtherText, Query, copies};
use crate::archive::{ArchiveRef, Block, Blocks, Chunks, Options, Tally, WarningKind, read_chunk};
use crate::columns::{Depth, Page};
use crate::input::{Part, Parts, Unpacking};
use crate::pgn::{Chunk, Fitter, Writer};
use crate::{Error, GameNumber, Input, Result, Warning, parallel};

/// What is made of the chosen games: an output for every few of them.
pub(crate) trait Task: Sync {
    type Output: Default + Send;
    const PURPOSE: Purpose;

    fn add(&self, output: &mut Self::Output, found: &Found);

    /// Adds a chosen game that was not decoded, since the purpose did not take that.
    fn add_undecoded(&self, _output: &mut Self::Output, _index: Option<&IndexPart>, _game: usize) {}

    /// Adds text that is no game, if the query asks for that.
    fn add_other_text(&self, _output: &mut Self::Output, _text: Vec<u8>) {}
}

/// Where games come from.
pub(crate) trait Origin {
    /// The name of a source that can be read only once, if there is one.
    fn pipe(&self) -> Option<&Path>;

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
    cut: CutGames,
    pub(crate) warnings: Vec<Warning>,
}

/// What a block gives.
struct Answer<O> {
    outputs: Vec<O>,
    /// How many games there are up to its end.
    end: u64,
    /// Whether it is text without games that is left out.
    left_out: bool,
}

fn text_of<T: Task>(query: &Query, task: &T, block: &Block, offset: u64) -> Result<Answer<T::Output>> {
    /// No more blanks than this are looked for.
    const MOST_BLANKS: usize = 4096;
    let mut answer = Answer { outputs: Vec::new(), end: offset + block.first_index, left_out: false };
    if query.other_text == OtherText::Copied {
        task.add_other_text(answer.outputs.push_mut(T::Output::default()), block.text()?.0);
    } else {
        answer.left_out = block.text_bytes > MOST_BLANKS || !block.text()?.0.trim_ascii().is_empty();
    }
    Ok(answer)
}

fn outputs_of<T: Task>(query: &Query, task: &T, unit: Unit, offset: u64, cut: &CutGames) -> Result<Answer<T::Output>> {
    match &unit {
        Unit::Stored(archive, number) if archive.games_of(*number).is_empty() => {
            return text_of(query, task, &archive.block(*number)?, offset);
        }
        Unit::Read(block) if block.games == 0 => return text_of(query, task, block, offset),
        _ => {}
    }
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
    parallel::locked(&sifted.cut).iter().for_each(|&game| cut.add(sifted.first + game as u64));
    let outputs = outputs.into_iter().map(|(_, output)| output).chain(undecoded).collect();
    Ok(Answer { outputs, end: sifted.first + sifted.answers.len() as u64, left_out: false })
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
        self.query.other_text == OtherText::Mentioned && self.query.numbers.end_before(self.games)
    }

    /// Hands on what the blocks of one archive give. `next` gives those that are wanted.
    fn blocks<'u>(
        &mut self,
        name: Option<&Path>,
        is_pipe: bool,
        next: impl FnMut() -> Result<Option<Unit<'u>>>,
    ) -> Result<()> {
        let Self { query, task, take, take_failed, games: offset, cut, .. } = self;
        let (mut stretches, mut first) = (0, None);
        let work = |unit| outputs_of(query, *task, unit, *offset, cut);
        each_job(query.threads, is_pipe, next, work, |Answer { outputs, end, left_out }| {
            stretches += u64::from(left_out);
            first = first.or(left_out.then_some(GameNumber::after(end)));
            let taken = outputs.into_iter().try_for_each(&mut **take);
            taken.and_then(|()| query.progress.tell(end)).inspect_err(|_| *take_failed = true)
        })?;
        let kind = first.map(|first| WarningKind::OtherText(stretches, first));
        self.warnings.extend(kind.map(|kind| Warning::about(name.unwrap_or(Path::new("the archive")), kind)));
        Ok(())
    }

    pub(crate) fn archive(&mut self, archive: &ArchiveRef, name: Option<&Path>) -> Result<()> {
        let (query, offset) = (self.query, self.games);
        let has_games =
            |games: &std::ops::Range<u64>| !query.numbers.runs(offset + games.start..offset + games.end).is_empty();
        for number in (0..archive.blocks()).filter(|&number| has_games(&archive.games_of(number))) {
            if self.unmet.is_empty() {
                break;
            }
            let names = archive.block(number)?.tag_names()?;
            self.unmet.retain(|condition| !names.iter().any(|name| condition.concerns(name)));
        }
        let is_wanted = |games: std::ops::Range<u64>| has_games(&games) || games.is_empty() && query.wants_other_text();
        let mut wanted = (0..archive.blocks()).filter(|&number| is_wanted(archive.games_of(number)));
        self.blocks(name, false, || Ok(wanted.next().map(|number| Unit::Stored(archive, number))))?;
        self.games += archive.game_count();
        Ok(())
    }

    /// An archive that can be read only from front to back.
    fn stream(&mut self, input: impl Read, name: Option<&Path>, is_pipe: bool) -> Result<()> {
        let (query, mut games, mut unmet) = (self.query, self.games, std::mem::take(&mut self.unmet));
        let mut blocks = Blocks::new(input);
        self.blocks(name, is_pipe, || {
            let is_done = query.other_text == OtherText::Mentioned && query.numbers.end_before(games);
            let Some(block) = (if is_done { None } else { blocks.next_block()? }) else { return Ok(None) };
            games += block.games as u64;
            let names = if unmet.is_empty() || block.games == 0 { Vec::new() } else { block.tag_names()? };
            unmet.retain(|condition| !names.iter().any(|name| condition.concerns(name)));
            Ok(Some(Unit::Read(block)))
        })?;
        (self.games, self.unmet) = (games, unmet);
        Ok(())
    }

    /// The texts and archives within an input.
    pub(crate) fn input(&mut self, input: Input, is_pipe: bool) -> Result<()> {
        let mut parts = Parts::new(input, Unpacking::Games);
        let mut feed = || {
            while !self.is_done()
                && let Some(part) = parts.next_part()?
            {
                let (name, faults) = (part.name.clone(), part.faults.clone());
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

    fn pgn(&mut self, part: Part, is_pipe: bool) -> Result<()> {
        let Self { query, task, take, take_failed, games, unmet, cut, .. } = self;
        let mut source = Chunks::new(part, &Options::default())?;
        let (mut tally, sought, is_done) =
            (Tally::new(source.name.clone()), unmet.clone(), std::cell::Cell::new(false));
        let work = |chunk: Chunk| {
            let (findings, parts) = read_chunk(&chunk, &mut Fitter::default());
            let games: Vec<_> = parts.into_iter().filter_map(|(range, entry)| Some((range, entry?.game))).collect();
            let has_tag = |condition: &&Condition| {
                games.iter().any(|(_, game)| game.tags().any(|(name, _)| condition.concerns(name)))
            };
            let met: Vec<&Condition> = sought.iter().copied().filter(has_tag).collect();
            Ok((findings, met, chunk.text, games))
        };
        let next = || if is_done.get() { Ok(None) } else { source.next_chunk() };
        each_job(query.threads, is_pipe, next, work, |(findings, met, text, found)| {
            tally.add(findings);
            unmet.retain(|&condition| !met.iter().any(|&met| std::ptr::eq(met, condition)));
            let numbers = std::mem::replace(games, *games + found.len() as u64)..*games;
            let mut output = None;
            if let Some(text) = (found.is_empty() && query.other_text == OtherText::Copied).then(|| text.clone()) {
                task.add_other_text(output.get_or_insert_default(), text);
            }
            for ((index, chosen), (range, game)) in numbers.clone().zip(query.numbers.choose(numbers)).zip(found) {
                let (number, text) = (GameNumber::after(index), &text[range]);
                let holds =
                    chosen && query.filter.holds_for(&crate::values::Row::new(game.lend(), Some(number), Some(text)));
                if chosen && game.is_cut_short() && (query.filter.uses_moves() || holds && !query.ignores_moves) {
                    cut.add(index);
                }
                if holds && !tally.is_foreign() {
                    task.add(
                        output.get_or_insert_default(),
                        &Found { number, game, text: (query.depth == Depth::Text).then(|| text.to_vec()) },
                    );
                }
            }
            is_done.set(query.numbers.end_before(*games));
            output
                .map_or(Ok(()), &mut **take)
                .and_then(|()| query.progress.tell(*games))
                .inspect_err(|_| *take_failed = true)
        })?;
        let is_foreign = tally.is_foreign();
        self.warnings.extend(tally.lost_games());
        if is_foreign { Err(Error::NotAnArchive) } else { Ok(()) }
    }
}

/// What a user should be told of a search.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) warnings: Vec<Warning>,
    /// How many games were found to be duplicates.
    pub(crate) duplicates: u64,
}

/// Hands the task's outputs to `take`, and gives what a user should be told.
pub(crate) fn run<T: Task>(
    origin: &impl Origin,
    query: &Query,
    task: &T,
    mut take: impl FnMut(T::Output) -> Result<()>,
) -> Result<Report> {
    let mut query = query.prepared();
    if query.numbers.shard.is_some() {
        if let Some(pipe) = origin.pipe() {
            return Err(Error::Refused("a pipe cannot be sharded, since its games must be counted first".to_owned())
                .in_file(pipe));
        }
        query.numbers.total = count(origin, &Query::default().threads(query.threads))?.0;
    }
    if query.copies == Copies::All {
        return feed(origin, &query, task, &mut take);
    } else if origin.pipe().is_some() {
        return copies::in_one_pass(origin, &query, task, &mut take);
    }
    let (second, Report { duplicates, .. }) = copies::resolved(origin, &query)?;
    Ok(Report { duplicates, ..feed(origin, &second, task, &mut take)? })
}

pub(super) fn feed<T: Task>(
    origin: &impl Origin,
    query: &Query,
    task: &T,
    take: &mut dyn FnMut(T::Output) -> Result<()>,
) -> Result<Report> {
    let unmet = query.conditions().iter().filter(|condition| condition.names_a_tag()).collect();
    let mut feed =
        Feed { query, task, take, take_failed: false, games: 0, unmet, cut: CutGames::default(), warnings: Vec::new() };
    origin.feed(&mut feed)?;
    query.numbers.check(feed.games)?;
    let unmet = feed.unmet.iter().map(|condition| Warning::new(WarningKind::NoSuchTag(condition.tag().to_owned())));
    Ok(Report { warnings: feed.warnings.into_iter().chain(unmet).chain(feed.cut.warning()).collect(), duplicates: 0 })
}

pub(crate) fn count(origin: &impl Origin, query: &Query) -> Result<(u64, Report)> {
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
    let warnings =
        run(origin, &query.clone().mainline_only().only_tags([""; 0]).ignoring_moves(true), &Counting, |games| {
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
) -> Result<Report> {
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
    fn pipe(&self) -> Option<&Path> {
        None
    }

    fn feed<T: Task>(&self, feed: &mut Feed<T>) -> Result<()> {
        feed.query.numbers.check(self.game_count())?;
        feed.unmet.clear();
        feed.archive(self, None)
    }
}
