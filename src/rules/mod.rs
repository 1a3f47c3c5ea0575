//! What may be played: start positions, and legal moves as a set of targets for each piece.
//!
//! The project has four kinds of board, each for a job that the others do slowly or not at all:
//!
//! | board | job |
//! |---|---|
//! | shakmaty's | Variants, and the public interface |
//! | [`ChessPosition`] | One game as its mover sees it, with checks and pins. The move models are frozen with this view |
//! | [`Boards`](crate::lanes::boards::Boards) | Many games in the lanes of vectors |
//! | `values::mailbox` | A byte for each square, which is what a table's column `board` holds |

mod giveaway;
mod legal;
mod listed;
mod position;
#[cfg(target_arch = "x86_64")]
pub(crate) mod processor;
mod reach;
mod sliders;
mod start;
mod view;

pub(crate) use giveaway::{GIVEAWAY, castling_move, is_giveaway};
pub(crate) use legal::Legal;
pub(crate) use listed::Listed;
pub(crate) use position::ChessPosition;
pub(crate) use reach::{attackers, farthest_reach, keeps_king_safe, reach};
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{Bitboard, Move, Position, Role, Square};
pub(crate) use sliders::{bishop_attacks, open_lines, rook_attacks};
pub(crate) use start::{after_null_move, from_setup, start_position, variant_named};
pub(crate) use view::{PROMOTIONS, RAYS, View, ViewMove, expand, knight_jumps, pawn_captures};

/// Whether a start is one that shakmaty cannot play on from. In Racing Kings it assumes that no king is in check, and
/// so would let a king stay in check and be taken.
pub(crate) fn lets_a_king_be_taken(start: &VariantPosition) -> bool {
    start.variant() == Variant::RacingKings && start.is_check()
}

/// Whether a move takes a king that the rules cannot do without. Only old data has starts that allow it.
pub(crate) fn takes_a_king(position: &VariantPosition, played: Move) -> bool {
    played.capture() == Some(Role::King) && position.variant() != Variant::Antichess
}

/// The lowest of `squares`, or a1 if there is none.
#[inline(always)]
pub(crate) fn lowest(squares: Bitboard) -> Square {
    Square::new(squares.0.trailing_zeros() % 64)
}

/// The legal moves of a position, on the squares of its [`View`].
pub(crate) trait LegalMoves {
    fn view(&self) -> &View;

    /// The pieces that have a legal move.
    fn movable(&self) -> Bitboard;

    /// Where a piece may go. Castling is the king going to its rook.
    fn targets(&self, from: Square, role: Role) -> Bitboard;

    /// The roles that may be dropped from the pocket, each with its squares.
    fn drops(&self) -> &[(Role, Bitboard)] {
        &[]
    }

    /// How many of [`PROMOTIONS`] are allowed.
    fn promotions(&self) -> u32 {
        4
    }
}
