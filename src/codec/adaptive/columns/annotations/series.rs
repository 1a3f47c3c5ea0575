//! A number that comes back move after move under one label: a score, a depth, a node count.

use rustc_hash::FxHashMap;

use crate::codec::adaptive::columns::field::{Field, Kind, MATE};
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
    /// The last value of each side, and of either.
    own: [i64; 2],
    last: i64,
    last_was_mate: [bool; 2],
    mate: i64,
    /// What the last value gained besides losing its neighbour, as a clock gains its increment.
    drift: i64,
    /// The running cost of each forecast, and the sizes of the latest misses.
    costs: [u32; FORECASTS],
    misses: u64,
    forms: [(u8, Counter); CLASSES],
    /// The match model: the score that last followed each pair of scores, and whether the latest ones did so again.
    matches: FxHashMap<u64, i64>,
    match_history: u64,
}

/// Signs and trailing zeros are what spellings tend to depend on.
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
        (self.own, self.last, self.last_was_mate, self.misses) = ([0; 2], 0, [false; 2], 0);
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
    ) -> Field {
        let class = class(kind, value);
        let (form, same) = &mut self.forms[class];
        if !same.code(&mut model.coder, given == *form) {
            *form = model.byte(FORM, [mix(kind as u64, class as u64), mix(self.label, (*form).into())], given);
        }
        Field { value, form: *form }
    }

    pub(super) fn code_value<C: Coder>(
        &mut self,
        model: &mut ContextModel<C>,
        kind: Kind,
        mover: usize,
        neighbours: &mut Neighbours,
        given: i64,
    ) -> i64 {
        if kind == Kind::Score
            && let Some(mate) = self.code_mate(model, mover, given)
        {
            return mate;
        }
        // Times are mostly whole seconds.
        let unit = if kind == Kind::Time
            && model.flag(
                FLAG,
                [mix(self.label, 0), mix(self.label, u64::from(self.last % 1000 == 0))],
                given % 1000 == 0,
            ) {
            1000
        } else {
            1
        };
        let ([previous, _, third], own) = (neighbours.values, self.own[mover]);
        // The last two: time left less time spent, and nodes as speed times milliseconds.
        let forecasts = [
            self.last,
            own,
            self.last.wrapping_neg(),
            0,
            own.wrapping_sub(previous).wrapping_add(self.drift),
            previous.wrapping_mul(third) / 1000,
        ];
        let usable = if kind == Kind::Score { 3 } else { FORECASTS };
        let best = (0..usable).min_by_key(|&index| self.costs[index]).unwrap_or(0);
        let (forecast, label) = (forecasts[best] / unit, mix(self.label, best as u64));
        let (last_miss, own_miss) = (self.misses & 0xff, self.misses >> 8 & 0xff);
        let pair = mix(mix(mover as u64, own as u64), self.last as u64);
        let matched = if kind == Kind::Score { self.code_match(model, pair, given) } else { None };
        // What scores and quantities both tell a residual network.
        let features = |[first, second, third]: [u64; 3]| {
            let halves = |size: u64| size / 4 * 2 + size % 2;
            let older = |age: u32| halves(self.misses >> (8 * age) & 0xff);
            let cost = u64::from(self.costs[best]) / 512;
            let labels = [self.label >> 59, self.label >> 54 & 31, self.label >> 49 & 31];
            [
                first,
                second,
                third,
                halves(last_miss),
                halves(own_miss),
                older(2),
                older(3),
                last_miss / 2,
                own_miss / 2,
                cost,
                (best * 2 + mover) as u64,
                labels[0],
                labels[1],
                labels[2],
            ]
        };
        let miss = if let Some(matched) = matched {
            matched.wrapping_sub(forecast)
        } else if kind == Kind::Score {
            // Seen from the mover's side, whose own move can only make things worse.
            let view = if best == 0 && mover == 1 { -1 } else { 1 };
            let other =
                forecasts[if best == 2 { 1 } else { 2 - best.abs_diff(1) }].wrapping_sub(forecast).wrapping_mul(view);
            let (size, standing) = (magnitude(forecast.unsigned_abs()), signed_magnitude(forecast.wrapping_mul(view)));
            let contexts = [
                mix(label, standing),
                mix(mix(label, last_miss), size / 3),
                mix(mix(label, signed_magnitude(other)), size / 4),
                mix(mix(label, last_miss / 4), own_miss / 2),
            ];
            let code = |model: &mut ContextModel<C>| {
                model.signed(SCORE, contexts, given.wrapping_sub(forecast).wrapping_mul(view), 2)
            };
            let other = signed_magnitude(other);
            model
                .corrected(
                    SCORES,
                    || features([size, standing / 4 * 2 + standing % 2, other / 4 * 2 + other % 2]),
                    code,
                )
                .wrapping_mul(view)
        } else {
            let level =
                if forecast.unsigned_abs() < 128 { forecast as u64 } else { 128 + magnitude(forecast.unsigned_abs()) };
            let other = signed_magnitude((forecasts[usize::from(best != 1)] / unit).wrapping_sub(forecast));
            let contexts = [
                mix(label, level),
                mix(mix(label, other), level.min(128)),
                mix(label, neighbours.surprise),
                mix(mix(label, last_miss), own_miss),
            ];
            let code = |model: &mut ContextModel<C>| {
                model.signed(QUANTITY, contexts, (given / unit).wrapping_sub(forecast), 3)
            };
            let sizes = || {
                [
                    magnitude(forecast.unsigned_abs()),
                    other / 4 * 2 + other % 2,
                    neighbours.surprise.min(255) / 4 * 2 + neighbours.surprise % 2,
                ]
            };
            model.corrected(QUANTITIES, || features(sizes()), code)
        };
        let value = forecast.wrapping_add(miss).wrapping_mul(unit);
        for (cost, forecast) in self.costs.iter_mut().zip(forecasts) {
            *cost = *cost - *cost / 64 + 16 * magnitude(value.abs_diff(forecast)) as u32;
        }
        if kind == Kind::Score {
            self.matches.insert(pair, value);
        }
        self.drift = value.wrapping_sub(own).wrapping_add(previous);
        (self.own[mover], self.last, self.misses) = (value, value, self.misses << 8 | signed_magnitude(miss) & 0xff);
        *neighbours = Neighbours {
            values: [value, previous, neighbours.values[1]],
            surprise: if matched.is_some() { pair } else { signed_magnitude(miss) },
        };
        value
    }

    /// An engine gives a position the same score each time, and games repeat their openings.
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
