//! Where each feature's row lies, and the parts of the model file.

use super::survey::STATES;
use crate::codec::adaptive::moves::model::layout::Section;
use crate::codec::adaptive::simd::{ByteRow, TABLE_ROWS, UNITS, WordRow};

/// Defines a `Section` for each feature, one after another, and a constant for their total number of rows.
macro_rules! features {
    ($total:ident = $start:expr;) => { pub(crate) const $total: usize = $start; };
    ($total:ident = $start:expr; $(#[$doc:meta])* $name:ident: $sizes:expr, $($rest:tt)*) => {
        $(#[$doc])*
        pub(super) const $name: Section<{ $sizes.len() }> = Section::at($start, $sizes);
        features!($total = $name.end(); $($rest)*);
    };
}

/// How many combinations there are of a piece's side, role and state.
const CODES: usize = 12 * STATES;
/// How many classes of material there are: 0, 1, 2, 3, 4 or 5, 6 to 8, and more pawns.
const GAINS: usize = 7;
/// The outcomes of a static exchange evaluation: it loses, is even, or wins.
const SIGNS: usize = 3;
/// How many offsets there are between two squares: 15 differences of rank times 8 distances of file.
const OFFSETS: usize = 15 * 8;

features! {
    POSITION_ROWS = 0;
    PIECE: [CODES, 64],
    /// The attacker's kind, the kind that it attacks or defends, and where that stands, to within 2 by 2 squares.
    ATTACK: [12, 12, 16],
    THEIR_TARGET: [7, 2, 64],
    THEIR_ORIGIN: [7, 16],
    OUR_TARGET: [7, 64],
    MOVE_NUMBER: [32],
    RIGHTS: [16, 2, 2],
    SKILL: [32],
    THEIR_SKILL: [32],
    SPEED: [6, 5],
    MATERIAL: [21, 5],
    CAPTURES: [GAINS, GAINS, 2, 2],
    ASSAULT: [2, 16, 4],
    FORKS: [8, 8],
    ENDING: [4, 12, 6],
    OUTCOME: [4, 7, 5],
    SURPRISES: [8, 8],
    MEAN_SURPRISES: [8, 8],
    QUIET_PLIES: [8],
    /// Model 1's first choice.
    FAVOURITE: [6, 32],
    DOUBT: [8, 8],
}

features! {
    MOVE_ROWS = 0;
    /// A piece that the move takes away, or whose state it changes: as it was, and as it is then.
    OLD_PIECE: [CODES, 32],
    NEW_PIECE: [CODES, 64],
    OLD_ATTACK: [12, 12, 16],
    NEW_ATTACK: [12, 12, 32],
    ORIGIN: [6, SIGNS, 64],
    /// Castling counts as a seventh role.
    TARGET: [7, SIGNS, 64],
    STEP: [6, OFFSETS],
    EXCHANGE: [6, 6, 2 * GAINS - 1, 2],
    /// What the move takes less the other side's best capture afterwards, and both sides' best captures before it.
    NET_GAIN: [2 * GAINS - 1, GAINS, GAINS],
    THREATS: [GAINS, 3, GAINS, 2],
    VICTIM: [6, 3, SIGNS, 6, 2],
    TRAP: [6, 4, SIGNS, 2],
    OUR_ASSAULT: [3, 16, 4, SIGNS],
    THEIR_ASSAULT: [16, 4, 3, 4],
    MATE_THREATS: [2, 2, 2, 2, SIGNS, 2],
    OUR_FORKS: [8, 8, SIGNS],
    THEIR_FORKS: [8, 8],
    OUR_PRESSURE: [8, 8, 6],
    THEIR_PRESSURE: [8, 8, 6],
    MOBILITY: [6, 10, 10],
    ODDS: [24, 8],
    PIECE_ODDS: [6, 8, 8],
    DECLINED: [6, 32, 4],
    REPLY: [6, 2, 2, 2, 2, 2],
    AGE: [6, 8, 3, 2],
    NEAR_THEIR_MOVE: [6, OFFSETS],
    NEAR_OUR_MOVE: [6, OFFSETS],
    NEAR_KING: [6, OFFSETS],
    FILE: [6, 2, 2, 2, 8],
    PINS: [6, 2, 2, 3, 2, 2],
    OUTLOOK: [6, 10, 2, SIGNS],
    X_RAYS: [6, 16, SIGNS],
    LAST_PLIES: [4, 6, 3, 4],
    /// For the remaining moves, which are scored together: their odds, and the number of likely moves.
    REST: [24, 8],
}

/// The size of the table of single weights, which is indexed by hashes, and how many of its weights a move has.
pub(crate) const WEIGHTS: usize = 1 << 19;
pub(crate) const HASHED_CONTEXTS: usize = 4;

/// The integer that stands for 1.0 in a row of bytes. A unit ranges from 0 to almost 2.0.
#[cfg(feature = "train")]
pub(crate) const ROW_SCALE: f32 = 128.0;
/// The integer that stands for 1.0 in a row of 16-bit words. In the output of a dense layer, 1.0 is half of this.
#[cfg(feature = "train")]
pub(crate) const WORD_SCALE: f32 = 4096.0;
/// A move's score starts from model 1's, times this many 8ths.
pub(crate) const PRIOR_EIGHTHS: i32 = 5;

// The file: three tables of rows, two dense layers, one row of biases, and the single weights.
pub(super) const TRUNK_START: usize = POSITION_ROWS * size_of::<ByteRow>();
pub(super) const MOVES_START: usize = 2 * TRUNK_START;
pub(super) const DENSE_START: usize = MOVES_START + MOVE_ROWS * size_of::<ByteRow>();
pub(super) const WEIGHTS_START: usize = DENSE_START + (2 * UNITS + 1) * size_of::<WordRow>();
pub(crate) const FILE_BYTES: usize = WEIGHTS_START + WEIGHTS;
const _: () = assert!(MOVE_ROWS <= TABLE_ROWS && FILE_BYTES <= 4_000_000);
