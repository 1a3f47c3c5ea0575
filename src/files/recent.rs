//! A least-recently-used cache of games' text, for a caller of `Database::game` that asks for many games in no order.
//! It holds runs of `RUN_GAMES` consecutive games.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(super) const RUN_GAMES: u64 = 4096;
const MOST_BYTES: usize = 256 << 20;
pub(super) const MOST_RUN_BYTES: usize = MOST_BYTES / 4;
/// How many games are read singly before a whole run is read. Once the cache has evicted a run, this is counted for
/// each run separately.
const SINGLE_READS: u32 = 3;

/// The text of some games, and where each ends.
pub(super) type GameTexts = (Vec<u8>, Vec<usize>);

#[derive(Default)]
pub(super) struct RecentGames {
    /// The runs with their numbers, the most recently used first. A run that was too large or unreadable has no games.
    runs: VecDeque<(u64, Arc<GameTexts>)>,
    is_full: bool,
    single_reads: FxHashMap<Option<u64>, u32>,
}

impl RecentGames {
    pub(super) fn get(&mut self, number: u64) -> Option<Arc<GameTexts>> {
        let found = self.runs.remove(self.runs.iter().position(|run| run.0 == number)?)?;
        self.runs.push_front((number, Arc::clone(&found.1)));
        Some(found.1)
    }

    pub(super) fn is_worth_reading(&mut self, number: u64) -> bool {
        let reads = self.single_reads.entry(self.is_full.then_some(number)).or_default();
        *reads = (*reads + 1) % if self.is_full { SINGLE_READS + 1 } else { u32::MAX };
        if self.is_full { *reads == 0 } else { *reads > SINGLE_READS }
    }

    pub(super) fn add(&mut self, number: u64, run: Arc<GameTexts>) {
        self.runs.push_front((number, run));
        while self.runs.iter().map(|(_, run)| run.0.capacity()).sum::<usize>() > MOST_BYTES {
            self.is_full = self.runs.pop_back().is_some();
        }
    }
}
