//! Codes the moves outside the mainline: those of variations, and those that engines' comments quote.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;
use shakmaty::Move;

use super::annotations::{FROM_BEFORE, ParsedComments};
use super::field::Kind;
use crate::codec::adaptive::entropy::{PROBABILITY_BITS, mix};
use crate::codec::adaptive::moves::{Hints, MoveStream, Walker};
use crate::game::{AnnotationKind, Cursor, Game, Ply};

/// The odds that a remembered move is played again: by how far into its line it is, by which
/// of the remembered moves it is, and by whether the move before was remembered.
pub(crate) type Odds = [[[u16; 2]; 3]; 4];
pub(crate) const EVEN_ODDS: Odds = [[[1 << 15; 2]; 3]; 4];

/// The moves that were seen from a position: in the mainline, and in the last two quoted lines.
type Memory = FxHashMap<u64, [Option<Move>; 3]>;

fn key(walker: &Walker) -> u64 {
    let view = walker.position.view();
    let [pawns, knights, bishops, rooks, queens, _] = view.roles;
    let (white, black) = view.mover.fold_wb((view.ours, view.theirs), (view.theirs, view.ours));
    let sets = [white, black, pawns, knights, bishops | queens, rooks | queens];
    sets.into_iter().fold(view.mover as u64, |hash, set| mix(hash, view.mirror_all(set).0))
}

pub(crate) fn has_any(game: &Game, parsed: &ParsedComments) -> bool {
    game.annotations.iter().any(|annotation| matches!(annotation.kind, AnnotationKind::Move(_)))
        || parsed.fields.iter().any(|(kind, _)| *kind == Kind::Line)
}

/// Codes the moves of a game's variations and of the lines that its comments quote. Its mainline must be known.
pub(crate) fn code(
    stream: &mut dyn MoveStream,
    odds: &mut Odds,
    game: &mut Game,
    parsed: &mut ParsedComments,
    start: &Walker,
) -> Option<()> {
    let mut memory = Memory::default();
    let mut walker = start.clone();
    if parsed.fields.iter().any(|(kind, _)| *kind == Kind::Line) {
        for ply in &game.plies {
            memory.entry(key(&walker)).or_default()[0] = ply.played;
            walker.play(ply.played, false)?;
        }
    }
    let mut cursor = Cursor::new(start.clone());
    // Analysis is strong play, and need not keep to the game's opening.
    cursor.now.context.hints = Hints { skill: [Hints::band(2700); 2], ..Hints::default() };
    let mut played = 0;
    let mut quoted = 0;
    let mut comments = parsed.comments.iter();
    let mut fields = parsed.fields.as_slice();
    for annotation in &mut game.annotations {
        for ply in game.plies.get(played..annotation.after as usize)? {
            cursor.step().play(ply.played, false)?;
        }
        played = annotation.after as usize;
        match &mut annotation.kind {
            AnnotationKind::Open => cursor.open()?,
            AnnotationKind::Close => cursor.close()?,
            AnnotationKind::Move(ply) => stream.advance(cursor.step(), std::slice::from_mut(ply), true)?,
            AnnotationKind::Comment(_) | AnnotationKind::LineComment(_) => {
                for (_, line) in
                    fields.split_off(..comments.next()?.1 as usize)?.iter().filter(|(kind, _)| *kind == Kind::Line)
                {
                    let from = if line.form & FROM_BEFORE == 0 { &cursor.now } else { cursor.before.as_ref()? };
                    let end = quoted + line.value as usize;
                    if stream.decodes() {
                        parsed.lines.resize(end, Ply::PENDING);
                    }
                    code_line(stream, odds, &mut memory, from.clone(), &mut parsed.lines[quoted..end])?;
                    quoted = end;
                }
            }
            _ => {}
        }
    }
    Some(())
}

/// Codes a line of moves that a comment quotes. An engine's line mostly repeats its last one, so remembered moves are
/// offered first.
fn code_line(
    stream: &mut dyn MoveStream,
    odds: &mut Odds,
    memory: &mut Memory,
    mut walker: Walker,
    line: &mut [Ply],
) -> Option<()> {
    let mut followed = true;
    let is_single = line.len() == 1;
    for (index, ply) in line.iter_mut().enumerate() {
        let seen = memory.entry(key(&walker)).or_default();
        let order = if index == 0 && !is_single { [0, 1, 2] } else { [1, 2, 0] };
        let mut offered = ArrayVec::<Move, 3>::new();
        let mut found = None;
        for (which, candidate) in order.into_iter().filter_map(|which| Some((which, seen[which]?))) {
            if !offered.contains(&candidate) {
                offered.push(candidate);
                // The key leaves out castling rights and the like, so a remembered move may be illegal.
                if walker.position.is_legal(candidate)
                    && code_flag(
                        stream,
                        ply.played == Some(candidate),
                        &mut odds[if is_single { 3 } else { index.min(2) }][which][usize::from(followed)],
                    )
                {
                    found = Some(candidate);
                    break;
                }
            }
        }
        followed = found.is_some();
        match found {
            Some(played) => *ply = walker.play(Some(played), true)?,
            None => stream.advance(&mut walker, std::slice::from_mut(ply), true)?,
        }
        if seen[1] != ply.played {
            (seen[1], seen[2]) = (ply.played, seen[1]);
        }
    }
    Some(())
}

/// Codes a flag with probability `odds`, and then moves `odds` a 32nd of the way towards what happened, stopping short
/// of certainty.
fn code_flag(stream: &mut dyn MoveStream, flag: bool, odds: &mut u16) -> bool {
    const MARGIN: i32 = 64;
    let flag = stream.flag(flag, *odds);
    let goal = if flag { (1 << PROBABILITY_BITS) - MARGIN } else { MARGIN };
    *odds = (i32::from(*odds) + (goal - i32::from(*odds)) / 32) as u16;
    flag
}
