//! The model codec: a small network gives odds for each piece, then for each of its targets.
//! `docs/model.md` describes it.

mod candidates;
mod context;
mod control;
pub(crate) mod layout;
mod odds;
mod scene;

use arrayvec::ArrayVec;
pub(crate) use candidates::Candidate;
pub(crate) use context::{Context, Hints};
use layout::{FILE_BYTES, ROW_SCALE, ROWS, SCORE_SCALE};
use odds::Odds;
pub(crate) use scene::Scene;
use shakmaty::{Chess, Move, Rank, Role, Square};

use crate::entropy::Coder;
use crate::rules::{Legal, PROMOTIONS};
use crate::simd::{Kernel, Row, WIDTH};

/// The odds of each of [`PROMOTIONS`], out of 256.
const PROMOTION_ODDS: [u32; 4] = [246, 3, 6, 1];

/// Keeps each row within whole cache lines.
#[repr(align(64))]
struct Aligned([u8; FILE_BYTES]);

static FILE: Aligned = Aligned(*include_bytes!("../../../data/moves-1.bin"));

#[inline(always)]
fn row(index: u32) -> &'static Row {
    &FILE.0[..ROWS * WIDTH].as_chunks().0[index as usize]
}

/// Candidates whose rows are on their way into the cache.
struct Pending<const N: usize>(ArrayVec<(Square, [&'static Row; N], i32), 64>);

impl<const N: usize> Pending<N> {
    #[inline(always)]
    fn push(&mut self, kernel: impl Kernel, candidate: Candidate<N>) {
        let mut rows = [row(0); N];
        for (slot, index) in rows.iter_mut().zip(candidate.rows) {
            *slot = row(index);
            kernel.prefetch(&slot[0]);
        }
        let mut weights = 0;
        for index in candidate.weights {
            weights += i32::from(FILE.0[ROWS * WIDTH + index as usize] as i8);
        }
        self.0.push((candidate.square, rows, weights));
    }

    /// A score says how likely a candidate is, as a logarithm in units of [`SCORE_SCALE`].
    #[inline(always)]
    fn score<K: Kernel>(&self, kernel: K, hidden: &K::Hidden, odds: &mut Odds) {
        const SHIFT: u32 = (ROW_SCALE * ROW_SCALE / SCORE_SCALE).ilog2();
        for &(square, rows, weights) in &self.0 {
            odds.push(square, (kernel.score(hidden, rows) >> SHIFT) + weights);
        }
    }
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
    let mut scene = Scene::new(kernel, &legal, context);
    // The hashed weights are seldom in the cache, and can be on their way during the hidden layer.
    for run in scene.runs(0) {
        for line in 0..=2 {
            kernel.prefetch(FILE.0.get(ROWS * WIDTH + run as usize + 64 * line).unwrap_or(&0));
        }
    }
    let movable = scene.find_moves();
    let (mut odds, mut pieces, mut squares) = (Odds::new(), Pending(ArrayVec::new()), Pending(ArrayVec::new()));
    if movable.more_than_one() {
        scene.each_piece(
            movable,
            #[inline(always)]
            |piece| pieces.push(kernel, piece),
        );
    }
    let hidden = kernel.hidden(scene.inputs().map(row));
    pieces.score(kernel, &hidden, &mut odds);
    let from = odds.code(coder, movable, given.and_then(Move::from).map(|from| view.mirror(from)))?;

    let targets = scene.targets(from);
    if targets.more_than_one() {
        scene.each_target(
            from,
            #[inline(always)]
            |target| squares.push(kernel, target),
        );
    }
    squares.score(kernel, &hidden, &mut odds);
    let to = odds.code(coder, targets, given.map(|given| view.mirror(given.to())))?;

    let role = view.role_at(from)?;
    let mut promotion = None;
    if role == Role::Pawn && to.rank() == Rank::Eighth {
        let index = PROMOTIONS[..4].iter().position(|&role| Some(role) == given.and_then(Move::promotion));
        promotion = Some(PROMOTIONS[coder.weighted(index.unwrap_or(0), &PROMOTION_ODDS, 256)]);
    }
    Some(view.to_move(role, from, to, promotion))
}
