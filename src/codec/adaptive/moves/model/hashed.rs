//! The contexts that are too many for a table: earlier moves, the position, the opening's name.
//! Each is hashed to a run of weights.

use std::hint::black_box;

use super::context::Context;
use super::layout;
use crate::codec::adaptive::entropy::mix;
use crate::rules::ChessPosition;

/// Up to this move number, the position and the opening's name are hashed contexts, so their weights act as an opening
/// book.
const BOOK_MOVES: u32 = 12;
pub(super) const HASHED_CONTEXTS: usize = 5;

// Context IDs. Those of the book have one for White and the next for Black.
const THEIR_MOVE: u64 = 1;
const OUR_MOVE: u64 = 2;
const BOOK_POSITION: u64 = 4;
const BOOK_OPENING: u64 = 6;
const KING: u64 = 8;
const EARLIER_MOVE: u64 = 9;

pub(crate) struct HashedContexts {
    hashes: [u64; HASHED_CONTEXTS],
    /// Whether the last of `hashes` is that of an opening's name.
    named: bool,
    /// The starts of the runs of weights for choosing the piece to move.
    pub(super) piece_runs: [usize; HASHED_CONTEXTS],
}

impl HashedContexts {
    #[inline(always)]
    pub(crate) fn new(position: &ChessPosition, context: &Context) -> Self {
        let [last, own, earlier] = context.trail;
        let view = &position.view;
        let number = position.fullmoves;
        let black = u64::from(view.mover.is_black());
        let (place, plan) = if number <= BOOK_MOVES {
            (
                mix(mix(BOOK_POSITION + black, view.ours.0), view.theirs.0),
                mix(mix(BOOK_OPENING + black, context.hints.opening), number.into()),
            )
        } else {
            (mix(mix(KING, position.king as u64), view.occupied().count() as u64 / 8), mix(EARLIER_MOVE, earlier.key()))
        };
        let after_last = mix(THEIR_MOVE, last.key());
        // Without the black box, the compiler would multiply in vectors, which takes three times as long.
        let hashes =
            [black_box(after_last), mix(OUR_MOVE, own.key()), black_box(mix(after_last, own.key())), place, plan];
        let mut contexts =
            Self { hashes, named: context.hints.opening != 0 && number <= BOOK_MOVES, piece_runs: [0; _] };
        contexts.piece_runs = contexts.runs(0);
        contexts
    }

    #[inline(always)]
    pub(super) fn runs(&self, salt: u64) -> [usize; HASHED_CONTEXTS] {
        let mut runs = [0; HASHED_CONTEXTS];
        for (index, (run, hash)) in runs.iter_mut().zip(self.hashes).enumerate() {
            let part = if self.named && index == HASHED_CONTEXTS - 1 { layout::NAMED } else { layout::HASHED };
            *run = layout::hashed(part, mix(hash, salt));
        }
        runs
    }
}
