//! The limits of a run, its progress, and the way to cancel it.

use crate::host::{Host, System};
use crate::limits::{Budget, Halt, Progress};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

const MOST_THREADS: usize = 1_024;

/// The host and the limits under which a puzzle is loaded and asked questions.
///
/// Its time counts from when it is made, and once it is cancelled it stays so. So make one for each
/// question, or one for all that should fit into one limit. Other threads may watch and cancel it.
pub struct Run {
    /// Never polled itself: each question gets a renewed one, since a budget that has halted stays so.
    budget: Budget,
    threads: usize,
}

impl Default for Run {
    fn default() -> Self {
        Run::on(Arc::new(System))
    }
}

impl Run {
    /// A run on the operating system, on one thread and without limits.
    pub fn new() -> Self {
        Run::default()
    }

    /// A run that has its files, clock, memory and threads from `host`.
    pub fn on(host: Arc<dyn Host>) -> Self {
        Run { budget: Budget::on(host, None, None), threads: 1 }
    }

    /// Stops this long after the run was made.
    #[must_use]
    pub fn time_limit(self, limit: Duration) -> Self {
        Run { budget: self.budget.with_time_limit(limit), ..self }
    }

    /// Stops when [`Host::memory_in_use`] passes this many bytes.
    #[must_use]
    pub fn memory_limit(self, bytes: usize) -> Self {
        Run { budget: self.budget.with_memory_limit(bytes), ..self }
    }

    /// Uses up to this many threads.
    #[must_use]
    pub fn threads(self, count: usize) -> Self {
        Run { threads: count.clamp(1, MOST_THREADS), ..self }
    }

    /// Calls `listener` about ten times a second while there is work, on one of the threads that do it.
    #[must_use]
    pub fn on_progress(self, listener: impl FnMut(Progress) + Send + 'static) -> Self {
        self.budget.listen(Box::new(listener));
        self
    }

    /// How far it has come.
    pub fn progress(&self) -> Progress {
        self.budget.progress()
    }

    /// Makes the work stop soon, with [`Halt::Interrupt`] and what it has found so far.
    pub fn cancel(&self) {
        self.budget.stop_run(Halt::Interrupt);
    }

    /// Makes the work stop because nobody wants its result any more.
    pub(crate) fn call_off(&self) {
        self.budget.stop_run(Halt::Cancelled);
    }

    /// For a thread that watches the run: the limit that it is past, and by what share it is over its memory.
    pub(crate) fn overrun(&self) -> Option<(Halt, f64)> {
        let budget = self.budget();
        let halt = budget.poll().err()?;
        Some((halt, budget.host().memory_in_use() as f64 / budget.memory() as f64 - 1.0))
    }

    /// Runs `work` unless a search has started, and keeps one from starting meanwhile.
    pub(crate) fn while_preparing<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        self.budget.while_preparing(work)
    }

    pub(super) fn budget(&self) -> Budget {
        self.budget.renewed()
    }

    pub(super) fn thread_count(&self) -> usize {
        self.threads
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Run").field("progress", &self.progress()).finish_non_exhaustive()
    }
}
