//! The model codec: a small network gives odds for each piece, then for each of its targets.
//! Its hidden layer is an accumulator of sparse features, as in NNUE. `docs/model.md` describes it.

mod candidates;
mod context;
mod control;
mod features;
pub(crate) mod layout;
mod odds;

pub(crate) use candidates::Candidate;
#[cfg(feature = "train")]
pub(crate) use candidates::{Piece, Target};
pub(crate) use context::{Context, Hints};
pub(crate) use features::{Features, HASHED_CONTEXTS};
use layout::{CHUNKS, FILE_BYTES, OUTPUTS_START, ROW_SCALE, RUN, SCORE_SCALE, WEIGHTS_START};
use odds::Odds;
use shakmaty::{Chess, Move, Rank, Role};

use crate::entropy::Coder;
use crate::moves::MoveModel;
use crate::rules::{Legal, PROMOTIONS};
use crate::simd::{InputRow, Kernel};

pub(crate) struct Model;

impl MoveModel for Model {
    const USES_CONTEXT: bool = true;

    #[inline(always)]
    fn code<C: Coder>(
        kernel: impl Kernel,
        coder: &mut C,
        position: &Chess,
        context: &Context,
        given: Option<Move>,
    ) -> Option<Move> {
        code(kernel, coder, position, context, given)
    }
}

/// The odds of each of [`PROMOTIONS`], out of 256.
const PROMOTION_ODDS: [u32; 4] = [246, 3, 6, 1];

/// Keeps each row within whole cache lines.
#[repr(align(64))]
struct Aligned([u8; FILE_BYTES]);

static FILE: Aligned = Aligned(*include_bytes!("../../../../data/moves-1.bin"));

#[inline(always)]
fn input_row(index: u32) -> &'static InputRow<CHUNKS> {
    &FILE.0[..OUTPUTS_START].as_chunks().0.as_chunks().0[index as usize]
}

#[inline(always)]
fn runs(starts: [u32; HASHED_CONTEXTS]) -> [&'static [u8; RUN]; HASHED_CONTEXTS] {
    let mut runs = [&[0; RUN]; HASHED_CONTEXTS];
    for (run, start) in runs.iter_mut().zip(starts) {
        *run = FILE.0[WEIGHTS_START + start as usize..].first_chunk().unwrap_or(run);
    }
    runs
}

/// How likely a candidate is, as a logarithm in units of [`SCORE_SCALE`].
#[inline(always)]
fn score<K: Kernel, const ROWS: usize, const FACTS: usize>(
    kernel: K,
    hidden: &[K::Hidden; CHUNKS],
    runs: &[&[u8; RUN]; HASHED_CONTEXTS],
    candidate: Candidate<ROWS, FACTS>,
) -> i32 {
    const SHIFT: u32 = (ROW_SCALE * ROW_SCALE / SCORE_SCALE).ilog2();
    let outputs = FILE.0[OUTPUTS_START..WEIGHTS_START].as_chunks().0.as_chunks().0;
    let mut rows = [&outputs[0]; ROWS];
    for (row, index) in rows.iter_mut().zip(candidate.rows) {
        *row = &outputs[index as usize];
    }
    let mut score = kernel.score(hidden, rows) >> SHIFT;
    for index in candidate.facts {
        score += i32::from(FILE.0[WEIGHTS_START..][index as usize] as i8);
    }
    for run in runs {
        score += i32::from(run[candidate.place % RUN] as i8);
    }
    score
}

/// Codes one move, which is `given` when encoding. `None` if there is no such legal move.
#[inline(always)]
pub(crate) fn code<C: Coder>(
    kernel: impl Kernel,
    coder: &mut C,
    position: &Chess,
    context: &Context,
    given: Option<Move>,
) -> Option<Move> {
    let legal = Legal::new(position);
    let view = &legal.view;
    let mut features = Features::new(kernel, &legal, context);
    let movable = features.find_moves();
    let mut accumulator = [kernel.zeros(); CHUNKS];
    features.each_input(
        #[inline(always)]
        |index| kernel.add_row(&mut accumulator, input_row(index)),
    );
    let (hidden, mut odds) = (kernel.clip_all(accumulator), Odds::new());

    if movable.more_than_one() {
        let runs = runs(features.runs(None));
        features.each_piece(
            kernel,
            movable,
            #[inline(always)]
            |piece| odds.push(piece.square, score(kernel, &hidden, &runs, piece)),
        );
    }
    let from = odds.code(coder, movable, given.and_then(Move::from).map(|from| view.mirror(from)))?;

    let targets = features.targets(from);
    if targets.more_than_one() {
        let runs = runs(features.runs(Some(from)));
        features.each_target(
            kernel,
            from,
            #[inline(always)]
            |target| odds.push(target.square, score(kernel, &hidden, &runs, target)),
        );
    }
    let to = odds.code(coder, targets, given.map(|given| view.mirror(given.to())))?;

    let role = view.role_at(from)?;
    let mut promotion = None;
    if role == Role::Pawn && to.rank() == Rank::Eighth {
        let index = PROMOTIONS[..4].iter().position(|&role| Some(role) == given.and_then(Move::promotion));
        promotion = Some(PROMOTIONS[coder.weighted(index.unwrap_or(0), &PROMOTION_ODDS, 256)]);
    }
    Some(view.to_move(role, from, to, promotion))
}
