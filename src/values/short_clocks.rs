//! Clocks with one colon. They are minutes and seconds, unless only hours and minutes fit the game.

use std::time::Duration;

use super::clock::in_hours;
use super::remark::Remark;
use super::{Doubt, Reading, TimeControl};

/// A clock that is written in hours and minutes is assumed to show less than this.
const LONGEST: Duration = Duration::from_secs(10 * 3600);

/// A clock is assumed not to lose nearly all of its time within this many plies of another clock or of the start.
const NEAR_PLIES: usize = 12;

/// A clock has lost nearly all of its time if it shows less than the time it is compared with, divided by this.
const STEEP_FALL: u32 = 12;

fn short_clocks(remarks: &[Remark]) -> impl Iterator<Item = (usize, Duration)> {
    remarks.iter().enumerate().filter_map(|(ply, remark)| Some((ply, remark.clock.filter(|_| remark.is_clock_short)?)))
}

/// Whether a game's short clocks could be hours and minutes, as far as they tell by themselves.
fn may_be_hours(remarks: &[Remark]) -> bool {
    short_clocks(remarks).all(|(_, clock)| in_hours(clock).is_some_and(|clock| clock < LONGEST))
}

/// Whether all of a game's clocks have one colon, and could be hours and minutes. A clock that gains more than one in
/// its last field with a move rules this out, since no increment adds minutes.
pub(super) fn all_may_be_hours(remarks: &[Remark]) -> bool {
    let gains_much = |plies: &[Remark]| {
        plies[0].clock.zip(plies[2].clock).is_some_and(|(before, after)| after > before + Duration::from_secs(1))
    };
    remarks.iter().all(|remark| remark.clock.is_none() || remark.is_clock_short)
        && may_be_hours(remarks)
        && !remarks.windows(3).any(gains_much)
}

/// Whether the short clocks are hours and minutes. The first is compared with the nearest full clock, or with the base time.
fn are_hours(period: Result<Option<TimeControl>, Doubt>, remarks: &[Remark]) -> Result<bool, Doubt> {
    let Some((ply, clock)) = short_clocks(remarks).next().filter(|_| may_be_hours(remarks)) else { return Ok(false) };
    let full = remarks.iter().enumerate().filter_map(|(other, remark)| {
        Some((other.abs_diff(ply), other % 2 != ply % 2, remark.clock.filter(|_| !remark.is_clock_short)?))
    });
    // The same side's clock tells more than the other's.
    let nearest = full.min_by_key(|&(distance, is_opponents, _)| distance + NEAR_PLIES * usize::from(is_opponents));
    let (distance, known) = match (nearest, period) {
        (Some((distance, _, known)), _) => (distance, known),
        (None, Ok(Some(period))) => (ply, period.base),
        (None, Err(Doubt::TimeUnit)) if all_may_be_hours(remarks) => return Err(Doubt::ClockUnit),
        (None, _) => return Ok(false),
    };
    let fits_hours = in_hours(clock).is_some_and(|clock| clock <= known.saturating_mul(2));
    match fits_hours && clock < known / STEEP_FALL && !clock.is_zero() {
        // Late in a game it may be time trouble as well.
        true if distance > NEAR_PLIES => Err(Doubt::ClockUnit),
        are_hours => Ok(are_hours),
    }
}

/// Rereads the clocks with one colon in `readings` as hours and minutes if the game shows that they are, and removes
/// them if it is in doubt. `period` is the first period of the game's time control.
pub(super) fn settle(
    period: Result<Option<TimeControl>, Doubt>,
    remarks: &[Remark],
    readings: &mut [Reading],
    doubt: impl Fn(Doubt),
) {
    let are_hours = are_hours(period, remarks).map_err(doubt);
    for (ply, clock) in short_clocks(remarks).filter(|_| are_hours != Ok(false)) {
        readings[ply].clock = in_hours(clock).filter(|_| are_hours.is_ok());
    }
}
