//! A board with what every piece attacks. Side 0 is the mover's, whose pawns go up, also after the move.

use shakmaty::attacks::{king_attacks, knight_attacks};
use shakmaty::{Bitboard, CastlingSide, Color, Rank, Role, Square};

use super::proposal::Proposed;
use crate::codec::adaptive::simd::Kernel;
use crate::rules::{View, bishop_attacks, lowest, pawn_captures, rook_attacks};

pub(super) const OURS: usize = 0;
pub(super) const THEIRS: usize = 1;

#[derive(Clone, Copy)]
pub(super) struct Board {
    pub(super) sides: [Bitboard; 2],
    pub(super) roles: [Bitboard; 6],
}

impl Board {
    #[inline(always)]
    pub(super) fn new(view: &View) -> Self {
        Self { sides: [view.ours, view.theirs], roles: view.roles }
    }

    #[inline(always)]
    pub(super) fn occupied(&self) -> Bitboard {
        self.sides[OURS] | self.sides[THEIRS]
    }

    /// The board after a move, with the piece that has moved and its square. A pawn becomes a queen.
    #[inline(always)]
    pub(super) fn after(mut self, &Proposed { mut role, from, mut to, .. }: &Proposed) -> (Self, Role, Square) {
        let mut gone = Bitboard::from(from) | to;
        let mut rook = Bitboard::EMPTY;
        if self.sides[OURS].contains(to) {
            let side = CastlingSide::from_king_side(from < to);
            to = side.king_to(Color::White);
            rook = side.rook_to(Color::White).into();
        } else if (role == Role::Pawn) & (from.file() != to.file()) & !self.sides[THEIRS].contains(to) {
            gone |= Bitboard(Bitboard::from(to).0 >> 8);
        } else if (role == Role::Pawn) & (to.rank() == Rank::Eighth) {
            role = Role::Queen;
        }
        for (other, squares) in Role::ALL.into_iter().zip(&mut self.roles) {
            *squares = *squares & !gone | Bitboard(u64::from(other == role) << to as u32);
        }
        self.roles[Role::Rook as usize - 1] |= rook;
        self.sides = [self.sides[OURS] & !gone | to | rook, self.sides[THEIRS] & !gone];
        (self, role, to)
    }
}

/// How many states a piece can be in. It is defended or not, and it is one of: safe, attacked, attacked more often than
/// defended, attacked by a cheaper piece.
pub(super) const STATES: usize = 8;

pub(super) struct Survey {
    pub(super) board: Board,
    /// The attacked squares, by the attacker's side and role. The last two of each side's eight sets stay empty.
    pub(super) attacks: [[u64; 8]; 2],
    pub(super) any: [Bitboard; 2],
    pub(super) twice: [Bitboard; 2],
    pub(super) kings: [Square; 2],
    /// The three bits of each piece's state.
    pub(super) states: [Bitboard; 3],
    /// By square: its piece's side, role and state as one number.
    codes: [u8; 64],
}

impl Survey {
    #[inline(always)]
    pub(super) fn new(kernel: impl Kernel, board: Board) -> Self {
        let [_, knights, bishops, rooks, queens, kings] = board.roles;
        let [ours, theirs] = board.sides;
        let [us, them] = [Coverage::new(&board, OURS), Coverage::new(&board, THEIRS)];
        let defended = ours & us.any | theirs & them.any;
        let attacked = ours & them.any | theirs & us.any;
        let outnumbered = ours & them.twice & !us.twice | theirs & us.twice & !them.twice;
        let outranked = ours & them.outranked(&board) | theirs & us.outranked(&board);
        let states = [defended, attacked & !outnumbered | outranked, outnumbered | outranked];
        let step = STATES as u8;
        let codes = kernel.expand([
            (states[0].0, 1),
            (states[1].0, 2),
            (states[2].0, 4),
            ((knights | rooks | kings).0, step),
            ((bishops | rooks).0, 2 * step),
            ((queens | kings).0, 4 * step),
            (theirs.0, 6 * step),
        ]);
        Self {
            board,
            attacks: [us.by_role, them.by_role],
            any: [us.any, them.any],
            twice: [us.twice, them.twice],
            kings: [lowest(kings & ours), lowest(kings & theirs)],
            states,
            codes,
        }
    }

    #[inline(always)]
    pub(super) fn code(&self, square: Square) -> usize {
        self.codes[square as usize].into()
    }

    /// The side and role of the piece on `square`: 0 to 5 for our roles, and 6 to 11 for theirs.
    #[inline(always)]
    pub(super) fn kind(&self, square: Square) -> usize {
        self.code(square) / STATES
    }

    #[inline(always)]
    pub(super) fn attacked_by(&self, side: usize, role: Role) -> Bitboard {
        Bitboard(self.attacks[side][role as usize - 1])
    }
}

/// What one side attacks.
struct Coverage {
    by_role: [u64; 8],
    any: Bitboard,
    twice: Bitboard,
}

impl Coverage {
    #[inline(always)]
    fn new(board: &Board, side: usize) -> Self {
        let [pawns, knights, bishops, rooks, queens, kings] = board.roles;
        let own = board.sides[side];
        // Sliders see through the other king, so that what they attack is where it may not go.
        let occupied = board.occupied() & !(kings & !own);
        let [left, right] = pawn_captures(pawns & own, side == OURS);
        let mut coverage = Self { by_role: [0; 8], any: left | right, twice: left & right };
        coverage.by_role[0] = coverage.any.0;
        for from in knights & own {
            coverage.add(Role::Knight, knight_attacks(from));
        }
        for from in bishops & own {
            coverage.add(Role::Bishop, bishop_attacks(from, occupied));
        }
        for from in rooks & own {
            coverage.add(Role::Rook, rook_attacks(from, occupied));
        }
        for from in queens & own {
            coverage.add(Role::Queen, bishop_attacks(from, occupied) | rook_attacks(from, occupied));
        }
        coverage.add(Role::King, king_attacks(lowest(kings & own)));
        coverage
    }

    #[inline(always)]
    fn add(&mut self, role: Role, attacks: Bitboard) {
        self.by_role[role as usize - 1] |= attacks.0;
        self.twice |= self.any & attacks;
        self.any |= attacks;
    }

    /// The pieces of either side that this side attacks with something cheaper.
    #[inline(always)]
    fn outranked(&self, board: &Board) -> Bitboard {
        let [_, knights, bishops, rooks, queens, _] = board.roles;
        let [by_pawn, by_knight, by_bishop, by_rook, ..] = self.by_role.map(Bitboard);
        let by_minor = by_pawn | by_knight | by_bishop;
        (knights | bishops) & by_pawn | rooks & by_minor | queens & (by_minor | by_rook)
    }
}
