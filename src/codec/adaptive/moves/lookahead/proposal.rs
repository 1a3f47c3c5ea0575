//! Picks the moves that model 1 finds likely enough for the lookahead network to score.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Role, Square};

use crate::codec::adaptive::entropy::log2;
use crate::codec::adaptive::moves::Context;
use crate::codec::adaptive::moves::history::{History, REMEMBERED, Turn, position_hash};
use crate::codec::adaptive::moves::model::layout::RUN;
use crate::codec::adaptive::moves::model::{Choice, Features, HashedContexts, Pieces, Targets, hidden_layer, weigh};
use crate::codec::adaptive::simd::Kernel;
use crate::rules::{ChessPosition, Legal, View, ViewMove};

/// A probability of 1 is 2 to this power.
const ODDS_BITS: u32 = 24;
/// Moves with a lower probability than this, 0.5%, are not scored one by one.
const FLOOR: u32 = (1 << ODDS_BITS) / 200;
/// The limit on the number of likely moves in a position. The floor is raised until no more than this many are left.
pub(crate) const MOST_LIKELY: usize = 23;

/// A move with its probability under model 1. A promotion stands for all four.
#[derive(Clone, Copy)]
pub(crate) struct Proposed {
    pub(crate) role: Role,
    pub(crate) from: Square,
    pub(crate) to: Square,
    /// The surprise of model 1 at the choice of this piece, in whole bits.
    pub(super) piece_bits: u8,
    pub(super) odds: u32,
}

impl Proposed {
    #[inline(always)]
    pub(crate) fn key(&self) -> u16 {
        key(self.from, self.to)
    }
}

/// Identifies a move within its position, by its origin and target. It is never 0.
#[inline(always)]
pub(crate) fn key(from: Square, to: Square) -> u16 {
    (from as u16) << 6 | to as u16
}

/// The negative logarithm of a probability, in 32nds of a bit.
#[inline(always)]
pub(super) fn surprise(odds: u32) -> usize {
    ((ODDS_BITS << 8).saturating_sub(log2(odds)) >> 3) as usize
}

pub(crate) struct Proposal {
    /// The likeliest first.
    pub(crate) likely: ArrayVec<Proposed, MOST_LIKELY>,
    /// The probability of all other moves, which is 0 only if there are none.
    pub(crate) rest: u32,
}

impl Proposal {
    #[inline(always)]
    pub(crate) fn new(kernel: impl Kernel, position: &ChessPosition, context: &Context) -> Option<Self> {
        let mut found = ArrayVec::<Proposed, { ((1 << ODDS_BITS) / FLOOR) as usize + 1 }>::new();
        let legal_moves = each_move(
            kernel,
            position,
            context,
            FLOOR,
            #[inline(always)]
            |proposed| found.push(proposed),
        )?;
        let mut floor = FLOOR;
        while found.len() > MOST_LIKELY {
            floor += floor / 8;
            found.retain(|proposed| proposed.odds >= floor);
        }
        // A rank sort, which needs no branch: a move's index is the number of greater keys.
        let mut keys = [0; MOST_LIKELY + 1];
        for (index, (key, proposed)) in keys.iter_mut().zip(&found).enumerate() {
            *key = (proposed.odds << 5) as i32 + index as i32;
        }
        let (mut likely, mut total): (ArrayVec<_, _>, _) = (found.iter().copied().collect(), 0);
        for (key, proposed) in keys.iter().zip(&found) {
            likely[keys.iter().map(|other| u32::from(other > key)).sum::<u32>() as usize] = *proposed;
            total += proposed.odds;
        }
        let rest = if legal_moves > found.len() { ((1 << ODDS_BITS) - total).max(1) } else { 0 };
        Some(Self { likely, rest })
    }
}

/// Shows `visit` the moves whose probability reaches `floor`. Gives the number of legal moves, unless that is 0.
#[inline(always)]
pub(super) fn each_move(
    kernel: impl Kernel,
    position: &ChessPosition,
    context: &Context,
    floor: u32,
    mut visit: impl FnMut(Proposed),
) -> Option<usize> {
    let legal = Legal::new(position);
    let mut reach = [Bitboard::EMPTY; 64];
    let hashed = HashedContexts::new(position, context);
    let features = Features::new(kernel, &legal, context, &hashed, &mut reach);
    features.movable.first()?;
    let hidden = hidden_layer(kernel, &features)?;
    let mut pieces = Shares::new();
    let mut legal_moves = 0;
    weigh::<_, _, _, _, RUN>(
        kernel,
        &hidden,
        &Pieces::new(kernel, &features, &mut [[0; _]; _]),
        #[inline(always)]
        |weight| pieces.push(weight),
    )?;
    let piece_unit = pieces.unit(1 << ODDS_BITS);
    let mut squares = Shares::new();
    for (index, from) in features.movable.into_iter().enumerate() {
        let targets = Targets::new(&features, from);
        let piece_odds = pieces.share(index, piece_unit);
        legal_moves += targets.squares().count();
        if piece_odds < floor {
            continue;
        }
        squares.count = 0;
        squares.total = 0;
        if targets.squares().more_than_one() {
            weigh::<_, _, _, _, 64>(
                kernel,
                &hidden,
                &targets,
                #[inline(always)]
                |weight| squares.push(weight),
            )?;
        } else {
            squares.push(1);
        }
        let unit = squares.unit(piece_odds);
        let piece_bits = (surprise(piece_odds) / 32) as u8;
        for (index, to) in targets.squares().into_iter().enumerate() {
            let odds = squares.share(index, unit);
            if odds >= floor {
                visit(Proposed { role: targets.role, from, to, piece_bits, odds });
            }
        }
    }
    Some(legal_moves)
}

/// Divides a probability in proportion to weights, with a single division.
struct Shares {
    weights: [u32; 64],
    count: usize,
    total: u32,
}

impl Shares {
    #[inline(always)]
    fn new() -> Self {
        Self { weights: [0; 64], count: 0, total: 0 }
    }

    #[inline(always)]
    fn push(&mut self, weight: u32) {
        self.weights[self.count % 64] = weight;
        self.count += 1;
        self.total += weight;
    }

    #[inline(always)]
    fn unit(&self, odds: u32) -> u64 {
        u64::from((odds << 7) / self.total.max(1))
    }

    #[inline(always)]
    fn share(&self, index: usize, unit: u64) -> u32 {
        ((u64::from(self.weights[index % 64]) * unit) >> 7) as u32
    }
}

impl History {
    /// Records a move that is about to be played in `view`, and the likely moves that were declined for it.
    #[inline(always)]
    pub(crate) fn push(&mut self, view: &View, proposal: &Proposal, ViewMove { from, to, .. }: ViewMove) {
        let mut turn = Turn::default();
        let mut odds = proposal.rest / 4;
        let mut count = 0;
        for proposed in &proposal.likely {
            if proposed.key() == key(from, to) {
                odds = proposed.odds;
            } else if count < REMEMBERED {
                let before = self.declined(proposed.key());
                let turns = (before / 8 + usize::from(before > 0)).min(3);
                turn.marks[count] = ((1 + surprise(proposed.odds) / 32).min(7) + 8 * turns) as u8;
                turn.declined[count] = proposed.key();
                count += 1;
            }
        }
        turn.surprise = (surprise(odds) / 4).min(80) as u8;
        let mean = if self.plies < 2 { 20 } else { u32::from(self.turns[0].mean_surprise) };
        turn.mean_surprise = ((mean * 7 + u32::from(turn.surprise) + 4) / 8) as u8;
        self.turns = [self.turns[1], turn];
        self.seen[self.plies as usize % 8] = position_hash([view.ours ^ from | to, view.theirs.without(to)]);
        self.plies = self.plies.wrapping_add(1);
        self.arrived[view.mirror(to) as usize] = self.plies as u8;
    }
}
