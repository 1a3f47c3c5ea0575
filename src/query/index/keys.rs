//! What an index knows a position by.

use shakmaty::{Bitboard, Board, Color};
use twox_hash::XxHash3_64;

use crate::rules::View;

/// With no more pawns than this, too many games have the same ones, so the material counts as well.
const FEW_PAWNS: usize = 4;

/// The hash of a board, or of its pawn structure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key(pub(super) u64);

impl Key {
    fn of<const N: usize>(sets: [u64; N]) -> Self {
        Self(XxHash3_64::oneshot(sets.map(u64::to_le_bytes).as_flattened()))
    }

    /// The high half, which decides the page that the key is on.
    pub(super) fn short(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// Where the pieces stand, whoever is to move: White's, and both sides' from pawns to kings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Placement {
    white: Bitboard,
    roles: [Bitboard; 6],
}

impl Placement {
    #[inline]
    pub(super) fn of_view(view: &View) -> Self {
        let white = view.mirror_all(view.mover.fold_wb(view.ours, view.theirs));
        Self { white, roles: view.roles.map(|squares| view.mirror_all(squares)) }
    }

    pub(super) fn of(board: &Board) -> Self {
        Self::of_view(&View::new(board, Color::White))
    }

    pub(super) fn board_key(&self) -> Key {
        let [pawns, knights, bishops, rooks, queens, kings] = self.roles;
        Key::of([self.white, pawns, knights, bishops, rooks, queens, kings].map(u64::from))
    }

    /// The key of the pawn structure. Pawns cannot go back, so a game has about 26 of these, and soon one of its own.
    #[inline]
    pub(super) fn structure_key(&self) -> Key {
        let pawns = self.roles[0];
        let counts = |sum: u64, role: &Bitboard| {
            sum << 12 | ((*role & self.white).count() << 6 | (*role & !self.white).count()) as u64
        };
        let material = if pawns.count() <= FEW_PAWNS { self.roles[1..].iter().fold(0, counts) } else { 0 };
        Key::of([pawns.0, (pawns & self.white).0, material])
    }

    /// All of it, since a hash alone must not decide an answer: the occupied squares, and four bits for each piece.
    pub(super) fn to_bytes(self) -> Vec<u8> {
        let occupied = self.roles.iter().fold(Bitboard::EMPTY, |all, &role| all | role);
        let piece = |square| {
            let role = self.roles.iter().position(|role| role.contains(square)).unwrap_or(0);
            role as u8 | u8::from(self.white.contains(square)) << 3
        };
        let pieces: Vec<u8> = occupied.into_iter().map(piece).collect();
        let pairs = pieces.chunks(2).map(|pair| pair.iter().fold(0, |byte, piece| byte << 4 | piece));
        occupied.0.to_le_bytes().into_iter().chain(pairs).collect()
    }
}
