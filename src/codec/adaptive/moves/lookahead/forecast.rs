//! The odds of a position's moves, and coding a move by them.

use arrayvec::ArrayVec;

use super::consequences::Candidate;
use super::network::Network;
use super::proposal::{MOST_LIKELY, Proposal, Proposed, each_move, key};
use super::situation::Situation;
use crate::codec::adaptive::entropy::{Coder, Cumulative, log2};
use crate::codec::adaptive::moves::Context;
use crate::codec::adaptive::moves::history::Difficulty;
use crate::codec::adaptive::moves::model::{code_promotion, odds};
use crate::codec::adaptive::simd::{self, Kernel, Task};
use crate::rules::{ChessPosition, ViewMove};

pub(crate) struct Forecast {
    pub(crate) proposal: Proposal,
    /// The odds of each likely move, and then of all the remaining moves together, if there are any.
    pub(crate) weights: ArrayVec<u32, { MOST_LIKELY + 1 }>,
}

impl Forecast {
    /// Scores a position's likely moves with `network`. `None` if there is no legal move.
    #[inline(always)]
    pub(crate) fn new(
        kernel: impl Kernel,
        network: &Network,
        position: &ChessPosition,
        context: &Context,
    ) -> Option<Self> {
        let proposal = Proposal::new(kernel, position, context)?;
        let count = proposal.likely.len() + usize::from(proposal.rest > 0);
        let mut scores = [0; MOST_LIKELY + 1];
        if count > 1 {
            let situation = Situation::new(kernel, position, context);
            let rows = situation.rows(kernel, &proposal);
            let mut outlook = None;
            network.prefetch_position(kernel, rows.as_slice());
            // A candidate's rows come from memory while the next one is being described.
            let mut candidates = [Candidate::new(), Candidate::new()];
            for rank in 0..=count {
                if rank < count {
                    situation.describe(kernel, &proposal, rank, &mut candidates[rank % 2]);
                    network.prefetch(kernel, &candidates[rank % 2]);
                }
                match &outlook {
                    Some(outlook) => scores[rank - 1] = network.score(kernel, outlook, &candidates[1 - rank % 2]),
                    None => outlook = Some(network.outlook(kernel, rows.as_slice())),
                }
            }
        }
        let best = scores[..count].iter().copied().max()?;
        Some(Self { weights: scores[..count].iter().map(|score| odds::weight(best - score)).collect(), proposal })
    }

    /// The index in `weights` of a move. All moves that are not among the likely ones share the index after them.
    #[inline(always)]
    pub(crate) fn place(&self, step: ViewMove) -> usize {
        let likely = &self.proposal.likely;
        likely.iter().position(|proposed| proposed.key() == key(step.from, step.to)).unwrap_or(likely.len())
    }

    /// Codes one move, which is `given` when encoding. `None` if there is no such legal move.
    #[inline(always)]
    pub(crate) fn code(
        &self,
        coder: &mut impl Coder,
        position: &ChessPosition,
        context: &Context,
        given: Option<ViewMove>,
    ) -> Option<ViewMove> {
        let mut place = given.map_or(0, |given| self.place(given));
        let mut odds = Cumulative::new();
        self.weights.get(place)?;
        if self.weights.len() > 1 {
            self.weights.iter().for_each(|&weight| odds.push(weight));
            place = coder.cumulative(place as u32, &odds) as usize;
        }
        self.code_placed(coder, position, context, place, given)
    }

    /// Finishes coding a move whose index in `weights` is `place`: which of the remaining moves it is, if it is not a
    /// likely one, and any promotion.
    #[inline(always)]
    pub(crate) fn code_placed(
        &self,
        coder: &mut impl Coder,
        position: &ChessPosition,
        context: &Context,
        place: usize,
        given: Option<ViewMove>,
    ) -> Option<ViewMove> {
        let Proposed { role, from, to, .. } = match self.proposal.likely.get(place) {
            Some(&proposed) => proposed,
            None => self.code_rest(coder, position, context, given)?,
        };
        Some(ViewMove { role, from, to, promotion: code_promotion(coder, role, to, given) })
    }

    /// Codes which of the moves outside `proposal.likely` was played, with model 1's odds.
    #[inline(never)]
    fn code_rest(
        &self,
        coder: &mut impl Coder,
        position: &ChessPosition,
        context: &Context,
        given: Option<ViewMove>,
    ) -> Option<Proposed> {
        let mut moves = ArrayVec::new();
        simd::run(AllMoves { position, context, moves: &mut moves })?;
        moves.retain(|proposed| self.proposal.likely.iter().all(|likely| likely.key() != proposed.key()));
        let place = given
            .map_or(Some(0), |given| moves.iter().position(|proposed| proposed.key() == key(given.from, given.to)))?;
        moves.get(place)?;
        let weights: ArrayVec<u32, MOST_MOVES> = moves.iter().map(|proposed| proposed.odds / 2 + 4).collect();
        moves.get(coder.weighted(place, &weights, weights.iter().sum())).copied()
    }

    #[inline(always)]
    pub(crate) fn difficulty(&self, step: ViewMove) -> Difficulty {
        let total: u32 = self.weights.iter().sum();
        let bits = |weight: u32| u64::from(log2(total).saturating_sub(log2(weight)));
        let entropy =
            self.weights.iter().map(|&weight| u64::from(weight) * bits(weight)).sum::<u64>() / u64::from(total.max(1));
        let place = self.place(step);
        // Picking one of the remaining moves costs about three bits on top of their shared weight.
        let surprise = self.weights.get(place).map_or(0, |&weight| bits(weight))
            + if place == self.proposal.likely.len() { 3 << 8 } else { 0 };
        Difficulty { entropy: (entropy / 16).min(255) as u8, surprise: (surprise / 16).min(255) as u8 }
    }
}

/// A bound on the legal moves of a position: no more than 16 pieces can reach each of the 64 squares.
const MOST_MOVES: usize = 64 * 16;

struct AllMoves<'a> {
    position: &'a ChessPosition,
    context: &'a Context,
    moves: &'a mut ArrayVec<Proposed, MOST_MOVES>,
}

impl Task for AllMoves<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> Option<usize> {
        each_move(kernel, self.position, self.context, 0, |proposed| self.moves.push(proposed))
    }
}
