//! Finds the games that may have some moves in a row, by the bits of their steps. That is quicker than reading them,
//! since it neither checks the moves nor converts them.

use shakmaty::san::San;

use super::decode::decode;
use crate::codec::MoveRun;
use crate::lanes::mainline::Mainline;
use crate::lanes::step::{CASTLES, ROLE, Step};

/// For each move of a run, a mask of a step's bits and what they must be.
pub(crate) struct StepRun(Vec<[u32; 2]>);

impl StepRun {
    pub(crate) fn new(run: &MoveRun) -> Self {
        let bits = |san: &Option<San>| match *san {
            Some(San::Normal { role, to, .. }) => [CASTLES | 7 << ROLE | 63, (role as u32) << ROLE | to as u32],
            Some(San::Castle(_)) => [CASTLES; 2],
            _ => [0; 2],
        };
        Self(run.iter().map(bits).collect())
    }

    fn is_in(&self, steps: &[Step]) -> bool {
        let fits = |(step, [mask, bits]): (&Step, &[u32; 2])| step.0 & mask == *bits;
        !self.0.is_empty() && steps.windows(self.0.len()).any(|steps| steps.iter().zip(&self.0).all(fits))
    }
}

/// Decodes `lines`, and gives for each whether it has one of the runs.
pub(crate) fn have_runs(bits: &[u8], lines: &mut [Mainline], runs: &[StepRun], steps: &mut Vec<Step>) -> Vec<bool> {
    decode(bits, lines, false, steps);
    let mut rest = steps.as_slice();
    let has_run = |line: &Mainline| {
        let steps = rest.split_off(..=line.plies).and_then(|steps| steps.get(1..)).unwrap_or_default();
        runs.iter().any(|run| run.is_in(steps))
    };
    lines.iter().map(has_run).collect()
}
