//! The games whose moves were used although not all of them could be read.

use std::sync::Mutex;

use crate::archive::WarningKind;
use crate::parallel::locked;
use crate::{GameNumber, Warning};

/// Any thread may add to it, and a game may be added twice.
#[derive(Default)]
pub(super) struct CutGames(Mutex<Vec<u64>>);

impl CutGames {
    /// Adds the game that has `index` before it.
    pub(super) fn add(&self, index: u64) {
        locked(&self.0).push(index);
    }

    pub(super) fn warning(&self) -> Option<Warning> {
        let mut games = locked(&self.0);
        games.sort_unstable();
        games.dedup();
        Some(Warning::new(WarningKind::CutShort(games.len() as u64, GameNumber::after(*games.first()?))))
    }
}
