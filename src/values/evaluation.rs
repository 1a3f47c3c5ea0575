//! Turns the scores in a game's comments into evaluations from White's side. A score's unit and side are often not
//! stated, so they are inferred from all scores of the game.

use super::remark::Remark;
use super::score::{Score, Source, Unit};
use super::server::Server;
use super::{Doubt, Evaluation, Reading};
use crate::game::{GameRef, GameResult};

/// A score of at least this many centipawns is some program's code for a mate, such as ChessBase's or PyChess's near
/// 2^15.
const MATE_CODES: i64 = 29_000;

/// In xboard's protocol, a mate in N moves is written as this many centipawns plus N.
const XBOARD_MATE: i64 = 100_000;

/// Scores of at least this many centipawns are large enough for their signs to show which side they are seen from.
const TELLING_CENTIPAWNS: i32 = 200;

/// A lower threshold for the same test, which then needs more scores. It is used only for analysis, since two engines
/// that play each other may both see a small advantage for themselves.
const SMALL_TELLING_CENTIPAWNS: i32 = 50;

fn value(score: Score, unit: Unit) -> Result<Evaluation, Doubt> {
    let size = score.thousandths.abs();
    let signed = |size: i64| i32::try_from(score.thousandths.signum() * size).map_err(|_| Doubt::MateCode);
    let centipawns = match unit {
        Unit::Pawns => (size + 5) / 10,
        Unit::Centipawns => size / 1000,
        Unit::MateInMoves => return signed(size / 1000).map(Evaluation::Mate),
        Unit::MateInPlies | Unit::MateOfEngine => return signed((size / 1000 + 1) / 2).map(Evaluation::Mate),
        Unit::Whole => return Err(Doubt::ScoreUnit),
    };
    match centipawns - XBOARD_MATE {
        moves @ 1..1000 => signed(moves).map(Evaluation::Mate),
        _ if centipawns >= MATE_CODES => Err(Doubt::MateCode),
        _ => signed(centipawns).map(Evaluation::Centipawns),
    }
}

fn scores(remarks: &[Remark]) -> impl Iterator<Item = Score> + Clone {
    remarks.iter().filter_map(|remark| remark.score)
}

/// The unit of a game's whole numbers. It stays [`Unit::Whole`] if the game does not tell.
fn unit_of_whole_numbers(remarks: &[Remark]) -> Unit {
    let sizes =
        |unit| scores(remarks).filter(move |score| score.unit == unit).map(|score| score.thousandths.abs() / 1000);
    match (sizes(Unit::Whole).count(), sizes(Unit::Whole).max().unwrap_or(0)) {
        (_, 0) => Unit::Pawns,
        _ if sizes(Unit::Pawns).next().is_some() => Unit::Pawns,
        // No engine gives only whole pawns, or hundreds of them.
        (3.., 10..) | (_, 200..) => Unit::Centipawns,
        _ if sizes(Unit::Centipawns).next().is_some() => Unit::Centipawns,
        _ => Unit::Whole,
    }
}

/// Whether an engine's mate scores count moves or plies. A count of plies falls by two from one move of a side to its
/// next.
fn unit_of_mates(remarks: &[Remark]) -> Unit {
    let mate = |remark: &Remark| {
        remark.score.filter(|score| score.unit == Unit::MateOfEngine).map(|score| score.thousandths.abs())
    };
    let falls = remarks.windows(3).filter_map(|plies| Some((mate(&plies[0])? - mate(&plies[2])?) / 1000));
    let [by_one, by_two] = [1, 2].map(|step| falls.clone().filter(|&fall| fall == step).count());
    // c-chess-cli, which writes centipawns, counts moves.
    let has_centipawns =
        scores(remarks).any(|score| score.unit == Unit::Centipawns && score.source != Source::Analysis);
    if by_one > by_two || has_centipawns { Unit::MateInMoves } else { Unit::MateInPlies }
}

/// Looks at pairs of consecutive evaluations that have about the same magnitude, of at least `least` centipawns.
/// Returns how many pairs agree in sign, and how many do not.
fn agreement(readings: &[Reading], least: i32) -> (usize, usize) {
    let large = |reading: &Reading| reading.evaluation?.centipawns().filter(|size| size.abs() >= least);
    let pairs = readings.windows(2).filter_map(|pair| large(&pair[0]).zip(large(&pair[1])));
    let alike = pairs.filter(|(one, next)| one.abs().abs_diff(next.abs()) <= one.unsigned_abs() / 3);
    alike.fold(
        (0, 0),
        |(same, other), (one, next)| if (one < 0) == (next < 0) { (same + 1, other) } else { (same, other + 1) },
    )
}

/// Detects that Black's scores were read from the wrong side, and negates them. The symptom is an advantage that
/// changes sides with every move. Returns whether it negated them, or a doubt if the signs fit neither side.
fn settle_sides(game: GameRef, is_analysis: bool, readings: &mut [Reading]) -> Result<bool, Doubt> {
    let alternates =
        |least, pairs| Some(agreement(readings, least)).filter(|&(same, other)| other >= pairs && other > 2 * same);
    let found =
        alternates(TELLING_CENTIPAWNS, 3).or_else(|| alternates(SMALL_TELLING_CENTIPAWNS, 6).filter(|_| is_analysis));
    // Lichess always writes White's side, and there players do miss the same tactic move after move.
    let Some((agreeing, _)) = found.filter(|_| !Server::of(game).is_lichess()) else { return Ok(false) };
    let blacks = readings.iter_mut().skip(usize::from(game.start.mover(0).is_white())).step_by(2);
    blacks.for_each(|reading| reading.evaluation = reading.evaluation.map(Evaluation::negated));
    let last = readings.iter().rev().find_map(|reading| reading.evaluation?.centipawns()).unwrap_or(0);
    let against = if last > 0 { GameResult::BlackWins } else { GameResult::WhiteWins };
    if agreeing > 0 || game.outcome() == against { Err(Doubt::ScoreSide) } else { Ok(true) }
}

/// Returns a function that gives a remark's score, if it counts in this game. A `Source::SearchInMatch` score counts
/// only if the game looks like an engine match.
fn counting(game: GameRef, remarks: &[Remark]) -> impl Fn(&Remark) -> Option<Score> + Copy {
    let centipawns = scores(remarks).filter(|score| score.source != Source::Analysis && score.unit == Unit::Centipawns);
    let is_match = game.value("ScaleFactor").is_some()
        || remarks.iter().any(|remark| remark.is_book)
        || centipawns.count() > (remarks.len() / 4).max(2);
    move |remark| remark.score.filter(|score| is_match || score.source != Source::SearchInMatch)
}

/// Whether the game has a score, also one whose value is in doubt.
pub(super) fn has_any(game: GameRef, remarks: &[Remark]) -> bool {
    scores(remarks).next().is_some() && remarks.iter().find_map(counting(game, remarks)).is_some()
}

/// Gives each reading its evaluations.
pub(super) fn fill(game: GameRef, remarks: &[Remark], readings: &mut [Reading], doubt: impl Fn(Doubt)) {
    if scores(remarks).next().is_none() {
        return;
    }
    let counted = counting(game, remarks);
    let whole = unit_of_whole_numbers(remarks);
    let mates = unit_of_mates(remarks);
    for (ply, (reading, remark)) in readings.iter_mut().zip(remarks).enumerate() {
        let Some(score) = counted(remark) else { continue };
        let unit = match score.unit {
            Unit::Whole => whole,
            Unit::MateOfEngine => mates,
            unit => unit,
        };
        let is_blacks =
            matches!(score.source, Source::Search | Source::SearchInMatch) && game.start.mover(ply).is_black();
        reading.evaluation =
            value(score, unit).map_err(&doubt).ok().map(|found| if is_blacks { found.negated() } else { found });
    }

    let is_analysis = remarks.iter().filter_map(counted).all(|score| score.source == Source::Analysis);
    match settle_sides(game, is_analysis, readings) {
        Ok(were_turned) => {
            // What is written from the mover's side is the mover's own search, also in `%eval`.
            let is_own =
                |remark: &Remark| counted(remark).is_some_and(|score| score.source != Source::Analysis || were_turned);
            let start = remarks[0].start_score.and_then(Score::of_list);
            let mut before = start.and_then(|score| value(score, score.unit).ok());
            for (reading, remark) in readings.iter_mut().zip(remarks) {
                reading.is_own_search = is_own(remark);
                reading.evaluation_before = if is_own(remark) { reading.evaluation } else { before };
                before = reading.evaluation.filter(|_| !is_own(remark));
            }
        }
        Err(found) => {
            doubt(found);
            readings.iter_mut().for_each(|reading| reading.evaluation = None);
        }
    }
}
