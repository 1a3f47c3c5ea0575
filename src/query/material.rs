//! The material on the board, such as `KRP*vKRP*`.

use std::str::FromStr;

use shakmaty::{Bitboard, Board, Color, Role};

use crate::codec::Verdict;
use crate::error::{Error, Result};
use crate::game::AnyPosition;

/// How many pieces there are of each kind: White's pawns to kings, then Black's.
pub(super) type Counts = [u8; 12];

/// Exactly this material, White's before the `v`. It parses from text such as `KRP*vKRP*`, where `*`
/// allows any number of the piece before it, or none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MaterialPattern {
    pub(super) least: Counts,
    pub(super) most: Counts,
}

impl FromStr for MaterialPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let (white, black) = text.split_once(['v', 'V'])?;
            let mut pattern = Self { least: [0; 12], most: [0; 12] };
            for (first, side) in [(0, white), (6, black)] {
                let mut letters = side.chars().filter(|letter| !letter.is_whitespace()).peekable();
                while let Some(letter) = letters.next() {
                    let kind = first + Role::from_char(letter)? as usize - 1;
                    let (least, most) = if letters.next_if_eq(&'*').is_some() { (0, u8::MAX) } else { (1, 1) };
                    pattern.least[kind] = pattern.least[kind].saturating_add(least);
                    pattern.most[kind] = pattern.most[kind].saturating_add(most);
                }
                // A king goes without saying.
                if pattern.most[first + 5] == 0 {
                    pattern.most[first + 5] = 1;
                }
            }
            Some(pattern)
        };
        parse().ok_or_else(|| {
            Error::Invalid(
                "material is White's pieces, a v and Black's, like KRP*vKRP*, where * allows any number".to_owned(),
            )
        })
    }
}

impl MaterialPattern {
    pub(super) fn mirrored(&self) -> Self {
        let swapped = |counts: &Counts| std::array::from_fn(|kind| counts[(kind + 6) % 12]);
        Self { least: swapped(&self.least), most: swapped(&self.most) }
    }

    #[inline]
    pub(super) fn fits(&self, counts: &Counts) -> bool {
        (0..12).fold(true, |fits, kind| fits & (self.least[kind] <= counts[kind]) & (counts[kind] <= self.most[kind]))
    }

    pub(super) fn judge(&self, now: &AnyPosition) -> Verdict {
        let view = now.view();
        let sides = if view.mover == Color::White { [view.ours, view.theirs] } else { [view.theirs, view.ours] };
        let counts: Counts = std::array::from_fn(|kind| (sides[kind / 6] & view.roles[kind % 6]).count() as u8);
        // Whether a side can still reach the least material that is wanted: each missing piece takes a pawn's
        // promotion.
        let suffices = |first: usize| {
            (first..first + 6)
                .map(|kind| usize::from(self.least[kind].saturating_sub(if kind == first { 0 } else { counts[kind] })))
                .sum::<usize>()
                <= counts[first].into()
        };
        match now {
            _ if self.fits(&counts) => Verdict::Match,
            AnyPosition::Chess(_) if !suffices(0) || !suffices(6) => Verdict::NoMatch,
            _ => Verdict::Open,
        }
    }
}

/// What a search for a position asks of the signatures in an index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Sought {
    /// The pawns that are not on their first squares: White's as the low byte, and Black's as the high.
    pub(super) gone: u16,
    pub(super) counts: Counts,
}

impl Sought {
    pub(super) fn of(board: &Board) -> Self {
        let count = |kind: usize| board.by_piece(Role::ALL[kind % 6].of(Color::from_white(kind < 6))).count() as u8;
        let [Bitboard(white), Bitboard(black)] = [board.white(), board.black()].map(|side| side & board.pawns());
        Self { gone: !(white >> 8 & 0xff | black >> 40 & 0xff00) as u16, counts: std::array::from_fn(count) }
    }
}
