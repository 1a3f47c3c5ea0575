//! Groups a block's games by their first moves, for the tree of a position near the start. Games from the usual start
//! that begin with the same bits begin with the same moves, so only one game of each group is decoded.

use super::contents::Contents;
use super::moves::{FailedOpenings, OPENING_BITS, decode, opening_bits, sharing_bits, sift};
use super::outcomes::Outcomes;
use crate::batch::set_plies;
use crate::codec::{CommonOpening, Verdict, Watch};
use crate::game::Ply;
use crate::lanes::mainline::Mainline;
use crate::lanes::step::ILLEGAL;
use crate::pgn::quick::style::{Form, Origin};
use crate::rules::ChessPosition;

/// Says in a table of openings that no opening has these bits.
const NO_OPENING: u16 = u16::MAX;

/// Removes from `games` those that it gives. `failed` learns the openings that cannot match.
pub(super) fn take(
    contents: &Contents,
    outcomes: &Outcomes,
    games: &mut Vec<usize>,
    watch: &mut dyn Watch,
    failed: &mut FailedOpenings,
    earlier: u64,
) -> Vec<CommonOpening> {
    let bits = contents.streams[1];
    let place_of = |game: usize| {
        let style = contents.style(game);
        let is_usual = style.form < Form::RawMoves && style.origin == Origin::default();
        is_usual.then(|| opening_bits(bits, contents.first_bits[game]))
    };
    let line_of = |game: usize, plies: usize| Mainline {
        is_usual: true,
        ..Mainline::new(game, contents.first_bits[game], plies, ChessPosition::usual())
    };

    // One game is tried for each value of the first bits. A move that is not forced takes at least a bit.
    let mut is_tried = vec![false; 1 << OPENING_BITS];
    let mut lines = Vec::new();
    for &game in games.iter().filter(|&&game| contents.plies[game] as usize > OPENING_BITS) {
        let is_new = place_of(game).is_some_and(|place| !std::mem::replace(&mut is_tried[place], true));
        if is_new && watch.begin(game, None) == Verdict::Open {
            lines.push(line_of(game, OPENING_BITS));
        }
    }
    let matches = sift(bits, &mut lines, watch, failed);
    let mut lines: Vec<_> = matches.into_iter().map(|[game, ply]| line_of(game, ply + 1)).collect();
    let mut steps = Vec::new();
    decode(bits, &mut lines, true, &mut steps);

    let mut table = vec![NO_OPENING; 1 << OPENING_BITS];
    let mut openings = Vec::new();
    let mut rest = steps.as_slice();
    for line in &lines {
        let steps = rest.split_off(..=line.plies).and_then(|steps| steps.get(1..)).unwrap_or_default();
        if let Some(places) = sharing_bits(bits, contents.first_bits[line.index]..line.first_bit)
            && table[places.start] == NO_OPENING
            && !steps.iter().any(|step| step.has(ILLEGAL))
        {
            table[places].fill(openings.len() as u16);
            let mut plies = vec![Ply::PENDING; steps.len()];
            set_plies(&mut plies, steps);
            openings.push(CommonOpening { plies, outcomes: Vec::new() });
        }
    }
    let mut join = |game: usize| {
        let opening = openings.get_mut(usize::from(table[place_of(game)?]))?;
        (contents.plies[game] as usize >= opening.plies.len()).then_some(())?;
        outcomes.of(game, earlier).map(|outcome| opening.outcomes.push(outcome))
    };
    games.retain(|&game| join(game).is_none());
    openings.retain(|opening| !opening.outcomes.is_empty());
    openings
}
