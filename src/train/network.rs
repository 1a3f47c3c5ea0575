//! The move model in floating point, with its gradient step.

use super::vector;
use crate::codec::adaptive::moves::model::layout::{
    FILE_BYTES, INPUT_ROWS, NAMED, OUTPUT_ROWS, ROW_SCALE, SCORE_SCALE, WEIGHTS, WIDTH,
};
use crate::codec::adaptive::moves::model::{Candidate, Choice, Features, Pieces, Targets};
use crate::codec::adaptive::simd::{CEILING, INPUT_SHIFT, Portable};
use crate::random::Random;
use arrayvec::ArrayVec;
use shakmaty::Square;

/// How fast each kind of number learns, relative to the input rows. An opening's name is rare and
/// says much, so its weights learn fastest.
const OUTPUT_RATE: f32 = 1.6;
const WEIGHT_RATE: f32 = 2.0;
const NAMED_RATE: f32 = 12.0;
/// Where the Adagrad sums start, which damps the first steps.
const ROW_SQUARES: f32 = 0.1;
const WEIGHT_SQUARES: f32 = 4.0;
/// Input rows start a little above 0, so that no hidden unit starts dead.
const INPUT_BIAS: f32 = 0.012;
/// The input rows, then the output rows.
const ROWS: usize = INPUT_ROWS + OUTPUT_ROWS;
/// The largest numbers that fit the model file's bytes.
const ROW_LIMIT: f32 = 127.0 / ROW_SCALE as f32;
const WEIGHT_LIMIT: f32 = 127.0 / SCORE_SCALE as f32;
const HIDDEN_LIMIT: f32 = CEILING as f32 / ROW_SCALE as f32;
/// Candidates whose probability is wrong by less than this are not worth a step.
const NEGLIGIBLE: f32 = 0.003;

type Lanes = vector::Vector<WIDTH>;

/// Each row and weight has its own Adagrad sum of squared gradients.
pub(super) struct Network {
    rows: Vec<Lanes>,
    row_squares: Vec<f32>,
    weights: Vec<(f32, f32)>,
    outputs_fixed: bool,
    inputs: Vec<usize>,
}

impl Network {
    pub(super) fn new(random: &mut Random) -> Self {
        let mut row = |index| {
            let bias = if index < INPUT_ROWS { INPUT_BIAS } else { 0.0 };
            vector::Vector([(); WIDTH].map(|()| bias + (random.below(2001) as f32 - 1000.0) * 0.00005))
        };
        Self {
            rows: (0..ROWS).map(&mut row).collect(),
            row_squares: vec![ROW_SQUARES; ROWS],
            weights: vec![(0.0, WEIGHT_SQUARES); WEIGHTS],
            outputs_fixed: false,
            inputs: Vec::new(),
        }
    }

    /// Returns the bits that a move costs, and learns from it unless `rate` is 0.
    pub(super) fn step(&mut self, features: &Features, from: Square, to: Square, rate: f32) -> f32 {
        self.inputs.clear();
        features.each_input(|row| self.inputs.push(row));

        let mut sums = Lanes::ZERO;
        for &input in &self.inputs {
            sums.add(1.0, &self.rows[input]);
        }
        let hidden = vector::Vector(sums.0.map(|sum| sum.clamp(0.0, HIDDEN_LIMIT)));
        let mut gradient = Lanes::ZERO;
        let bits = self.choose(&Pieces::new(Portable, features, &mut [[0; _]; _]), from, &hidden, &mut gradient, rate)
            + self.choose(&Targets::new(features, from), to, &hidden, &mut gradient, rate);
        if rate > 0.0 {
            for (lane, sum) in gradient.0.iter_mut().zip(sums.0) {
                *lane = if (sum > 0.0) & (sum < HIDDEN_LIMIT) { *lane } else { 0.0 };
            }
            let square = gradient.dot_by_sixteens(&gradient) / WIDTH as f32;
            for index in 0..self.inputs.len() {
                self.descend(self.inputs[index], square, rate, &gradient);
            }
        }

        bits
    }

    #[inline(always)]
    fn descend(&mut self, row: usize, square: f32, rate: f32, gradient: &Lanes) {
        let squares = &mut self.row_squares[row];
        *squares += square;
        let step = -rate / squares.sqrt();
        self.rows[row].add(step, gradient);
    }

    /// One softmax: returns the bits of `chosen`, and adds to the hidden layer's gradient.
    fn choose<const R: usize, const F: usize, const N: usize>(
        &mut self,
        choice: &impl Choice<R, F, N>,
        chosen: Square,
        hidden: &Lanes,
        gradient: &mut Lanes,
        rate: f32,
    ) -> f32 {
        if !choice.squares().more_than_one() {
            return 0.0;
        }
        let starts = choice.starts();
        let runs = choice.runs();
        let candidates: ArrayVec<_, 64> =
            choice.squares().into_iter().map(|square| choice.candidate(Portable, square)).collect();
        let rows = |candidate: &Candidate<R, F>| -> [usize; R] {
            std::array::from_fn(|row| INPUT_ROWS + starts.rows[row] + candidate.offsets.rows[row])
        };
        let weights = |candidate: &Candidate<R, F>| {
            let facts = starts.facts.into_iter().zip(candidate.offsets.facts).map(|(start, offset)| start + offset);
            facts.chain(runs.map(|run| run + candidate.place))
        };
        let mut odds = [0.0; 64];
        let odds = &mut odds[..candidates.len()];
        for (score, candidate) in odds.iter_mut().zip(&candidates) {
            let mut sum = Lanes::ZERO;
            rows(candidate).into_iter().for_each(|row| sum.add(1.0, &self.rows[row]));
            *score = sum.dot_by_sixteens(hidden) + weights(candidate).map(|weight| self.weights[weight].0).sum::<f32>();
        }
        let best = odds.iter().copied().fold(f32::MIN, f32::max);
        odds.iter_mut().for_each(|score| *score = (*score - best).exp2());
        let total: f32 = odds.iter().sum();
        let square = hidden.dot_by_sixteens(hidden) / WIDTH as f32;
        let mut bits = 0.0;
        for ((odds, candidate), target) in odds.iter().zip(&candidates).zip(choice.squares()) {
            let mut error = odds / total;
            if target == chosen {
                bits = -error.max(1e-6).log2();
                error -= 1.0;
            }
            if rate == 0.0 || error.abs() < NEGLIGIBLE {
                continue;
            }
            for row in rows(candidate) {
                gradient.add(error, &self.rows[row]);
                if !self.outputs_fixed {
                    self.descend(row, error * error * square, rate * error * OUTPUT_RATE, hidden);
                }
            }
            for index in weights(candidate) {
                let (weight, squares) = &mut self.weights[index];
                *squares += error * error;
                let rate = rate * if NAMED.contains(&index) { NAMED_RATE } else { WEIGHT_RATE };
                *weight = (*weight - rate * error / squares.sqrt()).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
            }
        }
        bits
    }

    /// Pulls the output rows back into the range that the model file holds.
    pub(super) fn clamp(&mut self) {
        self.rows[INPUT_ROWS..]
            .iter_mut()
            .flat_map(|row| &mut row.0)
            .for_each(|lane| *lane = lane.clamp(-ROW_LIMIT, ROW_LIMIT));
    }

    /// Rounds the output rows for good, so that the rest can learn to make up for the rounding.
    pub(super) fn fix_outputs(&mut self) {
        self.rows[INPUT_ROWS..]
            .iter_mut()
            .flat_map(|row| &mut row.0)
            .for_each(|lane| _ = round(lane, ROW_SCALE, i8::MAX.into()));
        self.outputs_fixed = true;
    }

    /// Rounds to what the model file holds, and returns the file.
    pub(super) fn quantise(&mut self) -> Vec<u8> {
        let mut file = Vec::with_capacity(FILE_BYTES);
        let (inputs, outputs) = self.rows.split_at_mut(INPUT_ROWS);
        file.extend(
            inputs
                .iter_mut()
                .flat_map(|row| &mut row.0)
                .flat_map(|lane| round(lane, ROW_SCALE << INPUT_SHIFT, i16::MAX).to_le_bytes()),
        );
        file.extend(
            outputs.iter_mut().flat_map(|row| &mut row.0).map(|lane| round(lane, ROW_SCALE, i8::MAX.into()) as u8),
        );
        file.extend(self.weights.iter_mut().map(|(weight, _)| round(weight, SCORE_SCALE, i8::MAX.into()) as u8));
        file
    }
}

/// Rounds a number to whole units of `1 / scale`, and gives how many those are.
fn round(number: &mut f32, scale: i32, most: i16) -> i16 {
    let units = ((*number * scale as f32).round() as i16).clamp(-most, most);
    *number = f32::from(units) / scale as f32;
    units
}
