//! Collects, from all threads, what a condition's warnings are made of: values that were unreadable, doubtful or in
//! another encoding, and whether any value matched.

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

/// A count of values, and one example. The example is the first in alphabetical order, so that it does not depend on
/// the threads.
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
    /// A new, empty record that shares only `outcomes` with this one.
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
