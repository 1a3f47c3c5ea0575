//! The features of each piece that may move, and of each square that it may go to.
//!
//! This runs some fifteen times a move, so whatever can be is worked out once for the position, and
//! indices start with those parts.

use shakmaty::attacks::{king_attacks, pawn_attacks};
use shakmaty::{Bitboard, Color, Role, Square};

use super::features::Features;
use super::layout::{self, STATES};
use crate::rules::{bishop_attacks, knight_jumps, pawn_captures, reach, rook_attacks};
use crate::simd::Kernel;

/// A choice, as the places of the numbers that make its score.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<const ROWS: usize, const FACTS: usize> {
    pub(crate) square: Square,
    pub(crate) rows: [u32; ROWS],
    pub(crate) facts: [u32; FACTS],
    /// Its place in each run of hashed weights.
    pub(crate) place: usize,
}

pub(crate) type Piece = Candidate<2, 5>;
pub(crate) type Target = Candidate<3, 4>;

/// By a square's kind: the role counted from 0, and the worth of what there is to take.
static KINDS: [(u8, u8); 256] = {
    let mut kinds = [(0, 0); 256];
    let mut kind = 0;
    while kind < 2 * 6 * STATES {
        let role = kind / STATES % 6;
        kinds[kind] = (role as u8, if kind < 6 * STATES { 0 } else { [1, 2, 2, 3, 4, 0][role] });
        kind += 1;
    }
    kinds
};

/// By [`offset`]: the same with each difference kept within 3.
static SHORT_OFFSETS: [u8; 256] = {
    const fn near(difference: usize) -> u8 {
        (if difference > 10 { 6 } else { difference.saturating_sub(4) }) as u8
    }
    let mut short = [0; 256];
    let mut offset = 0;
    while offset < 256 {
        short[offset] = near(offset / 16) * 7 + near(offset % 16);
        offset += 1;
    }
    short
};

/// 16 times the rank difference plus the file difference, each raised by 7.
#[inline(always)]
fn offset(from: Square, to: Square) -> usize {
    let wide = |square: Square| square as usize + (square as usize & 56);
    wide(to) + (7 * 16 + 7 - wide(from))
}

impl Features<'_> {
    /// Replaces what each of our pieces attacks by its legal targets, and returns those with any.
    #[inline(always)]
    pub(crate) fn find_moves(&mut self) -> Bitboard {
        let legal = self.legal;
        let mut movable = legal.movable_pawns();
        for from in movable {
            self.reach[from as usize] = legal.pawn_targets(from);
        }
        for from in legal.view.ours & !legal.view.all(Role::Pawn) & !Bitboard::from(legal.king) {
            let targets = legal.narrow(from, self.reach[from as usize]);
            self.reach[from as usize] = targets;
            movable |= Bitboard(u64::from(targets.any()) << from as u32);
        }
        let targets = king_attacks(legal.king) & !legal.view.ours & !self.their_attacks | legal.castling();
        self.reach[legal.king as usize] = targets;
        movable | Bitboard(u64::from(targets.any()) << legal.king as u32)
    }

    /// The legal targets of a piece that [`Self::find_moves`] returned.
    #[inline(always)]
    pub(crate) fn targets(&self, from: Square) -> Bitboard {
        self.reach[from as usize]
    }

    /// Where our last move ended, and again if they have also just taken back a move.
    #[inline(always)]
    fn lingering(&self) -> [Bitboard; 2] {
        let [last, own, earlier] = self.context.trail;
        let here = u64::from(own.role != 0) << (own.to % 64);
        [Bitboard(here), Bitboard(here * u64::from((last.to == earlier.from) & (last.from == earlier.to)))]
    }

    /// By role, the squares where it would: take; win at least a pawn, a minor piece, a rook; take
    /// what just moved; check; check safely; and safely make a threat, or for the king castle.
    #[inline(always)]
    fn chances(&self) -> [[u64; 8]; 6] {
        let view = &self.legal.view;
        let [pawns, knights, _, rooks, queens, _] = view.roles;
        let queen = (queens & view.theirs).first().unwrap_or(self.their_king);
        let [left, right] = pawn_captures(view.theirs & !pawns, false);
        let (diagonal, straight) = (bishop_attacks(queen, view.occupied()), rook_attacks(queen, view.occupied()));
        let threats = [
            left | right,
            knight_jumps(self.prey[1] & !knights),
            diagonal,
            straight,
            king_attacks(self.their_king),
            view.ours,
        ];
        let just_moved = view.theirs & self.last_square();
        let mut chances = [[0; 8]; 6];
        for (role, chances) in chances.iter_mut().enumerate() {
            let (safe, checks) = (!self.losing[role], self.checks[role]);
            let wins = view.theirs & (self.prey[role] | safe);
            *chances = [
                view.theirs.0,
                wins.0,
                (wins & !pawns).0,
                (wins & (rooks | queens)).0,
                just_moved.0,
                checks.0,
                (checks & safe).0,
                (threats[role] & safe).0,
            ];
        }
        chances
    }

    /// Describes each of `movable`, from the lowest square up.
    #[inline(always)]
    pub(crate) fn each_piece(&self, kernel: impl Kernel, movable: Bitboard, mut visit: impl FnMut(Piece)) {
        let (view, last, last_square) = (&self.legal.view, self.context.trail[0], self.last_square());
        let harried =
            if last.role == 1 { pawn_attacks(Color::Black, last_square) } else { self.reach[last_square as usize] };
        let [lingers, shuffles] = self.lingering();
        let all_threat_flags = kernel.expand([
            (self.hanging.0, 1),
            (self.legal.pinned.0, 2),
            (harried.0, 4),
            (lingers.0, 8),
            (shuffles.0, 8),
        ]);
        let (prize, peril) = (self.worth(self.hanging & view.theirs), self.worth(self.hanging & view.ours));
        let (in_check, chances) = (usize::from(self.legal.checkers.any()), self.chances());
        for from in movable {
            let (square, targets) = (from as usize, self.targets(from));
            let (kind, threat_flags) = (usize::from(self.kind[square]), usize::from(all_threat_flags[square]));
            let role = usize::from(KINDS[kind].0).min(5);
            let chance = usize::from(kernel.intersection_mask(targets.0, &chances[role]));
            let rows = [layout::PIECE_PLACE.index([kind, square]), layout::PIECE_CHANCES.index([role, chance])];
            let facts = [
                layout::PIECE_ATTACK_STATE.index([kind, self.attack_state[square].into()]),
                layout::PIECE_FREEDOM.index([in_check, kind, (targets & !self.losing[role]).count()]),
                layout::PIECE_STAKES.index([prize, peril, last.captured.into(), role, threat_flags & 1, chance & 31]),
                layout::PIECE_NEAR_LAST.index([(last.role == 1).into(), role, offset(last_square, from)]),
                layout::PIECE_REPLY.index([last.role.into(), kind, threat_flags]),
            ];
            visit(Candidate { square: from, rows, facts, place: square + 64 * usize::from(role > 0) });
        }
    }

    /// Describes each target of the piece on `from`, from the lowest square up.
    #[inline(always)]
    pub(crate) fn each_target(&self, kernel: impl Kernel, from: Square, mut visit: impl FnMut(Target)) {
        let (view, own) = (&self.legal.view, self.context.trail[1]);
        let role = usize::from(KINDS[usize::from(self.kind[from as usize])].0).min(5);
        let (occupied, hangs) = (view.occupied() ^ from, usize::from(self.hanging.contains(from)));
        let lingers = self.lingering().into_iter().filter(|squares| squares.contains(from)).count();
        let [pawns, _, _, rooks, queens, _] = view.roles;
        let (prey, zone) = (self.prey[role], king_attacks(self.their_king));
        let endangered = self.hanging & view.ours & !Bitboard::from(from);
        // Check; threaten at least a pawn, a minor piece, a rook; guard; press on the king; touch
        // any piece, or the one that just moved.
        let aims = [
            self.their_king.into(),
            prey,
            prey & !pawns,
            prey & (rooks | queens),
            endangered,
            zone,
            view.theirs,
            view.theirs & self.last_square(),
        ];
        let aims = aims.map(|squares| squares.0);
        for to in self.targets(from) {
            let (square, sees) = (to as usize, reach(to, Role::ALL[role], occupied));
            let aim = usize::from(kernel.intersection_mask(sees.0, &aims));
            let taken = usize::from(KINDS[usize::from(self.kind[square])].1);
            let loses = usize::from(self.losing[role].contains(to));
            let rows = [
                layout::TARGET_PLACE.index([role, loses, square]),
                layout::TARGET_EFFECT.index([role, taken, loses, aim & 15]),
                layout::TARGET_STEP.index([role, SHORT_OFFSETS[offset(from, to)].into()]),
            ];
            let returns = lingers * usize::from(own.from == to as u8);
            let facts = [
                layout::TARGET_PATH.index([role, from as usize, square]),
                layout::TARGET_ATTACK_STATE.index([role, hangs, taken, self.attack_state[square].into()]),
                layout::TARGET_NEAR_KING.index([role, loses, offset(self.their_king, to)]),
                layout::TARGET_AIMS.index([role, returns, (sees & prey).more_than_one().into(), loses, aim]),
            ];
            visit(Candidate { square: to, rows, facts, place: square });
        }
    }
}
