//! Trains the network that predicts clocks and evaluations from the moves. It learns while it codes,
//! so training is compressing one small block after another, each starting from the last one's weights.

use std::path::Path;

use super::{Progress, each_chunk};
use crate::codec::adaptive::columns::{self, Priors};
use crate::codec::adaptive::entropy::{Predictor, Residual, ResidualPrior};
use crate::error::Result;
use crate::parallel;
use crate::pgn::Entry;
use crate::random::Random;

const SAMPLE_BYTES: usize = 512 << 10;
/// No file gives more samples than this, so that one player does not drown the rest.
const SAMPLES_PER_FILE: usize = 24;
/// The learning rate falls from this to 0 in a straight line.
const FIRST_RATE: f32 = 0.012;

pub(super) fn train(corpus: &Path, epochs: usize, seed: u64, progress: Progress) -> Result<Vec<u8>> {
    let (mut samples, mut random): (Vec<(usize, Vec<Entry>)>, _) = (Vec::new(), Random::new(seed));
    each_chunk(corpus, SAMPLE_BYTES, |file, mut entries| {
        entries.retain(|entry| entry.game.annotations.len() * 2 > entry.game.plies.len());
        samples.extend((!entries.is_empty()).then_some((file, entries)));
        Ok(true)
    })?;
    random.shuffle(&mut samples);
    let mut counts = std::collections::BTreeMap::new();
    samples.retain(|(file, _)| *counts.entry(*file).and_modify(|count| *count += 1).or_insert(1) <= SAMPLES_PER_FILE);

    let mut file = Residual::untrained(|bound| random.below(bound));
    let total = epochs * samples.len();
    for epoch in 0..epochs {
        random.shuffle(&mut samples);
        let mut bytes = 0;
        for (done, (_, entries)) in (epoch * samples.len()..).zip(&samples) {
            let prior =
                ResidualPrior { file: file.clone().leak(), rate: FIRST_RATE * (total - done) as f32 / total as f32 };
            let priors = Priors { residual: Some(prior), ..Priors::built_in(Predictor::Mixed) };
            bytes += parallel::with_helpers(|| {
                columns::encode(&mut entries.clone(), columns::BEST, priors, &mut |mixer| {
                    file = mixer
                        .residual
                        .as_ref()
                        .and_then(|residual| residual.file())
                        .unwrap_or(std::mem::take(&mut file));
                })
            })?
            .data
            .len();
        }
        progress(format!("numbers, epoch {}: {} samples take {bytes} bytes", epoch + 1, samples.len()));
    }
    Ok(file)
}
