//! Codes a series: the numbers that recur move after move under one label, such as scores, depths or node counts.

use rustc_hash::FxHashMap;

use crate::codec::adaptive::columns::field::{Kind, MATE, SpeltNumber};
use crate::codec::adaptive::columns::guide::{QUANTITIES, SCORES};
use crate::codec::adaptive::columns::selector::{self, FLAG, FORM, QUANTITY, SCORE};
use crate::codec::adaptive::entropy::{Coder, ContextModel, Counter, magnitude, mix};

// Context IDs.
const IS_MATE: u64 = 1;
const MATE_SIGN: u64 = 2;
const MATCH: u64 = 3;
const MATCH_BY_SIZE: u64 = 4;

const FORECASTS: usize = 6;
/// The classes of value that may each have a form of their own. See [`class`].
const CLASSES: usize = 24;

/// The numbers before this one in the same comment.
#[derive(Default)]
pub(super) struct Neighbours {
    /// The latest first.
    values: [i64; 3],
    surprise: u64,
}

pub(crate) struct Series {
    label: u64,
    /// The last value after a move of each side, and the last value of all.
    own: [i64; 2],
    last: i64,
    last_was_mate: [bool; 2],
    mate: i64,
    /// The last change of a side's value, plus the number before it in the comment. Where the series is the time left
    /// and the number before it is the time spent, this is the increment.
    drift: i64,
    /// A running measure of each forecast's errors, and the signed magnitudes of the latest misses, a byte each. A miss
    /// is a value less the chosen forecast.
    costs: [u32; FORECASTS],
    misses: u64,
    forms: [(u8, Counter); CLASSES],
    /// The match model: the score that last followed each pair of scores, and whether the latest ones did so again.
    matches: FxHashMap<u64, i64>,
    match_history: u64,
}

/// Classifies a value by what its spelling tends to depend on: its sign, and its trailing zeros or its size. The result
/// is below `CLASSES`.
#[inline]
fn class(kind: Kind, value: i64) -> usize {
    let size = value.unsigned_abs();
    let shape = match kind {
        Kind::Score if size >= MATE as u64 => 4,
        Kind::Score | Kind::Clock | Kind::Time => {
            [10, 100, 1000].into_iter().filter(|&step| size.is_multiple_of(step)).count()
        }
        _ => usize::from(size < 10),
    };
    shape * 3 + (value.signum() + 1) as usize
}

fn signed_magnitude(value: i64) -> u64 {
    magnitude(value.unsigned_abs()) * 2 + u64::from(value < 0)
}

/// Halves the resolution of a `signed_magnitude`, and keeps its sign.
fn coarser(signed_magnitude: u64) -> u64 {
    signed_magnitude / 4 * 2 + signed_magnitude % 2
}

/// What the next number of a series may be.
struct Forecasts {
    all: [i64; FORECASTS],
    /// The index in `all` of the forecast that has cost least of late, and its value in `unit`s.
    best: usize,
    chosen: i64,
    unit: i64,
    /// 0 for White and 1 for Black.
    mover: usize,
}

impl Series {
    pub(super) fn new(label: u64) -> Self {
        let forms = [(0, Counter::default()); CLASSES];
        Self {
            label,
            own: [0; 2],
            last: 0,
            last_was_mate: [false; 2],
            mate: 0,
            drift: 0,
            costs: [0; FORECASTS],
            misses: 0,
            matches: FxHashMap::default(),
            match_history: 0,
            forms,
        }
    }

    pub(super) fn next_game(&mut self) {
        self.own = [0; 2];
        self.last = 0;
        self.last_was_mate = [false; 2];
        self.misses = 0;
        self.match_history = 3;
    }

    /// Codes the form of a field whose value is known.
    #[inline]
    pub(crate) fn code_form<C: Coder>(
        &mut self,
        model: &mut ContextModel<C>,
        kind: Kind,
        value: i64,
        given: u8,
    ) -> SpeltNumber {
        let class = class(kind, value);
        let (form, same) = &mut self.forms[class];
        if !same.code(&mut model.coder, given == *form) {
            *form = model.byte(FORM, [mix(kind as u64, class as u64), mix(self.label, (*form).into())], given);
        }
        SpeltNumber { value, form: *form }
    }

    /// Codes a number as its distance from the forecast that has done best of late.
    pub(super) fn code_value<C: Coder>(
        &mut self,
        model: &mut ContextModel<C>,
        kind: Kind,
        mover: usize,
        neighbours: &mut Neighbours,
        given: i64,
    ) -> i64 {
        let is_score = kind == Kind::Score;
        if is_score && let Some(mate) = self.code_mate(model, mover, given) {
            return mate;
        }
        let unit = if kind == Kind::Time { self.code_unit(model, given) } else { 1 };
        let forecasts = self.forecasts(is_score, mover, neighbours, unit);
        let pair = mix(mix(mover as u64, self.own[mover] as u64), self.last as u64);
        let matched = if is_score { self.code_match(model, pair, given) } else { None };
        let miss = match matched {
            Some(matched) => matched.wrapping_sub(forecasts.chosen),
            None if is_score => self.code_score_miss(model, &forecasts, given),
            None => self.code_quantity_miss(model, &forecasts, neighbours.surprise, given),
        };
        let value = forecasts.chosen.wrapping_add(miss).wrapping_mul(unit);
        if is_score {
            self.matches.insert(pair, value);
        }
        let [previous, before_that, _] = neighbours.values;
        self.learn(&forecasts, previous, value, miss);
        *neighbours = Neighbours {
            values: [value, previous, before_that],
            surprise: if matched.is_some() { pair } else { signed_magnitude(miss) },
        };
        value
    }

    /// Codes whether a time is in whole seconds, as most are, and returns its unit in milliseconds: 1000 or 1.
    #[inline(always)]
    fn code_unit<C: Coder>(&self, model: &mut ContextModel<C>, given: i64) -> i64 {
        let contexts = [mix(self.label, 0), mix(self.label, u64::from(self.last % 1000 == 0))];
        if model.flag(FLAG, contexts, given % 1000 == 0) { 1000 } else { 1 }
    }

    #[inline(always)]
    fn forecasts(&self, is_score: bool, mover: usize, neighbours: &Neighbours, unit: i64) -> Forecasts {
        let [previous, _, third] = neighbours.values;
        let own = self.own[mover];
        // The last two forecasts are time left less time spent, and nodes as speed times milliseconds.
        let all = [
            self.last,
            own,
            self.last.wrapping_neg(),
            0,
            own.wrapping_sub(previous).wrapping_add(self.drift),
            previous.wrapping_mul(third) / 1000,
        ];
        let usable = if is_score { 3 } else { FORECASTS };
        let best = (0..usable).min_by_key(|&index| self.costs[index]).unwrap_or(0);
        Forecasts { all, best, chosen: all[best] / unit, unit, mover }
    }

    /// The signed magnitude of an earlier miss. `age` is 0 for the latest, 1 for the one before it, and so on.
    #[inline(always)]
    fn earlier_miss(&self, age: u32) -> u64 {
        self.misses >> (8 * age) & 0xff
    }

    /// The inputs of the best level's residual network: three that differ for scores and quantities, and those that both have.
    fn features(&self, forecasts: &Forecasts, [first, second, third]: [u64; 3]) -> [u64; 14] {
        let misses = [0, 1, 2, 3].map(|age| self.earlier_miss(age));
        [
            first,
            second,
            third,
            coarser(misses[0]),
            coarser(misses[1]),
            coarser(misses[2]),
            coarser(misses[3]),
            misses[0] / 2,
            misses[1] / 2,
            u64::from(self.costs[forecasts.best]) / 512,
            (forecasts.best * 2 + forecasts.mover) as u64,
            self.label >> 59,
            self.label >> 54 & 31,
            self.label >> 49 & 31,
        ]
    }

    #[inline(always)]
    fn code_score_miss<C: Coder>(&self, model: &mut ContextModel<C>, forecasts: &Forecasts, given: i64) -> i64 {
        let &Forecasts { best, chosen, mover, .. } = forecasts;
        let label = mix(self.label, best as u64);
        // Seen from the mover's side, whose own move can only make things worse.
        let view = if best == 0 && mover == 1 { -1 } else { 1 };
        let second_forecast = forecasts.all[if best == 2 { 1 } else { 2 - best.abs_diff(1) }];
        let other = signed_magnitude(second_forecast.wrapping_sub(chosen).wrapping_mul(view));
        let size = magnitude(chosen.unsigned_abs());
        let standing = signed_magnitude(chosen.wrapping_mul(view));
        let contexts = [
            mix(label, standing),
            mix(mix(label, self.earlier_miss(0)), size / 3),
            mix(mix(label, other), size / 4),
            mix(mix(label, self.earlier_miss(0) / 4), self.earlier_miss(1) / 2),
        ];
        let miss = given.wrapping_sub(chosen).wrapping_mul(view);
        let features = || self.features(forecasts, [size, coarser(standing), coarser(other)]);
        model.corrected(SCORES, features, |model| model.signed(SCORE, contexts, miss, 2)).wrapping_mul(view)
    }

    /// Codes how far a number other than a score is from the chosen forecast. `surprise` is a context that tells how
    /// well the previous number of the same comment was predicted.
    #[inline(always)]
    fn code_quantity_miss<C: Coder>(
        &self,
        model: &mut ContextModel<C>,
        forecasts: &Forecasts,
        surprise: u64,
        given: i64,
    ) -> i64 {
        let &Forecasts { best, chosen, unit, .. } = forecasts;
        let label = mix(self.label, best as u64);
        let size = magnitude(chosen.unsigned_abs());
        let level = if chosen.unsigned_abs() < 128 { chosen as u64 } else { 128 + size };
        let other = signed_magnitude((forecasts.all[usize::from(best != 1)] / unit).wrapping_sub(chosen));
        let contexts = [
            mix(label, level),
            mix(mix(label, other), level.min(128)),
            mix(label, surprise),
            mix(mix(label, self.earlier_miss(0)), self.earlier_miss(1)),
        ];
        let miss = (given / unit).wrapping_sub(chosen);
        let features = || self.features(forecasts, [size, coarser(other), surprise.min(255) / 4 * 2 + surprise % 2]);
        model.corrected(QUANTITIES, features, |model| model.signed(QUANTITY, contexts, miss, 3))
    }

    /// Updates the forecasts' costs and the history with a coded value. `previous` is the number before it in the same
    /// comment.
    #[inline(always)]
    fn learn(&mut self, forecasts: &Forecasts, previous: i64, value: i64, miss: i64) {
        for (cost, forecast) in self.costs.iter_mut().zip(forecasts.all) {
            *cost = *cost - *cost / 64 + 16 * magnitude(value.abs_diff(forecast)) as u32;
        }
        self.drift = value.wrapping_sub(self.own[forecasts.mover]).wrapping_add(previous);
        self.own[forecasts.mover] = value;
        self.last = value;
        self.misses = self.misses << 8 | signed_magnitude(miss) & 0xff;
    }

    /// Codes whether the score is the one that last followed this `pair` of scores, and if so returns it. An engine
    /// gives a position the same score each time, and games repeat their openings.
    fn code_match<C: Coder>(&mut self, model: &mut ContextModel<C>, pair: u64, given: i64) -> Option<i64> {
        let predicted = self.matches.get(&pair).copied();
        let contexts = [
            mix(MATCH, self.match_history & 0xff),
            mix(mix(MATCH_BY_SIZE, self.match_history & 0xf), magnitude(self.last.unsigned_abs())),
        ];
        let matched = predicted.filter(|&predicted| model.flag(FLAG, contexts, given == predicted));
        self.match_history = self.match_history << 2 | (u64::from(predicted.is_some()) + u64::from(matched.is_some()));
        matched
    }

    /// Codes whether a score is a mate, and if so gives it.
    fn code_mate<C: Coder>(&mut self, model: &mut ContextModel<C>, mover: usize, given: i64) -> Option<i64> {
        let state = u64::from(self.last_was_mate[mover]) * 2 + u64::from(self.last_was_mate[1 - mover]);
        let contexts = [mix(mix(self.label, state), magnitude(self.last.unsigned_abs())), mix(IS_MATE, state)];
        self.last_was_mate[mover] = model.flag(FLAG, contexts, given.unsigned_abs() >= MATE as u64);
        if !self.last_was_mate[mover] {
            return None;
        }
        let distance = given.unsigned_abs().saturating_sub(MATE as u64) as i64;
        let last = if state == 0 { 0 } else { self.mate };
        let contexts = [
            mix(self.label, state),
            mix(mix(self.label, magnitude(last as u64)), u64::from((self.last < 0) == (mover == 1))),
        ];
        self.mate = last.wrapping_add(model.signed(selector::MATE, contexts, distance.wrapping_sub(last), 2));
        let signs = mix(u64::from(self.last < 0) * 2 + u64::from(self.own[mover] < 0), state);
        let sign = if model.flag(FLAG, [mix(self.label, signs), mix(MATE_SIGN, signs)], given < 0) { -1 } else { 1 };
        // The next ordinary score is most likely a large one of the same sign.
        self.last = sign * self.last.wrapping_abs().max(1000);
        self.own[mover] = self.last;
        Some(self.mate.wrapping_add(MATE).wrapping_mul(sign))
    }
}
