//! A small network that corrects a mixer's odds from features which are too many for its contexts.
//!
//! It starts from trained weights and learns as it goes. Its floats are only added, multiplied and
//! compared, in a fixed order, so every machine gets the same numbers.

use arrayvec::ArrayVec;

const UNITS: usize = 32;
/// How many kinds of number the network knows, how many features a number may have, and how many values a feature may
/// take.
const KINDS: usize = 3;
const FEATURES: usize = 40;
const VALUES: usize = 32;
const INPUT_ROWS: usize = KINDS * FEATURES * VALUES;
/// A number is coded in steps: its class, groups of further bits, and its sign. This many steps have output rows of
/// their own, 16 each, for the nodes of a binary tree.
const STEPS: usize = 32;
pub(crate) const ROWS: usize = INPUT_ROWS + KINDS * STEPS * 16;
/// The integer that stands for 1.0 in the file, whose numbers have 16 bits and are little-endian.
const SCALE: f32 = 4096.0;
const TOP: f32 = 4.0;

type Row = [f32; UNITS];

/// The weights to start from, and how quickly they change.
#[derive(Clone, Copy)]
pub(crate) struct ResidualPrior {
    pub(crate) file: &'static [u8],
    pub(crate) rate: f32,
}

pub(crate) struct Residual {
    prior: ResidualPrior,
    /// The input rows and then the output rows. They are loaded when the first number is coded.
    rows: Vec<Row>,
    /// Features that are appended to every number's own, such as those of the move that the current comment follows.
    pub(crate) common: ArrayVec<u64, FEATURES>,
    /// For the number being coded: its kind, its input rows, the hidden layer, and the hidden layer's gradient so far.
    kind: Option<usize>,
    inputs: ArrayVec<usize, FEATURES>,
    hidden: Row,
    gradient: Row,
}

impl Residual {
    pub(crate) fn new(prior: ResidualPrior) -> Self {
        let (rows, common, inputs, hidden, gradient) = Default::default();
        Self { prior, rows, common, kind: None, inputs, hidden, gradient }
    }

    /// Starts on a number of a kind below [`KINDS`]. A feature's values from 31 up count as one.
    pub(crate) fn begin(&mut self, kind: usize, features: &[u64]) {
        if self.rows.is_empty() {
            let rows = self.prior.file.as_chunks::<2>().0.as_chunks::<UNITS>().0;
            self.rows.extend(rows.iter().map(|row| row.map(|lane| f32::from(i16::from_le_bytes(lane)) / SCALE)));
            self.rows.resize(ROWS, [0.0; UNITS]);
        }
        let row = |(feature, &value): (usize, &u64)| {
            (kind * FEATURES + feature) * VALUES + value.min(VALUES as u64 - 1) as usize
        };
        self.inputs = features.iter().chain(&self.common).take(FEATURES).enumerate().map(row).collect();
        let mut sums = [0.0; UNITS];
        self.inputs.iter().for_each(|&row| add(&mut sums, 1.0, &self.rows[row]));
        self.kind = Some(kind);
        self.hidden = sums.map(|sum| sum.clamp(0.0, TOP));
        self.gradient = [0.0; UNITS];
    }

    /// The output row for the bit at `node` of `step`. `None` outside `begin` and `end`.
    #[inline(always)]
    pub(crate) fn output(&self, step: u64, node: usize) -> Option<usize> {
        let step = match step {
            0..=16 => step,
            u64::MAX => 17,
            _ => 18 + (step >> 32) % (STEPS as u64 - 18),
        };
        Some(INPUT_ROWS + (self.kind? * STEPS + step as usize) * 16 + node % 16)
    }

    /// What to add to the log-odds, in 256ths of a bit.
    #[inline]
    pub(crate) fn correction(&self, output: usize) -> i32 {
        let mut sums = [0.0; 8];
        for (units, weights) in self.hidden.as_chunks::<8>().0.iter().zip(self.rows[output].as_chunks::<8>().0) {
            (0..8).for_each(|lane| sums[lane] += units[lane] * weights[lane]);
        }
        let [a, b, c, d, e, f, g, h] = sums;
        ((((a + e) + (c + g)) + ((b + f) + (d + h))).clamp(-16.0, 16.0) * 256.0) as i32
    }

    /// Takes a gradient step on an output row, and adds to the gradient that `end` applies to the input rows. `error`
    /// is the bit less its probability, in units of 2^-16.
    #[inline]
    pub(crate) fn learn(&mut self, output: usize, error: i32) {
        let step = error as f32 * (self.prior.rate / 65536.0);
        add(&mut self.gradient, step, &self.rows[output]);
        add(&mut self.rows[output], step, &self.hidden);
    }

    pub(crate) fn end(&mut self) {
        let mut gradient = self.gradient;
        for (lane, unit) in gradient.iter_mut().zip(self.hidden) {
            *lane = if unit > 0.0 && unit < TOP { lane.clamp(-0.125, 0.125) } else { 0.0 };
        }
        self.inputs.iter().for_each(|&row| add(&mut self.rows[row], 1.0, &gradient));
        self.kind = None;
    }

    /// Its weights as a file. `None` if it has seen no number.
    #[cfg(feature = "train")]
    pub(crate) fn file(&self) -> Option<Vec<u8>> {
        let lanes = self.rows.as_flattened().iter();
        (!self.rows.is_empty()).then(|| lanes.flat_map(|lane| ((lane * SCALE).round() as i16).to_le_bytes()).collect())
    }

    /// A file of small weights from `draw`, which gives a number below its bound.
    #[cfg(feature = "train")]
    pub(crate) fn untrained(mut draw: impl FnMut(usize) -> usize) -> Vec<u8> {
        let spread = |lane: usize| if lane / UNITS < INPUT_ROWS { (400, 30) } else { (400, 0) };
        (0..ROWS * UNITS)
            .map(spread)
            .flat_map(|(most, mean)| (draw(2 * most) as i16 - most as i16 + mean).to_le_bytes())
            .collect()
    }
}

#[inline(always)]
fn add(sums: &mut Row, factor: f32, row: &Row) {
    for (sum, lane) in sums.iter_mut().zip(row) {
        *sum += factor * lane;
    }
}
