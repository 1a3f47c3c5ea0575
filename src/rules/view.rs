//! The board as the mover sees it: mirrored for Black, so that the mover's pawns always go up.
//!
//! The codecs number moves by the order of squares and of promotions here, so both are frozen with the formats.

use shakmaty::{Bitboard, Board, Color, Move, Role, Square};

const FILE_A: u64 = 0x0101_0101_0101_0101;

/// What a pawn may become, likeliest first. Only Antichess allows the last.
pub(crate) const PROMOTIONS: [Role; 5] = [Role::Queen, Role::Knight, Role::Rook, Role::Bishop, Role::King];
/// File and rank steps. The first four lead to higher squares.
const DIRECTIONS: [(i32, i32); 8] = [(0, 1), (-1, 1), (1, 1), (1, 0), (-1, 0), (-1, -1), (1, -1), (0, -1)];

/// For each square, the squares in each direction up to the edge.
pub(crate) static RAYS: [[Bitboard; 8]; 64] = {
    let mut rays = [[Bitboard::EMPTY; 8]; 64];
    let mut index = 0;
    while index < 64 * 8 {
        let square = index / 8;
        let direction = index % 8;
        let (right, up) = DIRECTIONS[direction];
        let (mut file, mut rank) = (square as i32 % 8 + right, square as i32 / 8 + up);
        while file >= 0 && file < 8 && rank >= 0 && rank < 8 {
            rays[square][direction].0 |= 1 << (rank * 8 + file);
            file += right;
            rank += up;
        }
        index += 1;
    }
    rays
};

/// The squares that pawns attack to their left and to their right.
#[inline(always)]
pub(crate) fn pawn_captures(pawns: Bitboard, upwards: bool) -> [Bitboard; 2] {
    let ahead = if upwards { pawns.0 << 8 } else { pawns.0 >> 8 };
    [Bitboard((ahead & !FILE_A) >> 1), Bitboard((ahead << 1) & !FILE_A)]
}

/// The squares to the left and to the right of any of `squares`.
#[inline(always)]
pub(crate) fn sideways(Bitboard(squares): Bitboard) -> u64 {
    (squares & !FILE_A) >> 1 | (squares << 1) & !FILE_A
}

/// The squares a knight's jump from any of `squares`.
#[inline(always)]
pub(crate) fn knight_jumps(squares: Bitboard) -> Bitboard {
    const FILES_A_B: u64 = FILE_A * 3;
    let one = sideways(squares);
    let two = (squares.0 & !FILES_A_B) >> 2 | (squares.0 << 2) & !FILES_A_B;
    Bitboard(one << 16 | one >> 16 | two << 8 | two >> 8)
}

/// A move on the squares of a view. Castling is the king going to its rook, and a drop goes nowhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ViewMove {
    pub(crate) role: Role,
    pub(crate) from: Square,
    pub(crate) to: Square,
    pub(crate) promotion: Option<Role>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct View {
    pub(crate) mover: Color,
    pub(crate) ours: Bitboard,
    pub(crate) theirs: Bitboard,
    /// Both sides' pieces, from pawns to kings.
    pub(crate) roles: [Bitboard; 6],
}

impl View {
    #[inline(always)]
    pub(crate) fn new(board: &Board, mover: Color) -> Self {
        let (ours, theirs) = (board.by_color(mover), board.by_color(!mover));
        let roles = [board.pawns(), board.knights(), board.bishops(), board.rooks(), board.queens(), board.kings()];
        let mut view = Self { mover, ours, theirs, roles };
        if mover.is_black() {
            view.ours = ours.flip_vertical();
            view.theirs = theirs.flip_vertical();
            for squares in &mut view.roles {
                *squares = squares.flip_vertical();
            }
        }
        view
    }

    /// Turns a square of the board into one of the view, or back.
    #[inline(always)]
    pub(crate) fn mirror(&self, square: Square) -> Square {
        Square::new((square as u32 ^ self.mover.fold_wb(0, 56)) % 64)
    }

    #[inline(always)]
    pub(crate) fn mirror_all(&self, squares: Bitboard) -> Bitboard {
        self.mover.fold_wb(squares, squares.flip_vertical())
    }

    #[inline(always)]
    pub(crate) fn of_move(&self, played: Move) -> ViewMove {
        let (from, to) = (played.from().unwrap_or(played.to()), played.to());
        ViewMove { role: played.role(), from: self.mirror(from), to: self.mirror(to), promotion: played.promotion() }
    }

    #[inline(always)]
    pub(crate) fn occupied(&self) -> Bitboard {
        self.ours | self.theirs
    }

    #[inline(always)]
    pub(crate) fn all(&self, role: Role) -> Bitboard {
        self.roles[role as usize - 1]
    }

    /// The worth in pawns of the pieces on `squares`.
    #[inline(always)]
    pub(crate) fn material(&self, squares: Bitboard) -> i32 {
        self.roles.iter().zip([1, 3, 3, 5, 9]).map(|(&pieces, worth)| worth * (pieces & squares).count() as i32).sum()
    }

    /// Three bit planes, lowest first, of each square's role number, which is 1 for a pawn and 0 for no piece.
    #[inline(always)]
    pub(crate) fn role_bits(&self) -> [Bitboard; 3] {
        let [pawns, knights, bishops, rooks, queens, kings] = self.roles;
        [pawns | bishops | queens, knights | bishops | kings, rooks | queens | kings]
    }

    #[inline(always)]
    pub(crate) fn role_at(&self, square: Square) -> Option<Role> {
        let [one, two, four] = self.role_bits();
        let bit = |plane: Bitboard| usize::from(plane.contains(square));
        use Role::*;
        [None, Some(Pawn), Some(Knight), Some(Bishop), Some(Rook), Some(Queen), Some(King), None]
            [bit(one) + 2 * bit(two) + 4 * bit(four)]
    }

    /// Converts a move of the view to one on the real board. It must not be a drop.
    #[inline(always)]
    pub(crate) fn to_move(self, ViewMove { role, from, to, promotion }: ViewMove) -> Move {
        let capture = self.role_at(to);
        let castles = self.ours.contains(to);
        let (from, to) = (self.mirror(from), self.mirror(to));
        if castles {
            Move::Castle { king: from, rook: to }
        } else if (role == Role::Pawn) & capture.is_none() & (from.file() != to.file()) {
            Move::EnPassant { from, to }
        } else {
            Move::Normal { role, from, capture, to, promotion }
        }
    }
}

/// For each of 64 squares, adds up the values of the sets that hold it.
#[inline]
pub(crate) fn expand<const N: usize>(sets: [(u64, u8); N]) -> [u8; 64] {
    const ONES: u64 = 0x0101_0101_0101_0101;
    let mut squares = [0; 64];
    for (rank, bytes) in squares.as_chunks_mut().0.iter_mut().enumerate() {
        let mut sum = 0;
        for (set, value) in sets {
            // Byte n keeps bit n of the rank, and the addition carries it to the byte's top.
            let bits = ((set >> (8 * rank) & 0xff) * ONES) & 0x8040_2010_0804_0201;
            sum += ((bits + 0x7f * ONES) >> 7 & ONES) * u64::from(value);
        }
        *bytes = sum.to_le_bytes();
    }
    squares
}
