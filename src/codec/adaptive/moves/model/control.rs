//! Which squares a side attacks, and with how cheap a piece.

use shakmaty::attacks::{king_attacks, knight_attacks};
use shakmaty::{Bitboard, Square};

use crate::rules::{View, bishop_attacks, lowest, pawn_captures, rook_attacks};

pub(super) struct Control {
    /// The squares that are attacked by a pawn; by a minor piece or less; a rook or less; a queen or less; any piece.
    pub(super) by: [Bitboard; 5],
    pub(super) twice: Bitboard,
}

impl Control {
    /// Surveys the pieces on `side`, and tells `visit` what each but the pawns attacks.
    #[inline(always)]
    pub(super) fn new(
        view: &View,
        side: Bitboard,
        upwards: bool,
        occupied: Bitboard,
        mut visit: impl FnMut(Square, Bitboard),
    ) -> Self {
        let [pawns, knights, bishops, rooks, queens, kings] = view.roles;
        let [left, right] = pawn_captures(pawns & side, upwards);
        let mut control = Self { by: [left | right; 5], twice: left & right };
        for from in knights & side {
            control.add(from, knight_attacks(from), &mut visit);
        }
        for from in bishops & side {
            control.add(from, bishop_attacks(from, occupied), &mut visit);
        }
        control.by[1] = control.any();
        for from in rooks & side {
            control.add(from, rook_attacks(from, occupied), &mut visit);
        }
        control.by[2] = control.any();
        for from in queens & side {
            control.add(from, bishop_attacks(from, occupied) | rook_attacks(from, occupied), &mut visit);
        }
        control.by[3] = control.any();
        let king = lowest(kings & side);
        control.add(king, king_attacks(king), &mut visit);
        control
    }

    #[inline(always)]
    fn add(&mut self, from: Square, attacks: Bitboard, visit: &mut impl FnMut(Square, Bitboard)) {
        visit(from, attacks);
        self.twice |= self.any() & attacks;
        self.by[4] |= attacks;
    }

    #[inline(always)]
    pub(super) fn any(&self) -> Bitboard {
        self.by[4]
    }

    /// The pieces of either side that this side attacks with something cheaper.
    #[inline(always)]
    pub(super) fn outranked(&self, view: &View) -> Bitboard {
        let [_, knights, bishops, rooks, queens, kings] = view.roles;
        (knights | bishops) & self.by[0] | rooks & self.by[1] | queens & self.by[2] | kings & self.by[3]
    }
}
