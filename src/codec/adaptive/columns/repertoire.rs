//! Predicts opening moves from what earlier games of the block played in the same position.
//!
//! A move's score from the model is corrected by how much more often it was played than the model expected, and by
//! whether it was played last. Both are kept for four groups of games: all games, the player's, those with the same
//! opening name, and those with the same length and result. The weights of these corrections are learned while coding,
//! in floats that come out the same on every machine.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;
use shakmaty::{Role, Square};

use crate::codec::adaptive::entropy::{Coder, Cumulative, log2, magnitude};
use crate::codec::adaptive::moves::lookahead::proposal::{MOST_LIKELY, key};
use crate::codec::adaptive::moves::model::{code_promotion, odds};
use crate::codec::adaptive::moves::{Context, Forecast};
use crate::rules::{ChessPosition, ViewMove};

/// How many groups each game belongs to. The first group is all games.
pub(super) const GROUPS: usize = 4;
/// The most moves that are offered only because they were played before, though the model finds them unlikely.
const MOST_UNLIKELY: usize = 16;
const MOST_OPTIONS: usize = MOST_LIKELY + 1 + MOST_UNLIKELY;
/// Counts are in fixed point, and this stands for one game.
const ONE: u32 = 1 << 10;
/// Added to both the count and the expected count of a move.
const PRIOR_COUNT: u32 = ONE / 2;
/// How many classes there are of a group's number of games, and of how far into the game a ply is.
const SIZES: usize = 6;
const STAGES: usize = 24;
const RATE: f32 = 0.15;

#[derive(Clone, Copy)]
struct Tally {
    key: u16,
    played: u32,
    expected: u32,
}

/// What the games of one group have played in one position.
#[derive(Default)]
struct Record {
    tallies: Vec<Tally>,
    games: u32,
    /// The last move, how many games in a row played it, and the last game's number.
    latest: u16,
    run: u32,
    last_game: usize,
}

/// A weight, and the sum of its squared gradients.
#[derive(Clone, Copy)]
struct Weight(f32, f32);

pub(super) struct Repertoire {
    /// By position, group and that group's hash.
    records: FxHashMap<(usize, usize, u64), Record>,
    /// By position: the moves that were played.
    played: FxHashMap<usize, Vec<(Role, Square, Square)>>,
    /// For each group: the weights of played over expected, by the group's size, and then those of the latest move, by
    /// the stage of the game and how steadily that move was played.
    weights: Vec<Weight>,
}

const GROUP_WEIGHTS: usize = SIZES + STAGES * 6;

/// A game whose next move is to be coded, with all that predicts the move.
pub(super) struct Turn<'a> {
    pub(super) game: usize,
    pub(super) ply: usize,
    /// Its position's number among those of this ply.
    pub(super) place: usize,
    pub(super) groups: [u64; GROUPS],
    pub(super) position: &'a ChessPosition,
    pub(super) context: &'a Context,
    pub(super) forecast: &'a Forecast,
}

/// An option for the coder: a move, or with key 0 all the remaining moves together.
struct Offer {
    key: u16,
    /// Its probability under the model, in units of 2^-22.
    odds: u32,
    /// For each group: the logarithm of played over expected, and whether it was played last.
    inputs: [[f32; 2]; GROUPS],
}

impl Repertoire {
    pub(super) fn new() -> Self {
        let weight = |index| Weight(if index % GROUP_WEIGHTS < SIZES { 0.3 } else { 0.0 }, 4.0);
        Self {
            records: Default::default(),
            played: Default::default(),
            weights: (0..GROUPS * GROUP_WEIGHTS).map(weight).collect(),
        }
    }

    /// Forgets the positions of the last ply.
    pub(super) fn next_ply(&mut self) {
        (self.records, self.played) = Default::default();
    }

    /// Codes one move, which is `given` when encoding. `None` if there is no such legal move.
    pub(super) fn code(&mut self, coder: &mut impl Coder, turn: &Turn, given: Option<ViewMove>) -> Option<ViewMove> {
        let Turn { forecast, position, context, .. } = *turn;
        let likely = &forecast.proposal.likely;
        let total = u64::from(forecast.weights.iter().sum::<u32>());
        let offer = |key, weight: u32| Offer {
            key,
            odds: ((u64::from(weight) << 22) / total) as u32,
            inputs: Default::default(),
        };
        let keys = likely.iter().map(|proposed| proposed.key()).chain([0]);
        let mut offers: ArrayVec<_, MOST_OPTIONS> =
            keys.zip(&forecast.weights).map(|(key, &weight)| offer(key, weight)).collect();
        let is_unlikely = |&&(_, from, to): &&_| likely.iter().all(|proposed| proposed.key() != key(from, to));
        let played = self.played.entry(turn.place).or_default();
        let unlikely: ArrayVec<_, MOST_UNLIKELY> =
            played.iter().filter(is_unlikely).take(MOST_UNLIKELY).copied().collect();
        let rest = forecast.weights.get(likely.len()).copied().unwrap_or(0);
        offers.extend(unlikely.iter().map(|&(_, from, to)| offer(key(from, to), rest / 10 + 1)));

        let places = self.describe(turn, &mut offers);
        let weights = self.weigh(&offers, places);
        let mut odds = Cumulative::new();
        weights.iter().for_each(|&weight| odds.push(weight));
        let place_of = |key| offers.iter().position(|offer| offer.key == key);
        let chosen = given.map_or(Some(0), |given| place_of(key(given.from, given.to)).or(place_of(0)))?;
        let chosen = coder.cumulative(chosen as u32, &odds) as usize;
        let step = match chosen.checked_sub(forecast.weights.len()).and_then(|index| unlikely.get(index)) {
            Some(&(role, from, to)) => ViewMove { role, from, to, promotion: code_promotion(coder, role, to, given) },
            None => forecast.code_placed(coder, position, context, chosen, given)?,
        };
        self.learn(&offers, &weights, places, chosen);
        self.count(turn, &offers, step);
        Some(step)
    }

    /// Fills in the offers' inputs, and returns for each group the indices in `weights` of its two inputs' weights.
    fn describe(&self, turn: &Turn, offers: &mut [Offer]) -> [[usize; 2]; GROUPS] {
        std::array::from_fn(|group| {
            let start = group * GROUP_WEIGHTS;
            let Some(record) = self.records.get(&(turn.place, group, turn.groups[group])) else { return [start; 2] };
            for offer in offers.iter_mut().filter(|offer| offer.key != 0) {
                let tally = record.tallies.iter().find(|tally| tally.key == offer.key);
                let bits = tally.map_or(0, |tally| {
                    log2(tally.played + PRIOR_COUNT) as i32 - log2(tally.expected + PRIOR_COUNT) as i32
                });
                offer.inputs[group] = [bits as f32 / 256.0, f32::from(offer.key == record.latest)];
            }
            let stage =
                if turn.ply < 18 { turn.ply } else { (magnitude(turn.ply as u64) as usize + 10).min(STAGES - 1) };
            let sureness = usize::from(record.run > 1)
                + usize::from(record.run > 3)
                + 3 * usize::from(record.last_game + 1 == turn.game);
            [start + (record.games.ilog2() as usize * 2 / 3).min(SIZES - 1), start + SIZES + stage * 6 + sureness]
        })
    }

    fn weigh(&self, offers: &[Offer], places: [[usize; 2]; GROUPS]) -> ArrayVec<u32, MOST_OPTIONS> {
        let score = |offer: &Offer| {
            let terms = offer.inputs.as_flattened().iter().zip(places.as_flattened());
            let bits = terms.fold(0.0, |sum, (input, &place)| sum + input * self.weights[place].0);
            (log2(offer.odds) as i32 + (bits.clamp(-64.0, 64.0) * 256.0) as i32) >> 3
        };
        let scores: ArrayVec<_, MOST_OPTIONS> = offers.iter().map(score).collect();
        let best = scores.iter().copied().max().unwrap_or(0);
        scores.into_iter().map(|score| odds::weight(best - score)).collect()
    }

    /// A step of Adagrad.
    fn learn(&mut self, offers: &[Offer], weights: &[u32], places: [[usize; 2]; GROUPS], chosen: usize) {
        let total = weights.iter().sum::<u32>() as f32;
        let mut gradients = [0.0; 2 * GROUPS];
        for (index, (offer, &weight)) in offers.iter().zip(weights).enumerate() {
            let error = f32::from(index == chosen) - weight as f32 / total;
            gradients
                .iter_mut()
                .zip(offer.inputs.as_flattened())
                .for_each(|(gradient, input)| *gradient += error * input);
        }
        for (index, (&place, gradient)) in places.as_flattened().iter().zip(gradients).enumerate() {
            let Weight(weight, energy) = &mut self.weights[place];
            *energy += gradient * gradient;
            *weight += [RATE, 8.0 * RATE][index % 2] * gradient / energy.sqrt();
        }
    }

    fn count(&mut self, turn: &Turn, offers: &[Offer], ViewMove { role, from, to, .. }: ViewMove) {
        let played = self.played.entry(turn.place).or_default();
        if !played.contains(&(role, from, to)) {
            played.push((role, from, to));
        }
        for (group, &hash) in turn.groups.iter().enumerate() {
            let record = self.records.entry((turn.place, group, hash)).or_default();
            let expected = offers
                .iter()
                .map(|offer| (offer.key, 0, offer.odds >> 12))
                .filter(|&(key, _, odds)| key != 0 && odds > ONE / 256);
            for (key, played, expected) in expected.chain([(key(from, to), ONE, 0)]) {
                match record.tallies.iter_mut().find(|tally| tally.key == key) {
                    Some(tally) => {
                        *tally = Tally { key, played: tally.played + played, expected: tally.expected + expected }
                    }
                    None => record.tallies.push(Tally { key, played, expected }),
                }
            }
            record.run = if record.latest == key(from, to) { record.run + 1 } else { 1 };
            record.games += 1;
            record.latest = key(from, to);
            record.last_game = turn.game;
        }
    }
}
