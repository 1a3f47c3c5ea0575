//! Inputs to an archive, streaming, on any number of threads.

use std::cell::RefCell;
use std::io::{Read, Write};
use std::path::PathBuf;

use super::block::Settings;
use super::input::{Input, Source};
use super::member::MemberWriter;
use super::options::Options;
use super::pack::{self, Findings, LISTED_PROBLEMS};
use super::summary::{Summary, Warning, WarningKind};
use crate::game::{GameNumber, Problem};
use crate::pgn::Chunk;
use crate::{Error, Result, parallel};

/// Compresses `input`, which may itself be zstd, bzip2, gzip or an archive. Any bytes will do.
///
/// # Errors
/// [`Error::Io`]; [`Error::CutOff`] or [`Error::Damaged`] if compressed input is; and
/// [`Error::Refused`] for a warning under [`Options::strict`].
pub fn compress(input: impl Read, output: impl Write, options: &Options) -> Result<Summary> {
    compress_all([Ok(Input::new(input))], output, options)
}

/// Compresses several inputs into one archive. Each is asked for when its turn comes, and no game
/// runs on from one into the next.
///
/// # Errors
/// As for [`compress`], and any among `inputs`.
pub fn compress_all<'a>(
    inputs: impl IntoIterator<Item = Result<Input<'a>>>,
    output: impl Write,
    options: &Options,
) -> Result<Summary> {
    write_member(inputs.into_iter(), output, options, None)
}

/// What has been found in one input.
#[derive(Default)]
struct Tally {
    name: Option<PathBuf>,
    games: u64,
    lines: u64,
    problem_games: u64,
    problems: Vec<(GameNumber, u64, Problem)>,
    oversize_line: Option<u64>,
    /// Whether there is more than blanks, and what it seems to be if not PGN.
    content: Option<Option<&'static str>>,
    cut_off: bool,
}

impl Tally {
    fn add(&mut self, findings: Findings) {
        let problems = findings
            .problems
            .into_iter()
            .map(|(game, line, problem)| (GameNumber::after(self.games + game), self.lines + line + 1, problem));
        self.problems.extend(problems.take(LISTED_PROBLEMS - self.problems.len()));
        self.oversize_line = self.oversize_line.or(findings.oversize.then_some(self.lines + 1));
        self.content = self.content.or((!findings.blank).then_some(findings.seems));
        self.problem_games += findings.problem_games;
        self.games += findings.games;
        self.lines += findings.lines;
    }

    fn warnings(self) -> impl Iterator<Item = Warning> {
        let no_games =
            self.content.filter(|seems| self.games == 0 && (seems.is_some() || self.oversize_line.is_none()));
        let kinds = [
            (self.problem_games > 0).then_some(WarningKind::Problems(self.problem_games, self.problems)),
            no_games.map(WarningKind::NoGames).or(self.oversize_line.map(WarningKind::Oversize)),
            self.cut_off.then_some(WarningKind::CutOff),
        ];
        kinds.into_iter().flatten().map(move |kind| Warning { file: self.name.clone(), kind })
    }
}

/// Writes one member. `kept` are the settings of the archive that it is for.
pub(crate) fn write_member<'a>(
    inputs: impl Iterator<Item = Result<Input<'a>>>,
    output: impl Write,
    options: &Options,
    kept: Option<Settings>,
) -> Result<Summary> {
    let tallies = RefCell::new(Vec::new());
    let mut sources = inputs.map(|input| Source::open(input?, options)).enumerate().map(|(number, source)| {
        source.map(|source| {
            tallies.borrow_mut().push(Tally { name: source.name.clone(), ..Tally::default() });
            (number, source)
        })
    });
    let mut current = sources.next().transpose()?;
    let settings = options.settings(kept.or(current.as_ref().and_then(|(_, source)| source.settings())));

    // Small inputs share a block. The chunk that no longer fits starts the next.
    let block_bytes = options.block_bytes(settings.level);
    let mut held: Option<(usize, Chunk)> = None;
    let next_batch = || {
        let (mut batch, mut bytes) = ((Vec::new(), Vec::new()), 0);
        while bytes <= block_bytes / 8 * 7
            && let Some((number, source)) = &mut current
        {
            match held
                .take()
                .map_or_else(|| source.next_chunk().map(|chunk| Some(*number).zip(chunk)), |held| Ok(Some(held)))?
            {
                Some(next) if bytes > 0 && bytes + next.1.text.len() > block_bytes => {
                    held = Some(next);
                    break;
                }
                Some((number, chunk)) => {
                    bytes += chunk.text.len();
                    batch.0.push(number);
                    batch.1.push(chunk);
                }
                None => {
                    tallies.borrow_mut()[*number].cut_off = source.was_cut_off();
                    current = sources.next().transpose()?;
                }
            }
        }
        Ok((bytes > 0).then_some(batch))
    };

    let (mut writer, mut summary) = (MemberWriter::new(output, settings), Summary::default());
    let pack =
        |(numbers, chunks): (Vec<usize>, Vec<Chunk>)| Ok((numbers, pack::pack(chunks, settings, options.check)?));
    let mut failed_games = 0;
    parallel::in_order(options.threads, next_batch, pack, |(numbers, packed)| {
        failed_games += packed.failed_games;
        numbers
            .into_iter()
            .zip(packed.findings)
            .for_each(|(number, findings)| tallies.borrow_mut()[number].add(findings));
        packed.blocks.into_iter().inspect(|block| summary.count(block)).try_for_each(|block| writer.push(block))
    })?;

    summary.warnings = tallies.take().into_iter().flat_map(Tally::warnings).collect();
    summary
        .warnings
        .extend((failed_games > 0).then_some(Warning { file: None, kind: WarningKind::FailedCheck(failed_games) }));
    if let Some(warning) = summary.warnings.first().filter(|_| options.strict) {
        return Err(Error::Refused(format!("{warning}\nnothing is stored, because of --strict")));
    }
    summary.archive_bytes = writer.finish()?.0;
    Ok(summary)
}
