//! A clock is coded as the time spent on the move, which the pace of the game so far predicts.

use super::parsed::ParsedComments;
use crate::codec::adaptive::columns::field::Kind;
use crate::codec::adaptive::columns::guide::CLOCKS;
use crate::codec::adaptive::columns::selector::{CLOCK, COUNT};
use crate::codec::adaptive::columns::tags::TagSummary;
use crate::codec::adaptive::entropy::{Coder, ContextModel, magnitude, mix};

// Context IDs.
const UNIT: u64 = 0;
const INCREMENT: u64 = 1;
const GAIN: u64 = 2;
const BERSERK: u64 = 3;
const FIRST_CLOCK: u64 = 4;

/// The units that a game's clocks may tick in, in milliseconds.
const UNITS: [i64; 4] = [1000, 100, 10, 1];
/// A clock that gains more than this many milliseconds has reached a new period.
const LARGEST_INCREMENT: i64 = 180_000;
/// Every clock that is parsed from a comment shows fewer milliseconds than this.
const LARGEST_CLOCK: i64 = 1 << 33;

#[derive(Clone, Copy, Default)]
struct Side {
    left: Option<i64>,
    increment: i64,
    /// The times spent on this side's last two moves, the latest first, and sixteen times the running mean of its
    /// times. All are counted in `Clocks::unit`.
    spent: [u64; 2],
    pace: u64,
    /// Inputs of the residual network: a running share of moves that took at most 0.2 seconds, in 256ths, and a slow
    /// running mean of the shorter of each two successive times.
    quick: u64,
    least: u64,
}

#[derive(Default)]
pub(crate) struct Clocks {
    /// The milliseconds that this game's clocks tick in: one of `UNITS`, or 0 until the game's first clock.
    unit: i64,
    base: i64,
    increment: i64,
    sides: [Side; 2],
    read: u64,
    control: u64,
}

/// Packs numbers below 256 into one context, a byte each.
fn key<const N: usize>(parts: [u64; N]) -> u64 {
    parts.into_iter().fold(0, |key, part| key << 8 | part)
}

impl Clocks {
    pub(crate) fn next_game(&mut self) {
        self.unit = 0;
    }

    /// Codes the unit and the increment, which the tags may not give or may give wrongly.
    #[inline(never)]
    fn begin<C: Coder>(
        &mut self,
        model: &mut ContextModel<C>,
        tags: &TagSummary,
        parsed: &ParsedComments,
    ) -> Option<()> {
        let clocks: Vec<i64> = parsed
            .fields
            .iter()
            .filter(|(kind, _)| *kind == Kind::Clock && !C::DECODES)
            .map(|(_, clock)| clock.value)
            .collect();
        let unit = UNITS.iter().position(|unit| clocks.iter().all(|clock| clock % unit == 0)).unwrap_or(0);
        self.unit = *UNITS.get(model.number(COUNT, [mix(UNIT, tags.dialect)], unit as u64, 0) as usize)?;

        let control = tags.time_control;
        let gains =
            || clocks.windows(3).skip(2).map(|three| three[2] - three[0]).filter(|&gain| gain <= LARGEST_INCREMENT);
        let guess = control.map_or(self.increment, |control| control.increment * 1000);
        let fits = gains().filter(|&gain| gain > guess).count() <= clocks.len() / 16;
        let increment = if fits { guess } else { gains().max().unwrap_or(0) / 1000 * 1000 };
        let difference = model.signed(COUNT, [mix(INCREMENT, control.is_some().into())], (increment - guess) / 1000, 8);
        self.increment =
            difference.checked_mul(1000)?.checked_add(guess).filter(|increment| (0..1 << 36).contains(increment))?;
        self.base = control.map_or(self.base, |control| control.base * 1000);
        self.control =
            mix(mix(self.unit as u64, magnitude(self.base as u64 / 1000)), magnitude(self.increment as u64 / 1000));
        self.sides = [Side { increment: self.increment / self.unit, ..Side::default() }; 2];
        self.read = 0;
        Some(())
    }

    /// Codes the time that `mover` has left, in milliseconds.
    #[inline(always)]
    pub(crate) fn code<C: Coder>(
        &mut self,
        model: &mut ContextModel<C>,
        tags: &TagSummary,
        parsed: &ParsedComments,
        mover: usize,
        given: i64,
    ) -> Option<i64> {
        if self.unit == 0 {
            self.begin(model, tags, parsed)?;
        }
        let unit = self.unit;
        let other = self.sides[1 - mover];
        let side = &mut self.sides[mover];
        let given = if C::DECODES { 0 } else { given / unit };
        let left = if let Some(before) = side.left {
            let most = before + side.increment;
            let moves = magnitude(self.read / 2);
            let [last, earlier] = side.spent.map(magnitude);
            let answer = magnitude(other.spent[0]);
            let pace = magnitude(side.pace);
            let time = magnitude(before as u64);
            let lead = u64::from(before > other.left.unwrap_or(0));
            let contexts = [
                mix(self.control, key([moves, time])),
                mix(unit as u64, key([last, answer, earlier / 2])),
                mix(unit as u64, key([pace, answer / 2, moves / 2])),
                mix(unit as u64, key([lead, pace / 2, time, last / 2])),
            ];
            let features = || {
                let seconds = |units: i64| magnitude((units * unit / 1000) as u64);
                let theirs = other.left.unwrap_or(0);
                let in_tenths = |units: u64| magnitude(units.saturating_mul(unit as u64) / 100);
                [
                    u64::from(unit.ilog10()) * 8 + magnitude(self.increment as u64 / 1000).min(7),
                    magnitude(self.base as u64 / 15_000),
                    time,
                    seconds(before),
                    seconds(theirs),
                    (before * unit * 16 / self.base.max(1)) as u64,
                    lead * 16 + seconds((before - theirs).abs()).min(15),
                    last,
                    earlier,
                    answer,
                    magnitude(other.spent[1]),
                    pace,
                    magnitude(other.pace),
                    in_tenths(side.spent[0]),
                    in_tenths(side.pace / 16),
                    magnitude(side.quick),
                    magnitude(side.least),
                ]
            };
            // The time spent is coded plus 1. A 0 says that the clock gained more than the increment.
            let spent = model.corrected(CLOCKS, features, |model| {
                model.number(CLOCK, contexts, (most - given + 1).max(0) as u64, 2)
            });
            let left = match spent.checked_sub(1) {
                Some(spent) => most.checked_sub_unsigned(spent)?,
                None => most.checked_add_unsigned(model.number(
                    COUNT,
                    [mix(GAIN, self.control)],
                    (given - most).max(0) as u64,
                    4,
                ))?,
            };
            let spent = spent.saturating_sub(1).min(1 << 24);
            side.quick = side.quick * 7 / 8 + if spent * unit as u64 <= 200 { 32 } else { 0 };
            side.least = (side.least * 7 + spent.min(side.spent[0]) * 8) / 8;
            side.spent = [spent, side.spent[0]];
            side.pace = if self.read < 4 { spent * 16 } else { (side.pace * 3 + spent * 16) / 4 };
            left
        } else {
            let start = other.left.filter(|_| tags.time_control.is_none()).unwrap_or(self.base / unit);
            // On Lichess a player may give up half the time, and the increment with it.
            let halved = start > 1
                && model.flag(
                    COUNT,
                    [mix(BERSERK, other.left.map_or(2, |left| u64::from(left < start)))],
                    given == start / 2,
                );
            side.increment = if halved { 0 } else { side.increment };
            if halved {
                start / 2
            } else {
                start.checked_add(model.signed(
                    COUNT,
                    [mix(mix(FIRST_CLOCK, tags.dialect), self.control)],
                    given - start,
                    8,
                ))?
            }
        };
        self.read += 1;
        side.left = Some(left).filter(|left| (0..LARGEST_CLOCK).contains(left));
        Some(side.left? * unit)
    }
}
