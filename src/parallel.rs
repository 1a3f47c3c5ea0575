//! Work on several threads: jobs with their results in order, and work shared within a job.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};

thread_local! {
    /// The pool that this thread is feeding with jobs. A pool for each call, unlike a global one,
    /// heeds that call's number of threads and survives a fork.
    static FED_POOL: RefCell<Option<Arc<ThreadPool>>> = const { RefCell::new(None) };
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// A guard that restores this thread's former `FED_POOL` and `IS_WORKER` when it is dropped.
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
    let slot = Mutex::new(None);
    let mut next = || Ok(next()?.map(|job| AnyJob::new(job, &work, &slot)));
    let mut done = || {
        let result = locked(&slot).take();
        result.map_or(Ok(()), &mut done)
    };
    run_jobs(threads, &mut next, &mut done)
}

/// A job without its types, so that the code for threads is compiled only once.
struct AnyJob<'a>(Box<dyn FnOnce() -> Result<Finished<'a>> + Send + 'a>);

struct Finished<'a> {
    /// Puts the result where its caller takes it from.
    hand_over: Box<dyn FnOnce() + Send + 'a>,
    rest: Option<AnyJob<'a>>,
}

impl<'a> AnyJob<'a> {
    fn new<J: Send + 'a, R: Send + 'a>(
        job: J,
        work: &'a (dyn Fn(J) -> Result<(R, Option<J>)> + Sync),
        slot: &'a Mutex<Option<R>>,
    ) -> Self {
        Self(Box::new(move || {
            let (result, rest) = work(job)?;
            let hand_over = Box::new(move || *locked(slot) = Some(result));
            Ok(Finished { hand_over, rest: rest.map(|rest| Self::new(rest, work, slot)) })
        }))
    }
}

/// Runs the jobs that `next` gives. It hands their results over in order, and calls `done` after each.
fn run_jobs<'a>(
    threads: usize,
    mut next: &mut dyn FnMut() -> Result<Option<AnyJob<'a>>>,
    done: &mut dyn FnMut() -> Result<()>,
) -> Result<()> {
    let threads =
        if threads == 0 { std::thread::available_parallelism().map_or(1, NonZeroUsize::get) } else { threads };
    if threads == 1 {
        return alone(|| {
            let mut rest = None;
            while let Some(job) = rest.take().map_or_else(&mut next, |rest| Ok(Some(rest)))? {
                let finished = job.0()?;
                rest = finished.rest;
                (finished.hand_over)();
                done()?;
            }
            Ok(())
        });
    }
    let builder =
        ThreadPoolBuilder::new().num_threads(threads.min(MOST_THREADS)).start_handler(|_| IS_WORKER.set(true));
    let pool = Arc::new(builder.build().map_err(std::io::Error::other)?);
    let _feeding = Feeding(FED_POOL.replace(Some(Arc::clone(&pool))), IS_WORKER.get());
    pool.in_place_scope_fifo(|scope| {
        let start = |job: AnyJob<'a>| {
            let (sender, result) = mpsc::channel();
            // Nobody waits for the result of a job that comes after an error.
            scope.spawn_fifo(move |_| drop(sender.send(job.0())));
            result
        };
        // The results to come, a job that waits for a thread, and how `next` has ended.
        let mut running = VecDeque::new();
        let mut waiting = None;
        let mut end = None;
        loop {
            while end.is_none() && waiting.is_none() {
                match next() {
                    Ok(Some(job)) if running.len() < threads => running.push_back(start(job)),
                    Ok(Some(job)) => waiting = Some(job),
                    outcome => end = Some(outcome.map(drop)),
                }
            }
            let Some(oldest) = running.pop_front() else { return end.unwrap_or(Ok(())) };
            let Finished { hand_over, rest } = oldest.recv().unwrap_or(Err(Error::Cancelled))?;
            match rest {
                Some(rest) => running.push_front(start(rest)),
                None => running.extend(waiting.take().map(start)),
            }
            hand_over();
            done()?;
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

/// The most threads in a pool. They all start at once, so a mistyped number must not exhaust the system.
const MOST_THREADS: usize = 512;

/// How many threads may work on the current job: the size of its pool, or 1 without one.
pub(crate) fn helpers() -> usize {
    if IS_WORKER.get() {
        rayon::current_num_threads()
    } else {
        FED_POOL.with_borrow(|pool| pool.as_ref().map_or(1, |pool| pool.current_num_threads()))
    }
}

/// Maps `items` in order, with the help of any idle threads of [`in_order`].
pub(crate) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let results: Vec<Mutex<Option<R>>> = items.iter().map(|_| Mutex::new(None)).collect();
    for_each_index(items.len(), &|index| {
        let result = work(&items[index]);
        *locked(&results[index]) = Some(result);
    });
    results.iter().filter_map(|result| locked(result).take()).collect()
}

fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    let shared = || (0..count).into_par_iter().with_max_len(1).for_each(work);
    match FED_POOL.with_borrow(Clone::clone) {
        Some(pool) => pool.install(shared),
        None if IS_WORKER.get() => shared(),
        None => (0..count).for_each(work),
    }
}

/// Runs `worker` once for each thread. Each run should take tasks from a common source until none
/// is left, so that a thread which is busy elsewhere holds nothing up.
pub(crate) fn share<R: Send>(worker: impl Fn() -> R + Sync) -> Vec<R> {
    map(&vec![(); helpers()], |()| worker())
}

/// Locks a mutex, and ignores poisoning: the thread that panicked passes its panic on by itself.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
