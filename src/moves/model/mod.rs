//! The model codec: a small network gives odds for each piece, then for each of its targets.
//! `docs/model.md` describes it.

mod candidates;
mod context;
mod control;
pub(crate) mod layout;
mod odds;
mod scene;

pub(crate) use candidates::Candidate;
pub(crate) use context::{Context, Hints};
use layout::{FILE_BYTES, ROW_SCALE, ROWS, SCORE_SCALE};
use odds::Odds;
pub(crate) use scene::Scene;
use shakmaty::{Chess, Move, Rank, Role};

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

/// How likely a candidate is, as a logarithm in units of [`SCORE_SCALE`].
#[inline(always)]
fn score<K: Kernel, const N: usize>(kernel: K, hidden: &K::Hidden, candidate: Candidate<N>) -> i32 {
    const SHIFT: u32 = (ROW_SCALE * ROW_SCALE / SCORE_SCALE).ilog2();
    let mut rows = [row(0); N];
    for (slot, index) in rows.iter_mut().zip(candidate.rows) {
        *slot = row(index);
    }
    let mut score = kernel.score(hidden, rows) >> SHIFT;
    for index in candidate.weights {
        score += i32::from(FILE.0[ROWS * WIDTH + index as usize] as i8);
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
    let mut scene = Scene::new(kernel, &legal, context);
    let movable = scene.find_moves();
    let hidden = kernel.hidden(scene.inputs().map(row));

    let mut odds = Odds::new();
    if movable.more_than_one() {
        scene.each_piece(
            movable,
            #[inline(always)]
            |piece| odds.push(piece.square, score(kernel, &hidden, piece)),
        );
    }
    let from = odds.code(coder, movable, given.and_then(Move::from).map(|from| view.mirror(from)))?;

    let targets = scene.targets(from);
    if targets.more_than_one() {
        scene.each_target(
            from,
            #[inline(always)]
            |target| odds.push(target.square, score(kernel, &hidden, target)),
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
