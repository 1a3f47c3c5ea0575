//! Learns the columns' starting counts and weights, by compressing samples and averaging what the
//! mixers end with.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use super::{Progress, each_chunk};
use crate::codec::adaptive::columns::{self, Priors, Vocabulary};
use crate::codec::adaptive::entropy::prior::{COUNTS, INPUTS, SETS};
use crate::codec::adaptive::entropy::{Mixer, Predictor, Prior};
use crate::error::Result;
use crate::pgn::Entry;

const SAMPLE_BYTES: usize = 1 << 20;
/// No file gives more samples than this, so that the large ones do not drown the rest.
const SAMPLES_PER_FILE: usize = 16;
/// A context is kept if at least `LEAST_SAMPLES` samples have it, and one of its counters saw at least `LEAST_USES`
/// bits.
const LEAST_SAMPLES: u32 = 3;
const LEAST_USES: u64 = 24;
/// A counter starts as if it had seen at most this many bits, so that it still adapts.
const MOST_TRUST: u64 = 48;
const WEIGHT_ROUNDS: usize = 2;

/// One context's totals over all samples. For each counter: how many bits it saw, and the sum of its probabilities,
/// each weighted by its sample's number of bits.
#[derive(Default)]
struct Tally {
    samples: u32,
    counters: [(u64, u64); 16],
}

pub(super) fn learn(corpus: &Path, words: &[u8], progress: Progress) -> Result<Vec<u8>> {
    static VOCABULARY: OnceLock<Vocabulary> = OnceLock::new();
    VOCABULARY.get_or_init(|| Vocabulary::new(words.to_vec().leak()));
    let mut samples: Vec<(usize, Vec<Entry>)> = Vec::new();
    each_chunk(corpus, SAMPLE_BYTES, |file, entries| {
        // Games without players have been stripped of their tags, and are like no real file.
        let real = entries.iter().any(|entry| entry.game.tag("White").is_some());
        samples.extend(real.then_some((file, entries)));
        Ok(real && samples.iter().filter(|(other, _)| *other == file).count() < SAMPLES_PER_FILE)
    })?;
    let compress = |samples: &[(usize, Vec<Entry>)], file: &[u8], harvest: &mut dyn FnMut(&Mixer)| {
        let priors = Priors {
            predictor: Predictor::Mixed,
            counts: Prior::new(file.to_vec().leak()),
            vocabulary: || VOCABULARY.get_or_init(Vocabulary::default),
            residual: None,
        };
        samples
            .iter()
            .map(|(_, entries)| Ok(columns::encode(&mut entries.clone(), columns::PIECE, priors, harvest)?.data.len()))
            .sum::<Result<usize>>()
    };
    let slots = |samples: &[(usize, Vec<Entry>)]| {
        let mut tallies = BTreeMap::new();
        compress(samples, &[], &mut |mixer| tally(mixer, &mut tallies)).map(|_| write_slots(&tallies))
    };

    // The mixing weights are trained on other samples than the counts, or they would trust the counts too much.
    let mut known = Vec::new();
    let mut unseen = Vec::new();
    for (index, sample) in samples.into_iter().enumerate() {
        if index % 4 == 0 { &mut unseen } else { &mut known }.push(sample);
    }
    let known_slots = slots(&known)?;
    let mut weights = flatten(&Mixer::new(Prior::default(), 0, true));
    let file = |weights: &[i64], slots: &[u8]| {
        weights
            .iter()
            .flat_map(|&weight| (weight as i32).to_le_bytes())
            .chain(slots.iter().copied())
            .collect::<Vec<u8>>()
    };
    for round in 0..WEIGHT_ROUNDS {
        // Each weight moves by the mean of the mixers' changes to it, weighted by the square roots of their sizes.
        let mut moves = vec![(0, 0); SETS * INPUTS * 8];
        let bytes = compress(&unseen, &file(&weights, &known_slots), &mut |mixer| {
            for ((sum, total), (after, before)) in moves.iter_mut().zip(flatten(mixer).into_iter().zip(&weights)) {
                let say = (after - before).abs().isqrt();
                *sum += (after - before) * say;
                *total += say;
            }
        })?;
        weights.iter_mut().zip(moves).for_each(|(weight, (sum, total))| *weight += sum / total.max(1));
        progress(format!("round {round}: {} held-out samples take {bytes} bytes", unseen.len()));
    }
    known.extend(unseen);
    Ok(file(&weights, &slots(&known)?))
}

fn flatten(mixer: &Mixer) -> Vec<i64> {
    mixer.weights.as_flattened().as_flattened().iter().map(|&weight| weight.into()).collect()
}

fn tally(mixer: &Mixer, tallies: &mut BTreeMap<u32, Tally>) {
    for (key, place) in mixer.places.iter() {
        let tally = tallies.entry((key >> 32) as u32).or_default();
        tally.samples += 1;
        for ((seen, sum), counter) in tally.counters.iter_mut().zip(mixer.slots[place].0) {
            // A counter starts with half a bit of each kind, which is taken out again here.
            let count = u64::from(counter.count());
            *seen += count;
            *sum += (u64::from(counter.probability()) * (2 * count + 1) / 2).saturating_sub(1 << 14).min(count << 16);
        }
    }
}

fn write_slots(tallies: &BTreeMap<u32, Tally>) -> Vec<u8> {
    let mut index = Vec::new();
    let mut words = Vec::<u16>::new();
    let common =
        |tally: &Tally| tally.samples >= LEAST_SAMPLES && tally.counters.iter().any(|&(seen, _)| seen >= LEAST_USES);
    for (&key, tally) in tallies.iter().filter(|(_, tally)| common(tally)) {
        index.extend([key, words.len() as u32]);
        words.push((0..16).filter(|&node| tally.counters[node].0 > 0).map(|node| 1 << node).sum());
        for &(seen, sum) in tally.counters.iter().filter(|(seen, _)| *seen > 0) {
            let probability = ((sum + (1 << 14)) * 2 / (2 * seen + 1)).min(0xffff) as u16;
            let class = COUNTS.partition_point(|&count| u64::from(count) <= seen.min(MOST_TRUST)) - 1;
            words.push(probability & !15 | class as u16);
        }
    }
    let header = std::iter::once(index.len() as u32 / 2).chain(index);
    header.flat_map(u32::to_le_bytes).chain(words.into_iter().flat_map(u16::to_le_bytes)).collect()
}
