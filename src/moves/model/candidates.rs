//! The features of each piece that may move, and of each square that it may go to.

use shakmaty::attacks::{king_attacks, knight_attacks};
use shakmaty::{Bitboard, Color, Position, Role, Square};

use super::layout::{self, STATES};
use super::scene::{BOOK_MOVES, MEMORIES, Scene};
use crate::entropy::mix;
use crate::rules::{bishop_attacks, pawn_captures, reach, rook_attacks};

const FACTS: usize = 5;

/// A choice, as the places of the numbers that make its score.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<const ROWS: usize> {
    pub(crate) square: Square,
    pub(crate) rows: [u32; ROWS],
    pub(crate) weights: [u32; FACTS + MEMORIES],
}

impl<const ROWS: usize> Candidate<ROWS> {
    #[inline(always)]
    fn new(square: Square, rows: [u32; ROWS], facts: [u32; FACTS], runs: [u32; MEMORIES], place: usize) -> Self {
        let mut weights = [0; FACTS + MEMORIES];
        weights[..FACTS].copy_from_slice(&facts);
        for (weight, run) in weights[FACTS..].iter_mut().zip(runs) {
            *weight = run + place as u32;
        }
        Self { square, rows, weights }
    }
}

/// The file and rank differences from one square to another.
#[inline(always)]
fn steps(from: Square, to: Square) -> (i32, i32) {
    (to.file() as i32 - from.file() as i32, to.rank() as i32 - from.rank() as i32)
}

#[inline(always)]
fn offset(from: Square, to: Square) -> usize {
    let (right, up) = steps(from, to);
    ((up + 7) * 15 + right + 7) as usize
}

#[inline(always)]
fn meet(one: Bitboard, other: Bitboard) -> usize {
    usize::from((one & other).any())
}

impl Scene<'_> {
    /// The role of one of our pieces, counted from 0.
    #[inline(always)]
    fn role(&self, from: Square) -> usize {
        (usize::from(self.kind[from as usize]) / STATES).min(5)
    }

    #[inline(always)]
    pub(super) fn runs(&self, salt: u64) -> [u32; MEMORIES] {
        let mut runs = [0; MEMORIES];
        for (run, memory) in runs.iter_mut().zip(self.memories) {
            *run = layout::hashed(layout::HASHED, mix(memory, salt));
        }
        if self.context.hints.opening != 0 && self.legal.position.fullmoves().get() <= BOOK_MOVES {
            runs[MEMORIES - 1] = layout::hashed(layout::NAMED, mix(self.memories[MEMORIES - 1], salt));
        }
        runs
    }

    /// 0, or 1 if our last move ended on `from`, or 2 if they have also just taken back a move.
    #[inline(always)]
    fn lingers(&self, from: Square) -> usize {
        let [last, own, earlier] = self.context.trail;
        let shuffles = (last.to == earlier.from) & (last.from == earlier.to);
        usize::from((own.to == from as u8) & (own.role != 0)) * (1 + usize::from(shuffles))
    }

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
        let targets = king_attacks(legal.king) & !legal.view.ours & !self.theirs.any() | legal.castling();
        self.reach[legal.king as usize] = targets;
        movable | Bitboard(u64::from(targets.any()) << legal.king as u32)
    }

    /// The legal targets of a piece that [`Self::find_moves`] returned.
    #[inline(always)]
    pub(crate) fn targets(&self, from: Square) -> Bitboard {
        self.reach[from as usize]
    }

    /// By role: the squares from which it would attack a piece worth attacking.
    #[inline(always)]
    fn threats(&self) -> [Bitboard; 6] {
        let view = &self.legal.view;
        let [pawns, knights, bishops, rooks, queens, _] = view.roles;
        let [left, right] = pawn_captures(view.theirs & !pawns, false);
        let [mut jumps, mut diagonal, mut straight, mut any] = [Bitboard::EMPTY; 4];
        for square in self.prey[1] {
            let only = |set: Bitboard| Bitboard(u64::from(set.contains(square)).wrapping_neg());
            let (slant, line) = (bishop_attacks(square, view.occupied()), rook_attacks(square, view.occupied()));
            jumps |= knight_attacks(square) & only(!knights);
            diagonal |= slant & only(!bishops);
            straight |= line & only(self.prey[3] & !rooks);
            any |= (slant & only(!bishops) | line & only(!rooks)) & only(self.prey[4] & !queens);
        }
        [left | right, jumps, diagonal, straight, any, Bitboard::from(shakmaty::Rank::First) & view.ours]
    }

    /// Describes each of `movable`, from the lowest square up.
    #[inline(always)]
    pub(crate) fn each_piece(&self, movable: Bitboard, mut visit: impl FnMut(Candidate<2>)) {
        let (view, last) = (&self.legal.view, self.context.trail[0]);
        let last_square = self.last_square();
        let harried = match last.role {
            0 => Bitboard::EMPTY,
            1 => shakmaty::attacks::pawn_attacks(Color::Black, last_square),
            _ => self.reach[last_square as usize],
        };
        let just_moved = Bitboard::from(last_square) & view.theirs;
        let (prize, peril) = (self.worth(self.hanging & view.theirs), self.worth(self.hanging & view.ours));
        let in_check = usize::from(self.legal.checkers.any());
        let (threats, runs) = (self.threats(), self.runs(0));
        for from in movable {
            let (square, role, targets) = (from as usize, self.role(from), self.targets(from));
            let kind = usize::from(self.kind[square]);
            let safe = targets & !self.losing[role];
            let wins = self.worth((targets & self.prey[role] | safe) & view.theirs);
            let takes = meet(targets, view.theirs);
            let takes_last = meet(targets, just_moved);
            let retakes = takes_last * (1 + usize::from(last.captured));
            let checks = meet(targets, self.checks[role]) + meet(safe, self.checks[role]);
            let threatens = meet(safe, threats[role]);
            let hangs = usize::from(self.hanging.contains(from));
            let rows = [
                layout::PIECE_PLACE.index([kind, square]),
                layout::PIECE_CHANCES.index([role, wins, takes_last, checks, threatens, takes]),
            ];
            let pinned = usize::from(self.legal.pinned.contains(from));
            let facts = [
                layout::PIECE_HEAT.index([kind, self.heat[square].into()]),
                layout::PIECE_FREEDOM.index([kind, safe.count().min(7), in_check, pinned, takes]),
                layout::PIECE_STAKES.index([role, wins, prize, peril, hangs, retakes, checks]),
                layout::PIECE_NEAR_LAST.index([role, (last.role == 1).into(), offset(last_square, from)]),
                layout::PIECE_REPLY.index([
                    kind,
                    last.role.into(),
                    harried.contains(from).into(),
                    self.lingers(from),
                    retakes,
                ]),
            ];
            visit(Candidate::new(from, rows, facts, runs, role.min(1) * 64 + square));
        }
    }

    /// Describes each target of the piece on `from`, from the lowest square up.
    #[inline(always)]
    pub(crate) fn each_target(&self, from: Square, mut visit: impl FnMut(Candidate<3>)) {
        let (view, [last, own, _]) = (&self.legal.view, self.context.trail);
        let (role, last_square) = (self.role(from), self.last_square());
        let (piece, occupied) = (Role::ALL[role], view.occupied() ^ from);
        let (zone, lingers) = (king_attacks(self.their_king), self.lingers(from));
        let endangered = self.hanging & view.ours ^ self.hanging & from;
        let hangs = usize::from(self.hanging.contains(from));
        let runs = self.runs(1 + (role * 64 + from as usize) as u64);
        for to in self.targets(from) {
            let (square, sees) = (to as usize, reach(to, piece, occupied));
            let taken = self.worth(view.theirs & to);
            let loses = usize::from(self.losing[role].contains(to));
            let checks = usize::from(sees.contains(self.their_king));
            let threatened = sees & self.prey[role];
            let (right, up) = steps(from, to);
            let rows = [
                layout::TARGET_PLACE.index([role, loses, square]),
                layout::TARGET_EFFECT.index([role, taken, loses, checks, threatened.count().min(2)]),
                layout::TARGET_STEP.index([role, (right.clamp(-3, 3) + 3) as usize, (up.clamp(-3, 3) + 3) as usize]),
            ];
            let returns = lingers * usize::from(own.from == to as u8);
            let (guards, presses) = (meet(sees, endangered), (sees & zone).count().min(3));
            let touches = (sees & view.theirs).count().min(2);
            let facts = [
                layout::TARGET_PATH.index([role, from as usize, square]),
                layout::TARGET_HEAT.index([role, taken, hangs, self.heat[square].into()]),
                layout::TARGET_NEAR_LAST.index([role, last.captured.into(), offset(last_square, to)]),
                layout::TARGET_NEAR_KING.index([role, loses, offset(self.their_king, to)]),
                layout::TARGET_AIMS.index([role, self.worth(threatened), guards, presses, loses, returns, touches]),
            ];
            visit(Candidate::new(to, rows, facts, runs, square));
        }
    }
}
