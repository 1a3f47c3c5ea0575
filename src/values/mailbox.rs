//! A mailbox board, with a byte for each square, its castling rights and its Polyglot key (a Zobrist hash). A move
//! updates these incrementally, which is much quicker than making them anew from bitboards.

use std::sync::LazyLock;

use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{Bitboard, CastlingSide, Color, Move, Position, Role, Square};

use crate::game::{AnyPosition, GameRef};

/// The sides and wings of the castling rights, as KQkq.
const RIGHTS: [(Color, CastlingSide); 4] = [
    (Color::White, CastlingSide::KingSide),
    (Color::White, CastlingSide::QueenSide),
    (Color::Black, CastlingSide::KingSide),
    (Color::Black, CastlingSide::QueenSide),
];

/// A piece's byte on the board: 1 to 6 for White's pawn to king, and 7 to 12 for Black's.
#[inline]
pub(super) fn code(role: Role, side: Color) -> u8 {
    role as u8 + side.fold_wb(0, 6)
}

struct Keys {
    /// The Zobrist keys of pieces, indexed by `code` and then by square.
    pieces: [[u64; 64]; 16],
    castling: [u64; 16],
}

static KEYS: LazyLock<Keys> = LazyLock::new(|| {
    let mut pieces = [[0; 64]; 16];
    for piece in Color::ALL.into_iter().flat_map(|side| Role::ALL.map(|role| role.of(side))) {
        pieces[usize::from(code(piece.role, piece.color))] =
            Square::ALL.map(|square| Zobrist64::zobrist_for_piece(square, piece).0);
    }
    let castling = |rights: usize| {
        let held = RIGHTS.into_iter().enumerate().filter(|(bit, _)| rights >> bit & 1 == 1);
        held.fold(0, |key, (_, (side, wing))| key ^ Zobrist64::zobrist_for_castling_right(side, wing).0)
    };
    Keys { pieces, castling: std::array::from_fn(castling) }
});

pub(crate) fn polyglot_key(position: &AnyPosition) -> u64 {
    Mailbox::new(position).key()
}

#[derive(Clone)]
pub(super) struct Mailbox {
    /// The `code` of the piece on each square from a1 to h8, or 0 for an empty square.
    pub(super) squares: [u8; 64],
    /// The castling rights KQkq, as the bits 1, 2, 4 and 8.
    pub(super) castling: u8,
    /// For each square, the rights that are lost once a move starts or ends there.
    forfeits: [u8; 64],
    mover: Color,
    passed: Option<Square>,
    pieces_key: u64,
    keys: &'static Keys,
}

impl Mailbox {
    fn new(now: &AnyPosition) -> Self {
        let view = now.view();
        let rooks = now.castling_rights();
        let keys = &*KEYS;
        let passed = match now {
            AnyPosition::Chess(position) => view.mirror_all(position.passed).first(),
            AnyPosition::Variant(position) => position.maybe_ep_square(),
        };
        let mut board =
            Self { squares: [0; 64], castling: 0, forfeits: [0; 64], mover: view.mover, passed, pieces_key: 0, keys };
        let pieces = |role: Role, side: Color| {
            view.mirror_all(view.all(role) & if side == view.mover { view.ours } else { view.theirs })
        };
        for (role, side) in Color::ALL.into_iter().flat_map(|side| Role::ALL.map(|role| (role, side))) {
            pieces(role, side).into_iter().for_each(|square| board.set(square, code(role, side)));
        }
        for (bit, (side, wing)) in RIGHTS.into_iter().enumerate() {
            let king = pieces(Role::King, side) & side.backrank();
            let below = Bitboard(king.0.wrapping_sub(1));
            let rook = rooks & side.backrank() & if wing.is_king_side() { !below } else { below };
            board.castling |= u8::from(rook.any()) << bit;
            (king | rook).into_iter().for_each(|square| board.forfeits[square as usize] |= 1 << bit);
        }
        board
    }

    #[inline(always)]
    fn set(&mut self, square: Square, code: u8) {
        let old = std::mem::replace(&mut self.squares[square as usize], code);
        let key = |code: u8| self.keys.pieces[usize::from(code % 16)][square as usize];
        self.pieces_key ^= key(old) ^ key(code);
    }

    /// Plays a move of ordinary chess or Chess960.
    #[inline(always)]
    fn play(&mut self, played: Option<Move>) {
        let mover = self.mover;
        self.mover = !mover;
        self.passed = None;
        let (from, to) = match played {
            Some(Move::Normal { role, from, to, promotion, .. }) => {
                self.set(from, 0);
                self.set(to, code(promotion.unwrap_or(role), mover));
                let is_double = (role == Role::Pawn) & ((from as u32).abs_diff(to as u32) == 16);
                self.passed = is_double.then_some(Square::new((from as u32).midpoint(to as u32) % 64));
                (from, to)
            }
            Some(Move::EnPassant { from, to }) => {
                [from, Square::from_coords(to.file(), from.rank())].into_iter().for_each(|square| self.set(square, 0));
                self.set(to, code(Role::Pawn, mover));
                return;
            }
            Some(Move::Castle { king, rook }) => {
                let wing = CastlingSide::from_king_side(king < rook);
                [king, rook].into_iter().for_each(|square| self.set(square, 0));
                self.set(wing.king_to(mover), code(Role::King, mover));
                self.set(wing.rook_to(mover), code(Role::Rook, mover));
                (king, rook)
            }
            _ => return,
        };
        self.castling &= !(self.forfeits[from as usize] | self.forfeits[to as usize]);
    }

    /// The position's Polyglot key. Polyglot counts the en passant square if a pawn attacks it, even a pinned one.
    #[inline(always)]
    pub(super) fn key(&self) -> u64 {
        let turn = self.mover.fold_wb(Zobrist64::zobrist_for_white_turn().0, 0);
        let is_attacked = |&square: &Square| {
            let beside = shakmaty::attacks::pawn_attacks(!self.mover, square);
            [beside.first(), beside.last()]
                .into_iter()
                .flatten()
                .any(|from| self.squares[from as usize] == code(Role::Pawn, self.mover))
        };
        let passed =
            self.passed.filter(is_attacked).map_or(0, |square| Zobrist64::zobrist_for_en_passant_file(square.file()).0);
        self.pieces_key ^ self.keys.castling[usize::from(self.castling % 16)] ^ turn ^ passed
    }

    /// Calls `look` with the board after each number of plies in `plies`, which must be ascending.
    #[inline(always)]
    pub(super) fn each(game: GameRef, plies: impl Iterator<Item = usize>, mut look: impl FnMut(&Self)) {
        static USUAL: LazyLock<Mailbox> = LazyLock::new(|| Mailbox::new(&AnyPosition::at(&Default::default())));
        let (mut board, mut done) = match AnyPosition::at(game.start) {
            AnyPosition::Variant(_) => return game.each_position(plies, |now| look(&Self::new(now))),
            start if matches!(game.start, crate::game::Start::Own(_)) => (Self::new(&start), 0),
            _ => (USUAL.clone(), 0),
        };
        for ply in plies {
            while done < ply {
                board.play(game.plies[done].played);
                done += 1;
            }
            look(&board);
        }
    }
}
