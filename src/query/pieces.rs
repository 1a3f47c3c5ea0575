//! Some pieces on some squares, whatever else is on the board.

use std::str::FromStr;

use shakmaty::{Board, ByColor, Rank, Role};

use crate::columns::Verdict;
use crate::moves::{AnyPosition, Walker};
use crate::rules::View;
use crate::{Error, Result};

/// At least these pieces on these squares. It parses from the first field of a FEN.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PiecePattern {
    pub(super) board: Board,
    views: ByColor<View>,
}

impl From<Board> for PiecePattern {
    fn from(board: Board) -> Self {
        Self { views: ByColor::new_with(|mover| View::new(&board, mover)), board }
    }
}

impl FromStr for PiecePattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let board = text.split_whitespace().next().and_then(|board| board.parse::<Board>().ok());
        board
            .map(Self::from)
            .ok_or_else(|| Error::Invalid("a pattern is a board as in a FEN, like 8/8/8/3P4/8/8/8/8".to_owned()))
    }
}

impl PiecePattern {
    pub(super) fn judge(&self, walker: &Walker) -> Verdict {
        let now = walker.view();
        let wanted = self.views.get(now.mover);
        let mut missing = wanted.ours & !now.ours | wanted.theirs & !now.theirs;
        (0..6).for_each(|role| missing |= wanted.roles[role] & !now.roles[role]);
        let at_home = wanted.all(Role::Pawn) & (wanted.ours & Rank::Second | wanted.theirs & Rank::Seventh);
        match walker.position {
            _ if missing.is_empty() => Verdict::Match,
            AnyPosition::Chess(_) if missing.intersects(at_home) => Verdict::NoMatch,
            _ => Verdict::Open,
        }
    }
}
