//! The legal moves of any variant, from shakmaty's move generator.

use arrayvec::ArrayVec;
use shakmaty::variant::VariantPosition;
use shakmaty::{Bitboard, CastlingSide, Position, Role, Square};

use super::{LegalMoves, View, castling_move, is_giveaway};

pub(crate) struct Listed {
    view: View,
    movable: Bitboard,
    targets: [Bitboard; 64],
    drops: ArrayVec<(Role, Bitboard), 6>,
    promotes_to_king: bool,
}

impl Listed {
    pub(crate) fn new(position: &VariantPosition) -> Self {
        let view = View::new(position.board(), position.turn());
        let mut movable = Bitboard::EMPTY;
        let mut targets = [Bitboard::EMPTY; 64];
        let mut drops = Role::ALL.map(|role| (role, Bitboard::EMPTY));
        let mut promotes_to_king = false;
        let sides = CastlingSide::ALL.into_iter().filter(|_| is_giveaway(position));
        for legal in position.legal_moves().into_iter().chain(sides.filter_map(|side| castling_move(position, side))) {
            let to = view.mirror(legal.to());
            match legal.from().map(|from| view.mirror(from)) {
                Some(from) => {
                    movable.add(from);
                    targets[from as usize].add(to);
                }
                None => drops[legal.role() as usize - 1].1.add(to),
            }
            promotes_to_king |= legal.promotion() == Some(Role::King);
        }
        let drops = drops.into_iter().filter(|(_, squares)| squares.any()).collect();
        Self { view, movable, targets, drops, promotes_to_king }
    }
}

impl LegalMoves for Listed {
    fn view(&self) -> &View {
        &self.view
    }

    fn movable(&self) -> Bitboard {
        self.movable
    }

    fn targets(&self, from: Square, _: Role) -> Bitboard {
        self.targets[from as usize]
    }

    fn drops(&self) -> &[(Role, Bitboard)] {
        &self.drops
    }

    fn promotions(&self) -> u32 {
        4 + u32::from(self.promotes_to_king)
    }
}
