//! What a side could do next on a surveyed board: captures, checks, forks and pins.

use shakmaty::attacks::{between, king_attacks, knight_attacks, pawn_attacks};
use shakmaty::{Bitboard, Color, Rank, Role, Square};

use super::survey::{OURS, Survey, THEIRS};
use crate::rules::{bishop_attacks, lowest, open_lines, pawn_captures, rook_attacks};

/// A piece's worth in pawns, indexed by `Survey::kind`.
pub(super) const WORTHS: [i32; 16] = [1, 3, 3, 5, 9, 0, 1, 3, 3, 5, 9, 0, 0, 0, 0, 0];

/// The captures that win material.
#[derive(Clone, Copy)]
pub(super) struct Captures {
    pub(super) best: i32,
    pub(super) count: usize,
    /// The square of the best capture, or of the other side's king if there is none.
    pub(super) square: Square,
}

/// One side's attacking chances against the other side's king.
#[derive(Clone, Copy)]
pub(super) struct Assault {
    /// A bit each for a safe check by a knight, a bishop, a rook and a queen.
    pub(super) checks: usize,
    /// Whether a safe check by a rook or a queen looks like mate.
    pub(super) mates: bool,
    pub(super) flights: usize,
    /// The attacks on the squares around the king, up to two for each.
    pub(super) pressure: usize,
    queen_checks: Bitboard,
}

/// One side's prospects.
#[derive(Clone, Copy)]
pub(super) struct Prospects {
    pub(super) captures: Captures,
    pub(super) assault: Assault,
    /// A bit each for a knight's fork, a pawn's or a queen's, and a pawn's step that attacks a piece.
    pub(super) forks: usize,
    /// The pieces of either side that alone stand between its sliders and the other king.
    pub(super) shields: Bitboard,
    pub(super) mobility: usize,
}

impl Survey {
    #[inline(always)]
    pub(super) fn prospects(&self, side: usize) -> Prospects {
        let assault = self.assault(side);
        let open = !self.board.sides[side] & !self.attacked_by(1 - side, Role::Pawn);
        Prospects {
            captures: self.captures(side),
            assault,
            forks: self.forks(side, assault.queen_checks),
            shields: self.shields(side),
            mobility: self.attacks[side][1..5].iter().map(|&attacks| (Bitboard(attacks) & open).count()).sum(),
        }
    }

    /// Static exchange evaluation: the pawns' worth that `side` wins by taking on `square`, if each side may stop at
    /// any time.
    #[inline(always)]
    pub(super) fn exchange(&self, mut side: usize, square: Square) -> i32 {
        let [pawns, knights, bishops, rooks, queens, kings] = self.board.roles;
        let pawn_attackers = pawn_attacks(Color::Black, square) & self.board.sides[OURS]
            | pawn_attacks(Color::White, square) & self.board.sides[THEIRS];
        let steppers = pawn_attackers & pawns | knight_attacks(square) & knights | king_attacks(square) & kings;
        let mut occupied = self.board.occupied();
        let mut worth = WORTHS[self.kind(square) % 16];
        // The balance so far, and what each side has secured by stopping.
        let mut balance = 0;
        let mut least = 0;
        let mut most = i32::MAX;
        let first = side;
        loop {
            let sliders = bishop_attacks(square, occupied) & (bishops | queens)
                | rook_attacks(square, occupied) & (rooks | queens);
            let attackers = (steppers | sliders) & occupied;
            let own = attackers & self.board.sides[side];
            let mut cheapest = if own == attackers { own } else { Bitboard::EMPTY };
            for class in [queens, rooks, knights | bishops, pawns] {
                cheapest = std::hint::select_unpredictable((own & class).any(), own & class, cheapest);
            }
            if side == first {
                least = least.max(balance);
                balance += if cheapest.any() { worth } else { 0 };
            } else {
                most = most.min(balance);
                balance -= if cheapest.any() { worth } else { 0 };
            }
            if cheapest.is_empty() || least >= most {
                return if side == first { least.min(most) } else { most.max(least) };
            }
            let from = lowest(cheapest);
            occupied ^= from;
            worth = WORTHS[self.kind(from) % 16];
            side = 1 - side;
        }
    }

    #[inline(always)]
    fn captures(&self, side: usize) -> Captures {
        let [defended, _, pressed] = self.states;
        let mut captures = Captures { best: 0, count: 0, square: self.kings[1 - side] };
        for square in self.board.sides[1 - side] & !self.board.roles[5] & self.any[side] & (!defended | pressed) {
            let gain =
                if defended.contains(square) { self.exchange(side, square) } else { WORTHS[self.kind(square) % 16] };
            captures.count += usize::from(gain > 0);
            if gain > captures.best {
                captures.best = gain;
                captures.square = square;
            }
        }
        captures
    }

    #[inline(always)]
    fn assault(&self, side: usize) -> Assault {
        let other = 1 - side;
        let king = self.kings[1 - side];
        let occupied = self.board.occupied();
        let zone = king_attacks(king);
        let diagonal = bishop_attacks(king, occupied);
        let straight = rook_attacks(king, occupied);
        let guarded = self.any[other] & !zone | self.twice[other];
        let safe = !self.board.sides[side] & !guarded & (!zone | self.twice[side]);
        let by = |role, squares: Bitboard| self.attacked_by(side, role) & squares & safe;
        let checks = [
            by(Role::Knight, knight_attacks(king)),
            by(Role::Bishop, diagonal),
            by(Role::Rook, straight),
            by(Role::Queen, diagonal | straight),
        ];
        let flights = zone & !self.board.sides[other] & !self.any[side];
        let mut mates = false;
        for square in checks[2] | checks[3] {
            let [diagonals, lines] = open_lines(square);
            let covered = lines | Bitboard(diagonals.0 * u64::from(checks[3].contains(square))) | square;
            mates |= (flights & !covered | between(square, king) & guarded).is_empty();
        }
        Assault {
            checks: checks.into_iter().fold(0, |bits, squares| 2 * bits + usize::from(squares.any())),
            mates,
            flights: flights.count(),
            pressure: (zone & self.any[side]).count() + (zone & self.twice[side]).count(),
            queen_checks: checks[3],
        }
    }

    #[inline(always)]
    fn forks(&self, side: usize, queen_checks: Bitboard) -> usize {
        let [pawns, knights, _, rooks, queens, kings] = self.board.roles;
        let own = self.board.sides[side];
        let pieces = self.board.sides[1 - side] & !pawns;
        let occupied = self.board.occupied();
        let loose = pieces & !self.states[0] & !kings;
        let mut once = Bitboard::EMPTY;
        let mut twice = Bitboard::EMPTY;
        for square in pieces & (rooks | queens | kings) | loose & !knights {
            (once, twice) = (once | knight_attacks(square), twice | once & knight_attacks(square));
        }
        let by_knight = twice & self.attacked_by(side, Role::Knight) & !self.any[1 - side] & !own;

        let step = |from: Bitboard| Bitboard(if side == OURS { from.0 << 8 } else { from.0 >> 8 }) & !occupied;
        let third = Bitboard::from(if side == OURS { Rank::Third } else { Rank::Sixth });
        let steps = (step(pawns & own) | step(step(pawns & own) & third)) & (self.any[side] | !self.any[1 - side]);
        let [left, right] = pawn_captures(pieces, side != OURS);
        let mut by_others = steps & left & right;
        if queen_checks.any() {
            for square in loose & !queens {
                by_others |= queen_checks & (bishop_attacks(square, occupied) | rook_attacks(square, occupied));
            }
        }
        usize::from(by_knight.any())
            + 2 * usize::from(by_others.any())
            + 4 * usize::from((steps & (left | right)).any())
    }

    #[inline(always)]
    fn shields(&self, side: usize) -> Bitboard {
        let [_, _, bishops, rooks, queens, _] = self.board.roles;
        let king = self.kings[1 - side];
        let [diagonal, straight] = open_lines(king);
        let mut shields = Bitboard::EMPTY;
        for slider in (diagonal & (bishops | queens) | straight & (rooks | queens)) & self.board.sides[side] {
            let shield = between(king, slider) & self.board.occupied();
            shields |= std::hint::select_unpredictable(shield.more_than_one(), Bitboard::EMPTY, shield);
        }
        shields
    }
}
