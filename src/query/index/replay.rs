//! Moves of one byte: which of the mover's sixteen pieces, and four bits for what it does. A queen
//! has too many targets for that, so her diagonal moves take a second byte.

use shakmaty::uci::UciMove;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{Bitboard, Board, CastlingMode, Color, Move, Piece, Position, Role, Setup, Square};

use crate::GameResult;
use crate::query::material::Counts;
use crate::query::position::home_pawns;
use crate::query::{MaterialPattern, PositionPattern};
use crate::rules::{self, PROMOTIONS};

/// Marks a target whose move is more than a step: castling, a promotion, or a queen's second byte.
const SPECIAL: u8 = 64;
/// The piece on an empty square, and its kind.
const NOBODY: u8 = 32;
const NO_KIND: u8 = 12;
/// The codes of a pawn: 0 to 2 go ahead to the left, straight and to the right, 3 is the double step,
/// and from 4 on the first three promote. Those of a king from 8 on castle.
const PROMOTING: usize = 4;
const CASTLING: usize = 8;

/// By kind of piece, square and code: the target.
static TARGETS: [[[u8; 16]; 64]; 16] = {
    const JUMPS: [i32; 8] = [-17, -15, -10, -6, 6, 10, 15, 17];
    const STEPS: [i32; 10] = [-9, -8, -7, -1, 1, 7, 8, 9, 2, -2];
    let mut targets = [[[0; 16]; 64]; 16];
    let mut index = 0;
    while index < 12 * 64 * 16 {
        let (kind, from, code) = (index / 1024, (index / 16 % 64) as i32, index % 16);
        let (file, line, ahead) = (from % 8, code as i32 % 8, if kind < 6 { 8 } else { -8 });
        let (to, special) = match kind % 6 {
            0 if code == 3 => (from + 2 * ahead, false),
            0 if code < 3 => (from + ahead + code as i32 - 1, false),
            0 => (from + ahead + ((code - PROMOTING) % 3) as i32 - 1, true),
            1 => (from + JUMPS[code % 8], false),
            2 => (from + (line - file) * if code < 8 { 9 } else { -7 }, false),
            // A queen that stays on her own file's place is followed by her target.
            3 | 4 if code < 8 => (from - file + line, kind % 6 == 4 && line == file),
            3 | 4 => (line * 8 + file, false),
            _ => (from + STEPS[code % 10], code >= CASTLING),
        };
        targets[kind][from as usize][code] = (to & 63) as u8 | if special { SPECIAL } else { 0 };
        index += 1;
    }
    targets
};

/// One game's move from the position.
pub(crate) struct Visit {
    pub(crate) uci: UciMove,
    pub(crate) mover: Color,
    pub(crate) result: GameResult,
    pub(crate) rating: Option<u32>,
}

fn kind_of(piece: Piece) -> usize {
    piece.role as usize - 1 + piece.color.fold_wb(0, 6)
}

#[derive(Clone)]
pub(in crate::query) struct Replay<'a> {
    moves: &'a [u8],
    /// The piece on each square; the square and the kind of each piece.
    pieces: [u8; 64],
    squares: [u8; 64],
    kinds: [u8; 64],
    /// The squares of each kind, and of all.
    sets: [u64; 16],
    occupied: u64,
    /// The squares that a move has started or ended on.
    touched: u64,
    pub(super) counts: [u8; 16],
    /// The mover's first piece: 0 or 16.
    side: u8,
    last: (u8, u8),
    pub(super) ratings: [u16; 2],
    pub(super) result: GameResult,
}

const START: Replay<'static> = {
    const BACK_RANK: [u8; 8] = [3, 1, 2, 4, 5, 2, 1, 3];
    let mut start = Replay {
        moves: &[],
        pieces: [NOBODY; 64],
        squares: [0; 64],
        kinds: [NO_KIND; 64],
        sets: [0; 16],
        occupied: 0,
        touched: 0,
        counts: [0; 16],
        side: 0,
        last: (0, 0),
        ratings: [0; 2],
        result: GameResult::Unfinished,
    };
    let mut piece = 0;
    while piece < 32 {
        let (square, kind) = (
            (piece % 16) ^ (piece / 16 * 56),
            if piece % 16 < 8 { BACK_RANK[piece % 8] } else { 0 } + piece as u8 / 16 * 6,
        );
        (start.pieces[square], start.squares[piece], start.kinds[piece]) = (piece as u8, square as u8, kind);
        start.sets[kind as usize] |= 1 << square;
        start.occupied |= 1 << square;
        start.counts[kind as usize] += 1;
        piece += 1;
    }
    start
};

impl<'a> Replay<'a> {
    #[inline]
    pub(super) fn new(moves: &'a [u8]) -> Self {
        Self { moves, ..START }
    }

    pub(super) fn home_pawns(&self) -> u16 {
        home_pawns(self.sets[0], self.sets[6])
    }

    fn mover(&self) -> Color {
        Color::from_white(self.side == 0)
    }

    /// Appends a legal move's bytes, and plays it.
    pub(super) fn encode(&mut self, played: Move, out: &mut Vec<u8>) -> Option<()> {
        let UciMove::Normal { from, to, promotion } = played.to_uci(CastlingMode::Standard) else { return None };
        let (piece, start) = (self.pieces[from as usize], out.len());
        let targets = &TARGETS[usize::from(self.kinds[usize::from(piece)])][from as usize];
        let first = promotion
            .and_then(|role| PROMOTIONS.iter().position(|&other| other == role))
            .map_or(0, |place| PROMOTING + 3 * place);
        let target = to as u8 | if promotion.is_some() || played.is_castle() { SPECIAL } else { 0 };
        match (first..16).find(|&code| targets[code] == target) {
            Some(code) => out.push(piece % 16 * 16 + code as u8),
            None => out.extend([piece % 16 * 16 + from.file() as u8, to as u8]),
        }
        let mut bytes = &out[start..];
        self.play(&mut bytes)
    }

    #[inline(always)]
    fn remove(&mut self, square: usize) {
        let kind = usize::from(self.kinds[usize::from(self.pieces[square] % 64)] % 16);
        self.sets[kind] &= !(1 << square);
        self.counts[kind] = self.counts[kind].wrapping_sub(1);
    }

    #[inline(always)]
    fn shift(&mut self, piece: usize, from: usize, to: usize) {
        (self.pieces[from], self.pieces[to], self.squares[piece]) = (NOBODY, piece as u8, to as u8);
        self.sets[usize::from(self.kinds[piece] % 16)] ^= 1 << from | 1 << to;
        self.occupied = self.occupied & !(1 << from) | 1 << to;
    }

    /// Plays the next move of `bytes`.
    #[inline(always)]
    fn play(&mut self, bytes: &mut &[u8]) -> Option<()> {
        let byte = *bytes.split_off_first()?;
        let (piece, code) = (usize::from((self.side | byte >> 4) % 32), usize::from(byte % 16));
        let (from, kind) = (usize::from(self.squares[piece] % 64), usize::from(self.kinds[piece] % 16));
        let target = TARGETS[kind][from][code];
        let mut to = usize::from(target % 64);
        let is_en_passant = ((kind == 0) | (kind == 6)) & ((from ^ to) % 8 != 0) & (self.pieces[to] == NOBODY);
        if (target >= SPECIAL) | is_en_passant {
            to = self.prepare(piece, to, code, bytes)? % 64;
        }
        self.remove(to);
        self.shift(piece, from, to);
        self.touched |= 1 << from | 1 << to;
        (self.side, self.last) = (self.side ^ 16, (from as u8, to as u8));
        Some(())
    }

    /// Does what a move takes besides the step itself. Gives its target.
    #[inline(never)]
    fn prepare(&mut self, piece: usize, to: usize, code: usize, bytes: &mut &[u8]) -> Option<usize> {
        let (from, kind) = (usize::from(self.squares[piece] % 64), usize::from(self.kinds[piece] % 16));
        match Role::ALL[kind % 6] {
            Role::Queen => return Some(usize::from(*bytes.split_off_first()?)),
            Role::King => {
                let corner = from & 56 | if code == CASTLING { 7 } else { 0 };
                self.shift(usize::from(self.pieces[corner] % 64), corner, from.midpoint(to));
                return Some(to);
            }
            _ if code < PROMOTING => {
                let passed = from & 56 | to & 7;
                self.remove(passed);
                (self.pieces[passed], self.occupied) = (NOBODY, self.occupied & !(1 << passed));
            }
            _ => {
                self.remove(from);
                let promoted = (kind + PROMOTIONS[(code - PROMOTING) / 3] as usize - 1) % 16;
                (self.kinds[piece], self.counts[promoted]) = (promoted as u8, self.counts[promoted].wrapping_add(1));
                self.sets[promoted] |= 1 << from;
            }
        }
        Some(to)
    }

    #[inline(always)]
    fn step(&mut self) -> Option<()> {
        let mut moves = self.moves;
        self.play(&mut moves)?;
        self.moves = moves;
        Some(())
    }

    fn next_uci(&mut self) -> Option<UciMove> {
        let pawns = self.sets[0] | self.sets[6];
        self.step()?;
        let [from, to] = [self.last.0, self.last.1].map(|square| Square::new(u32::from(square % 64)));
        let role = Role::ALL[usize::from(self.kinds[usize::from(self.pieces[to as usize] % 64)]) % 6];
        Some(UciMove::Normal {
            from,
            to,
            promotion: Some(role).filter(|&role| role != Role::Pawn && Bitboard(pawns).contains(from)),
        })
    }

    pub(in crate::query) fn next_visit(&self) -> Option<Visit> {
        let rating = Some(self.ratings[usize::from(self.side != 0)].into()).filter(|&rating| rating > 0);
        Some(Visit { uci: self.clone().next_uci()?, mover: self.mover(), result: self.result, rating })
    }

    fn castling(&self) -> Bitboard {
        let of = |king: Square, rooks: Bitboard| {
            if Bitboard(self.touched).contains(king) { Bitboard::EMPTY } else { rooks & !Bitboard(self.touched) }
        };
        of(Square::E1, Bitboard::CORNERS & shakmaty::Rank::First)
            | of(Square::E8, Bitboard::CORNERS & shakmaty::Rank::Eighth)
    }

    /// The square that a pawn has just passed, if another stands beside it.
    fn passed(&self) -> Option<Square> {
        let ((from, to), own) = (self.last, usize::from(self.side / 16 * 6));
        let beside = (1u64 << (to % 64) << 1 | 1 << (to % 64) >> 1) & self.sets[own];
        (from.abs_diff(to) == 16 && self.sets[6 - own] >> (to % 64) & 1 == 1 && beside != 0)
            .then(|| Square::new(u32::from(from.midpoint(to) % 64)))
    }

    pub(in crate::query) fn position(&self) -> Option<VariantPosition> {
        let mut board = Board::empty();
        for (kind, &set) in self.sets[..12].iter().enumerate() {
            Bitboard(set)
                .into_iter()
                .for_each(|square| board.set_piece_at(square, Role::ALL[kind % 6].of(Color::from_white(kind < 6))));
        }
        let setup = Setup {
            board,
            turn: self.mover(),
            castling_rights: self.castling(),
            ep_square: self.passed(),
            ..Setup::empty()
        };
        rules::from_setup(Variant::Chess, CastlingMode::Standard, setup)
    }

    fn holds(&self, board: &Board) -> bool {
        let has = |color: Color, role: Role| {
            board.by_piece(role.of(color)).is_subset(Bitboard(self.sets[kind_of(role.of(color))]))
        };
        Role::ALL.into_iter().all(|role| has(Color::White, role) & has(Color::Black, role))
    }

    pub(super) fn begins_with(mut self, moves: &[Option<Move>]) -> bool {
        moves
            .iter()
            .all(|wanted| wanted.is_some_and(|wanted| self.next_uci() == Some(wanted.to_uci(CastlingMode::Standard))))
    }

    /// Goes on to the first visit.
    #[inline]
    pub(super) fn find_position(&mut self, wanted: &PositionPattern) -> bool {
        let (occupied, sought) = (wanted.board.occupied().0, &wanted.sought);
        let mut spare = 32 - occupied.count_ones() as i32;
        loop {
            let en_passant = || self.passed().and_then(|_| self.position()?.legal_ep_square());
            if self.occupied == occupied
                && self.holds(&wanted.board)
                && wanted.fits(self.mover(), self.castling(), en_passant())
            {
                return true;
            }
            let before = self.occupied;
            if self.step().is_none() | (sought.home_pawns & !self.home_pawns() != 0) | (spare < 0) {
                return false;
            }
            // A capture leaves no square newly occupied, but for one en passant, which is let pass.
            spare -= i32::from(self.occupied & !before == 0);
        }
    }

    pub(super) fn find_material(mut self, wanted: &MaterialPattern) -> bool {
        loop {
            if self.counts.first_chunk().is_some_and(|counts: &Counts| wanted.fits(counts)) {
                return true;
            } else if self.step().is_none() {
                return false;
            }
        }
    }

    pub(super) fn find_pieces(mut self, wanted: &Board) -> bool {
        let (squares, at_home) =
            (wanted.occupied().0, home_pawns((wanted.pawns() & wanted.white()).0, (wanted.pawns() & wanted.black()).0));
        // Only a piece that arrives on one of the squares can complete the pattern.
        let mut changed = u64::MAX;
        loop {
            if (changed & squares != 0 || squares == 0) & (self.occupied & squares == squares) && self.holds(wanted) {
                return true;
            }
            let before = self.occupied;
            if self.step().is_none() | (at_home & !self.home_pawns() != 0) {
                return false;
            }
            changed = self.occupied & !before | 1 << (self.last.1 % 64);
        }
    }
}
