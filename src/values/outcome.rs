//! What a tree counts of a game besides its move.

use shakmaty::ByColor;

use super::Row;
use crate::game::{GameNumber, GameResult};

#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub(crate) number: GameNumber,
    pub(crate) result: GameResult,
    pub(crate) ratings: ByColor<Option<u32>>,
}

impl Outcome {
    /// The tags that it is read from.
    pub(crate) const TAGS: [&str; 3] = ["WhiteElo", "BlackElo", "Result"];

    pub(crate) fn of(row: &Row) -> Self {
        let number = row.number.unwrap_or(GameNumber::FIRST);
        Self { number, result: row.game.outcome(), ratings: ByColor::new_with(|side| row.rating(side)) }
    }
}
