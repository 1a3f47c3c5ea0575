//! Trains the move model, and reports its bits per ply on held-out games.

use std::path::Path;

use shakmaty::{Bitboard, Move};

use super::Progress;
use super::network::Network;
use super::samples::{self, Sample};
use crate::codec::adaptive::moves::model::{Features, HashedContexts};
use crate::codec::adaptive::moves::{Context, Hints};
use crate::codec::adaptive::simd::Portable;
use crate::error::Result;
use crate::random::Random;
use crate::rules::{ChessPosition, Legal};

/// Moves are drawn from this many games at a time, so that neighbouring steps are unrelated.
const GAMES_AT_ONCE: usize = 1024;

/// The learning rate falls from this to 0 in a straight line.
const FIRST_RATE: f32 = 0.05;

const FIXED_FROM_PERCENT: usize = 88;
const CLAMP_PLIES: usize = 1 << 16;
const REPORTS: usize = 20;

struct Replay<'a> {
    position: ChessPosition,
    context: Context,
    moves: &'a [Move],
}

impl<'a> Replay<'a> {
    fn new(sample: &'a Sample, hints: Hints) -> Self {
        Self { position: sample.position(), context: Context::new(hints), moves: &sample.moves }
    }

    /// Plays the next move, learns from it at `rate`, and returns its cost in bits. `None` at the end of the game.
    fn step(&mut self, network: &mut Network, rate: f32) -> Option<f32> {
        let &played = self.moves.split_off_first()?;
        let legal = Legal::new(&self.position);
        let step = legal.view.of_move(played);
        let hashed = HashedContexts::new(&self.position, &self.context);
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
    let samples = samples::read(corpus)?;
    let mut random = Random::new(seed);
    let (mut queue, held_out) = samples::schedule(&samples, epochs, &mut random);
    let total: usize = queue.iter().map(|sample| sample.moves.len()).sum();
    progress(format!("{} games, {total} plies to learn from", samples.len()));

    let mut network = Network::new(&mut random);
    let mut replays = Vec::new();
    let mut done = 0;
    while done < total {
        while replays.len() < GAMES_AT_ONCE
            && let Some(sample) = queue.pop()
        {
            replays.push(Replay::new(sample, sample.some_hints(&mut random)));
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
        let mut replay = Replay::new(sample, Hints { opening: 0, ..sample.hints });
        let (bits, plies) = &mut sums[usize::from(sample.hints.speed == 0)];
        *bits += std::iter::from_fn(|| replay.step(network, 0.0)).map(f64::from).sum::<f64>();
        *plies += sample.moves.len();
    }
    let [online, other] = sums.map(|(bits, plies)| bits / plies.max(1) as f64);
    format!("held-out bits per ply: {online:.3} with a time control, {other:.3} without")
}
