//! Tasks, which turn the chosen games into outputs on all threads, and hand those on in pieces of bounded size.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::Query;
use super::notes::Notes;
use super::scan::{Purpose, Scan};
use super::tree::Tree;
use crate::batch::Batch;
use crate::error::Result;
use crate::parallel;
use crate::values::Row;

/// A step of a scan ends, and hands its outputs on, once they take this many bytes together.
const STEP_BYTES: usize = 24 << 20;

/// A new output is started once the current one has this many bytes.
const OUTPUT_BYTES: usize = 2 << 20;

/// Makes an output for every few games.
pub(crate) trait Task: Sync {
    type Output: Default + Send;
    const PURPOSE: Purpose = Purpose::Read;

    /// Adds a game to the output, and gives about how many bytes the output has grown by.
    fn add(&self, output: &mut Self::Output, row: &Row) -> usize;

    /// Adds chosen games that were not decoded, since they are only counted.
    fn add_undecoded(&self, _output: &mut Self::Output, _games: usize) {}

    /// Adds what games played that were not decoded one by one, as where an index has their tree. Only for
    /// [`Purpose::NextMove`].
    fn add_tree(&self, _output: &mut Self::Output, _tree: Tree) {}

    /// Adds text that is no game, if the query asks for that.
    fn add_other_text(&self, _output: &mut Self::Output, _text: Vec<u8>) {}
}

/// A task made from a closure, which serves as its [`Task::add`].
pub(crate) struct Adding<'a, T>(pub(crate) &'a (dyn Fn(&mut T, &Row) -> usize + Sync));

impl<T: Default + Send> Task for Adding<'_, T> {
    type Output = T;

    fn add(&self, output: &mut T, row: &Row) -> usize {
        self.0(output, row)
    }
}

/// A [`Task`] without its types, so that the code which feeds it is compiled only once.
pub(super) trait AnyTask: Sync {
    fn purpose(&self) -> Purpose;

    fn new_output(&self) -> AnyOutput<'_>;
}

pub(super) type AnyOutput<'a> = Box<dyn OpenOutput + 'a>;

/// An output that is being added to, by the methods of its [`Task`].
pub(super) trait OpenOutput: Send {
    fn add(&mut self, row: &Row) -> usize;

    fn add_undecoded(&mut self, games: usize);

    fn add_tree(&mut self, tree: Tree);

    fn add_other_text(&mut self, text: Vec<u8>);

    /// Leaves the output in [`TypedTask::finished`].
    fn hand_over(self: Box<Self>);
}

pub(super) struct TypedTask<'a, T: Task> {
    pub(super) task: &'a T,
    pub(super) finished: Mutex<Option<T::Output>>,
}

impl<T: Task> AnyTask for TypedTask<'_, T> {
    fn purpose(&self) -> Purpose {
        T::PURPOSE
    }

    fn new_output(&self) -> AnyOutput<'_> {
        Box::new(TypedOutput { of: self, output: T::Output::default() })
    }
}

struct TypedOutput<'a, T: Task> {
    of: &'a TypedTask<'a, T>,
    output: T::Output,
}

impl<T: Task> OpenOutput for TypedOutput<'_, T> {
    fn add(&mut self, row: &Row) -> usize {
        self.of.task.add(&mut self.output, row)
    }

    fn add_undecoded(&mut self, games: usize) {
        self.of.task.add_undecoded(&mut self.output, games);
    }

    fn add_tree(&mut self, tree: Tree) {
        self.of.task.add_tree(&mut self.output, tree);
    }

    fn add_other_text(&mut self, text: Vec<u8>) {
        self.of.task.add_other_text(&mut self.output, text);
    }

    fn hand_over(self: Box<Self>) {
        *parallel::locked(&self.of.finished) = Some(self.output);
    }
}

/// The next outputs of a scan, in order, and whether it has more. Idle threads help.
pub(super) fn step<'t>(
    scan: &Scan,
    query: &Query,
    notes: &Notes,
    task: &'t dyn AnyTask,
) -> Result<(Vec<AnyOutput<'t>>, bool)> {
    let bytes = AtomicUsize::new(0);
    let is_done = AtomicBool::new(false);
    let work = || {
        let mut batch = Batch::default();
        let mut outputs = Vec::new();
        while bytes.load(Ordering::Relaxed) < STEP_BYTES {
            if !scan.next(query, notes, &mut batch)? {
                is_done.store(true, Ordering::Relaxed);
                break;
            }
            let mut games = batch.games.iter().peekable();
            while let Some(first) = games.peek() {
                let (_, output) = outputs.push_mut((first.index, task.new_output()));
                let mut size = 0;
                while let Some(place) = games.next_if(|_| size < OUTPUT_BYTES) {
                    let row = batch.row(place, scan.earlier);
                    size += output.add(&row);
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
    let is_done = is_done.into_inner();
    let mut undecoded = None;
    if is_done && let games @ 1.. = scan.undecoded() {
        undecoded.insert(task.new_output()).add_undecoded(games);
    }
    if let tree @ Tree { games: 1.., .. } = scan.take_tree() {
        undecoded.get_or_insert_with(|| task.new_output()).add_tree(tree);
    }
    Ok((outputs.into_iter().map(|(_, output)| output).chain(undecoded).collect(), !is_done))
}
