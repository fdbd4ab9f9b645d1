//! Holds a run to its limits where it cannot look at them itself, as inside the TOML parser.

use super::options::Limits;
use super::output::complain;
use super::progress;
use crate::host::Host;
use crate::limits::{Budget, Halt};
use crate::process::Process;
use crate::render::json::JsonSink;
use crate::render::verdict;
use crate::solve::{Outcome, Status};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(5);
/// How long the run gets to stop by itself, which lets it report the faults that it has found.
const PATIENCE: Duration = Duration::from_millis(200);

/// Runs `work`, but ends the process if a limit is overrun before the search has started.
pub fn guarding<T>(file: &Path, json: bool, limits: &Limits, budget: &Budget, work: impl FnOnce() -> T) -> T {
    // The default limit on memory is far above what parsing can take, and a thread would slow every small puzzle.
    if limits.time_limit.is_none() && limits.memory_limit.is_none() {
        return work();
    }
    let (done, waiting) = mpsc::channel::<()>();
    let watch = move || {
        let mut halted_at = None;
        let mut look = || {
            let Err(halt) = budget.poll() else { return };
            let is_late = halted_at.get_or_insert_with(Instant::now).elapsed() > PATIENCE;
            if is_late || Process.memory_in_use().saturating_sub(budget.memory()) > budget.memory() / 10 {
                abandon(file, json, budget, halt);
            }
        };
        while waiting.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout)
            && budget.while_preparing(&mut look).is_some()
        {}
    };
    std::thread::scope(|scope| {
        // Without the thread, the run still looks at its limits wherever it can.
        let _ = std::thread::Builder::new().spawn_scoped(scope, watch);
        let _done = done;
        work()
    })
}

fn abandon(file: &Path, json: bool, budget: &Budget, halt: Halt) -> ! {
    let outcome = Outcome {
        status: Status::Stopped,
        halt: Some(halt),
        seconds: budget.elapsed(),
        ..Outcome::default()
    };
    if json {
        let _ = JsonSink::new(progress::stdout(), &file.to_string_lossy()).finish(&outcome);
    } else {
        progress::erase();
        complain(&(verdict::sentence(&outcome) + "\n"));
    }
    std::process::exit(outcome.exit_status(false).into())
}
