//! The tactical facts of a position, and the inputs of the hidden layer.

use shakmaty::attacks::{knight_attacks, pawn_attacks};
use shakmaty::{Bitboard, Color, Rank, Square};

use super::context::Context;
use super::control::Control;
use super::hashed::{HASHED_CONTEXTS, HashedContexts};
use super::layout::{self, STATES};
use crate::codec::adaptive::simd::Kernel;
use crate::rules::{Legal, bishop_attacks, lowest, pawn_captures, rook_attacks};

pub(crate) struct Features<'a> {
    pub(super) legal: &'a Legal<'a>,
    pub(super) context: &'a Context,
    pub(super) their_king: Square,
    /// Our pieces' legal targets, and what each of theirs but the pawns attacks.
    pub(super) reach: &'a [Bitboard; 64],
    /// Our pieces that have a legal move.
    pub(crate) movable: Bitboard,
    /// For an occupied square: its side, role and state as one number.
    pub(super) kind: [u8; 64],
    /// How cheap their cheapest attacker is (0 to 4), plus 5 if they attack twice, 10 for each
    /// of our first two attackers, and 30 if one is a pawn.
    pub(super) attack_state: [u8; 64],
    /// Both sides' pieces that are attacked, and either undefended or worth more than an attacker.
    pub(super) hanging: Bitboard,
    /// By role: the squares where our piece of that role would hang.
    pub(super) losing: [Bitboard; 6],
    /// By role: their pieces that are undefended, or worth more than that role.
    pub(super) prey: [Bitboard; 6],
    /// By role: the squares where our piece of that role would give check.
    pub(super) checks: [Bitboard; 6],
    pub(super) hashed: &'a HashedContexts,
}

impl<'a> Features<'a> {
    #[inline(always)]
    pub(crate) fn new(
        kernel: impl Kernel,
        legal: &'a Legal<'a>,
        context: &'a Context,
        hashed: &'a HashedContexts,
        reach: &'a mut [Bitboard; 64],
    ) -> Self {
        let view = legal.view;
        let [pawns, knights, bishops, rooks, queens, kings] = view.roles;
        let occupied = view.occupied();
        let mut movable = Bitboard::EMPTY;
        let ours = Control::new(
            view,
            view.ours,
            true,
            occupied,
            #[inline(always)]
            |from, attacks| {
                reach[from as usize] = attacks & !view.ours;
                movable |= Bitboard(u64::from(reach[from as usize].any()) << from as u32);
            },
        );
        // Their sliders see through our king, so that what they attack is where it may not go.
        let theirs = Control::new(
            view,
            view.theirs,
            false,
            occupied ^ legal.king,
            #[inline(always)]
            |from, attacks| reach[from as usize] = attacks,
        );
        let movable = legal_targets(legal, theirs.any(), movable, reach);

        let defended = view.ours & ours.any() | view.theirs & theirs.any();
        let attacked = view.ours & theirs.any() | view.theirs & ours.any();
        let outranked = view.ours & theirs.outranked(view) | view.theirs & ours.outranked(view);
        let step = STATES as u8;
        let kind = kernel.expand([
            ((knights | rooks | kings).0, step),
            ((bishops | rooks).0, 2 * step),
            ((queens | kings).0, 4 * step),
            (view.theirs.0, 6 * step),
            (defended.0, 1),
            (attacked.0, 2),
            (outranked.0, 2),
        ]);
        let attack_state = kernel.expand([
            (theirs.by[0].0, 1),
            (theirs.by[1].0, 1),
            (theirs.by[2].0, 1),
            (theirs.any().0, 1),
            (theirs.twice.0, 5),
            (ours.any().0, 10),
            (ours.twice.0, 10),
            (ours.by[0].0, 30),
        ]);

        // A piece that moves no longer guards its target, but a pawn that steps never did.
        let unguarded = theirs.any() & !ours.twice;
        let for_pawn = unguarded & view.theirs | theirs.any() & !ours.any();
        let for_minor = unguarded | theirs.by[0];
        let loose = view.theirs & !defended & !kings;
        let above_minor = loose | view.theirs & (rooks | queens);
        let their_king = lowest(kings & view.theirs);
        let [left, right] = pawn_captures(their_king.into(), false);
        let diagonal = bishop_attacks(their_king, occupied);
        let straight = rook_attacks(their_king, occupied);
        Self {
            legal,
            context,
            their_king,
            reach,
            kind,
            attack_state,
            hanging: outranked | attacked & !defended,
            losing: [
                for_pawn,
                for_minor,
                for_minor,
                unguarded | theirs.by[1],
                unguarded | theirs.by[2],
                Bitboard::EMPTY,
            ],
            prey: [
                loose | view.theirs & !(pawns | kings),
                above_minor,
                above_minor,
                loose | view.theirs & queens,
                loose,
                loose,
            ],
            checks: [
                left | right,
                knight_attacks(their_king),
                diagonal,
                straight,
                diagonal | straight,
                Bitboard::EMPTY,
            ],
            hashed,
            movable,
        }
    }

    /// Two sets: the square where our last move ended, and the same square again if the other side's last move undid
    /// its move before. Otherwise the second set is empty.
    #[inline(always)]
    pub(super) fn lingering(&self) -> [Bitboard; 2] {
        let [last, own, earlier] = self.context.trail;
        let here = u64::from(own.role != 0) << (own.to % 64);
        [Bitboard(here), Bitboard(here * u64::from((last.to == earlier.from) & (last.from == earlier.to)))]
    }

    /// The worth of the best piece on `squares`: 0 for none, then pawn, minor piece, rook, queen.
    #[inline(always)]
    pub(super) fn worth(&self, squares: Bitboard) -> usize {
        let [pawns, _, _, rooks, queens, kings] = self.legal.view.roles;
        let pieces = squares & self.legal.view.occupied() & !kings;
        let any = |class: Bitboard| usize::from((pieces & class).any());
        any(pieces) + any(!pawns) + any(rooks | queens) + any(queens)
    }

    /// Where their last move ended.
    #[inline(always)]
    pub(super) fn last_square(&self) -> Square {
        Square::new(u32::from(self.context.trail[0].to & 63) ^ 56)
    }

    /// Calls `visit` with each input row that is added into the hidden layer.
    #[inline(always)]
    pub(crate) fn each_input(&self, mut visit: impl FnMut(usize)) {
        let position = self.legal.position;
        let view = &self.legal.view;
        let [last, own, _] = self.context.trail;
        let hints = self.context.hints;
        let rights = position.rights();
        let balance = view.material(view.ours) - view.material(view.theirs);
        let black = usize::from(view.mover.is_black());
        let general = [
            layout::THEIR_MOVE.start([last.role.into(), last.captured.into(), last.to.into()]),
            layout::OUR_MOVE.start([own.role.into(), own.to.into()]),
            layout::MOVE_NUMBER.start([(position.fullmoves as usize / 2).min(31)]),
            layout::RIGHTS.start([rights, black, self.legal.checkers.any().into()]),
            layout::SKILL.start([hints.skill[black].into()]),
            layout::SPEED.start([hints.speed.into()]),
            layout::BALANCE.start([(balance.clamp(-10, 10) + 10) as usize]),
        ];
        for row in general {
            visit(row);
        }
        for square in view.occupied() {
            visit(layout::PIECES.start([usize::from(self.kind[square as usize] & 127), square as usize]));
        }
    }

    /// The runs of hashed weights for the targets of the piece on `from`.
    #[inline(always)]
    pub(super) fn target_runs(&self, from: Square) -> [usize; HASHED_CONTEXTS] {
        self.hashed.runs(1 + from as u64 + 64 * u64::from(self.kind[from as usize] / STATES as u8))
    }
}

/// Narrows what our pieces reach to their legal targets, and gives those that have any.
#[inline(always)]
fn legal_targets(
    legal: &Legal,
    their_attacks: Bitboard,
    mut movable: Bitboard,
    reach: &mut [Bitboard; 64],
) -> Bitboard {
    let pawns = legal.movable_pawns();
    if legal.is_restricted() {
        for from in movable & !Bitboard::from(legal.king) {
            reach[from as usize] = legal.narrow(from, reach[from as usize]);
            movable.set(from, reach[from as usize].any());
        }
        for from in pawns {
            reach[from as usize] = legal.pawn_targets(from);
        }
    } else {
        let empty = !legal.view.occupied().0;
        let two_steps = (empty & empty << 8) & Bitboard::from(Rank::Fourth).0;
        for from in pawns {
            let pawn = Bitboard::from(from).0;
            reach[from as usize] = Bitboard(pawn << 8 & empty | pawn << 16 & two_steps)
                | pawn_attacks(Color::White, from) & legal.view.theirs;
        }
    }
    let king = &mut reach[legal.king as usize];
    *king = *king & !their_attacks | legal.castling();
    movable & !Bitboard::from(legal.king) | pawns | Bitboard(u64::from(king.any()) << legal.king as u32)
}
