//! Evaluations, worked out from all of a game's scores.

use super::remark::Remark;
use super::score::{Score, Side, Unit};
use super::server::Server;
use super::{Doubt, Evaluation, Reading};
use crate::GameResult;
use crate::game::GameRef;

/// ChessBase writes a mate as a number near 2^15, in a way that it does not document.
const CHESSBASE_MATES: i64 = 29_000;

/// Scores of at least so many centipawns show by their signs whose side they are from.
const TELLING_CENTIPAWNS: i32 = 200;

fn value(score: Score, unit: Unit) -> Option<Evaluation> {
    let (size, sign) = (score.thousandths.abs(), score.thousandths.signum());
    let signed = |size: i64| i32::try_from(sign * size).ok();
    match unit {
        Unit::Pawns => signed((size + 5) / 10).map(Evaluation::Centipawns),
        Unit::Centipawns => signed(size / 1000).filter(|_| size / 1000 < CHESSBASE_MATES).map(Evaluation::Centipawns),
        Unit::MateInMoves => signed(size / 1000).map(Evaluation::Mate),
        Unit::MateInPlies => signed((size / 1000 + 1) / 2).map(Evaluation::Mate),
        Unit::Whole => None,
    }
}

/// The unit of a game's whole numbers. It stays [`Unit::Whole`] if the game does not tell.
fn unit_of_whole_numbers(remarks: &[Remark]) -> Unit {
    let sizes = |unit| {
        let scores = remarks.iter().filter_map(|remark| remark.score).filter(move |score| score.unit == unit);
        scores.map(|score| score.thousandths.abs() / 1000)
    };
    match (sizes(Unit::Whole).count(), sizes(Unit::Whole).max().unwrap_or(0)) {
        (_, 0) => Unit::Pawns,
        _ if sizes(Unit::Pawns).next().is_some() => Unit::Pawns,
        // No engine gives only whole pawns, or hundreds of them.
        (3.., 10..) | (_, 200..) => Unit::Centipawns,
        _ if sizes(Unit::Centipawns).next().is_some() => Unit::Centipawns,
        _ => Unit::Whole,
    }
}

/// Of the large evaluations in a row that have about the same size, how many pairs agree in sign, and how many do not.
fn agreement(readings: &[Reading]) -> (usize, usize) {
    let large = |reading: &Reading| reading.evaluation?.centipawns().filter(|size| size.abs() >= TELLING_CENTIPAWNS);
    let pairs = readings.windows(2).filter_map(|pair| large(&pair[0]).zip(large(&pair[1])));
    let alike = pairs.filter(|(one, next)| one.abs().abs_diff(next.abs()) <= one.unsigned_abs() / 3);
    alike.fold(
        (0, 0),
        |(same, other), (one, next)| if (one < 0) == (next < 0) { (same + 1, other) } else { (same, other + 1) },
    )
}

/// Gives each reading its evaluation, and tells whether the game has any score.
pub(super) fn fill(game: GameRef, remarks: &[Remark], readings: &mut [Reading], doubt: impl Fn(Doubt)) -> bool {
    if remarks.iter().all(|remark| remark.score.is_none()) {
        return false;
    }
    let is_match = game.value("ScaleFactor").is_some() || remarks.iter().any(|remark| remark.is_book);
    let (whole, mut any) = (unit_of_whole_numbers(remarks), false);
    for (ply, (reading, remark)) in readings.iter_mut().zip(remarks).enumerate() {
        let Some(score) = remark.score.filter(|score| is_match || score.side != Side::MoverInMatch) else { continue };
        let unit = if score.unit == Unit::Whole { whole } else { score.unit };
        if unit == Unit::Whole {
            doubt(Doubt::ScoreUnit);
        }
        let is_blacks = score.side != Side::White && game.start.mover(ply).is_black();
        reading.evaluation = value(score, unit).map(|found| if is_blacks { found.negated() } else { found });
        any = true;
    }
    // A large advantage does not change sides with every move. If it seems to, Black's scores were read from the
    // wrong side. Lichess always writes White's side, and there players do miss the same tactic move after move.
    let (agreeing, alternating) = agreement(readings);
    if alternating >= 3 && alternating > 2 * agreeing && !Server::of(game).is_lichess() {
        let blacks = readings.iter_mut().skip(usize::from(game.start.mover(0).is_white())).step_by(2);
        blacks.for_each(|reading| reading.evaluation = reading.evaluation.map(Evaluation::negated));
        let last = readings.iter().rev().find_map(|reading| reading.evaluation?.centipawns()).unwrap_or(0);
        let against = if last > 0 { GameResult::BlackWins } else { GameResult::WhiteWins };
        if agreeing > 0 || game.outcome() == against {
            doubt(Doubt::ScoreSide);
            readings.iter_mut().for_each(|reading| reading.evaluation = None);
        }
    }
    any
}
