//! What a test has met in the games, on any thread, that its author should be told.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::parallel::locked;
use crate::values::DoubtTally;
use crate::warning::WarningKind;

#[derive(Default)]
pub(super) struct Experience {
    pub(super) unreadable: Examples,
    pub(super) other_encoding: Examples,
    pub(super) doubts: Mutex<DoubtTally>,
    /// Whether some game's value did not fit the test, and whether one did.
    outcomes: Arc<[AtomicBool; 2]>,
}

/// How many values there were, and the first of them in the alphabet, whatever the threads.
#[derive(Default)]
pub(super) struct Examples(Mutex<(u64, Option<String>)>);

impl Examples {
    pub(super) fn add(&self, value: &str) {
        const LONGEST: usize = 60;
        let (count, example) = &mut *locked(&self.0);
        *count += 1;
        *example = example.take().into_iter().chain([value.chars().take(LONGEST).collect()]).min();
    }

    fn warning(&self, test: &str, kind: fn(String, u64, String) -> WarningKind) -> Option<WarningKind> {
        let (count, example) = locked(&self.0).clone();
        Some(kind(test.to_owned(), count, example?))
    }
}

impl Experience {
    /// One that shares only whether the test has matched.
    pub(super) fn branch(&self) -> Self {
        Self { outcomes: Arc::clone(&self.outcomes), ..Self::default() }
    }

    #[inline]
    pub(super) fn note(&self, fits: bool) {
        let outcome = &self.outcomes[usize::from(fits)];
        if !outcome.load(Ordering::Relaxed) {
            outcome.store(true, Ordering::Relaxed);
        }
    }

    pub(super) fn only_missed(&self) -> bool {
        self.outcomes[0].load(Ordering::Relaxed) && !self.outcomes[1].load(Ordering::Relaxed)
    }

    pub(super) fn warnings(&self, test: &str) -> Vec<WarningKind> {
        let doubts = locked(&self.doubts);
        let doubts = doubts.iter().map(|(doubt, count, first)| WarningKind::Doubt(doubt, count, first));
        let unreadable = self.unreadable.warning(test, WarningKind::UnreadValues);
        unreadable
            .into_iter()
            .chain(self.other_encoding.warning(test, WarningKind::OtherEncoding))
            .chain(doubts)
            .collect()
    }
}
