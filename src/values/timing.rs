//! The time that each side had, and the time that each move took, by the rules of the place where the game was played.

use std::time::Duration;

use shakmaty::{Color, Position};

use super::clock::Timing;
use super::remark::Remark;
use super::server::Server;
use super::time_control::Periods;
use super::{Doubt, Reading, is_unknown};
use crate::game::GameRef;

/// A base time without a unit may mean minutes only if, read as seconds, it is at most this.
const MOST_MINUTES: Duration = Duration::from_secs(180);

/// A side's time control as its tags give it.
pub(super) fn tagged(game: GameRef, side: Color) -> Result<Option<Periods>, Doubt> {
    let known = |name| game.tag(name).filter(|text| !is_unknown(text.trim_ascii()));
    let text = known(side.fold_wb("WhiteTimeControl", "BlackTimeControl")).or_else(|| known("TimeControl"));
    let of_side = |text: &[u8]| Some(Periods::of_sides(text)?[side.fold_wb(0, 1)].clone());
    text.map(|text| of_side(&text).ok_or(Doubt::TimeControl)).transpose()
}

/// A side's time control, with its base times in the unit that the game's clocks prove. `remarks` is called only if the
/// tags leave the unit open.
pub(super) fn proven<'r>(
    game: GameRef,
    side: Color,
    remarks: impl FnOnce() -> &'r [Remark],
) -> Result<Option<Periods>, Doubt> {
    match tagged(game, side)? {
        Some(periods) if may_be_minutes(game, &periods) => in_proven_unit(game, periods, remarks()).map(Some),
        periods => Ok(periods),
    }
}

/// Whether the game's clocks are needed to tell the unit of a time control. Servers write seconds.
pub(super) fn may_be_minutes(game: GameRef, periods: &Periods) -> bool {
    periods.lacks_unit
        && (Duration::from_secs(1)..=MOST_MINUTES).contains(&periods.all[0].base)
        && periods.all[0].moves != Some(1)
        && (periods.is_unit_doubtful || matches!(Server::of(game), Server::Broadcast | Server::Study | Server::Other))
}

/// Whether people, who count minutes, may well have typed a time control that has no unit.
fn is_typed(game: GameRef, periods: &Periods, remarks: &[Remark]) -> bool {
    let first = periods.all[0];
    // The name of a server has a dot between letters.
    let is_server = |site: &[u8]| site.windows(3).any(|three| matches!(three, [b'a'..=b'z', b'.', b'a'..=b'z']));
    let has_real_place = || game.value("Site").is_some_and(|site| !is_unknown(site) && !is_server(site));
    let is_engines = || remarks.iter().any(|remark| remark.elapsed.is_some() || remark.is_book);
    periods.is_unit_doubtful
        || matches!(Server::of(game), Server::Broadcast | Server::Study)
        || first.base <= first.increment.saturating_mul(5) && has_real_place() && !is_engines()
}

/// Scales the base times of `periods` to seconds, minutes or hours, whichever the game's first two clocks fit.
fn in_proven_unit(game: GameRef, mut periods: Periods, remarks: &[Remark]) -> Result<Periods, Doubt> {
    let first = periods.all[0];
    let clocks = remarks.iter().zip(0u32..).filter_map(|(remark, ply)| Some((remark.clock?, ply / 2 + 2))).take(2);
    // The most that a clock shows beyond the increments so far.
    let shown = clocks.map(|(clock, moves)| clock.saturating_sub(first.increment.saturating_mul(moves))).max();
    let factor = match shown {
        Some(shown) if shown > first.base * 3660 => return Err(Doubt::TimeUnit),
        Some(shown) if shown > first.base * 600 => 3600,
        Some(shown) if shown > first.base * 61 => return Err(Doubt::TimeUnit),
        Some(shown) if shown > first.base * 10 => 60,
        // A clock of `1:30` fits 90 minutes as well as 90 seconds.
        Some(_) if !super::short_clocks::all_may_be_hours(remarks) => 1,
        _ if is_typed(game, &periods, remarks) => return Err(Doubt::TimeUnit),
        _ => 1,
    };
    periods.all.iter_mut().for_each(|period| period.base = period.base.saturating_mul(factor));
    Ok(periods)
}

/// Gives each reading its clock and its stated time.
pub(super) fn fill(game: GameRef, remarks: &[Remark], readings: &mut [Reading], doubt: impl Fn(Doubt)) {
    for (reading, remark) in readings.iter_mut().zip(remarks) {
        reading.clock = remark.clock;
        reading.elapsed = remark.elapsed;
    }
    let first_period = || proven(game, game.start.mover(0), || remarks).map(|periods| Some(periods?.all[0]));
    if is_daily(game, remarks) {
        // In daily games Chess.com writes a tenth of the time spent, both as the clock and as the timestamp.
        for (reading, remark) in readings.iter_mut().zip(remarks) {
            let stated = remark.elapsed.filter(|_| remark.timing != Timing::Timestamp);
            reading.elapsed = stated.or(remark.clock.or(remark.elapsed).map(|tenth| tenth.saturating_mul(10)));
            reading.clock = None;
        }
    } else if remarks.iter().any(|remark| remark.is_clock_short) {
        super::short_clocks::settle(first_period(), remarks, readings, &doubt);
    }

    let is_bare = |remark: &Remark| remark.timing == Timing::WithoutUnit;
    if let Some(longest) = remarks.iter().filter(|remark| is_bare(remark)).filter_map(|remark| remark.elapsed).max()
        && let Ok(Some(period)) = first_period()
        && longest > period.base.saturating_add(period.increment).saturating_mul(4) + Duration::from_secs(1)
    {
        doubt(Doubt::SpentUnit);
        readings
            .iter_mut()
            .zip(remarks)
            .filter(|(_, remark)| is_bare(remark))
            .for_each(|(reading, _)| reading.elapsed = None);
    }
}

/// Whether it is one of Chess.com's games with days for each move, and has no real clocks.
fn is_daily(game: GameRef, remarks: &[Remark]) -> bool {
    let Some(days) = game.value("TimeControl").filter(|text| text.starts_with(b"1/")).and_then(Periods::parse) else {
        return false;
    };
    let first = remarks.iter().find_map(|remark| remark.clock);
    first.is_none_or(|first| first <= days.all[0].base / 10) && Server::of(game) == Server::ChessCom
}

/// Whether a side gave up its increment on Lichess. That also halves its time, unless the base is under 40 increments.
fn went_berserk(game: GameRef, side: Color, periods: &Periods, clocks: &[Option<Duration>]) -> Result<bool, Doubt> {
    let first = periods.all[0];
    let server = Server::of(game);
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

/// Fills in the times that `spent` lacks for one side's moves, from the differences between that side's clocks.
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
    // Some clocks add a new period's time with the last move of the period before, and some only once the old time has
    // run out. So the time stays pending until a clock jumps up. `due` holds the pending time, and the index in
    // `clocks` at which it became due.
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
