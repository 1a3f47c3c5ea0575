//! The model codec: a small network gives odds for each piece, then for each of its targets.
//! Its hidden layer is an accumulator of sparse features, as in NNUE. `docs/model.md` describes it.

mod candidates;
mod context;
mod control;
mod features;
mod hashed;
pub(crate) mod layout;
pub(crate) mod odds;

#[cfg(feature = "train")]
pub(crate) use candidates::Candidate;
pub(crate) use candidates::{Choice, Pieces, Targets};
pub(crate) use context::{Context, Hints};
pub(crate) use features::Features;
pub(crate) use hashed::HashedContexts;
use layout::{CHUNKS, OUTPUTS_START, ROW_SCALE, RUN, SCORE_SCALE, WEIGHTS_START};

use shakmaty::{Bitboard, Rank, Role, Square};

use super::MoveModel;
use crate::codec::adaptive::entropy::{Coder, Cumulative};
use crate::codec::adaptive::models;
use crate::codec::adaptive::simd::{InputRow, Kernel};
use crate::rules::{ChessPosition, Legal, PROMOTIONS, ViewMove};

pub(crate) struct Model;

impl MoveModel for Model {
    const USES_CONTEXT: bool = true;

    #[inline(always)]
    fn code<C: Coder>(
        kernel: impl Kernel,
        coder: &mut C,
        position: &ChessPosition,
        context: &mut Context,
        given: Option<ViewMove>,
    ) -> Option<ViewMove> {
        code(kernel, coder, position, context, given)
    }
}

/// The odds of each of [`PROMOTIONS`], out of 256.
const PROMOTION_ODDS: [u32; 4] = [246, 3, 6, 1];

/// The `N` items from `start` on, as an array. `N` is so large that no offset lies beyond it, which lets the compiler
/// drop the bounds checks.
#[inline(always)]
fn window<T, const N: usize>(items: &'static [T], start: usize) -> Option<&'static [T; N]> {
    items.get(start..)?.first_chunk()
}

/// Tells `visit` the weight of each candidate of a choice. Scores are logarithms, in units of [`SCORE_SCALE`].
#[inline(always)]
pub(crate) fn weigh<K: Kernel, const ROWS: usize, const FACTS: usize, const RUNS: usize, const PLACES: usize>(
    kernel: K,
    hidden: &[K::Hidden; CHUNKS],
    choice: &impl Choice<ROWS, FACTS, RUNS>,
    mut visit: impl FnMut(u32),
) -> Option<()> {
    const SHIFT: u32 = (ROW_SCALE * ROW_SCALE / SCORE_SCALE).ilog2();
    let file: &[u8; layout::FILE_BYTES] = models::moves()?;
    let outputs = file[OUTPUTS_START..].as_chunks().0.as_chunks().0;
    let weights = &file[WEIGHTS_START..];
    let squares = choice.squares();
    let starts = choice.starts();
    let mut runs = [window::<_, PLACES>(weights, 0)?; RUNS];
    for (run, start) in runs.iter_mut().zip(choice.runs()) {
        *run = window(weights, start)?;
    }
    let run_sums = kernel.sum_bytes(runs);

    let mut fact_tables = [window::<_, { 1 << 15 }>(weights, 0)?; FACTS];

    for (table, start) in fact_tables.iter_mut().zip(starts.facts) {
        *table = window(weights, start)?;
    }
    let mut row_tables = [window::<_, { 1 << 13 }>(outputs, 0)?; ROWS];
    for (table, start) in row_tables.iter_mut().zip(starts.rows) {
        *table = window(outputs, start)?;
    }
    // Without the black box, the compiler would add the starts to each candidate's offsets again.
    let (row_tables, fact_tables) = std::hint::black_box((row_tables, fact_tables));
    let mut scores = [0; 64];
    let count = squares.count();
    let mut best = i32::MIN;
    for (index, square) in squares.into_iter().enumerate() {
        let candidate = choice.candidate(kernel, square);
        let mut rows = [&outputs[0]; ROWS];
        for (index, row) in rows.iter_mut().enumerate() {
            *row = &row_tables[index][candidate.offsets.rows[index]];
        }
        let mut score = (kernel.score(hidden, rows) >> SHIFT) + i32::from(run_sums[candidate.place % PLACES]);
        for (table, offset) in fact_tables.iter().zip(candidate.offsets.facts) {
            score += i32::from(table[offset] as i8);
        }
        scores[index % 64] = score;
        best = best.max(score);
    }
    for &score in &scores[..count] {
        visit(odds::weight(best - score));
    }
    Some(())
}

/// Codes one candidate of a choice.
#[inline(always)]
fn choose<K: Kernel, C: Coder, const ROWS: usize, const FACTS: usize, const RUNS: usize, const PLACES: usize>(
    kernel: K,
    coder: &mut C,
    hidden: &[K::Hidden; CHUNKS],
    choice: &impl Choice<ROWS, FACTS, RUNS>,
    given: Option<Square>,
) -> Option<Square> {
    let squares = choice.squares();
    let mut odds = Cumulative::new();
    weigh::<_, _, _, _, PLACES>(
        kernel,
        hidden,
        choice,
        #[inline(always)]
        |weight| odds.push(weight),
    )?;
    let index = given.map_or(0, |given| (squares.0 & (Bitboard::from(given).0 - 1)).count_ones());
    Some(Square::new(kernel.select(squares.0, coder.cumulative(index, &odds)) % 64))
}

#[inline(always)]
pub(crate) fn hidden_layer<K: Kernel>(kernel: K, features: &Features) -> Option<[K::Hidden; CHUNKS]> {
    let inputs: &[InputRow<CHUNKS>] = models::moves()?.as_chunks().0.as_chunks().0;
    let mut accumulator = [kernel.zeros(); CHUNKS];
    features.each_input(
        #[inline(always)]
        |index| kernel.add_row(&mut accumulator, &inputs[index]),
    );
    Some(kernel.clip_all(accumulator))
}

/// Codes what a pawn becomes, if it has reached the last rank.
#[inline(always)]
pub(crate) fn code_promotion(coder: &mut impl Coder, role: Role, to: Square, given: Option<ViewMove>) -> Option<Role> {
    if role != Role::Pawn || to.rank() != Rank::Eighth {
        return None;
    }
    let index = PROMOTIONS[..4].iter().position(|&role| Some(role) == given.and_then(|given| given.promotion));
    Some(PROMOTIONS[coder.weighted(index.unwrap_or(0), &PROMOTION_ODDS, 256)])
}

/// Codes one move, which is `given` when encoding. `None` if there is no such legal move.
#[inline(always)]
pub(crate) fn code<C: Coder>(
    kernel: impl Kernel,
    coder: &mut C,
    position: &ChessPosition,
    context: &Context,
    given: Option<ViewMove>,
) -> Option<ViewMove> {
    let legal = Legal::new(position);
    let mut reach = [Bitboard::EMPTY; 64];
    let hashed = HashedContexts::new(position, context);
    // These are the reads that most often miss the caches, and they are known long before they are needed.
    for start in hashed.piece_runs {
        for line in [0, RUN / 2, RUN - 1] {
            kernel.prefetch(&models::moves()?[WEIGHTS_START + start + line]);
        }
    }
    let features = Features::new(kernel, &legal, context, &hashed, &mut reach);
    let hidden = hidden_layer(kernel, &features)?;

    let mut from = features.movable.first()?;
    let given_from = given.map(|given| given.from);
    given_from.is_none_or(|from| features.movable.contains(from)).then_some(())?;
    if features.movable.more_than_one() {
        from = choose::<_, _, _, _, _, RUN>(
            kernel,
            coder,
            &hidden,
            &Pieces::new(kernel, &features, &mut [[0; _]; _]),
            given_from,
        )?;
    }
    let targets = Targets::new(&features, from);
    let given_to = given.map(|given| given.to);
    let mut to = targets.squares().first()?;
    let role = targets.role;
    given_to.is_none_or(|to| targets.squares().contains(to)).then_some(())?;
    if targets.squares().more_than_one() {
        to = choose::<_, _, _, _, _, 64>(kernel, coder, &hidden, &targets, given_to)?;
    }
    Some(ViewMove { role, from, to, promotion: code_promotion(coder, role, to, given) })
}
