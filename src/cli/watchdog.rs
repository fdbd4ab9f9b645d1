//! Holds a run to its limits where it cannot look at them itself, as inside the TOML parser.

use super::options::RunArguments;
use super::output::{complain, error_style, exit_status, print};
use super::progress;
use crate::api::{Halt, Printable, Report, Run, Verdict};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(5);
/// How long the run gets to stop by itself, which lets it report the faults that it has found.
const PATIENCE: Duration = Duration::from_millis(200);
/// A run that is over its memory limit by this share gets no such time.
const MOST_MEMORY_EXCESS: f64 = 0.1;

/// Runs `work`, but ends the process if a limit is overrun before the search has started.
pub fn guarding<T>(file: &Path, json: bool, limits: &RunArguments, run: &Run, work: impl FnOnce() -> T) -> T {
    // The default limit on memory is far above what parsing can take, and a thread would slow every small puzzle.
    if limits.time_limit.is_none() && limits.memory_limit.is_none() {
        return work();
    }
    let (done, waiting) = mpsc::channel::<()>();
    let watch = move || {
        let mut halted_at = None;
        let mut look = || {
            let Some((halt, memory_excess)) = run.overrun() else { return };
            let is_late = halted_at.get_or_insert_with(Instant::now).elapsed() > PATIENCE;
            if is_late || memory_excess > MOST_MEMORY_EXCESS {
                abandon(file, json, run, halt);
            }
        };
        while waiting.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout)
            && run.while_preparing(&mut look).is_some()
        {}
    };
    std::thread::scope(|scope| {
        // Without the thread, the run still looks at its limits wherever it can.
        let _ = std::thread::Builder::new().spawn_scoped(scope, watch);
        let _done = done;
        work()
    })
}

fn abandon(file: &Path, json: bool, run: &Run, halt: Halt) -> ! {
    let report = Report::unsearched(&file.to_string_lossy(), Verdict::stopped(halt, run.progress().elapsed));
    if json {
        let _ = print(&(report.json() + "\n"));
    } else {
        progress::erase();
        complain(&report.text(error_style()));
    }
    std::process::exit(exit_status(report.verdict(), false).into())
}
