//! The time that each side had, and the time that each move took, by the rules of the place where the game was played.

use std::time::Duration;

use shakmaty::{Color, Position};

use super::remark::Remark;
use super::server::Server;
use super::time_control::Periods;
use super::{Doubt, Reading, is_unknown};
use crate::game::GameRef;

/// A base time of more than this is no number of minutes.
const MOST_MINUTES: Duration = Duration::from_secs(180);

/// A side's time control as its tags give it.
pub(super) fn tagged(game: GameRef, side: Color) -> Result<Option<Periods>, Doubt> {
    let known = |name| game.tag(name).filter(|text| !is_unknown(text.trim_ascii()));
    let text = known(side.fold_wb("WhiteTimeControl", "BlackTimeControl")).or_else(|| known("TimeControl"));
    text.map(|text| Periods::parse(&text).ok_or(Doubt::TimeControl)).transpose()
}

/// Whether the game's clocks are needed to tell the unit of a time control. Servers write seconds.
pub(super) fn may_be_minutes(game: GameRef, periods: &Periods) -> bool {
    periods.lacks_unit
        && (Duration::from_secs(1)..=MOST_MINUTES).contains(&periods.all[0].base)
        && periods.all[0].moves != Some(1)
        && matches!(Server::of(game), Server::Broadcast | Server::Other)
}

/// The same time control in the unit that the first clocks of the game prove.
pub(super) fn in_proven_unit(game: GameRef, mut periods: Periods, remarks: &[Remark]) -> Result<Periods, Doubt> {
    let first = periods.all[0];
    let clocks = remarks.iter().zip(0u32..).filter_map(|(remark, ply)| Some((remark.clock?, ply / 2 + 2))).take(2);
    // The most that a clock shows beyond the increments so far.
    match clocks.map(|(clock, moves)| clock.saturating_sub(first.increment.saturating_mul(moves))).max() {
        None if Server::of(game) == Server::Broadcast => return Err(Doubt::TimeUnit),
        Some(shown) if shown > first.base * 61 => return Err(Doubt::TimeUnit),
        Some(shown) if shown > first.base * 10 => {
            periods.all.iter_mut().for_each(|period| period.base = period.base.saturating_mul(60))
        }
        _ => {}
    }
    Ok(periods)
}

/// Gives each reading its clock and its stated time.
pub(super) fn fill(game: GameRef, remarks: &[Remark], readings: &mut [Reading]) {
    // For daily games, Chess.com writes a tenth of the time spent where the time left belongs.
    let is_daily = || {
        let day =
            game.value("TimeControl").filter(|text| text.starts_with(b"1/")).and_then(Periods::parse)?.all[0].base;
        let first = remarks.iter().find_map(|remark| remark.clock)?;
        (first <= day / 10 && Server::of(game) == Server::ChessCom).then_some(())
    };
    let is_daily = is_daily().is_some();
    for (reading, &Remark { clock, elapsed, .. }) in readings.iter_mut().zip(remarks) {
        (reading.clock, reading.elapsed) =
            if is_daily { (None, elapsed.or(clock.map(|clock| clock.saturating_mul(10)))) } else { (clock, elapsed) };
    }
}

/// Whether a side gave up its increment on Lichess. That also halves its time, unless the base is under 40 increments.
fn went_berserk(game: GameRef, side: Color, periods: &Periods, clocks: &[Option<Duration>]) -> Result<bool, Doubt> {
    let (first, server) = (periods.all[0], Server::of(game));
    let tagged = |side: Color| game.value(side.fold_wb("WhiteBerserk", "BlackBerserk"));
    let rounding = Duration::from_secs(server.is_lichess().into());
    let is_halved = clocks[0].is_some_and(|clock| clock < first.base && clock.abs_diff(first.base / 2) <= rounding);
    let never_rises =
        || clocks.windows(2).all(|pair| pair[0].zip(pair[1]).is_none_or(|(before, after)| after <= before));
    match tagged(side) {
        Some(value) => Ok(value.eq_ignore_ascii_case(b"true")),
        None if is_halved || tagged(!side).is_some() || first.increment.is_zero() || first.base.is_zero() => {
            Ok(is_halved)
        }
        None if server == Server::LichessArena
            && first.base < first.increment.saturating_mul(40)
            && clocks.len() > 1
            && never_rises() =>
        {
            Err(Doubt::Berserk)
        }
        None => Ok(false),
    }
}

/// Whether the last move ends the game by the rules, so that Lichess adds no increment to it.
fn ends_on_lichess(game: GameRef) -> bool {
    Server::of(game).is_lichess()
        && game.position(game.plies.len()).is_some_and(|end| end.is_game_over() || end.halfmoves() >= 100)
}

/// Works out from its clocks the time of each move of one side that `spent` lacks.
pub(super) fn spend(
    game: GameRef,
    side: Color,
    periods: &Periods,
    readings: &[Reading],
    spent: &mut [Option<Duration>],
    doubt: impl Fn(Doubt),
) {
    let first = usize::from(game.start.mover(0) != side);
    let clocks: Vec<_> = readings.iter().skip(first).step_by(2).map(|reading| reading.clock).collect();
    let is_stated = spent.iter().skip(first + 2).step_by(2).all(Option::is_some);
    if is_stated || clocks.iter().all(Option::is_none) || periods.is_hourglass || periods.all[0].moves == Some(1) {
        return;
    }
    let Ok(is_berserk) = went_berserk(game, side, periods, &clocks).map_err(&doubt) else { return };
    // Some clocks add a period's time with the last move before it, and some only once the old time has run out. So it is
    // due until a clock jumps. This holds the time that is due, and the place in `clocks` from which it has been.
    let mut due: Option<(Duration, usize)> = None;
    let give_up = |due: Option<(Duration, usize)>, times: &mut [Option<Duration>]| {
        let in_doubt = due.into_iter().flat_map(|(_, since)| since..(since + 2).min(clocks.len()));
        in_doubt.filter_map(|place| times[place].take()).for_each(|_| doubt(Doubt::Period));
    };
    let mut times = vec![None; clocks.len()];
    for place in 1..clocks.len() {
        let ply = first + 2 * place;
        let (period, next) = periods.at_move((game.start.first_ply() + ply as u32) / 2 + 1);
        if let Some(next) = next {
            give_up(due.replace((next.base, place)), &mut times);
        }
        let Some((before, after)) = clocks[place - 1].zip(clocks[place]) else {
            due = None;
            continue;
        };
        let lacks_increment =
            is_berserk || ply + 1 == readings.len() && !period.increment.is_zero() && ends_on_lichess(game);
        let most = before.saturating_add(if lacks_increment { Duration::ZERO } else { period.increment });
        let added = due.take_if(|_| after > most).map_or(Duration::ZERO, |(time, _)| time);
        // A move within the delay leaves the clock as it was.
        let time =
            most.saturating_add(added).checked_sub(after).filter(|time| periods.delay.is_zero() || !time.is_zero());
        times[place] = time.map(|time| time.saturating_add(periods.delay));
    }
    give_up(due, &mut times);
    spent.iter_mut().skip(first).step_by(2).zip(times).for_each(|(spent, time)| *spent = spent.or(time));
}
