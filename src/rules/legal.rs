//! The legal moves of ordinary chess from checks and pins, without listing them.

use shakmaty::attacks::{between, king_attacks, pawn_attacks, ray};
use shakmaty::{Bitboard, CastlingSide, Color, Move, Rank, Role, Square};

use super::view::{knight_jumps, sideways};
use super::{ChessPosition, LegalMoves, View, ViewMove, pawn_captures, reach};

pub(crate) struct Legal<'a> {
    pub(crate) position: &'a ChessPosition,
    pub(crate) view: &'a View,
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
    pub(crate) fn new(position: &'a ChessPosition) -> Self {
        let &ChessPosition { ref view, king, checkers, pinned, passed, .. } = position;
        let allowed = match checkers.first() {
            None => !view.ours,
            Some(_) if checkers.more_than_one() => Bitboard::EMPTY,
            Some(checker) => between(king, checker) | checkers,
        };
        let mut legal = Self { position, view, king, checkers, pinned, allowed, en_passant: Default::default() };
        // Most double steps pass no enemy pawn, so one branch on both conditions is easier to predict than one on each.
        let [left, right] = pawn_captures(view.all(Role::Pawn) & view.ours, true);
        if let Some(square) = (passed & (left | right)).first() {
            legal.allow_en_passant(square);
        }
        legal
    }

    #[inline(always)]
    fn allow_en_passant(&mut self, to: Square) {
        let lands = Bitboard::from(to);
        let taken = Bitboard(Bitboard::from(to).0 >> 8);
        for from in pawn_attacks(Color::Black, to) & self.view.all(Role::Pawn) & self.view.ours {
            let occupied = self.view.occupied() ^ from ^ taken | lands;
            if (self.attackers(self.king, occupied) & !taken).is_empty() {
                self.en_passant = (self.en_passant.0 | from, lands);
            }
        }
    }

    #[inline(always)]
    fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        self.view.theirs & super::reach::attackers_among(&self.view.roles, square, Color::Black, occupied)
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
        let mut rooks = Bitboard::EMPTY;
        // A rook is blocked unless it is the nearest piece on the king's rank.
        let nearest = super::sliders::along_rank(self.king, self.view.occupied());
        for rook in self.position.castling & self.view.ours & nearest {
            rooks.set(rook, self.may_castle(CastlingSide::from_king_side(self.king < rook), rook));
        }
        rooks
    }

    /// Whether a move of the real board is legal.
    pub(crate) fn allows(&self, played: Move) -> bool {
        let step @ ViewMove { role, from, to, promotion } = self.view.of_move(played);
        (self.view.ours & self.view.all(role)).contains(from)
            && self.targets(from, role).contains(to)
            && self.view.to_move(step) == played
            && promotion.is_some() == (role == Role::Pawn && to.rank() == Rank::Eighth)
    }

    #[inline(always)]
    fn may_castle(&self, side: CastlingSide, rook: Square) -> bool {
        let landings = Bitboard::from(side.king_to(Color::White)) | side.rook_to(Color::White);
        let path =
            between(self.king, side.king_to(Color::White)) | between(rook, side.rook_to(Color::White)) | landings;
        if (path & (self.view.occupied() ^ self.king ^ rook)).any() {
            return false;
        }
        let to = side.king_to(Color::White);
        // In Chess960 the rook may have been shielding the square where the king lands.
        let after = self.view.occupied() ^ self.king ^ rook | side.rook_to(Color::White);
        self.checkers.is_empty() && self.king_may_cross(between(self.king, to)) && self.attackers(to, after).is_empty()
    }

    #[inline(always)]
    fn king_may_cross(&self, squares: Bitboard) -> bool {
        for square in squares {
            if !self.king_is_safe_on(square) {
                return false;
            }
        }
        true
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

    /// Where a pawn may capture en passant.
    pub(crate) fn en_passant_square(&self) -> Bitboard {
        self.en_passant.1
    }

    /// Whether checks, pins or en passant bear on any move but the king's.
    #[inline(always)]
    pub(crate) fn is_restricted(&self) -> bool {
        (self.checkers | self.pinned | self.en_passant.0).any()
    }

    /// The pieces other than pawns with a square one step or jump away that none of ours is on.
    /// For the king, a rook that it may castle with counts too.
    #[inline(always)]
    pub(crate) fn unblocked(&self) -> Bitboard {
        let [_, knights, bishops, rooks, queens, kings] = self.view.roles;
        let free = !self.view.ours;
        let one = sideways(free);
        let diagonal = Bitboard(one << 8 | one >> 8) & (bishops | queens | kings);
        let straight = Bitboard(one | free.0 << 8 | free.0 >> 8) & (rooks | queens | kings);
        self.view.ours
            & (knight_jumps(free) & knights | diagonal | straight | Bitboard(sideways(self.position.castling)) & kings)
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
        self.view
    }

    #[inline(always)]
    fn movable(&self) -> Bitboard {
        let [pawns, .., kings] = self.view.roles;
        let mut movable = self.movable_pawns();
        let mut doubtful = self.view.ours & !(pawns | kings);
        if self.checkers.is_empty() {
            // An unpinned piece can move if a square that is one step or jump away is free.
            movable |= doubtful & !self.pinned & self.unblocked();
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
