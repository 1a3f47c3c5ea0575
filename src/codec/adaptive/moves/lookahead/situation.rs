//! The features of the position before the move.

use shakmaty::{Bitboard, Square};

use super::layout::{self, HASHED_CONTEXTS};
use super::proposal::{Proposal, surprise};
use super::rows::{Rows, gain, region, rough};
use super::survey::{Board, OURS, Survey, THEIRS};
use super::tactics::Prospects;
use crate::codec::adaptive::entropy::mix;
use crate::codec::adaptive::moves::Context;
use crate::codec::adaptive::simd::Kernel;
use crate::rules::ChessPosition;

/// Up to this move number, the hashed weights are keyed by the whole position, so they act as an opening book.
const BOOK_MOVES: u32 = 15;

pub(crate) struct Situation<'a> {
    pub(super) position: &'a ChessPosition,
    pub(super) context: &'a Context,
    pub(super) survey: Survey,
    pub(super) prospects: [Prospects; 2],
    /// Where their last move ended, and ours.
    pub(super) last_squares: [Square; 2],
    /// What the piece that they have just moved attacks.
    pub(super) harried: Bitboard,
    pub(super) their_plans: [Bitboard; 2],
    /// The mover's outcome, and how many plies follow this one, or very many if that is not known.
    pub(super) outcome: usize,
    pub(super) plies_left: usize,
    pub(super) hashes: [u64; HASHED_CONTEXTS],
}

impl<'a> Situation<'a> {
    #[inline(always)]
    pub(crate) fn new(kernel: impl Kernel, position: &'a ChessPosition, context: &'a Context) -> Self {
        let view = &position.view;
        let [last, own, earlier] = context.trail;
        let ending = context.hints.ending;
        let survey = Survey::new(kernel, Board::new(view));
        let last_squares = [last.to ^ 56, own.to].map(|square| Square::new(u32::from(square) % 64));
        let harried = view.role_at(last_squares[0]).map_or(Bitboard::EMPTY, |role| {
            crate::rules::reach(last_squares[0].flip_vertical(), role, view.occupied().flip_vertical()).flip_vertical()
        });
        let pawns = survey.board.sides.map(|side| (side & view.roles[0]).0);
        let by_heart = if position.fullmoves <= BOOK_MOVES {
            [mix(mix(1, view.ours.0), view.theirs.0), mix(2, view.ours.0)]
        } else {
            [mix(3, earlier.key()), mix(mix(4, survey.kings[OURS] as u64), survey.kings[THEIRS] as u64)]
        };
        Self {
            position,
            context,
            prospects: [survey.prospects(OURS), survey.prospects(THEIRS)],
            last_squares,
            harried,
            their_plans: context.history.their_plans(),
            outcome: ending.outcomes[usize::from(view.mover.is_black())].into(),
            plies_left: ending.plies.wrapping_sub(context.history.plies).wrapping_sub(1) as usize,
            hashes: [by_heart[0], by_heart[1], mix(mix(5, pawns[0]), pawns[1]), mix(mix(6, last.key()), own.key())],
            survey,
        }
    }

    #[inline(always)]
    pub(crate) fn rows(&self, kernel: impl Kernel, proposal: &Proposal) -> Rows<128> {
        let Self { position, context, ref survey, prospects: [ours, theirs], outcome, plies_left, .. } = *self;
        let view = &position.view;
        let [last, own, _] = context.trail;
        let hints = context.hints;
        let black = usize::from(view.mover.is_black());
        let rights = position.rights();
        let material = |side| view.material(side);
        let balance = material(view.ours) - material(view.theirs);
        let phase = (material(view.occupied()) as usize / 16).min(4);
        let [[own_surprise, own_mean], [their_surprise, their_mean]] = context.history.surprises();
        let mean = |mean: usize| (mean.saturating_sub(8) / 3).min(7);
        let (role, to, odds) =
            proposal.likely.first().map_or((0, 0, 0), |first| (first.role as usize - 1, first.to as usize, first.odds));
        let mut rows = Rows::new();
        rows.start([
            layout::THEIR_TARGET.row([last.role.into(), last.captured.into(), last.to.into()]),
            layout::THEIR_ORIGIN.row([last.role.into(), region(Square::new(last.from.into()))]),
            layout::OUR_TARGET.row([own.role.into(), own.to.into()]),
            layout::MOVE_NUMBER.row([(position.fullmoves as usize / 2).min(31)]),
            layout::RIGHTS.row([rights, black, position.checkers.any().into()]),
            layout::SKILL.row([hints.skill[black].into()]),
            layout::THEIR_SKILL.row([hints.skill[1 - black].into()]),
            layout::SPEED.row([hints.speed.into(), phase]),
            layout::MATERIAL.row([(balance.clamp(-10, 10) + 10) as usize, phase]),
            layout::CAPTURES.row([
                gain(ours.captures.best),
                gain(theirs.captures.best),
                last.captured.into(),
                own.captured.into(),
            ]),
            layout::ASSAULT.row([OURS, ours.assault.checks, ours.assault.flights.min(3)]),
            layout::ASSAULT.row([THEIRS, theirs.assault.checks, theirs.assault.flights.min(3)]),
            layout::FORKS.row([ours.forks, theirs.forks]),
            layout::ENDING.row([
                outcome,
                (plies_left.min(3) + rough(plies_left / 2)).min(11),
                hints.ending.finish as usize,
            ]),
            layout::OUTCOME.row([outcome, ((balance.clamp(-7, 7) / 2) + 3) as usize, (rough(plies_left / 8)).min(4)]),
            layout::SURPRISES.row([(own_surprise / 8).min(7), (their_surprise / 8).min(7)]),
            layout::MEAN_SURPRISES.row([mean(own_mean), mean(their_mean)]),
            layout::QUIET_PLIES.row([rough(position.halfmoves as usize / 2).min(7)]),
            layout::FAVOURITE.row([role, to / 2]),
            layout::DOUBT.row([(surprise(odds) / 14).min(7), proposal.likely.len() / 3]),
        ]);
        for square in view.occupied() {
            rows.push(layout::PIECE.row([survey.code(square), square as usize]));
        }
        let sets = survey.attacks.map(|side| side.map(|attacks| attacks & view.occupied().0));
        rows.push_attacks(kernel, survey, sets, layout::ATTACK, region);
        rows
    }
}
