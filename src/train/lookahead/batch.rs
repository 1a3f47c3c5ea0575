//! A batch of training examples: the features of some games' moves, worked out by the codec's own code, and shuffled.

use std::ops::Range;

use crate::codec::adaptive::moves::lookahead::layout::HASHED_CONTEXTS;
use crate::codec::adaptive::moves::lookahead::proposal::{Proposal, key};
use crate::codec::adaptive::moves::lookahead::{Candidate, Situation};
use crate::codec::adaptive::moves::{Context, Ending};
use crate::codec::adaptive::simd::{self, Kernel, Task};
use crate::random::Random;
use crate::rules::{ChessPosition, ViewMove};
use crate::train::samples::Sample;

/// One game in this many is shown without its ending.
const OPEN_ENDED: usize = 4;

/// One position to learn from. The ranges index its batch's `rows` and `choices`, and `played` is the index of the
/// played move among its choices.
pub(super) struct Example {
    pub(super) rows: Range<usize>,
    pub(super) choices: Range<usize>,
    pub(super) played: usize,
}

pub(super) struct CandidateFeatures {
    pub(super) rows: Range<usize>,
    pub(super) weights: [u32; HASHED_CONTEXTS],
    pub(super) surprise: i32,
}

#[derive(Default)]
pub(super) struct Batch {
    pub(super) examples: Vec<Example>,
    pub(super) choices: Vec<CandidateFeatures>,
    pub(super) rows: Vec<u16>,
}

impl Batch {
    pub(super) fn fill(&mut self, samples: &[&Sample], random: &mut Random) {
        self.examples.clear();
        self.choices.clear();
        self.rows.clear();
        for sample in samples {
            let mut position = sample.position();
            let mut context = Context::new(sample.some_hints(random));
            if random.below(OPEN_ENDED) == 0 {
                context.hints.ending = Ending::default();
            }
            for &played in &sample.moves {
                let step = position.view.of_move(played);
                simd::run(Describe { batch: self, position: &position, context: &mut context, step });
                context.push(&position.view, step);
                position.play(step);
            }
        }
        random.shuffle(&mut self.examples);
    }

    fn store(&mut self, rows: &[u16]) -> Range<usize> {
        self.rows.extend_from_slice(rows);
        self.rows.len() - rows.len()..self.rows.len()
    }
}

struct Describe<'a> {
    batch: &'a mut Batch,
    position: &'a ChessPosition,
    context: &'a mut Context,
    step: ViewMove,
}

impl Task for Describe<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        let Self { batch, position, context, step } = self;
        let Some(proposal) = Proposal::new(kernel, position, context) else { return };
        let count = proposal.likely.len() + usize::from(proposal.rest > 0);
        if count > 1 {
            let situation = Situation::new(kernel, position, context);
            let mut candidate = Candidate::new();
            let rows = batch.store(situation.rows(kernel, &proposal).as_slice());
            let first = batch.choices.len();
            for rank in 0..count {
                situation.describe(kernel, &proposal, rank, &mut candidate);
                let rows = batch.store(candidate.rows.as_slice());
                batch.choices.push(CandidateFeatures {
                    rows,
                    weights: candidate.weights,
                    surprise: candidate.surprise,
                });
            }
            let played = proposal.likely.iter().take_while(|likely| likely.key() != key(step.from, step.to)).count();
            batch.examples.push(Example { rows, choices: first..first + count, played });
        }
        context.history.push(&position.view, &proposal, step);
    }
}
