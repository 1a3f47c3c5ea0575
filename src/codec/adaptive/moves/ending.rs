//! How a game ends. An archive stores the ending before the moves, so the move model can use it as a hint.

use crate::game::{Game, GameResult, TerminationMarker};

/// What a `Termination` tag says.
#[derive(Clone, Copy, Default, Debug)]
pub(crate) enum Finish {
    #[default]
    Unknown,
    Normal,
    OnTime,
    Mate,
    Resignation,
    Other,
}

impl Finish {
    pub(crate) fn of(termination: &[u8]) -> Self {
        const LAST_WORDS: [(&[u8], Finish); 5] = [
            (b"Normal", Finish::Normal),
            (b"forfeit", Finish::OnTime),
            (b"on time", Finish::OnTime),
            (b"checkmate", Finish::Mate),
            (b"resignation", Finish::Resignation),
        ];
        let known = LAST_WORDS.into_iter().find(|(words, _)| termination.ends_with(words));
        known.map_or(if termination.is_empty() { Self::Unknown } else { Self::Other }, |(_, finish)| finish)
    }
}

/// A game's length and outcome. The default stands for an unknown ending.
#[derive(Clone, Copy, Default, Debug)]
pub(crate) struct Ending {
    /// The length of the mainline.
    pub(crate) plies: u32,
    /// For White and for Black: 0 if unknown, 1 for a loss, 2 for a draw, 3 for a win.
    pub(crate) outcomes: [u8; 2],
    pub(crate) finish: Finish,
}

impl Ending {
    /// Uses only the number of the game's plies and its termination marker, which a decoder knows before the moves.
    pub(crate) fn new(game: &Game, finish: Finish) -> Self {
        let outcomes = match game.marker {
            TerminationMarker::Given(GameResult::WhiteWins) => [3, 1],
            TerminationMarker::Given(GameResult::BlackWins) => [1, 3],
            TerminationMarker::Given(GameResult::Draw) => [2, 2],
            _ => [0, 0],
        };
        Self { plies: game.plies.len() as u32, outcomes, finish }
    }
}
