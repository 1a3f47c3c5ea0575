//! Work on several threads: jobs with their results in order, and work shared within a job.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

thread_local! {
    /// The pool that this thread is feeding with jobs. A pool for each call, unlike a global one,
    /// heeds that call's number of threads and survives a fork.
    static FED_POOL: RefCell<Option<Arc<ThreadPool>>> = const { RefCell::new(None) };
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// Gives this thread its former pool and role back.
struct Feeding(Option<Arc<ThreadPool>>, bool);

/// Runs `work` without help from other threads.
pub(crate) fn alone<R>(work: impl FnOnce() -> R) -> R {
    let _feeding = Feeding(FED_POOL.take(), IS_WORKER.replace(false));
    work()
}

impl Drop for Feeding {
    fn drop(&mut self) {
        FED_POOL.set(self.0.take());
        IS_WORKER.set(self.1);
    }
}

/// Runs `work` on each job that `next` gives, and hands the results to `done`. When `next` fails,
/// the jobs before it are finished first. 0 threads means one for each core.
pub(crate) fn in_order<J: Send, R: Send>(
    threads: usize,
    next: impl FnMut() -> Result<Option<J>>,
    work: impl Fn(J) -> Result<R> + Sync,
    done: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    in_steps(threads, next, |job| Ok((work(job)?, None)), done)
}

/// As [`in_order`], but `work` may also give the rest of its job, whose results come next.
pub(crate) fn in_steps<J: Send, R: Send>(
    threads: usize,
    mut next: impl FnMut() -> Result<Option<J>>,
    work: impl Fn(J) -> Result<(R, Option<J>)> + Sync,
    mut done: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let threads =
        if threads == 0 { std::thread::available_parallelism().map_or(1, NonZeroUsize::get) } else { threads };
    if threads == 1 {
        return alone(|| {
            let mut rest = None;
            while let Some(job) = rest.take().map_or_else(&mut next, |rest| Ok(Some(rest)))? {
                let result;
                (result, rest) = work(job)?;
                done(result)?;
            }
            Ok(())
        });
    }
    let builder =
        ThreadPoolBuilder::new().num_threads(threads.min(MOST_THREADS)).start_handler(|_| IS_WORKER.set(true));
    let pool = Arc::new(builder.build().map_err(std::io::Error::other)?);
    let _feeding = Feeding(FED_POOL.replace(Some(Arc::clone(&pool))), IS_WORKER.get());
    pool.in_place_scope_fifo(|scope| {
        let start = |job| {
            let ((sender, result), work) = (mpsc::channel(), &work);
            // Nobody waits for the result of a job that comes after an error.
            scope.spawn_fifo(move |_| drop(sender.send(work(job))));
            result
        };
        // The results to come, a job that waits for a thread, and how `next` has ended.
        let (mut running, mut waiting, mut end) = (VecDeque::new(), None, None);
        loop {
            while end.is_none() && waiting.is_none() {
                match next() {
                    Ok(Some(job)) if running.len() < threads => running.push_back(start(job)),
                    Ok(Some(job)) => waiting = Some(job),
                    outcome => end = Some(outcome.map(drop)),
                }
            }
            let Some(oldest) = running.pop_front() else { return end.unwrap_or(Ok(())) };
            let (result, rest) = oldest.recv().unwrap_or(Err(Error::Cancelled))?;
            match rest {
                Some(rest) => running.push_front(start(rest)),
                None => running.extend(waiting.take().map(start)),
            }
            done(result)?;
        }
    })
}

/// Runs `work` on this thread, with a thread for each core to help.
#[cfg(feature = "train")]
pub(crate) fn with_helpers<R>(work: impl FnOnce() -> Result<R>) -> Result<R> {
    let pool =
        ThreadPoolBuilder::new().start_handler(|_| IS_WORKER.set(true)).build().map_err(std::io::Error::other)?;
    let _feeding = Feeding(FED_POOL.replace(Some(Arc::new(pool))), IS_WORKER.get());
    work()
}

/// All threads of a pool start at once, so a mistyped number must not exhaust the system.
const MOST_THREADS: usize = 512;

/// How many threads may help with the job in hand.
pub(crate) fn helpers() -> usize {
    if IS_WORKER.get() {
        rayon::current_num_threads()
    } else {
        FED_POOL.with_borrow(|pool| pool.as_ref().map_or(1, |pool| pool.current_num_threads()))
    }
}

/// Maps `items` in order, with the help of any idle threads of [`in_order`].
pub(crate) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let shared = || items.par_iter().with_max_len(1).map(&work).collect();
    match FED_POOL.with_borrow(Clone::clone) {
        Some(pool) => pool.install(shared),
        None if IS_WORKER.get() => shared(),
        None => items.iter().map(&work).collect(),
    }
}

/// Runs `worker` once for each thread. Each run should take tasks from a common source until none
/// is left, so that a thread which is busy elsewhere holds nothing up.
pub(crate) fn share<R: Send>(worker: impl Fn() -> R + Sync) -> Vec<R> {
    map(&vec![(); helpers()], |()| worker())
}

/// A panic elsewhere is passed on by its own thread.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
