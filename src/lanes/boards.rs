//! The boards of many games side by side, an array for each part, so that one vector instruction serves several games.
//!
//! Each board is as its mover sees it, with the mover's pawns going up. Nothing here lists legal moves or looks at
//! pins: a move is played first, and found to be illegal if it has left its king in check.
//!
//! The classes into which pieces and targets are sorted here are part of the columnar codec's format, and are frozen
//! with it.

use super::kernel::{FILE_A, FILE_H, Kernel, up};
use super::step::{
    CAPTURED, CASTLES, CHECKS, EN_PASSANT, FROM, ILLEGAL, NAMES_FILE, NAMES_RANK, PROMOTION, ROLE, TAKES,
};
use crate::rules::{ChessPosition, View};
use shakmaty::{Bitboard, CastlingMode, Color};

pub(crate) const LANES: usize = 64;
/// How many lanes the widest vector holds. Loops over lanes are rounded up to a multiple of it.
const WIDEST: usize = 8;
const RANK_1: u64 = 0xff;
const RANK_8: u64 = RANK_1 << 56;
/// XOR with this flips the origin and the target of a step vertically.
const MIRROR: u64 = 56 | 56 << FROM;

type Lanes = [u64; LANES];

macro_rules! boards {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[repr(align(64))]
        pub(crate) struct Boards {
            $($(#[$doc])* pub(crate) $name: Lanes,)*
            /// The options of the next choice, by class.
            pub(crate) classes: [Lanes; 4],
        }

        impl Boards {
            pub(crate) fn new() -> Self {
                Self { $($name: [0; LANES],)* classes: [[0; LANES]; 4] }
            }

            pub(crate) fn copy_lane(&mut self, from: usize, to: usize) {
                $(self.$name[to] = self.$name[from];)*
                self.classes.iter_mut().for_each(|class| class[to] = class[from]);
            }
        }
    };
}

boards! {
    ours,
    theirs,
    pawns,
    knights,
    /// Bishops and queens, and in `straight` rooks and queens. A piece in none of the four sets of roles is a king.
    diagonal,
    straight,
    /// The rooks that may castle, and the square that a pawn has just passed.
    castling,
    passed,
    halfmoves,
    /// 0 if White is to move, and otherwise [`MIRROR`].
    mirror,
    /// The squares of the move in hand. A game that is about to start has neither.
    origin,
    target,
    /// The square, from 0 to 63, of the piece that is to move, and once its target is chosen that of the target. 64
    /// stands for no square.
    square,
    /// All ones, unless the game is about to start.
    is_playing,
    /// When SAN is being checked, the next word as `Step::parse` gives it.
    word,
    /// What a [`Step`](super::step::Step) says of the move in hand, so far.
    step,
    /// The mover's pieces other than pawns that are attacked by a pawn or by the piece that has just moved, and a king
    /// in check.
    attacked,
    /// All ones if the piece in hand takes the one that has just moved.
    takes_last,
    /// The targets that would make the move in hand castling or a promotion.
    special,
    /// Of the choice in hand: its context, its entry in a table of codes, the options of the chosen class, and the
    /// index among them.
    context,
    entry,
    options,
    index,
    /// If the chosen class has more options than this, the symbol is shared, and plain bits follow its code.
    most,
    /// In a decoder, the next bits from the top down, with a 1 at the bottom whose shift counts the bits used. In an
    /// encoder, the bits of the move in hand below a leading 1.
    window,
}

/// All ones if `holds`, and otherwise 0.
#[inline(always)]
pub(crate) fn mask(holds: bool) -> u64 {
    u64::from(holds).wrapping_neg()
}

/// All ones if the two sets intersect, and otherwise 0.
#[inline(always)]
pub(crate) fn meets(one: u64, other: u64) -> u64 {
    mask(one & other != 0)
}

#[inline(always)]
fn beside(set: u64) -> u64 {
    (set & !FILE_A) >> 1 | (set & !FILE_H) << 1
}

#[inline(always)]
fn jumps(set: u64) -> u64 {
    let one = beside(set);
    let two = (set & !(FILE_A * 3)) >> 2 | (set & !(FILE_A * 0xc0)) << 2;
    one << 16 | one >> 16 | two << 8 | two >> 8
}

#[inline(always)]
fn around(set: u64) -> u64 {
    let row = beside(set) | set;
    beside(set) | row << 8 | row >> 8
}

/// The role on a square, from whether it is in each set: 1 for a pawn to 6 for a king.
#[inline(always)]
fn role([is_pawn, is_knight, is_diagonal, is_straight]: [u64; 4]) -> u64 {
    6 ^ (is_pawn & 7) ^ (is_knight & 4) ^ (is_diagonal & 5) ^ (is_straight & 2) ^ (is_diagonal & is_straight & 4)
}

/// The first `lanes` lanes, rounded up to whole vectors.
#[inline(always)]
pub(crate) fn rounded(lanes: usize) -> std::ops::Range<usize> {
    0..lanes.div_ceil(WIDEST).min(LANES / WIDEST) * WIDEST
}

impl Boards {
    #[inline(always)]
    fn sets(&self, lane: usize) -> [u64; 4] {
        [self.pawns[lane], self.knights[lane], self.diagonal[lane], self.straight[lane]]
    }

    /// Sets a lane up so that [`Self::play`] arrives at `start`.
    pub(crate) fn load(&mut self, lane: usize, start: &ChessPosition) {
        let view = &start.view;
        let flip = |set: Bitboard| set.0.swap_bytes();
        let [pawns, knights, bishops, rooks, queens, _] = view.roles;
        self.ours[lane] = flip(view.theirs);
        self.theirs[lane] = flip(view.ours);
        self.pawns[lane] = flip(pawns);
        self.knights[lane] = flip(knights);
        self.diagonal[lane] = flip(bishops | queens);
        self.straight[lane] = flip(rooks | queens);
        self.castling[lane] = flip(start.castling);
        self.passed[lane] = flip(start.passed);
        self.halfmoves[lane] = u64::from(start.halfmoves).wrapping_sub(1);
        self.mirror[lane] = view.mover.fold_wb(MIRROR, 0);
        self.origin[lane] = 0;
        self.target[lane] = 0;
        self.square[lane] = 64;
        self.is_playing[lane] = 0;
        self.window[lane] = 1;
        // Until its game starts the lane has no options, and context 0 reads and writes no bits.
        (self.classes[0][lane], self.context[lane]) = (0, 0);
    }

    #[inline(always)]
    pub(crate) fn view(&self, lane: usize) -> View {
        let [pawns, knights, diagonal, straight] = self.sets(lane);
        let ours = self.ours[lane];
        let theirs = self.theirs[lane];
        let kings = (ours | theirs) & !(pawns | knights | diagonal | straight);
        let roles =
            [pawns, knights, diagonal & !straight, straight & !diagonal, diagonal & straight, kings].map(Bitboard);
        View { mover: Color::from_white(self.mirror[lane] == 0), ours: Bitboard(ours), theirs: Bitboard(theirs), roles }
    }

    #[inline(always)]
    pub(crate) fn position(&self, lane: usize, fullmoves: u32, mode: CastlingMode) -> ChessPosition {
        let counters = [self.halfmoves[lane].min(u32::MAX.into()) as u32, fullmoves];
        ChessPosition::of_parts(
            self.view(lane),
            Bitboard(self.castling[lane]),
            Bitboard(self.passed[lane]),
            counters,
            mode,
        )
    }

    /// Plays each lane's move, and turns the board round.
    #[inline(always)]
    pub(crate) fn play(&mut self, lanes: usize) {
        for lane in rounded(lanes) {
            let origin = self.origin[lane];
            let target = self.target[lane];
            let sets = self.sets(lane);
            let moves =
                [meets(sets[0], origin), meets(sets[1], origin), meets(sets[2], origin), meets(sets[3], origin)];
            let en_passant = moves[0] & target & self.passed[lane];
            let taken = (target | en_passant >> 8) & self.theirs[lane];
            let stays = !(origin | taken);
            let takes = mask(taken != 0);
            let captured =
                role([meets(sets[0], taken), meets(sets[1], taken), meets(sets[2], taken), meets(sets[3], taken)]);
            // Bits that name no option leave a lane without a target.
            let flags = mask(en_passant != 0) & u64::from(EN_PASSANT) | mask(target == 0) & u64::from(ILLEGAL);
            self.step[lane] =
                self.step[lane] ^ (self.square[lane] % 64) | takes & (captured << CAPTURED | u64::from(TAKES)) | flags;
            let after = |kind: usize| (sets[kind] & stays | target & moves[kind]).swap_bytes();
            self.pawns[lane] = after(0);
            self.knights[lane] = after(1);
            self.diagonal[lane] = after(2);
            self.straight[lane] = after(3);
            (self.ours[lane], self.theirs[lane]) =
                ((self.theirs[lane] & stays).swap_bytes(), (self.ours[lane] & stays | target).swap_bytes());
            let king_moves = mask(origin & !(sets[0] | sets[1] | sets[2] | sets[3]) != 0);
            self.castling[lane] = (self.castling[lane] & stays & !(king_moves & RANK_1)).swap_bytes();
            self.passed[lane] =
                (moves[0] & origin << 8 & target >> 8 | self.passed[lane] & mask(origin == 0)).swap_bytes();
            let resets = moves[0] | takes | mask(self.step[lane] & 7 << PROMOTION != 0);
            self.halfmoves[lane] = self.halfmoves[lane].wrapping_add(1) & !(resets & mask(origin != 0));
            self.origin[lane] = origin.swap_bytes();
            self.target[lane] = target.swap_bytes();
            self.mirror[lane] ^= MIRROR;
            self.square[lane] ^= 56;
            self.is_playing[lane] = u64::MAX;
        }
    }

    /// Sorts the mover's pieces into their classes, and gives the last step its marks.
    #[inline(always)]
    pub(crate) fn survey(&mut self, kernel: impl Kernel, lanes: usize, context: impl Fn(u64, [u64; 4]) -> u64) {
        for lane in rounded(lanes) {
            let [pawns, knights, diagonal, straight] = self.sets(lane);
            let ours = self.ours[lane];
            let theirs = self.theirs[lane];
            let last = self.target[lane];
            let step = self.step[lane];
            let occupied = ours | theirs;
            let king = ours & !(pawns | knights | diagonal | straight);
            let [to_diagonal, to_straight] = kernel.rays(king.trailing_zeros().into(), occupied);
            let by_pawns = beside(theirs & pawns) >> 8;
            let checks = mask(
                theirs & (to_diagonal & diagonal | to_straight & straight | jumps(king) & knights) | by_pawns & king
                    != 0,
            );
            // The square that the last move left still blocks, so that the rays also find the like pieces from which
            // SAN must tell the moved one apart.
            let [diagonals, straights] = kernel.rays(self.square[lane], occupied | self.origin[lane]);
            let leaps = jumps(last);
            let takers = ours
                & (diagonals & diagonal
                    | straights & straight
                    | leaps & knights
                    | beside(last) >> 8 & pawns
                    | around(last) & king);
            let is_knight = meets(last, knights);
            let is_diagonal = meets(last, diagonal);
            let is_straight = meets(last, straight);
            let attacks = leaps & is_knight | diagonals & is_diagonal | straights & is_straight;
            let alike = theirs & !(knights ^ is_knight | diagonal ^ is_diagonal | straight ^ is_straight);
            let is_pawn = mask(step & 7 << ROLE == 1 << ROLE);
            let rivals = attacks & alike & !is_pawn & mask(step & u64::from(CASTLES) == 0);
            let from = (step ^ self.mirror[lane]) >> FROM;
            let on_file = meets(rivals, FILE_A << (from & 7));
            let on_rank = meets(rivals, RANK_1 << (from & 56));
            let takes = mask(step & u64::from(TAKES) != 0);
            let names_file = mask(rivals != 0) & (!on_file | on_rank) | is_pawn & takes;
            self.step[lane] = step
                | names_file & u64::from(NAMES_FILE)
                | on_file & u64::from(NAMES_RANK)
                | checks & u64::from(CHECKS);
            let officers = ours & !pawns;
            let prey = theirs | self.passed[lane];
            let attacked = officers & (attacks | by_pawns | king & checks);
            let classes = [takers, attacked, officers & !attacked, ours & pawns & (!occupied | beside(prey)) >> 8];
            (self.classes[0][lane], self.classes[1][lane], self.classes[2][lane], self.classes[3][lane]) =
                classes.into();
            self.attacked[lane] = attacked;
            self.context[lane] = context(takes & mask(last != 0) & 2 | checks & 1, classes);
        }
    }

    /// Marks the last step as illegal where it has left its own king in check.
    #[inline(always)]
    pub(crate) fn check_kings(&mut self, kernel: impl Kernel, lanes: usize) {
        for lane in rounded(lanes) {
            let [pawns, knights, diagonal, straight] = self.sets(lane);
            let ours = self.ours[lane];
            let theirs = self.theirs[lane];
            let kings = !(pawns | knights | diagonal | straight);
            let king = theirs & kings;
            let [diagonals, straights] = kernel.rays((theirs & kings).trailing_zeros().into(), ours | theirs);
            let attackers = diagonals & diagonal
                | straights & straight
                | jumps(king) & knights
                | beside(king) >> 8 & pawns
                | around(king) & kings;
            self.step[lane] |= meets(attackers, ours) & u64::from(ILLEGAL);
        }
    }

    /// The square that a lane's word goes to, on its mover's board.
    #[inline(always)]
    pub(crate) fn named_target(&self, lane: usize) -> u64 {
        1 << ((self.word[lane] ^ self.mirror[lane]) % 64)
    }

    /// Makes each lane's origin the pieces that fit its word, whether or not their move is legal. For castling that is
    /// the king.
    #[inline(always)]
    pub(crate) fn resolve(&mut self, kernel: impl Kernel, lanes: usize) {
        for lane in rounded(lanes) {
            let sets = self.sets(lane);
            let ours = self.ours[lane];
            let word = self.word[lane] ^ self.mirror[lane];
            let occupied = ours | self.theirs[lane];
            let has = |flag: u32| meets(word, flag.into());
            let target = up(1, word % 64);
            let [diagonals, straights] = kernel.rays(word % 64, occupied);
            let is = |role: u64| mask(word & 7 << ROLE == role << ROLE);
            // A pawn that names no file stays on its own.
            let file = FILE_A << (word >> FROM & has(NAMES_FILE) & 7 | word & !has(NAMES_FILE) & 7);
            let pushed = (target | (target >> 8 & !occupied)) >> 8;
            let fitting = is(1) & sets[0] & file & (pushed | beside(target) >> 8)
                | is(2) & sets[1] & jumps(target)
                | is(3) & sets[2] & !sets[3] & diagonals
                | is(4) & sets[3] & !sets[2] & straights
                | is(5) & sets[2] & sets[3] & (diagonals | straights)
                | is(6) & !(sets[0] | sets[1] | sets[2] | sets[3]);
            let named = (file | !has(NAMES_FILE)) & (RANK_1 << (word >> FROM & 56) | !has(NAMES_RANK));
            // Only castling may go to a square of the mover's own.
            self.origin[lane] = ours & fitting & named & (has(CASTLES) | !meets(target, ours)) & self.is_playing[lane];
        }
    }

    /// All ones if a lane's word captures the piece that has just moved, with the piece that is its origin.
    #[inline(always)]
    pub(crate) fn word_takes_last(&self, lane: usize) -> u64 {
        let aims_at_last = meets(self.named_target(lane), self.target[lane]) & !meets(self.word[lane], CASTLES.into());
        aims_at_last & meets(self.origin[lane], self.classes[0][lane])
    }

    /// The target of a lane's word, whether or not its piece can go there.
    #[inline(always)]
    pub(crate) fn word_target(&self, lane: usize) -> u64 {
        let word = self.word[lane];
        // Castling is the king going to its rook, and the lowest bit of its word says on which side.
        let rook = self.castling[lane] & self.ours[lane] & (self.origin[lane].wrapping_sub(1) ^ meets(word, 1));
        let castles = meets(word, CASTLES.into());
        castles & rook | !castles & self.named_target(lane)
    }

    #[inline(always)]
    pub(super) fn find_recaptures(&mut self, lanes: usize) {
        for lane in rounded(lanes) {
            self.takes_last[lane] = self.word_takes_last(lane);
        }
    }

    /// Makes each lane's target that of its word, or none if its piece cannot go there.
    #[inline(always)]
    pub(super) fn find_targets(&mut self, lanes: usize) {
        for lane in rounded(lanes) {
            let reachable = self.classes[0][lane] | self.classes[1][lane] | self.classes[2][lane];
            self.target[lane] = self.word_target(lane) & reachable;
        }
    }

    #[inline(always)]
    pub(crate) fn set_origin(&mut self, lane: usize, origin: u64) {
        self.origin[lane] = origin;
        self.square[lane] = origin.trailing_zeros().into();
    }

    /// Sorts the targets of each lane's piece into their classes, and starts its step.
    #[inline(always)]
    pub(crate) fn aim(&mut self, kernel: impl Kernel, lanes: usize, context: impl Fn(u64, [u64; 3]) -> u64) {
        for lane in rounded(lanes) {
            let sets = self.sets(lane);
            let origin = self.origin[lane];
            let last = self.target[lane];
            let theirs = self.theirs[lane];
            let is = [meets(sets[0], origin), meets(sets[1], origin), meets(sets[2], origin), meets(sets[3], origin)];
            let is_king = !(is[0] | is[1] | is[2] | is[3]);
            let empty = !(self.ours[lane] | theirs);
            let [diagonals, straights] = kernel.rays(self.square[lane], !empty);
            let reach = jumps(origin) & is[1] | diagonals & is[2] | straights & is[3] | around(origin) & is_king;
            let ahead = origin << 8 & empty & is[0];
            let quiet = (reach | ahead | (ahead & RANK_1 << 16) << 8) & empty
                | straights & self.castling[lane] & self.ours[lane] & is_king;
            let captures = reach & theirs | beside(origin) << 8 & (theirs | self.passed[lane]) & is[0];
            // Forged bits can choose the class of those that take the last piece, but none of them.
            let can_take_last = meets(origin, self.classes[0][lane]);
            let takes_last = self.takes_last[lane] & can_take_last;
            let guarded = beside(theirs & sets[0]) >> 8;
            let captures = captures & !(last & can_take_last);
            let classes = [
                last & takes_last | captures & !takes_last,
                quiet & guarded & !takes_last,
                quiet & !guarded & !takes_last,
            ];
            (self.classes[0][lane], self.classes[1][lane], self.classes[2][lane]) = classes.into();
            self.context[lane] =
                context(role(is).wrapping_sub(1) << 1 | meets(origin, self.attacked[lane]) & 1, classes);
            self.step[lane] = role(is) << ROLE | (self.square[lane] % 64) << FROM ^ self.mirror[lane];
            self.special[lane] = self.ours[lane] | RANK_8 & is[0];
        }
    }

    /// Sets the target of a lane's piece. Gives whether the move is castling or a promotion, which also need `castle`
    /// or `promote`.
    #[inline(always)]
    pub(crate) fn set_target(&mut self, lane: usize, target: u64) -> bool {
        self.target[lane] = target;
        self.square[lane] = target.trailing_zeros().into();
        target & self.special[lane] != 0
    }

    pub(crate) fn castles(&self, lane: usize) -> bool {
        self.target[lane] & self.ours[lane] != 0
    }

    /// Puts the king and the rook where they land, and leaves the king a move to its own square.
    pub(crate) fn castle(&mut self, lane: usize) {
        let king = self.origin[lane];
        let rook = self.target[lane];
        let (king_lands, rook_lands) = if rook > king { (0x40, 0x20) } else { (0x04, 0x08) };
        self.ours[lane] = self.ours[lane] & !(king | rook) | king_lands | rook_lands;
        self.straight[lane] = self.straight[lane] & !rook | rook_lands;
        self.origin[lane] = king_lands;
        self.target[lane] = king_lands;
        self.square[lane] = king_lands.trailing_zeros().into();
        // The step must still name the rook as its target. This XOR cancels the square that `play` will put in.
        self.step[lane] ^= u64::from(CASTLES | rook.trailing_zeros() ^ king_lands.trailing_zeros());
    }

    /// Turns the pawn into a role from 2 to 5 before it moves.
    pub(crate) fn promote(&mut self, lane: usize, role: u32) {
        let pawn = self.origin[lane];
        self.pawns[lane] &= !pawn;
        self.knights[lane] |= pawn & mask(role == 2);
        self.diagonal[lane] |= pawn & mask(role % 2 == 1);
        self.straight[lane] |= pawn & mask(role >= 4);
        self.step[lane] |= u64::from(role) << PROMOTION;
    }
}
