//! Feeds games to the network, and reports how it does on games that it is not shown.

use std::path::Path;

use shakmaty::variant::VariantPosition;
use shakmaty::{Bitboard, Chess, Move};

use super::network::Network;
use super::{Progress, each_chunk};
use crate::moves::v1::model::{Features, HashedContexts};
use crate::moves::{Context, Hints};
use crate::random::Random;
use crate::rules::{ChessPosition, Legal};
use crate::simd::Portable;
use crate::{Error, Result, columns};

/// Moves are drawn from this many games at a time, so that neighbouring steps are unrelated.
const GAMES_AT_ONCE: usize = 1024;
/// One game in this many is held out.
const HELD_OUT: usize = 100;
/// The learning rate falls from this to 0 in a straight line.
const FIRST_RATE: f32 = 0.05;
/// One game in this many is shown without ratings and time control, and without its opening's name.
const UNRATED: usize = 16;
const UNNAMED: usize = 3;
/// Games with their tags, mostly online ones, are few in the corpus, so each epoch has them this often.
const TAGGED_REPEATS: usize = 2;
const FIXED_FROM_PERCENT: usize = 88;
const CLAMP_PLIES: usize = 1 << 16;
const REPORTS: usize = 20;

struct Sample {
    start: Option<Box<Chess>>,
    hints: Hints,
    moves: Vec<Move>,
}

struct Replay<'a> {
    position: ChessPosition,
    context: Context,
    moves: &'a [Move],
}

impl<'a> Replay<'a> {
    fn new(sample: &'a Sample, hints: Hints) -> Self {
        Self {
            position: ChessPosition::new(&sample.start.as_deref().cloned().unwrap_or_default()),
            context: Context::new(hints),
            moves: &sample.moves,
        }
    }

    /// The bits of the next move, or `None` at the end.
    fn step(&mut self, network: &mut Network, rate: f32) -> Option<f32> {
        let (&played, legal) = (self.moves.split_off_first()?, Legal::new(&self.position));
        let (step, hashed) = (legal.view.of_move(played), HashedContexts::new(&self.position, &self.context));
        let bits = network.step(
            &Features::new(Portable, &legal, &self.context, &hashed, &mut [Bitboard::EMPTY; 64]),
            step.from,
            step.to,
            rate,
        );
        self.context.push(&self.position.view, step);
        self.position.play(step);
        Some(bits)
    }
}

pub(super) fn train(corpus: &Path, epochs: usize, seed: u64, progress: Progress) -> Result<Vec<u8>> {
    let mut samples = Vec::new();
    each_chunk(corpus, 8 << 20, |_, entries| {
        for game in entries.into_iter().map(|entry| entry.game) {
            if let Ok(VariantPosition::Chess(start)) = game.start() {
                let start = (start != Chess::default()).then(|| Box::new(start));
                samples.push(Sample {
                    start,
                    hints: columns::hints(&game),
                    moves: game.moves().map_while(|played| played).collect(),
                });
            }
        }
        Ok(true)
    })?;
    if samples.len() < HELD_OUT {
        return Err(Error::Refused(format!(
            "training takes at least {HELD_OUT} games, and there are {}",
            samples.len()
        )));
    }
    let held_out: Vec<&Sample> = samples.iter().step_by(HELD_OUT).collect();
    let shown = samples.iter().enumerate().filter(|(index, _)| index % HELD_OUT != 0).map(|(_, sample)| sample);
    let mut epoch: Vec<&Sample> = shown
        .flat_map(|sample| std::iter::repeat_n(sample, if sample.hints.opening != 0 { TAGGED_REPEATS } else { 1 }))
        .collect();
    let (mut random, mut queue) = (Random::new(seed), Vec::new());
    for _ in 0..epochs {
        (1..epoch.len()).rev().for_each(|index| epoch.swap(index, random.below(index + 1)));
        queue.extend_from_slice(&epoch);
    }
    let total: usize = queue.iter().map(|sample| sample.moves.len()).sum();
    progress(format!("{} games, {total} plies to learn from", samples.len()));

    let (mut network, mut replays, mut done) = (Network::new(&mut random), Vec::new(), 0);
    while done < total {
        while replays.len() < GAMES_AT_ONCE
            && let Some(sample) = queue.pop()
        {
            let mut hints = if random.below(UNRATED) == 0 {
                Hints { opening: sample.hints.opening, ..Hints::default() }
            } else {
                sample.hints
            };
            hints.opening *= u64::from(random.below(UNNAMED) != 0);
            replays.push(Replay::new(sample, hints));
        }
        let index = random.below(replays.len());
        if replays[index].step(&mut network, FIRST_RATE * ((total - done) as f32 / total as f32)).is_none() {
            replays.swap_remove(index);
            continue;
        }
        done += 1;
        if done == total / 100 * FIXED_FROM_PERCENT {
            network.fix_outputs();
        }
        if done % CLAMP_PLIES == 0 {
            network.clamp();
        }
        if done % total.div_ceil(REPORTS) == 0 {
            progress(format!("{:3}%  {}", done * 100 / total, validate(&mut network, &held_out)));
        }
    }
    let file = network.quantise();
    progress(format!("rounded to bytes: {}", validate(&mut network, &held_out)));
    Ok(file)
}

fn validate(network: &mut Network, held_out: &[&Sample]) -> String {
    let mut sums = [(0.0, 0); 2];
    for sample in held_out {
        let (mut replay, (bits, plies)) = (
            Replay::new(sample, Hints { opening: 0, ..sample.hints }),
            &mut sums[usize::from(sample.hints.speed == 0)],
        );
        *bits += std::iter::from_fn(|| replay.step(network, 0.0)).map(f64::from).sum::<f64>();
        *plies += sample.moves.len();
    }
    let [online, other] = sums.map(|(bits, plies)| bits / plies.max(1) as f64);
    format!("held-out bits per ply: {online:.3} with a time control, {other:.3} without")
}
