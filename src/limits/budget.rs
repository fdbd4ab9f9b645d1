//! The limits of one run, and its way to the host.

use crate::host::Host;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// Measuring memory is a system call, so it is done only this often.
const MEMORY_CHECK_MICROS: u64 = 2_000;
/// The time until the first measurement under a limit that was asked for, and under the host's default.
const FIRST_MEMORY_CHECK_MICROS: u64 = 1_000;
const FIRST_DEFAULT_MEMORY_CHECK_MICROS: u64 = 10_000;
const PROGRESS_MICROS: u64 = 100_000;
/// A smaller allocation is left for polling to notice.
const LARGE_BYTES: usize = 1 << 20;

/// Why a run ended before it had its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Halt {
    /// The time limit was reached.
    Time = 1,
    /// The memory limit was reached.
    Memory,
    /// The run was cancelled, or its host was interrupted.
    Interrupt,
    /// Nobody wants the rest: the reader went away, or another thread has the answer.
    Cancelled,
}

impl Halt {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Halt::Time => "time-limit",
            Halt::Memory => "memory-limit",
            Halt::Interrupt => "interrupt",
            Halt::Cancelled => "cancelled",
        }
    }
}

/// The first reason to halt that any thread has given.
#[derive(Default)]
struct HaltFlag {
    /// A `Halt` as a number, or 0.
    code: AtomicU8,
}

impl HaltFlag {
    fn raise(&self, why: Halt) -> Halt {
        let _ = self.code.compare_exchange(0, why as u8, Relaxed, Relaxed);
        self.get().unwrap_or(why)
    }

    fn get(&self) -> Option<Halt> {
        let all = [Halt::Time, Halt::Memory, Halt::Interrupt, Halt::Cancelled];
        all.get(usize::from(self.code.load(Relaxed)).wrapping_sub(1)).copied()
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The time since the run began.
    pub elapsed: Duration,
    /// The nodes of the search so far.
    pub nodes: u64,
    /// The solutions found so far.
    pub solutions: u64,
    /// While a number is being optimised: roughly its value in the best solution so far.
    pub best: Option<f64>,
    /// While a number is being optimised: no solution is better than this.
    pub bound: Option<f64>,
}

type ProgressListener = Box<dyn FnMut(Progress) + Send>;

/// What all the budgets of one run have in common.
struct Common {
    host: Arc<dyn Host>,
    /// On the host's clock.
    start: Duration,
    stop: HaltFlag,
    nodes: Arc<AtomicU64>,
    solutions: Arc<AtomicU64>,
    /// The best value of the objective, and the bound on it.
    objective: Mutex<[Option<f64>; 2]>,
    listener: Mutex<Option<ProgressListener>>,
    /// In microseconds from the start; never, if nobody listens.
    next_progress: AtomicU64,
}

/// The limits of one piece of work, shared by its threads, and the counters that show its progress.
///
/// A budget that has halted stays so. Others can be derived from it, for optional work and for reporting.
pub struct Budget {
    common: Arc<Common>,
    /// Counted from the start of the run.
    time_limit: Option<Duration>,
    /// Without one, the host's default holds, which is looked up only once a run has gone on for a while.
    memory: Option<usize>,
    /// Whether it may go a fifth past that.
    is_grace: bool,
    /// For optional work, the calls of `poll` that it has in all and has used.
    most_polls: Option<u64>,
    polls: AtomicU64,
    halted: HaltFlag,
    /// In microseconds from the start.
    next_memory_check: AtomicU64,
    /// Until the search starts, nothing has been found or printed that ending the process could lose.
    is_preparing: Arc<Mutex<bool>>,
    pub nodes: Arc<AtomicU64>,
    pub solutions: Arc<AtomicU64>,
}

impl Budget {
    /// Begins a run. Its time counts from this call.
    pub fn on(host: Arc<dyn Host>, time: Option<Duration>, memory: Option<usize>) -> Self {
        let common = Common {
            start: host.now(),
            host,
            stop: HaltFlag::default(),
            nodes: Arc::default(),
            solutions: Arc::default(),
            objective: Mutex::default(),
            listener: Mutex::new(None),
            next_progress: AtomicU64::new(u64::MAX),
        };
        Budget {
            time_limit: time,
            memory,
            is_grace: false,
            most_polls: None,
            polls: AtomicU64::new(0),
            halted: HaltFlag::default(),
            next_memory_check: AtomicU64::new(first_memory_check(memory)),
            is_preparing: Arc::new(Mutex::new(true)),
            nodes: common.nodes.clone(),
            solutions: common.solutions.clone(),
            common: Arc::new(common),
        }
    }

    /// Begins a run on the operating system.
    #[cfg(test)]
    pub fn new(time: Option<Duration>, memory: Option<usize>) -> Self {
        Budget::on(Arc::new(crate::host::System), time, memory)
    }

    /// A budget with the same limits and counters, which has not halted yet.
    pub fn renewed(&self) -> Self {
        Budget {
            common: self.common.clone(),
            polls: AtomicU64::new(0),
            halted: HaltFlag::default(),
            next_memory_check: AtomicU64::new(self.next_memory_check.load(Relaxed)),
            is_preparing: self.is_preparing.clone(),
            nodes: self.nodes.clone(),
            solutions: self.solutions.clone(),
            ..*self
        }
    }

    pub fn with_time_limit(&self, limit: Duration) -> Self {
        Budget { time_limit: Some(limit), ..self.renewed() }
    }

    pub fn with_memory_limit(&self, bytes: usize) -> Self {
        let next_memory_check = AtomicU64::new(FIRST_MEMORY_CHECK_MICROS);
        Budget { memory: Some(bytes), next_memory_check, ..self.renewed() }
    }

    /// A budget for work on the side, which does not show in the run's progress.
    fn aside(&self) -> Self {
        let next_memory_check = self.elapsed().as_micros() as u64 + first_memory_check(self.memory);
        Budget {
            next_memory_check: AtomicU64::new(next_memory_check),
            is_preparing: Arc::new(Mutex::new(true)),
            nodes: Arc::default(),
            solutions: Arc::default(),
            ..self.renewed()
        }
    }

    /// A budget for optional work, which ends after it has been polled so many times, or at this one's
    /// deadline. What it pays for does not depend on how busy the machine is.
    pub fn part(&self, polls: u64) -> Self {
        Budget { most_polls: Some(polls), ..self.aside() }
    }

    /// A fresh budget for reporting what was found, after this one may have run out.
    pub fn grace(&self) -> Self {
        Budget { is_grace: true, time_limit: None, most_polls: None, ..self.aside() }
    }

    pub fn host(&self) -> &dyn Host {
        &*self.common.host
    }

    /// The stack that parsing and evaluation may use on this thread, below the point where they start.
    pub fn stack_bytes(&self) -> usize {
        self.host().stack_bytes()
    }

    /// The time since the run began.
    pub fn elapsed(&self) -> Duration {
        self.host().now().saturating_sub(self.common.start)
    }

    /// The run's time limit, as the user gave it.
    pub fn time_limit(&self) -> Option<Duration> {
        self.time_limit
    }

    pub fn progress(&self) -> Progress {
        let Common { nodes, solutions, .. } = &*self.common;
        let [best, bound] = *self.common.objective.lock().unwrap_or_else(PoisonError::into_inner);
        Progress {
            elapsed: self.elapsed(),
            nodes: nodes.load(Relaxed),
            solutions: solutions.load(Relaxed),
            best,
            bound,
        }
    }

    pub fn note_objective(&self, best: Option<f64>, bound: Option<f64>) {
        *self.common.objective.lock().unwrap_or_else(PoisonError::into_inner) = [best, bound];
    }

    /// From now on, polling calls `listener` about ten times a second.
    pub fn listen(&self, listener: ProgressListener) {
        *self.common.listener.lock().unwrap_or_else(PoisonError::into_inner) = Some(listener);
        self.common.next_progress.store(PROGRESS_MICROS, Relaxed);
    }

    /// Notes that reading and compiling are over, and gives the time that they took.
    pub fn end_preparation(&self) -> Duration {
        *self.is_preparing.lock().unwrap_or_else(PoisonError::into_inner) = false;
        self.elapsed()
    }

    /// Runs `work` unless the preparation is over, and keeps it from ending meanwhile.
    pub fn while_preparing<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let is_preparing = self.is_preparing.lock().unwrap_or_else(PoisonError::into_inner);
        is_preparing.then(work)
    }

    pub fn memory(&self) -> usize {
        let memory = self.memory.unwrap_or_else(|| self.host().default_memory_limit());
        memory.saturating_add(if self.is_grace { memory / 5 } else { 0 })
    }

    /// Halts this budget alone. Gives the reason that holds, which is the first that was given.
    pub fn halt(&self, why: Halt) -> Halt {
        self.halted.raise(why)
    }

    /// Halts every budget of the run at its next `poll`.
    pub fn stop_run(&self, why: Halt) {
        self.common.stop.raise(why);
    }

    pub fn halted(&self) -> Option<Halt> {
        self.halted.get()
    }

    /// Costs about as much as reading the clock; long loops call it every few microseconds of work.
    pub fn poll(&self) -> Result<(), Halt> {
        if self.host().is_interrupted() {
            return Err(self.halt(Halt::Interrupt));
        }
        if let Some(why) = self.common.stop.get() {
            return Err(self.halt(why));
        }
        self.poll_limits()
    }

    /// Like `poll`, for work that should finish after Ctrl-C.
    pub fn poll_limits(&self) -> Result<(), Halt> {
        if let Some(why) = self.halted() {
            return Err(why);
        }
        let elapsed = self.elapsed();
        if self.time_limit.is_some_and(|limit| elapsed >= limit)
            || self.most_polls.is_some_and(|most| self.polls.fetch_add(1, Relaxed) >= most)
        {
            return Err(self.halt(Halt::Time));
        }
        let micros = elapsed.as_micros() as u64;
        if micros >= self.next_memory_check.load(Relaxed) {
            self.next_memory_check.store(micros + MEMORY_CHECK_MICROS, Relaxed);
            if self.host().memory_in_use() > self.memory() {
                return Err(self.halt(Halt::Memory));
            }
        }
        if micros >= self.common.next_progress.load(Relaxed) {
            self.tell_progress(micros);
        }
        Ok(())
    }

    #[cold]
    fn tell_progress(&self, micros: u64) {
        // If another thread is telling it, this one need not wait.
        if let Ok(mut listener) = self.common.listener.try_lock()
            && let Some(listener) = listener.as_mut()
        {
            self.common.next_progress.store(micros + PROGRESS_MICROS, Relaxed);
            listener(self.progress());
        }
    }

    pub fn has_room(&self, bytes: usize) -> bool {
        bytes < LARGE_BYTES || self.host().memory_in_use().saturating_add(bytes) <= self.memory()
    }

    /// To be called before one large allocation, which polling would notice too late.
    pub fn reserve(&self, bytes: usize) -> Result<(), Halt> {
        if self.has_room(bytes) { Ok(()) } else { Err(self.halt(Halt::Memory)) }
    }
}

fn first_memory_check(limit: Option<usize>) -> u64 {
    if limit.is_some() { FIRST_MEMORY_CHECK_MICROS } else { FIRST_DEFAULT_MEMORY_CHECK_MICROS }
}
