//! Work on several threads, with results in order and a bounded number of jobs in hand.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::thread::{self, ScopedJoinHandle};

use crate::Result;

/// Runs `work` on each job that `next` gives, and hands the results to `done`. When `next` fails,
/// the jobs before it are finished first. 0 threads means one for each core.
pub(crate) fn in_order<J: Send, R: Send>(
    threads: usize,
    mut next: impl FnMut() -> Result<Option<J>>,
    work: impl Fn(J) -> Result<R> + Sync,
    mut done: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let threads = if threads == 0 { thread::available_parallelism().map_or(1, NonZeroUsize::get) } else { threads };
    if threads == 1 {
        while let Some(job) = next()? {
            done(work(job)?)?;
        }
        return Ok(());
    }
    let join =
        |handle: ScopedJoinHandle<Result<R>>| handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    thread::scope(|scope| {
        let (mut running, work) = (VecDeque::new(), &work);
        loop {
            let job = match next() {
                Ok(Some(job)) => job,
                end => {
                    running.into_iter().try_for_each(|handle| done(join(handle)?))?;
                    return end.map(drop);
                }
            };
            let oldest = if running.len() == threads { running.pop_front().map(join) } else { None };
            running.push_back(thread::Builder::new().spawn_scoped(scope, move || work(job))?);
            oldest.map_or(Ok(()), |result| done(result?))?;
        }
    })
}
