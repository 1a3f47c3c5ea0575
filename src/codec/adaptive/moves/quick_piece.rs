//! Decodes a quicker form of the piece codec, in which a move is two choices: a piece among those that look free to
//! move, and one of its legal targets. That takes no more bits than proving that each piece can move and naming a
//! direction.

use std::hint::select_unpredictable;

use shakmaty::{Rank, Role, Square};

use super::{Context, MoveModel};
use crate::codec::adaptive::entropy::Coder;
use crate::codec::adaptive::simd::Kernel;
use crate::rules::{ChessPosition, Legal, LegalMoves, PROMOTIONS, ViewMove, reach};

pub(crate) struct QuickPiece;

impl MoveModel for QuickPiece {
    const USES_CONTEXT: bool = false;

    #[inline(always)]
    fn code<C: Coder>(
        kernel: impl Kernel,
        coder: &mut C,
        position: &ChessPosition,
        _: &mut Context,
        _: Option<ViewMove>,
    ) -> Option<ViewMove> {
        let legal = Legal::new(position);
        let view = &position.view;
        let free = if legal.checkers.any() { legal.movable() } else { legal.movable_pawns() | legal.unblocked() };
        // Pieces move more often than pawns, so they come first, where the codes are short.
        let pieces = free & !view.all(Role::Pawn);
        let pawns = free & view.all(Role::Pawn);
        let first_pawn = pieces.count() as u32;
        let last = (free.count() as u32).checked_sub(1)?;
        let index = coder.choose(0, last + 1);
        let (class, end) = select_unpredictable(index < first_pawn, (pieces, first_pawn), (pawns, last + 1));
        let from = Square::new(kernel.select(class.0, end - 1 - index) % 64);
        let role = view.role_at(from)?;

        let targets = if role == Role::King {
            legal.targets(from, role)
        } else {
            select_unpredictable(
                role == Role::Pawn,
                legal.pawn_targets(from),
                legal.narrow(from, reach(from, role, view.occupied())),
            )
        };
        let last = (targets.count() as u32).checked_sub(1)?;
        let index = coder.choose(0, last + 1);
        let to = Square::new(kernel.select(targets.0, last - index) % 64);

        let promotes = (role == Role::Pawn) & (to.rank() == Rank::Eighth);
        let promotion = promotes.then(|| PROMOTIONS[coder.choose(0, 4) as usize]);
        Some(ViewMove { role, from, to, promotion })
    }
}
