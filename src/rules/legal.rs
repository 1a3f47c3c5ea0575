//! The legal moves of ordinary chess from checks and pins, without listing them.

use shakmaty::attacks::{between, king_attacks, knight_attacks, pawn_attacks, ray};
use shakmaty::{Bitboard, CastlingSide, Chess, Color, Position, Rank, Role, Square};

use super::sliders::open_lines;
use super::view::{knight_jumps, sideways};
use super::{LegalMoves, View, bishop_attacks, pawn_captures, reach, rook_attacks};

pub(crate) struct Legal<'a> {
    pub(crate) position: &'a Chess,
    pub(crate) view: View,
    pub(crate) king: Square,
    pub(crate) checkers: Bitboard,
    pub(crate) pinned: Bitboard,
    /// Where a piece other than the king may land: not on a friend, and so as to end a check.
    allowed: Bitboard,
    /// The pawns that may capture en passant, and the square where they would land.
    en_passant: (Bitboard, Bitboard),
}

impl<'a> Legal<'a> {
    #[inline(always)]
    pub(crate) fn new(position: &'a Chess) -> Self {
        let view = View::new(position.board(), position.turn());
        let [pawns, knights, bishops, rooks, queens, kings] = view.roles;
        // Ordinary chess has no position without a king.
        let king = (kings & view.ours).first().unwrap_or(Square::A1);
        let mut checkers = view.theirs & (knight_attacks(king) & knights | pawn_attacks(Color::White, king) & pawns);
        let mut pinned = Bitboard::EMPTY;
        let [diagonal, straight] = open_lines(king);
        for slider in (diagonal & (bishops | queens) | straight & (rooks | queens)) & view.theirs {
            let shield = between(king, slider) & view.occupied();
            checkers |= Bitboard(u64::from(shield.is_empty()) << slider as u32);
            pinned |= if shield.more_than_one() { Bitboard::EMPTY } else { shield & view.ours };
        }
        let allowed = match checkers.first() {
            None => !view.ours,
            Some(_) if checkers.more_than_one() => Bitboard::EMPTY,
            Some(checker) => between(king, checker) | checkers,
        };
        let mut legal = Self { position, view, king, checkers, pinned, allowed, en_passant: Default::default() };
        // Most double steps pass no pawn, so one test of both things is easier to predict than two.
        let passed = Bitboard(position.maybe_ep_square().map_or(0, |square| 1 << view.mirror(square) as u32));
        let [left, right] = pawn_captures(pawns & view.ours, true);
        if let Some(square) = (passed & (left | right)).first() {
            legal.allow_en_passant(square);
        }
        legal
    }

    #[inline(always)]
    fn allow_en_passant(&mut self, to: Square) {
        let (lands, taken) = (Bitboard::from(to), Bitboard(Bitboard::from(to).0 >> 8));
        for from in pawn_attacks(Color::Black, to) & self.view.all(Role::Pawn) & self.view.ours {
            let occupied = self.view.occupied() ^ from ^ taken | lands;
            if (self.attackers(self.king, occupied) & !taken).is_empty() {
                self.en_passant = (self.en_passant.0 | from, lands);
            }
        }
    }

    #[inline(always)]
    fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        let [pawns, knights, bishops, rooks, queens, kings] = self.view.roles;
        self.view.theirs
            & (pawn_attacks(Color::White, square) & pawns
                | knight_attacks(square) & knights
                | bishop_attacks(square, occupied) & (bishops | queens)
                | rook_attacks(square, occupied) & (rooks | queens)
                | king_attacks(square) & kings)
    }

    #[inline(always)]
    fn king_is_safe_on(&self, square: Square) -> bool {
        self.attackers(square, self.view.occupied() ^ self.king).is_empty()
    }

    /// Whether there is no legal move. A king in check can mostly step aside, so that is tried first.
    pub(crate) fn is_stuck(&self) -> bool {
        !self.king_can_step() && self.movable().is_empty()
    }

    #[inline(always)]
    fn king_can_step(&self) -> bool {
        for to in king_attacks(self.king) & !self.view.ours {
            if self.king_is_safe_on(to) {
                return true;
            }
        }
        false
    }

    /// The rooks that the king may castle with.
    #[inline(always)]
    pub(crate) fn castling(&self) -> Bitboard {
        let (castles, mover) = (self.position.castles(), self.view.mover);
        let mut rooks = Bitboard::EMPTY;
        for side in CastlingSide::ALL {
            if let Some(rook) = castles.rook(mover, side)
                && (castles.path(mover, side) & self.position.board().occupied()).is_empty()
                && self.may_castle(side, self.view.mirror(rook))
            {
                rooks.add(self.view.mirror(rook));
            }
        }
        rooks
    }

    fn may_castle(&self, side: CastlingSide, rook: Square) -> bool {
        let to = side.king_to(Color::White);
        // In Chess960 the rook may have been shielding the square where the king lands.
        let after = self.view.occupied() ^ self.king ^ rook | side.rook_to(Color::White);
        self.checkers.is_empty()
            && between(self.king, to).into_iter().all(|square| self.king_is_safe_on(square))
            && self.attackers(to, after).is_empty()
    }

    /// Narrows the squares that a piece other than the king reaches to the legal ones.
    #[inline(always)]
    pub(crate) fn narrow(&self, from: Square, reach: Bitboard) -> Bitboard {
        let line = if self.pinned.contains(from) { ray(self.king, from) } else { Bitboard::FULL };
        reach & self.allowed & line
    }

    #[inline(always)]
    pub(crate) fn pawn_targets(&self, from: Square) -> Bitboard {
        let empty = !self.view.occupied().0;
        let one = (Bitboard::from(from).0 << 8) & empty;
        let two = ((one & Bitboard::from(Rank::Third).0) << 8) & empty;
        let steps = Bitboard(one | two) | pawn_attacks(Color::White, from) & self.view.theirs;
        let (pawns, lands) = self.en_passant;
        self.narrow(from, steps) | if pawns.contains(from) { lands } else { Bitboard::EMPTY }
    }

    /// The pawns that have a legal move.
    #[inline(always)]
    pub(crate) fn movable_pawns(&self) -> Bitboard {
        let pawns = self.view.all(Role::Pawn) & self.view.ours;
        let empty = !self.view.occupied().0;
        let open = empty & self.allowed.0;
        let steps = open | ((open & Bitboard::from(Rank::Fourth).0) >> 8) & empty;
        let [left, right] = pawn_captures(self.view.theirs & self.allowed, false);
        let mut movable = pawns & !self.pinned & (Bitboard(steps >> 8) | left | right) | self.en_passant.0;
        for from in pawns & self.pinned {
            movable.set(from, self.pawn_targets(from).any());
        }
        movable
    }
}

impl LegalMoves for Legal<'_> {
    #[inline(always)]
    fn view(&self) -> &View {
        &self.view
    }

    #[inline(always)]
    fn movable(&self) -> Bitboard {
        let [pawns, knights, bishops, rooks, queens, kings] = self.view.roles;
        let free = !self.view.ours;
        let mut movable = self.movable_pawns();
        let mut doubtful = self.view.ours & !(pawns | kings);
        if self.checkers.is_empty() {
            // An unpinned piece can move if a square that is one step or jump away is free.
            let (one, jumps) = (sideways(free), knight_jumps(free) & knights);
            let diagonal = Bitboard(one << 8 | one >> 8) & (bishops | queens);
            let straight = Bitboard(one | free.0 << 8 | free.0 >> 8) & (rooks | queens);
            movable |= doubtful & !self.pinned & (jumps | diagonal | straight);
            doubtful &= self.pinned;
        }
        for from in doubtful {
            movable.set(from, self.view.role_at(from).is_some_and(|role| self.targets(from, role).any()));
        }
        if self.king_can_step() || self.castling().any() { movable | self.king } else { movable }
    }

    #[inline(always)]
    fn targets(&self, from: Square, role: Role) -> Bitboard {
        match role {
            Role::Pawn => self.pawn_targets(from),
            Role::King => {
                let mut targets = self.castling();
                for to in king_attacks(from) & !self.view.ours {
                    targets |= Bitboard(u64::from(self.king_is_safe_on(to)) << to as u32);
                }
                targets
            }
            _ => self.narrow(from, reach(from, role, self.view.occupied())),
        }
    }
}
