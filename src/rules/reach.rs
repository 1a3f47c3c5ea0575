//! What a piece attacks, without a branch on its role: roles follow each other unpredictably.

use shakmaty::attacks::{attacks, king_attacks, knight_attacks, pawn_attacks};
use shakmaty::{Bitboard, Board, Color, Role, Square};

use super::{bishop_attacks, rook_attacks};

/// By role and square: the steps of a White pawn, a knight or a king.
static STEPS: [[Bitboard; 64]; 6] = {
    let mut steps = [[Bitboard::EMPTY; 64]; 6];
    let mut index = 0;
    while index < 64 {
        let square = Square::ALL[index];
        steps[0][index] = pawn_attacks(Color::White, square);
        steps[1][index] = knight_attacks(square);
        steps[5][index] = king_attacks(square);
        index += 1;
    }
    steps
};

/// The squares that a piece attacks. A pawn is taken to go up the board.
#[inline(always)]
pub(crate) fn reach(from: Square, role: Role, occupied: Bitboard) -> Bitboard {
    const DIAGONAL: [u64; 6] = [0, 0, !0, 0, !0, 0];
    const STRAIGHT: [u64; 6] = [0, 0, 0, !0, !0, 0];
    let role = role as usize - 1;
    STEPS[role][from as usize]
        | bishop_attacks(from, occupied) & Bitboard(DIAGONAL[role])
        | rook_attacks(from, occupied) & Bitboard(STRAIGHT[role])
}

/// The squares that a piece other than a pawn attacks on an empty board. A pawn has none.
#[inline(always)]
pub(crate) fn farthest_reach(from: Square, role: Role) -> Bitboard {
    static FARTHEST: [[Bitboard; 64]; 6] = {
        let mut farthest = [[Bitboard::EMPTY; 64]; 6];
        let mut index = 64;
        while index < 6 * 64 {
            farthest[index / 64][index % 64] =
                attacks(Square::ALL[index % 64], Role::ALL[index / 64].of(Color::White), Bitboard::EMPTY);
            index += 1;
        }
        farthest
    };
    FARTHEST[role as usize - 1][from as usize]
}

/// The pieces of `color` that attack a square.
#[inline(always)]
pub(crate) fn attackers(board: &Board, square: Square, color: Color, occupied: Bitboard) -> Bitboard {
    let roles = [board.pawns(), board.knights(), board.bishops(), board.rooks(), board.queens(), board.kings()];
    board.by_color(color) & attackers_among(&roles, square, color, occupied)
}

/// The pieces of either side that attack a square, if all pawns went as those of `color` do.
#[inline(always)]
pub(super) fn attackers_among(roles: &[Bitboard; 6], square: Square, color: Color, occupied: Bitboard) -> Bitboard {
    let &[pawns, knights, bishops, rooks, queens, kings] = roles;
    pawn_attacks(!color, square) & pawns
        | knight_attacks(square) & knights
        | bishop_attacks(square, occupied) & (bishops | queens)
        | rook_attacks(square, occupied) & (rooks | queens)
        | king_attacks(square) & kings
}

/// Whether the mover's king is safe after a piece goes from one square to another.
#[inline(always)]
pub(crate) fn keeps_king_safe(board: &Board, mover: Color, from: Square, to: Square) -> bool {
    board.king_of(mover).is_some_and(|king| {
        let king = if king == from { to } else { king };
        (attackers(board, king, !mover, board.occupied() ^ from | to) & !Bitboard::from(to)).is_empty()
    })
}
