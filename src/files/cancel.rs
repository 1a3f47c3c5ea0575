//! Takes back unfinished writes from another thread.

use std::fmt;
use std::sync::{Arc, Mutex, Weak};

use crate::error::{Error, Result};
use crate::parallel::locked;

/// Stops appends and output files from another thread, such as one that waits for Ctrl-C. Clones
/// share their state.
#[derive(Clone, Default)]
pub struct Cancel(Arc<Mutex<Jobs>>);

#[derive(Default)]
struct Jobs {
    cancelled: bool,
    running: Vec<Weak<dyn Job>>,
}

trait Job: Send + Sync {
    fn abandon(&self);
}

impl<T: Send> Job for Mutex<Option<T>> {
    fn abandon(&self) {
        *locked(self) = None;
    }
}

/// A value that undoes its work when it is dropped, which a [`Cancel`] may do at any time.
pub(super) struct Cancellable<T>(Arc<Mutex<Option<T>>>);

impl Cancel {
    /// Takes back all that is unfinished before it returns. The calls that were writing it, and
    /// any later ones, fail with [`Error::Cancelled`].
    pub fn cancel(&self) {
        let mut jobs = locked(&self.0);
        jobs.cancelled = true;
        jobs.running.drain(..).filter_map(|job| job.upgrade()).for_each(|job| job.abandon());
    }

    /// Fails once it is cancelled.
    pub(super) fn check(&self) -> Result<()> {
        if locked(&self.0).cancelled { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(super) fn watch<T: Send + 'static>(&self, start: impl FnOnce() -> Result<T>) -> Result<Cancellable<T>> {
        let mut jobs = locked(&self.0);
        if jobs.cancelled {
            return Err(Error::Cancelled);
        }
        let job = Arc::new(Mutex::new(Some(start()?)));
        jobs.running.retain(|job| job.strong_count() > 0);
        jobs.running.push(Arc::<Mutex<Option<T>>>::downgrade(&job));
        Ok(Cancellable(job))
    }
}

impl<T> Cancellable<T> {
    /// Runs one step, during which a cancellation waits.
    pub(super) fn step<R>(&self, step: impl FnOnce(&mut Option<T>) -> Option<R>) -> Result<R> {
        step(&mut locked(&self.0)).ok_or(Error::Cancelled)
    }
}

impl fmt::Debug for Cancel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Cancel").field("cancelled", &locked(&self.0).cancelled).finish()
    }
}
