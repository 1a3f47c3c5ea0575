//! Compresses inputs to an archive, streaming, on any number of threads.

use super::Summary;
use super::batches::{Batch, Batches};
use super::options::Options;
use super::tally::Tally;
use super::unique::Unique;
use crate::codec::pack;
use crate::container::{MemberWriter, Settings};
use crate::error::Result;
use crate::input::Input;
use crate::parallel;
use crate::warning::Warning;
use std::cell::RefCell;
use std::io::{Read, Write};

/// Compresses `input`, which may itself be zstd, bzip2, gzip, xz, a zip or an archive. Any bytes will do.
///
/// # Errors
/// [`Io`](crate::Error::Io); [`CutOff`](crate::Error::CutOff) or [`Damaged`](crate::Error::Damaged) if
/// compressed input is; and [`Refused`](crate::Error::Refused) for a warning under [`Options::strict`].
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
    write_member(inputs.into_iter(), output, options, None, Unique::default())
}

/// Compresses the inputs to one member of an archive. For an append, `kept` has the settings of the existing archive,
/// and `unique` knows the games that it holds.
pub(crate) fn write_member<'a>(
    inputs: impl Iterator<Item = Result<Input<'a>>>,
    output: impl Write,
    options: &Options,
    kept: Option<Settings>,
    mut unique: Unique,
) -> Result<Summary> {
    let tallies = RefCell::new(Vec::new());
    let mut batches = Batches::new(unique.read_ahead(inputs, options)?, options, &tallies)?;
    let options = &options.clone().keeping(kept.or(batches.settings()))?;
    let settings = options.settings();
    let next_batch = || {
        let mut batch = batches.next(options.block_bytes())?;
        let chunks = batch.iter_mut().flat_map(|batch| &mut batch.chunks).filter(|_| options.unique);
        chunks.for_each(|chunk| unique.drop_duplicates(chunk, options.encoding));
        Ok(batch)
    };

    let mut writer = MemberWriter::new(output, settings);
    let mut summary = Summary::default();
    let pack = |Batch { tallies, chunks }| Ok((tallies, pack(&chunks, settings, options.check)?));
    let mut failed_games = 0;
    parallel::in_order(options.threads, next_batch, pack, |(numbers, packed)| {
        failed_games += packed.failed_games;
        numbers
            .into_iter()
            .zip(packed.findings)
            .for_each(|(number, findings)| tallies.borrow_mut()[number].add(findings));
        packed.blocks.into_iter().inspect(|block| summary.count(block)).try_for_each(|block| writer.push(block))
    })?;

    let warnings = batches.warnings;
    let tallies = tallies.take();
    if options.only_games {
        tallies.iter().try_for_each(Tally::demand_games)?;
    }
    summary.warnings = warnings.into_iter().chain(tallies.into_iter().flat_map(Tally::warnings)).collect();
    summary.warnings.extend(Warning::of_failed_games(failed_games));
    summary.duplicates = unique.left_out;
    options.heed(&summary.warnings)?;
    summary.archive_bytes = writer.finish()?.0;
    Ok(summary)
}
