//! The lookahead network in floats, trained by Adagrad. Scores are in bits.

use super::batch::{Batch, Example};
use crate::codec::adaptive::moves::lookahead::layout::{
    MOVE_ROWS, POSITION_ROWS, PRIOR_EIGHTHS, ROW_SCALE, WEIGHTS, WORD_SCALE,
};
use crate::codec::adaptive::moves::lookahead::proposal::MOST_LIKELY;
use crate::codec::adaptive::simd::{self, Kernel, Task, UNITS};
use crate::random::Random;
use crate::train::vector;

/// The top of a unit's range.
const TOP: f32 = 255.0 / ROW_SCALE;
/// The integer that stands for one bit in a single weight of the model file.
const WEIGHT_SCALE: f32 = 32.0;
/// A move that was not played and has less of a chance than this teaches too little to be worth the time.
const NEGLIGIBLE: f32 = 0.003;
/// Learning rates, relative to that of a move's rows: for the parameters that all moves of a position share, and for
/// the single weights.
const SHARED_RATE: f32 = 0.4;
const WEIGHT_RATE: f32 = 2.0;

type Vector = vector::Vector<UNITS>;

/// Rows, each with the sum of its squared gradients so far.
struct Matrix {
    rows: Vec<Vector>,
    energies: Vec<f32>,
}

impl Matrix {
    fn random(rows: usize, mean: f32, spread: f32, random: &mut Random) -> Self {
        let mut draw = |()| mean + spread * (random.below(2001) as f32 / 1000.0 - 1.0);
        Self {
            rows: (0..rows).map(|_| vector::Vector([(); UNITS].map(&mut draw))).collect(),
            energies: vec![0.1; rows],
        }
    }

    #[inline(always)]
    fn sum(&self, mut sum: Vector, rows: &[u16]) -> Vector {
        for &row in rows {
            sum.add(1.0, &self.rows[usize::from(row)]);
        }
        sum
    }

    /// Moves a row along `gradient` times `input`. `energy` is the mean square of `gradient`.
    #[inline(always)]
    fn step(&mut self, row: usize, input: f32, gradient: &Vector, energy: f32, rate: f32) {
        self.energies[row] += input * input * energy;
        self.rows[row].add(rate * input / self.energies[row].sqrt(), gradient);
    }

    #[inline(always)]
    fn step_all(&mut self, rows: &[u16], gradient: Vector, rate: f32) {
        let energy = gradient.dot_by_halves(&gradient) / UNITS as f32;
        for &row in rows {
            self.step(row.into(), 1.0, &gradient, energy, rate);
        }
    }

    fn lanes(&self) -> impl Iterator<Item = f32> {
        self.rows.iter().flat_map(|row| row.0)
    }
}

pub(super) struct Learner {
    base: Matrix,
    trunk: Matrix,
    moves: Matrix,
    shifts: Matrix,
    /// The dense layer that gives the factors of a move's units. Its last row has the biases.
    factors: Matrix,
    /// The hashed single weights, each with the sum of its squared gradients.
    weights: Vec<[f32; 2]>,
}

impl Learner {
    pub(super) fn new(random: &mut Random) -> Self {
        let mut factors = Matrix::random(UNITS + 1, 0.0, 0.01, random);
        factors.rows[UNITS] = vector::Vector(std::array::from_fn(|unit| [0.25, -0.25][unit % 2]));
        Self {
            base: Matrix::random(POSITION_ROWS, 0.002, 0.02, random),
            trunk: Matrix::random(POSITION_ROWS, 0.002, 0.04, random),
            moves: Matrix::random(MOVE_ROWS, 0.002, 0.03, random),
            shifts: Matrix::random(UNITS, 0.0, 0.025, random),
            factors,
            weights: vec![[0.0, 4.0]; WEIGHTS],
        }
    }

    pub(super) fn learn(&mut self, batch: &Batch, rate: f32) {
        simd::run(Learn { learner: self, batch, rate });
        // The rows must fit the file's bytes.
        for lane in [&mut self.base, &mut self.trunk, &mut self.moves]
            .into_iter()
            .flat_map(|matrix| &mut matrix.rows)
            .flat_map(|row| &mut row.0)
        {
            *lane = lane.clamp(-127.0 / ROW_SCALE, 127.0 / ROW_SCALE);
        }
    }

    #[inline(always)]
    fn step(&mut self, batch: &Batch, example: &Example, rate: f32, sums: &mut [Vector; MOST_LIKELY + 1]) {
        let rows = &batch.rows[example.rows.clone()];
        let choices = &batch.choices[example.choices.clone()];
        let trunk = self.trunk.sum(Vector::ZERO, rows);
        let mut base = self.base.sum(Vector::ZERO, rows);
        let active = trunk.0.iter().rev().fold(0u64, |set, &unit| set << 1 | u64::from(unit > 0.0));
        let mut factors = self.factors.rows[UNITS];
        for unit in shakmaty::Bitboard(active).into_iter().map(usize::from) {
            base.add(trunk.0[unit].min(TOP), &self.shifts.rows[unit]);
            factors.add(trunk.0[unit].min(TOP), &self.factors.rows[unit]);
        }
        let mut odds = [0.0; MOST_LIKELY + 1];
        let mut best = f32::MIN;
        for ((choice, sum), score) in choices.iter().zip(&mut *sums).zip(&mut odds) {
            *sum = self.moves.sum(base, &batch.rows[choice.rows.clone()]).with(&base, |sum, _| sum.clamp(0.0, TOP));
            *score =
                sum.with(sum, |a, b| a * b).dot_by_halves(&factors) - (choice.surprise * PRIOR_EIGHTHS) as f32 / 256.0;
            *score += choice.weights.iter().map(|&weight| self.weights[weight as usize][0]).sum::<f32>();
            best = best.max(*score);
        }
        let odds = &mut odds[..choices.len()];
        odds.iter_mut().for_each(|score| *score = (*score - best).max(-30.0).exp2());
        let negligible = NEGLIGIBLE * odds.iter().sum::<f32>();
        for (index, odds) in odds.iter_mut().enumerate() {
            *odds = if *odds < negligible && index != example.played { 0.0 } else { *odds };
        }

        let total = odds.iter().sum::<f32>();
        let mut to_base = Vector::ZERO;
        let mut to_factors = Vector::ZERO;
        for (index, choice) in choices.iter().enumerate().filter(|(index, _)| odds[*index] > 0.0) {
            let error = f32::from(index == example.played) - odds[index] / total;
            let units = &sums[index];
            let gradient =
                units.with(&factors, |unit, factor| if unit < TOP { 2.0 * error * unit * factor } else { 0.0 });
            to_base.add(1.0, &gradient);
            to_factors.add(error, &units.with(units, |a, b| a * b));
            self.moves.step_all(&batch.rows[choice.rows.clone()], gradient, rate);
            for weight in choice.weights {
                let [weight, energy] = &mut self.weights[weight as usize];
                *energy += error * error;
                *weight += WEIGHT_RATE * rate * error / energy.sqrt();
            }
        }
        let mut to_trunk = Vector::ZERO;
        let energies =
            [to_base.dot_by_halves(&to_base) / UNITS as f32, to_factors.dot_by_halves(&to_factors) / UNITS as f32];
        let rate = rate * SHARED_RATE;
        for unit in shakmaty::Bitboard(active).into_iter().map(usize::from) {
            if trunk.0[unit] < TOP {
                let mut products = self.shifts.rows[unit].with(&to_base, |a, b| a * b);
                products.add(1.0, &self.factors.rows[unit].with(&to_factors, |a, b| a * b));
                to_trunk.0[unit] = products.dot_by_halves(&vector::Vector([1.0; UNITS]));
            }
            self.shifts.step(unit, trunk.0[unit].min(TOP), &to_base, energies[0], rate);
            self.factors.step(unit, trunk.0[unit].min(TOP), &to_factors, energies[1], rate);
        }
        self.factors.step(UNITS, 1.0, &to_factors, energies[1], rate);
        self.base.step_all(rows, to_base, rate);
        self.trunk.step_all(rows, to_trunk, rate);
    }

    /// Every number of the learner's state, for saving and resuming.
    pub(super) fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        let matrices = [&mut self.base, &mut self.trunk, &mut self.moves, &mut self.shifts, &mut self.factors];
        let numbers = matrices
            .into_iter()
            .flat_map(|Matrix { rows, energies }| rows.iter_mut().flat_map(|row| &mut row.0).chain(energies));
        numbers.chain(self.weights.as_flattened_mut())
    }

    /// Rounds the parameters to integers, and returns the model file.
    pub(super) fn quantise(&self) -> Vec<u8> {
        let rows = [&self.base, &self.trunk, &self.moves].into_iter().flat_map(Matrix::lanes);
        let words = [&self.shifts, &self.factors].into_iter().flat_map(Matrix::lanes);
        rows.map(|lane| (lane * ROW_SCALE).round() as i8 as u8)
            .chain(words.flat_map(|lane| ((lane * WORD_SCALE).round() as i16).to_le_bytes()))
            .chain(self.weights.iter().map(|[weight, _]| (weight * WEIGHT_SCALE).round() as i8 as u8))
            .collect()
    }
}

/// One pass over a batch. As a `Task` it is compiled for each kernel, so the compiler may use that kernel's vector
/// instructions.
struct Learn<'a> {
    learner: &'a mut Learner,
    batch: &'a Batch,
    rate: f32,
}

impl Task for Learn<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        let Self { learner, batch, rate } = self;
        let mut sums = [Vector::ZERO; _];
        for (index, example) in batch.examples.iter().enumerate() {
            // The examples are shuffled, so nothing of the next ones is in the cache.
            if let Some([next, later]) = batch.examples[index + 1..].first_chunk() {
                let choices = &batch.choices[later.choices.clone()];
                choices.iter().for_each(|choice| kernel.prefetch(choice));
                for choice in &batch.choices[next.choices.clone()] {
                    choice.weights.iter().for_each(|&weight| kernel.prefetch(&learner.weights[weight as usize]));
                    kernel.prefetch(&batch.rows[choice.rows.start]);
                    kernel.prefetch(&batch.rows[choice.rows.end - 1]);
                }
                batch.rows[next.rows.clone()].iter().step_by(32).for_each(|row| kernel.prefetch(row));
            }
            learner.step(batch, example, rate, &mut sums);
        }
    }
}
