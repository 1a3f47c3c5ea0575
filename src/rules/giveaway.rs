//! Giveaway is Antichess with castling, which shakmaty lacks. Its positions are those of Antichess,
//! marked by the castling mode that Antichess never has otherwise. They keep no castling rights, so
//! any king and rook on their first squares may castle.

use shakmaty::attacks::between;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{CastlingMode, CastlingSide, File, Move, Position, Role, Square};

pub(crate) const GIVEAWAY: (Variant, CastlingMode) = (Variant::Antichess, CastlingMode::Chess960);

pub(crate) fn is_giveaway(position: &VariantPosition) -> bool {
    (position.variant(), position.castles().mode()) == GIVEAWAY
}

/// The legal castling to one side, in any variant.
pub(crate) fn castling_move(position: &VariantPosition, side: CastlingSide) -> Option<Move> {
    if !is_giveaway(position) {
        return position.castling_moves(side).first().copied();
    }
    let [king, rook] = [File::E, if side.is_king_side() { File::H } else { File::A }]
        .map(|file| Square::from_coords(file, position.turn().backrank()));
    let in_place = position.our(Role::King).contains(king) && position.our(Role::Rook).contains(rook);
    (in_place && (between(king, rook) & position.board().occupied()).is_empty() && position.capture_moves().is_empty())
        .then_some(Move::Castle { king, rook })
}
