//! Trains the lookahead network. One thread works out the features of the next batch of moves while another learns from
//! the current batch, so two cores work and the result does not depend on their timing.

mod batch;
mod network;

use std::io::Write;
use std::path::Path;

use batch::Batch;
use network::Learner;

use super::Progress;
use super::samples::{self, Sample};
use crate::codec::adaptive::entropy::{Encoder, RangeEncoder, mix};
use crate::codec::adaptive::moves::lookahead::{Network, forecast_by};
use crate::codec::adaptive::moves::{Context, Ending, Hints};
use crate::error::{Error, Result};
use crate::random::Random;
use crate::rules::ChessPosition;

/// The moves of this many games are shuffled together.
const BATCH_GAMES: usize = 256;
/// The learning rate falls in a straight line. It stops well above 0, where the small steps of
/// much-used rows would be lost to rounding and only the large ones be taken.
const FIRST_RATE: f32 = 0.018;
const LAST_RATE: f32 = 0.003;
/// How many times in a run the training reports its progress and saves its state.
const REPORTS: usize = 20;
/// The most held-out games that a report is made of.
const REPORTED_GAMES: usize = 3000;

pub(super) fn train(corpus: &Path, epochs: usize, seed: u64, state: &Path, progress: Progress) -> Result<Vec<u8>> {
    let samples = samples::read(corpus)?;
    let mut random = Random::new(seed);
    let (queue, mut held_out) = samples::schedule(&samples, epochs, &mut random);
    held_out = held_out.iter().copied().step_by(held_out.len().div_ceil(REPORTED_GAMES)).collect();
    let plies: usize = queue.iter().map(|sample| sample.moves.len()).sum();
    progress(format!("{} games, {plies} plies to learn from", samples.len()));

    let batches = queue.chunks(BATCH_GAMES).collect::<Vec<_>>();
    let run = mix(mix(seed, plies as u64), queue.len() as u64);
    let mut learner = Learner::new(&mut random);
    let mut first = 0;
    if state.try_exists()? {
        first = resume(&std::fs::read(state)?, run, &mut learner).ok_or_else(|| {
            Error::Refused("this is the state of training with other games, epochs or seed".to_owned()).in_file(state)
        })?;
        progress(format!("going on from {}%", first * 100 / batches.len()));
    }
    let describe = |number: usize, batch: &mut Batch| {
        batch.fill(batches.get(number).copied().unwrap_or_default(), &mut Random::new(mix(seed, number as u64)));
    };
    let [mut current, mut next] = Default::default();
    describe(first, &mut current);
    for number in first..batches.len() {
        let rate = LAST_RATE + (FIRST_RATE - LAST_RATE) * (batches.len() - number) as f32 / batches.len() as f32;
        rayon::join(|| describe(number + 1, &mut next), || learner.learn(&current, rate));
        std::mem::swap(&mut current, &mut next);
        if (number + 1) % batches.len().div_ceil(REPORTS) == 0 && number + 1 < batches.len() {
            save(state, run, number + 1, &mut learner)?;
            progress(format!(
                "{:3}%  {}",
                (number + 1) * 100 / batches.len(),
                validate(&learner.quantise(), &held_out)?
            ));
        }
    }
    let file = learner.quantise();
    progress(format!("100%  {}", validate(&file, &held_out)?));
    Ok(file)
}

/// Saves a checkpoint to the file `state`: a hash that identifies the run, the number of batches done, and every number
/// of the learner.
fn save(state: &Path, run: u64, done: usize, learner: &mut Learner) -> Result<()> {
    let mut bytes = [run, done as u64].map(u64::to_le_bytes).concat();
    bytes.extend(learner.numbers().flat_map(|number| number.to_le_bytes()));
    let mut file = tempfile::NamedTempFile::new_in(state.parent().unwrap_or(state))?;
    file.write_all(&bytes)?;
    file.persist(state).map_err(|error| error.error)?;
    Ok(())
}

fn resume(bytes: &[u8], run: u64, learner: &mut Learner) -> Option<usize> {
    let (saved_run, bytes) = bytes.split_first_chunk()?;
    let (done, bytes) = bytes.split_first_chunk()?;
    let mut saved = bytes.as_chunks().0.iter();
    for number in learner.numbers() {
        *number = f32::from_le_bytes(*saved.next()?);
    }
    (u64::from_le_bytes(*saved_run) == run && saved.len() == 0).then_some(u64::from_le_bytes(*done) as usize)
}

/// Encodes the held-out games with the model `file` and the range coder, and reports their bits per ply.
fn validate(file: &[u8], held_out: &[&Sample]) -> Result<String> {
    let bits_per_ply = |online: bool, told: bool| {
        let network = Network::new(file.first_chunk()?)?;
        let mut coder = RangeEncoder::default();
        let mut plies = 0;
        for sample in held_out.iter().filter(|sample| (sample.hints.speed > 0) == online) {
            let ending = if told { sample.hints.ending } else { Ending::default() };
            let (mut position, mut context): (ChessPosition, _) =
                (sample.position(), Context::new(Hints { opening: 0, ending, ..sample.hints }));
            for &played in &sample.moves {
                let step = position.view.of_move(played);
                let forecast = forecast_by(&network, &position, &context)?;
                forecast.code(&mut coder, &position, &context, Some(step))?;
                context.history.push(&position.view, &forecast.proposal, step);
                context.push(&position.view, step);
                position.play(step);
            }
            plies += sample.moves.len();
        }
        Some(8.0 * coder.finish().len() as f64 / plies.max(1) as f64)
    };
    let both = |told| Some((bits_per_ply(true, told)?, bits_per_ply(false, told)?));
    let (Some(plain), Some(told)) = rayon::join(|| both(false), || both(true)) else {
        return Err(Error::Refused("a held-out game could not be encoded, which is a fault in plypack".to_owned()));
    };
    Ok(format!(
        "held-out bits per ply: {:.4} with a time control, {:.4} without; told the ending, {:.4} and {:.4}",
        plain.0, plain.1, told.0, told.1
    ))
}
