//! The tactical facts of a position, and the inputs of the hidden layer.

use shakmaty::attacks::knight_attacks;
use shakmaty::{Bitboard, CastlingSide, Position, Square};

use super::context::Context;
use super::control::Control;
use super::layout::{self, STATES};
use crate::entropy::mix;
use crate::rules::{Legal, bishop_attacks, pawn_captures, rook_attacks};
use crate::simd::Kernel;

/// Up to this move number the model knows positions and opening names by heart.
const BOOK_MOVES: u32 = 12;
/// How many hashed contexts add a weight to each candidate.
pub(crate) const HASHED_CONTEXTS: usize = 5;

pub(crate) struct Features<'a> {
    pub(super) legal: &'a Legal<'a>,
    pub(super) context: &'a Context,
    pub(super) their_king: Square,
    /// What each piece but the pawns attacks.
    pub(super) reach: [Bitboard; 64],
    pub(super) their_attacks: Bitboard,
    /// For an occupied square: its side, role and state as one number.
    pub(super) kind: [u8; 64],
    /// How cheap their cheapest attacker is (0 to 4), plus 5 if they attack twice, 10 for each
    /// of our first two attackers, and 30 if one is a pawn.
    pub(super) attack_state: [u8; 64],
    /// Both sides' pieces that are attacked, and either undefended or worth more than an attacker.
    pub(super) hanging: Bitboard,
    /// By role: the squares where it would hang.
    pub(super) losing: [Bitboard; 6],
    /// By role: their pieces that are undefended or worth more.
    pub(super) prey: [Bitboard; 6],
    /// By role: the squares where it would give check.
    pub(super) checks: [Bitboard; 6],
    /// Hashes of what came before.
    hashed_contexts: [u64; HASHED_CONTEXTS],
}

impl<'a> Features<'a> {
    #[inline(always)]
    pub(crate) fn new(kernel: impl Kernel, legal: &'a Legal<'a>, context: &'a Context) -> Self {
        let view = &legal.view;
        let [pawns, knights, bishops, rooks, queens, kings] = view.roles;
        let occupied = view.occupied();
        let mut reach = [Bitboard::EMPTY; 64];
        let ours = Control::new(view, view.ours, true, occupied, &mut reach);
        // Their sliders see through our king, so that what they attack is where it may not go.
        let theirs = Control::new(view, view.theirs, false, occupied ^ legal.king, &mut reach);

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
        let their_king = (kings & view.theirs).first().unwrap_or(Square::A1);
        let [left, right] = pawn_captures(their_king.into(), false);
        let (diagonal, straight) = (bishop_attacks(their_king, occupied), rook_attacks(their_king, occupied));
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
            hashed_contexts: hashed_contexts(legal, context),
            their_attacks: theirs.any(),
        }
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

    /// The rows that add up to the hidden layer.
    #[inline(always)]
    pub(crate) fn each_input(&self, mut visit: impl FnMut(u32)) {
        let (position, view) = (self.legal.position, &self.legal.view);
        let [last, own, _] = self.context.trail;
        let hints = self.context.hints;
        let mut rights = 0;
        for color in [view.mover, !view.mover] {
            for side in CastlingSide::ALL {
                rights = rights * 2 + usize::from(position.castles().has(color, side));
            }
        }
        let mut balance = 0;
        for (pieces, pawns) in view.roles.into_iter().zip([1, 3, 3, 5, 9]) {
            balance += pawns * ((pieces & view.ours).count() as i32 - (pieces & view.theirs).count() as i32);
        }
        let black = usize::from(view.mover.is_black());
        let general = [
            layout::THEIR_MOVE.index([last.role.into(), last.captured.into(), last.to.into()]),
            layout::OUR_MOVE.index([own.role.into(), own.to.into()]),
            layout::MOVE_NUMBER.index([(position.fullmoves().get() as usize / 2).min(31)]),
            layout::RIGHTS.index([rights, black, self.legal.checkers.any().into()]),
            layout::SKILL.index([hints.skill[black].into()]),
            layout::SPEED.index([hints.speed.into()]),
            layout::BALANCE.index([(balance.clamp(-10, 10) + 10) as usize]),
        ];
        for row in general {
            visit(row);
        }
        for square in view.occupied() {
            visit(layout::PIECES.index([self.kind[square as usize].into(), square as usize]));
        }
    }

    /// The runs of hashed weights for choosing a piece, or a target for the piece on `from`.
    #[inline(always)]
    pub(crate) fn runs(&self, from: Option<Square>) -> [u32; HASHED_CONTEXTS] {
        let salt = from.map_or(0, |from| 1 + from as u64 + 64 * u64::from(self.kind[from as usize] / STATES as u8));
        let named = self.context.hints.opening != 0 && self.legal.position.fullmoves().get() <= BOOK_MOVES;
        let mut runs = [0; HASHED_CONTEXTS];
        for (index, (run, hash)) in runs.iter_mut().zip(self.hashed_contexts).enumerate() {
            *run = layout::hashed(
                if named && index == HASHED_CONTEXTS - 1 { layout::NAMED } else { layout::HASHED },
                mix(hash, salt),
            );
        }
        runs
    }
}

#[inline(always)]
fn hashed_contexts(legal: &Legal, context: &Context) -> [u64; HASHED_CONTEXTS] {
    let [last, own, earlier] = context.trail;
    let view = &legal.view;
    let number = legal.position.fullmoves().get();
    let black = u64::from(view.mover.is_black());
    let (place, plan) = if number <= BOOK_MOVES {
        (mix(mix(4 + black, view.ours.0), view.theirs.0), mix(mix(6 + black, context.hints.opening), number.into()))
    } else {
        (mix(mix(8, legal.king as u64), view.occupied().count() as u64 / 8), mix(9, earlier.key()))
    };
    let after_last = mix(1, last.key());
    [after_last, mix(2, own.key()), mix(after_last, own.key()), place, plan]
}
