//! The `gordian` process as a host: Ctrl-C, standard input, and a share of the machine's memory.

use crate::api::Run;
use crate::host::{Host, PathKind, System};
use signal_hook::{consts::SIGINT, flag};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

/// The exit status after Ctrl-C.
pub const INTERRUPTED_STATUS: u8 = 130;

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Whether the next Ctrl-C ends the process, and does not merely ask it to stop.
static ENDS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
static LIVES_ON: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C ends the process with status 130, except inside `winding_up`.
pub fn handle_signals() {
    // Handlers run in this order, so only a second Ctrl-C sees what the last one sets.
    let _ = flag::register_conditional_shutdown(SIGINT, INTERRUPTED_STATUS.into(), ENDS_AT_ONCE.clone())
        .and_then(|_| flag::register(SIGINT, IS_INTERRUPTED.clone()))
        .and_then(|_| flag::register(SIGINT, ENDS_AT_ONCE.clone()));
    // A file that outgrows `ulimit -f` then fails like any other write, which can be cleaned up after.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(SeqCst)
}

fn ending_at_once<T>(at_once: bool, work: impl FnOnce() -> T) -> T {
    let before = ENDS_AT_ONCE.swap(at_once || is_interrupted(), SeqCst);
    let result = work();
    ENDS_AT_ONCE.store(before || is_interrupted(), SeqCst);
    result
}

/// Runs work that has something to finish after Ctrl-C, and looks at `is_interrupted` itself. A second
/// Ctrl-C still ends the process.
pub fn winding_up<T>(work: impl FnOnce() -> T) -> T {
    ending_at_once(false, work)
}

/// Runs work that may wait for ever on a terminal or a pipe, and so cannot look at `is_interrupted`.
pub fn waiting<T>(work: impl FnOnce() -> T) -> T {
    ending_at_once(true, work)
}

/// Says that more runs follow one that is stopped, which therefore has to free its memory.
pub fn live_on_after_halts() {
    LIVES_ON.store(true, SeqCst);
}

/// A run in this process. Its time counts from this call.
pub fn start_run(time_limit: Option<Duration>, memory_limit: Option<usize>) -> Run {
    let mut run = Run::on(Arc::new(Process));
    if let Some(limit) = time_limit {
        run = run.time_limit(limit);
    }
    if let Some(bytes) = memory_limit {
        run = run.memory_limit(bytes);
    }
    run
}

/// A terminal or a pipe.
struct SlowInput<R> {
    input: R,
}

impl<R: Read> Read for SlowInput<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        waiting(|| {
            // An earlier Ctrl-C must not be left waiting for input either.
            if is_interrupted() {
                std::process::exit(INTERRUPTED_STATUS.into());
            }
            self.input.read(buffer)
        })
    }
}

/// The operating system, where the path `-` is standard input.
pub struct Process;

impl Host for Process {
    fn now(&self) -> Duration {
        System.now()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.path_kind(path)? {
            _ if path == Path::new("-") => Ok(Box::new(SlowInput { input: io::stdin() })),
            PathKind::Stream => Ok(Box::new(SlowInput { input: waiting(|| System.open(path))? })),
            _ => System.open(path),
        }
    }

    fn path_kind(&self, path: &Path) -> io::Result<PathKind> {
        if path == Path::new("-") { Ok(PathKind::Stream) } else { System.path_kind(path) }
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        System.real_path(path)
    }

    fn names_in(&self, folder: &Path, most: usize) -> Vec<String> {
        System.names_in(folder, most)
    }

    fn memory_in_use(&self) -> usize {
        System.memory_in_use()
    }

    /// Half of what the machine or the container has, and at most 4 GB.
    fn default_memory_limit(&self) -> usize {
        static LIMIT: LazyLock<usize> = LazyLock::new(|| {
            let number = |path: &str, word: usize| -> Option<usize> {
                std::fs::read_to_string(path).ok()?.split_whitespace().nth(word)?.parse().ok()
            };
            let machine = number("/proc/meminfo", 1).map(|kilobytes| kilobytes.saturating_mul(1024));
            let container = number("/sys/fs/cgroup/memory.max", 0);
            let most = usize::try_from(4u64 << 30).unwrap_or(usize::MAX / 2);
            machine.into_iter().chain(container).map(|bytes| bytes / 2).fold(most, usize::min)
        });
        *LIMIT
    }

    fn stack_bytes(&self) -> usize {
        System.stack_bytes()
    }

    fn run_on_deep_stack(&self, work: &mut (dyn FnMut() + Send)) {
        System.run_on_deep_stack(work);
    }

    fn run_beside(&self, count: usize, helper: &(dyn Fn() + Sync), own: &mut dyn FnMut(usize)) {
        System.run_beside(count, helper, own);
    }

    fn is_interrupted(&self) -> bool {
        is_interrupted()
    }

    fn exits_after_halt(&self) -> bool {
        !LIVES_ON.load(SeqCst)
    }
}
