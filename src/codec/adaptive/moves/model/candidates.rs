//! The features of each piece that may move, and of each square that it may go to.
//!
//! This runs some fifteen times a move. So the indices that all candidates of a choice share are worked out once, as
//! starting points in the tables, and a candidate only adds its own offsets.

use shakmaty::attacks::{king_attacks, knight_attacks, pawn_attacks};
use shakmaty::{Bitboard, Color, Role, Square};

use super::features::Features;
use super::layout::{self, STATES};
use crate::codec::adaptive::simd::Kernel;
use crate::rules::{bishop_attacks, knight_jumps, pawn_captures, rook_attacks};

/// The indices of the parameters that make a score: output rows, and single weights (`facts`).
#[derive(Clone, Copy)]
pub(crate) struct Places<const ROWS: usize, const FACTS: usize> {
    pub(crate) rows: [usize; ROWS],
    pub(crate) facts: [usize; FACTS],
}

#[derive(Clone, Copy)]
pub(crate) struct Candidate<const ROWS: usize, const FACTS: usize> {
    /// Relative to `Choice::starts`.
    pub(crate) offsets: Places<ROWS, FACTS>,
    /// Its index within each of `Choice::runs`.
    pub(crate) place: usize,
}

/// A choice among pieces, or among one piece's targets.
pub(crate) trait Choice<const ROWS: usize, const FACTS: usize, const RUNS: usize> {
    /// The candidates.
    fn squares(&self) -> Bitboard;

    fn starts(&self) -> Places<ROWS, FACTS>;

    /// The starts of the runs of weights that have one for each square.
    fn runs(&self) -> [usize; RUNS];

    fn candidate(&self, kernel: impl Kernel, square: Square) -> Candidate<ROWS, FACTS>;
}

/// The role of a piece, indexed by its `Features::kind`.
static ROLES: [Role; 256] = {
    let mut roles = [Role::Pawn; 256];
    let mut kind = 0;
    while kind < 2 * 6 * STATES {
        roles[kind] = Role::ALL[kind / STATES % 6];
        kind += 1;
    }
    roles
};

/// The worth of capturing a piece, indexed by its `Features::kind`: 1 for their pawn, 2 for a minor piece, 3 for a
/// rook, 4 for a queen, and otherwise 0.
static WORTHS: [u8; 256] = {
    let mut worths = [0; 256];
    let mut kind = 6 * STATES;
    while kind < 2 * 6 * STATES {
        worths[kind] = [1, 2, 2, 3, 4, 0][kind / STATES % 6];
        kind += 1;
    }
    worths
};

/// By two squares: their rank and file differences, each kept within 3, as one number.
static SHORT_OFFSETS: [[u8; 64]; 64] = {
    const fn near(from: usize, to: usize) -> u8 {
        (if to > from + 3 { 6 } else { (to + 3).saturating_sub(from) }) as u8
    }
    let mut offsets = [[0; 64]; 64];
    let mut pair = 0;
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        offsets[from][to] = near(from / 8, to / 8) * 7 + near(from % 8, to % 8);
        pair += 1;
    }
    offsets
};

/// A square on a board of 16 files (0x88), where a difference tells both rank and file.
#[inline(always)]
fn wide(square: Square) -> usize {
    square as usize + (square as usize & 56)
}

/// Adding [`wide`] of any square to the result gives the index of that square's offset from `origin`.
#[inline(always)]
fn offsets_from(origin: Square) -> usize {
    7 * 16 + 7 - wide(origin)
}

pub(crate) struct Pieces<'a> {
    features: &'a Features<'a>,
    threat_flags: [u8; 64],
    chances: &'a Chances,
}

/// By role, eight sets of squares, on which such a piece would: capture; win at least a pawn, a minor piece, a rook;
/// capture the piece that just moved; check; check safely; and safely make a threat, or for the king castle.
pub(crate) type Chances = [[u64; 8]; 6];

impl<'a> Pieces<'a> {
    #[inline(always)]
    pub(crate) fn new(kernel: impl Kernel, features: &'a Features<'a>, chances: &'a mut Chances) -> Self {
        let view = features.legal.view;
        let last_square = features.last_square();
        let by_pawn = features.context.trail[0].role == Role::Pawn as u8;
        let harried = std::hint::select_unpredictable(
            by_pawn,
            pawn_attacks(Color::Black, last_square),
            features.reach[last_square as usize],
        );
        let [lingers, shuffles] = features.lingering();
        let threat_flags = kernel.expand([
            (features.hanging.0, 1),
            (features.legal.pinned.0, 2),
            (harried.0, 4),
            (lingers.0, 8),
            (shuffles.0, 8),
        ]);

        let [pawns, knights, _, rooks, queens, _] = view.roles;
        let queen = (queens & view.theirs).first().unwrap_or(features.their_king);
        let [left, right] = pawn_captures(view.theirs & !pawns, false);
        let threats = [
            left | right,
            knight_jumps(features.prey[1] & !knights),
            bishop_attacks(queen, view.occupied()),
            rook_attacks(queen, view.occupied()),
            king_attacks(features.their_king),
            view.ours,
        ];
        let theirs = view.theirs.0;
        let just_moved = (view.theirs & last_square).0;
        let prizes = [theirs, theirs, theirs & !pawns.0, theirs & (rooks | queens).0];

        for (role, chances) in chances.iter_mut().enumerate() {
            let safe = !features.losing[role].0;
            let checks = features.checks[role].0;
            let wins = features.prey[role].0 | safe;
            *chances = [
                theirs,
                prizes[1] & wins,
                prizes[2] & wins,
                prizes[3] & wins,
                just_moved,
                checks,
                checks & safe,
                threats[role].0 & safe,
            ];
            // This makes the compiler store each role's sets of squares at once. Otherwise it works out those of all six
            // roles first, and runs out of registers.
            std::hint::black_box(chances);
        }
        Self { features, threat_flags, chances }
    }
}

impl Choice<2, 5, 5> for Pieces<'_> {
    #[inline(always)]
    fn squares(&self) -> Bitboard {
        self.features.movable
    }

    #[inline(always)]
    fn starts(&self) -> Places<2, 5> {
        let features = self.features;
        let view = features.legal.view;
        let last = features.context.trail[0];
        let prize = features.worth(features.hanging & view.theirs);
        let peril = features.worth(features.hanging & view.ours);
        Places {
            rows: [layout::PIECE_PLACE.start([]), layout::PIECE_CHANCES.start([])],
            facts: [
                layout::PIECE_ATTACK_STATE.start([]),
                layout::PIECE_FREEDOM.start([features.legal.checkers.any().into()]),
                layout::PIECE_STAKES.start([prize, peril, last.captured.into()]),
                layout::PIECE_NEAR_LAST.start([(last.role == Role::Pawn as u8).into()])
                    + offsets_from(features.last_square()),
                layout::PIECE_REPLY.start([last.role.into()]),
            ],
        }
    }

    #[inline(always)]
    fn runs(&self) -> [usize; 5] {
        self.features.hashed.piece_runs
    }

    #[inline(always)]
    fn candidate(&self, kernel: impl Kernel, from: Square) -> Candidate<2, 5> {
        let features = self.features;
        let square = from as usize;
        let targets = features.reach[square];
        let kind = usize::from(features.kind[square] & 127);
        let flags = usize::from(self.threat_flags[square]);
        let role = ROLES[kind] as usize - 1;
        let chance = usize::from(kernel.intersection_mask(targets.0, &self.chances[role]));
        let offsets = Places {
            rows: [layout::PIECE_PLACE.offset([kind, square]), layout::PIECE_CHANCES.offset([role, chance])],
            facts: [
                layout::PIECE_ATTACK_STATE.offset([kind, features.attack_state[square].into()]),
                layout::PIECE_FREEDOM.offset([kind, (targets & !features.losing[role]).count()]),
                layout::PIECE_STAKES.offset([role, flags & 1, chance & 31]),
                layout::PIECE_NEAR_LAST.offset([role, wide(from)]),
                layout::PIECE_REPLY.offset([kind, flags]),
            ],
        };
        Candidate { offsets, place: square + if role > 0 { 64 } else { 0 } }
    }
}

pub(crate) struct Targets<'a> {
    features: &'a Features<'a>,
    from: Square,
    pub(crate) role: Role,
    occupied: Bitboard,
    /// Eight sets of squares that the piece may attack after its move, in order to: check; threaten at least a pawn, a
    /// minor piece, a rook; guard a hanging piece; press on the king; attack any piece, or the one that just moved.
    aims: [u64; 8],
    /// The origin of our last move, and how many of the two sets of `Features::lingering` hold this piece.
    left: u8,
    lingers: usize,
}

impl<'a> Targets<'a> {
    #[inline(always)]
    pub(crate) fn new(features: &'a Features<'a>, from: Square) -> Self {
        let view = features.legal.view;
        let role = ROLES[usize::from(features.kind[from as usize])];
        let [pawns, _, _, rooks, queens, _] = view.roles;
        let prey = features.prey[role as usize - 1];
        let [once, twice] = features.lingering();
        let aims = [
            1 << features.their_king as u32,
            prey.0,
            (prey & !pawns).0,
            (prey & (rooks | queens)).0,
            (features.hanging & view.ours & !Bitboard::from(from)).0,
            king_attacks(features.their_king).0,
            view.theirs.0,
            (view.theirs & features.last_square()).0,
        ];
        let lingers = usize::from(once.contains(from)) + usize::from(twice.contains(from));
        Self {
            features,
            from,
            role,
            occupied: view.occupied() ^ from,
            aims,
            left: features.context.trail[1].from,
            lingers,
        }
    }
}

impl Choice<3, 3, 6> for Targets<'_> {
    #[inline(always)]
    fn squares(&self) -> Bitboard {
        self.features.reach[self.from as usize]
    }

    #[inline(always)]
    fn starts(&self) -> Places<3, 3> {
        let features = self.features;
        let role = self.role as usize - 1;
        Places {
            rows: [
                layout::TARGET_PLACE.start([role]),
                layout::TARGET_EFFECT.start([role]),
                layout::TARGET_STEP.start([role]),
            ],
            facts: [
                layout::TARGET_ATTACK_STATE.start([role, features.hanging.contains(self.from).into()]),
                layout::TARGET_NEAR_KING.start([role]) + offsets_from(features.their_king),
                layout::TARGET_AIMS.start([role]),
            ],
        }
    }

    #[inline(always)]
    fn runs(&self) -> [usize; 6] {
        let [first, second, third, fourth, fifth] = self.features.target_runs(self.from);
        [layout::TARGET_PATH.start([self.role as usize - 1, self.from as usize]), first, second, third, fourth, fifth]
    }

    #[inline(always)]
    fn candidate(&self, kernel: impl Kernel, to: Square) -> Candidate<3, 3> {
        let features = self.features;
        let square = to as usize;
        let sees = match self.role {
            Role::Pawn => pawn_attacks(Color::White, to),
            Role::Knight => knight_attacks(to),
            Role::Bishop => bishop_attacks(to, self.occupied),
            Role::Rook => rook_attacks(to, self.occupied),
            Role::Queen => bishop_attacks(to, self.occupied) | rook_attacks(to, self.occupied),
            Role::King => king_attacks(to),
        };
        let aim = usize::from(kernel.intersection_mask(sees.0, &self.aims));
        let taken = usize::from(WORTHS[usize::from(features.kind[square])] & 7);
        let loses = usize::from(features.losing[self.role as usize - 1].contains(to));
        let returns = if self.left == to as u8 { self.lingers & 3 } else { 0 };
        let forks = Bitboard(sees.0 & self.aims[1]).more_than_one();
        let offsets = Places {
            rows: [
                layout::TARGET_PLACE.offset([loses, square]),
                layout::TARGET_EFFECT.offset([taken, loses, aim & 15]),
                layout::TARGET_STEP.offset([SHORT_OFFSETS[self.from as usize][square].into()]),
            ],
            facts: [
                layout::TARGET_ATTACK_STATE.offset([taken, features.attack_state[square].into()]),
                layout::TARGET_NEAR_KING.offset([loses, wide(to)]),
                layout::TARGET_AIMS.offset([returns, forks.into(), loses, aim]),
            ],
        };
        Candidate { offsets, place: square }
    }
}
