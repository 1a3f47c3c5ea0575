//! A quick test that rules most positions out of a search, before the search itself has to look at them.

use shakmaty::{Bitboard, Color, Rank};

/// What every position that a search looks for has, in ordinary chess. Each pair is for two sides, by default White
/// and Black. The default admits every position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    /// The squares on which each side must have a piece, and those of them on which it must have a pawn.
    pub(crate) pieces: [Bitboard; 2],
    pub(crate) pawns: [Bitboard; 2],
    /// The least and the most pieces that each side may have, and the most that are not pawns.
    pub(crate) least: [u8; 2],
    pub(crate) most: [u8; 2],
    pub(crate) most_officers: [u8; 2],
}

impl Default for Screen {
    fn default() -> Self {
        let (pieces, pawns, least) = Default::default();
        Self { pieces, pawns, least, most: [64; 2], most_officers: [64; 2] }
    }
}

impl Screen {
    /// This screen for the board as `mover` sees it: flipped for Black, and with the mover's side first.
    pub(crate) fn seen_by(self, mover: Color) -> Self {
        let sets = |[white, black]: [Bitboard; 2]| [black, white].map(Bitboard::flip_vertical);
        let counts = |[white, black]: [u8; 2]| [black, white];
        let Self { pieces, pawns, least, most, most_officers } = self;
        let turned = Self {
            pieces: sets(pieces),
            pawns: sets(pawns),
            least: counts(least),
            most: counts(most),
            most_officers: counts(most_officers),
        };
        mover.fold_wb(self, turned)
    }

    #[inline(always)]
    pub(crate) fn admits(&self, sides: [Bitboard; 2], pawns: Bitboard) -> bool {
        let admits = |side: usize| {
            self.pieces[side].is_subset(sides[side])
                & (sides[side].count() <= self.most[side].into())
                & ((sides[side] & !pawns).count() <= self.most_officers[side].into())
        };
        admits(0) & admits(1) && self.may_admit_later(sides, pawns)
    }

    /// Whether this position or a later one could pass. None can once a side has too few pieces, or a required pawn has
    /// left its first square, since neither comes back.
    #[inline(always)]
    pub(crate) fn may_admit_later(&self, sides: [Bitboard; 2], pawns: Bitboard) -> bool {
        let may = |side: usize, home: Rank| {
            (self.pawns[side] & home).is_subset(sides[side] & pawns) & (sides[side].count() >= self.least[side].into())
        };
        may(0, Rank::Second) & may(1, Rank::Seventh)
    }
}
