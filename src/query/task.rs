//! What is made of the chosen games, on all threads, and handed on in bounded pieces.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::Query;
use super::notes::Notes;
use super::scan::{Purpose, Scan};
use crate::batch::Batch;
use crate::values::Row;
use crate::{Result, parallel};

/// A thread hands its outputs on once they take so much memory.
const STEP_BYTES: usize = 24 << 20;

/// An output is full at this size.
const OUTPUT_BYTES: usize = 2 << 20;

/// Makes an output for every few games.
pub(crate) trait Task: Sync {
    type Output: Default + Send;
    const PURPOSE: Purpose = Purpose::Read;

    /// Gives about how many bytes the output has grown by.
    fn add(&self, output: &mut Self::Output, row: &Row) -> usize;

    /// Adds chosen games that were not decoded, since they are only counted.
    fn add_undecoded(&self, _output: &mut Self::Output, _games: usize) {}

    /// Adds text that is no game, if the query asks for that.
    fn add_other_text(&self, _output: &mut Self::Output, _text: Vec<u8>) {}
}

/// A task that is only its [`Task::add`].
pub(crate) struct Adding<'a, T>(pub(crate) &'a (dyn Fn(&mut T, &Row) -> usize + Sync));

impl<T: Default + Send> Task for Adding<'_, T> {
    type Output = T;

    fn add(&self, output: &mut T, row: &Row) -> usize {
        self.0(output, row)
    }
}

/// The next outputs of a scan, in order, and whether it has more. Idle threads help.
pub(super) fn step<T: Task>(scan: &Scan, query: &Query, notes: &Notes, task: &T) -> Result<(Vec<T::Output>, bool)> {
    let (bytes, is_done) = (AtomicUsize::new(0), AtomicBool::new(false));
    let work = || {
        let (mut batch, mut outputs) = (Batch::default(), Vec::new());
        while bytes.load(Ordering::Relaxed) < STEP_BYTES {
            if !scan.next(query, notes, &mut batch)? {
                is_done.store(true, Ordering::Relaxed);
                break;
            }
            let mut games = batch.games.iter().peekable();
            while let Some(first) = games.peek() {
                let ((_, output), mut size) = (outputs.push_mut((first.index, T::Output::default())), 0);
                while let Some(place) = games.next_if(|_| size < OUTPUT_BYTES) {
                    let row = batch.row(place, scan.earlier);
                    size += task.add(output, &row);
                    notes.after(&row);
                }
                bytes.fetch_add(size, Ordering::Relaxed);
            }
        }
        Ok(outputs)
    };
    let mut outputs: Vec<_> =
        parallel::share(work).into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    outputs.sort_by_key(|(first, _)| *first);
    let (is_done, mut undecoded) = (is_done.into_inner(), None);
    if is_done && let games @ 1.. = scan.undecoded() {
        task.add_undecoded(undecoded.get_or_insert_default(), games);
    }
    Ok((outputs.into_iter().map(|(_, output)| output).chain(undecoded).collect(), !is_done))
}
