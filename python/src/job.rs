//! Work on a thread of its own, so that Python can wait for it without the GIL and heed Ctrl-C.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use plypack::{Error, Result, Warning};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::{raise, warn_of};

/// How often signals are checked while there is no result.
const PATIENCE: Duration = Duration::from_millis(50);

/// How far a job has come, and whether anyone still waits for it.
#[derive(Default)]
pub struct Progress {
    done: AtomicU64,
    abandoned: AtomicBool,
}

impl Progress {
    pub fn tell(&self, done: u64) -> Result<()> {
        self.done.store(done, Ordering::Relaxed);
        if self.abandoned.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}

thread_local! {
    /// The progress of the job that this thread runs.
    static OWN_PROGRESS: OnceCell<Arc<Progress>> = const { OnceCell::new() };
}

/// Warns that a server is waited for. Ctrl-C ends the wait, and so does leaving the job.
pub fn while_waiting(warning: Option<&Warning>) -> Result<()> {
    if OWN_PROGRESS.with(|own| own.get().is_some_and(|progress| progress.abandoned.load(Ordering::Relaxed))) {
        return Err(Error::Cancelled);
    }
    let told =
        Python::try_attach(|py| py.check_signals().and_then(|()| warn_of(py, warning.into_iter().cloned().collect())));
    told.ok_or(Error::Cancelled)?.map_err(|raised| std::io::Error::other(raised).into())
}

/// What a short wait for a job gives.
pub enum Polled<T> {
    Item(T),
    Nothing,
    End,
}

impl<T> Polled<T> {
    /// Calls `poll` until it gives an item, or the end.
    pub fn wait(mut poll: impl FnMut() -> PyResult<Self>) -> PyResult<Option<T>> {
        loop {
            match poll()? {
                Self::Item(item) => return Ok(Some(item)),
                Self::Nothing => {}
                Self::End => return Ok(None),
            }
        }
    }
}

enum Message<T> {
    Item(T),
    End(Result<Vec<Warning>>),
}

pub struct Job<T> {
    /// `None` after the end.
    messages: Mutex<Option<Receiver<Message<T>>>>,
    progress: Arc<Progress>,
    /// The caller's function, and what it was told last.
    report: Option<(Py<PyAny>, AtomicU64)>,
    process: u32,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(
        report: Option<Py<PyAny>>,
        work: impl FnOnce(Arc<Progress>, &mut dyn FnMut(T) -> Result<()>) -> Result<Vec<Warning>> + Send + 'static,
    ) -> PyResult<Self> {
        let (sender, receiver) = mpsc::sync_channel(16);
        let progress = Arc::<Progress>::default();
        let shared = Arc::clone(&progress);
        std::thread::Builder::new().spawn(move || {
            OWN_PROGRESS.with(|own| own.set(Arc::clone(&shared)).ok());
            let end = work(shared, &mut |item| sender.send(Message::Item(item)).map_err(|_| Error::Cancelled));
            drop(sender.send(Message::End(end)));
        })?;
        Ok(Self {
            messages: Mutex::new(Some(receiver)),
            progress,
            report: report.map(|report| (report, AtomicU64::new(0))),
            process: std::process::id(),
        })
    }

    /// The next item, or `None` at the end.
    pub fn next(&self, py: Python) -> PyResult<Option<T>> {
        Polled::wait(|| self.poll(py))
    }

    /// Waits for the next item for `PATIENCE` at most.
    pub fn poll(&self, py: Python) -> PyResult<Polled<T>> {
        if self.process != std::process::id() {
            return Err(PyRuntimeError::new_err(
                "an iterator that was started before a fork cannot go on after it; iterate anew",
            ));
        }
        py.check_signals()?;
        let message = py.detach(|| {
            let mut messages = self.messages.lock().ok()?;
            let message = messages.as_ref()?.recv_timeout(PATIENCE);
            messages.take_if(|_| matches!(message, Ok(Message::End(_))));
            Some(message)
        });
        let done = self.progress.done.load(Ordering::Relaxed);
        if let Some((report, _)) = self.report.as_ref().filter(|(_, told)| told.swap(done, Ordering::Relaxed) != done) {
            report.call1(py, (done,))?;
        }
        match message {
            None => Ok(Polled::End),
            Some(Ok(Message::Item(item))) => Ok(Polled::Item(item)),
            Some(Ok(Message::End(end))) => warn_of(py, end.map_err(raise)?).map(|()| Polled::End),
            Some(Err(RecvTimeoutError::Timeout)) => Ok(Polled::Nothing),
            Some(Err(RecvTimeoutError::Disconnected)) => {
                Err(PyRuntimeError::new_err("a search broke off, which is a fault in plypack"))
            }
        }
    }

    pub fn wait(&self, py: Python) -> PyResult<Vec<T>> {
        std::iter::from_fn(|| self.next(py).transpose()).collect()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.abandoned.store(true, Ordering::Relaxed);
    }
}
