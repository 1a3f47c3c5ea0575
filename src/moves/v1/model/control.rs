//! Which squares a side attacks, and with how cheap a piece.

use shakmaty::attacks::{king_attacks, knight_attacks};
use shakmaty::{Bitboard, Square};

use crate::rules::{View, bishop_attacks, pawn_captures, rook_attacks};

pub(super) struct Control {
    /// Attacked by a pawn; by a minor piece or less; a rook or less; a queen or less; anything.
    pub(super) by: [Bitboard; 5],
    pub(super) twice: Bitboard,
}

impl Control {
    /// Surveys the pieces on `side`, and notes in `reach` what each but the pawns attacks.
    #[inline(always)]
    pub(super) fn new(
        view: &View,
        side: Bitboard,
        upwards: bool,
        occupied: Bitboard,
        reach: &mut [Bitboard; 64],
    ) -> Self {
        let [pawns, knights, bishops, rooks, queens, kings] = view.roles;
        let [left, right] = pawn_captures(pawns & side, upwards);
        let mut control = Self { by: [left | right; 5], twice: left & right };
        for from in knights & side {
            control.add(from, knight_attacks(from), reach);
        }
        for from in bishops & side {
            control.add(from, bishop_attacks(from, occupied), reach);
        }
        control.by[1] = control.any();
        for from in rooks & side {
            control.add(from, rook_attacks(from, occupied), reach);
        }
        control.by[2] = control.any();
        for from in queens & side {
            control.add(from, bishop_attacks(from, occupied) | rook_attacks(from, occupied), reach);
        }
        control.by[3] = control.any();
        let king = (kings & side).first().unwrap_or(Square::A1);
        control.add(king, king_attacks(king), reach);
        control
    }

    #[inline(always)]
    fn add(&mut self, from: Square, attacks: Bitboard, reach: &mut [Bitboard; 64]) {
        reach[from as usize] = attacks;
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
