//! The fixed limits on what a file may ask for, and the time and memory budget of one run.

use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

pub const FILE_BYTES: u64 = 64 << 20;
/// Kinds and data files in one puzzle.
pub const FILES: usize = 100;
pub const EXPRESSION_BYTES: usize = 4 << 20;
/// Words, signs and line breaks in one file.
pub const TOML_TOKENS: usize = 4_000_000;
pub const NESTING: usize = 1_000;
pub const CALL_DEPTH: usize = 5_000;
/// The calls of a function that are worked out inside one call of itself.
pub const RECURSIVE_CALLS: u32 = 2_000_000;
pub const VALUE_DEPTH: u16 = 10_000;
/// The largest numerator or denominator.
pub const NUMBER: i128 = 10i128.pow(30);
/// The most items in one loop, or stored in one array.
pub const ITEMS: u64 = 50_000_000;
pub const TEXT_BYTES: usize = 128 << 20;
/// Evaluation steps for one model, one solution or one state.
pub const STEPS: u64 = 2_000_000_000;
pub const UNKNOWNS: usize = 2_000_000;
/// Variables and operands in a compiled model.
pub const MODEL: usize = 40_000_000;
/// Enough for `CALL_DEPTH` calls in an unoptimised build. Untouched pages cost nothing.
pub const STACK_BYTES: usize = 1 << 30;
/// Bytes of stack that evaluation may use, whatever mix of calls and nesting it comes from.
pub const STACK_IN_USE: usize = 200 << 20;

/// Set by the Ctrl-C handler.
pub static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Set by the command line, whose process ends soon after a halt and need not free its memory.
pub static EXITS_AFTER_HALT: AtomicBool = AtomicBool::new(false);

/// Why a run ended before it had its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Time = 1,
    Memory,
    Interrupt,
    /// Nobody wants the rest: the reader went away, or another thread has the answer.
    Cancelled,
}

impl Halt {
    pub fn name(self) -> &'static str {
        match self {
            Halt::Time => "time-limit",
            Halt::Memory => "memory-limit",
            Halt::Interrupt => "interrupt",
            Halt::Cancelled => "cancelled",
        }
    }
}

/// The limits of one run, shared by its threads, and the counters that show its progress.
pub struct Budget {
    start: Instant,
    deadline: Option<Instant>,
    polls_left: Option<AtomicU64>,
    /// Without one, the default holds, which is looked up only once a run has gone on for a while.
    memory: Option<usize>,
    /// Whether it may go a fifth past that.
    is_grace: bool,
    halted: AtomicU8,
    next_memory_check: AtomicU64,
    /// Until the search starts, nothing has been found or printed that ending the process could lose.
    is_preparing: Mutex<bool>,
    pub nodes: AtomicU64,
    pub solutions: AtomicU64,
}

impl Budget {
    pub fn new(time: Option<Duration>, memory: Option<usize>) -> Self {
        let start = Instant::now();
        Budget {
            start,
            deadline: time.and_then(|time| start.checked_add(time)),
            polls_left: None,
            memory,
            is_grace: false,
            halted: AtomicU8::new(0),
            next_memory_check: AtomicU64::new(if memory.is_some() { 1_000 } else { 10_000 }),
            is_preparing: Mutex::new(true),
            nodes: AtomicU64::new(0),
            solutions: AtomicU64::new(0),
        }
    }

    /// A budget for optional work, which ends with this one or after it has been polled so often.
    /// Loops poll after a fixed amount of work, so that does not depend on the machine's load.
    pub fn part(&self, polls: u64) -> Self {
        Budget {
            deadline: self.deadline,
            is_grace: self.is_grace,
            polls_left: Some(AtomicU64::new(polls)),
            ..Budget::new(None, self.memory)
        }
    }

    /// The time that the whole run may take.
    pub fn time_limit(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(self.start))
    }

    /// A fresh budget for reporting what was found, after this one may have run out.
    pub fn grace(&self) -> Self {
        Budget { is_grace: true, ..Budget::new(None, self.memory) }
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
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
        let memory = self.memory.unwrap_or_else(default_memory);
        memory.saturating_add(if self.is_grace { memory / 5 } else { 0 })
    }

    pub fn halt(&self, why: Halt) -> Halt {
        let _ = self.halted.compare_exchange(0, why as u8, Relaxed, Relaxed);
        self.halted().unwrap_or(why)
    }

    pub fn halted(&self) -> Option<Halt> {
        let all = [Halt::Time, Halt::Memory, Halt::Interrupt, Halt::Cancelled];
        all.get(usize::from(self.halted.load(Relaxed)).wrapping_sub(1)).copied()
    }

    /// Costs about as much as reading the clock; long loops call it every few microseconds of work.
    pub fn poll(&self) -> Result<(), Halt> {
        if INTERRUPTED.load(Relaxed) {
            return Err(self.halt(Halt::Interrupt));
        }
        self.poll_limits()
    }

    /// Like `poll`, for work that should finish after Ctrl-C.
    pub fn poll_limits(&self) -> Result<(), Halt> {
        if let Some(why) = self.halted() {
            return Err(why);
        }
        let now = Instant::now();
        let is_used_up = self.polls_left.as_ref().is_some_and(|left| left.fetch_sub(1, Relaxed) == 0);
        if is_used_up || self.deadline.is_some_and(|deadline| now >= deadline) {
            return Err(self.halt(Halt::Time));
        }
        let micros = (now - self.start).as_micros() as u64;
        if micros >= self.next_memory_check.load(Relaxed) {
            self.next_memory_check.store(micros + 2_000, Relaxed);
            if resident_bytes() > self.memory() {
                return Err(self.halt(Halt::Memory));
            }
        }
        Ok(())
    }

    pub fn has_room(&self, bytes: usize) -> bool {
        bytes < 1 << 20 || resident_bytes().saturating_add(bytes) <= self.memory()
    }

    /// To be called before one large allocation, which polling would notice too late.
    pub fn reserve(&self, bytes: usize) -> Result<(), Halt> {
        if self.has_room(bytes) { Ok(()) } else { Err(self.halt(Halt::Memory)) }
    }
}

pub fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

/// Half of what the machine or the container has, and at most 4 GB.
pub fn default_memory() -> usize {
    static DEFAULT: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *DEFAULT.get_or_init(|| {
        let number = |path: &str, word: usize| -> Option<usize> {
            std::fs::read_to_string(path).ok()?.split_whitespace().nth(word)?.parse().ok()
        };
        let machine = number("/proc/meminfo", 1).map(|kilobytes| kilobytes.saturating_mul(1024));
        let container = number("/sys/fs/cgroup/memory.max", 0);
        let most = usize::try_from(4u64 << 30).unwrap_or(usize::MAX / 2);
        machine.into_iter().chain(container).map(|bytes| bytes / 2).fold(most, usize::min)
    })
}

/// Runs `work` on a stack that is deep enough for the evaluator.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let mut work = Some(work);
    // A limit on address space may refuse the first size.
    for bytes in [STACK_BYTES, STACK_IN_USE + (56 << 20)] {
        let done = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(bytes);
            let handle = thread.spawn_scoped(scope, || work.take().map(|work| work())).ok()?;
            handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        if let Some(result) = done {
            return result;
        }
    }
    work.take().map(|work| work()).expect("no thread has run the work")
}
