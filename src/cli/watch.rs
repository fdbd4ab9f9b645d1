//! `gordian solve --watch`.

use super::options::RunArguments;
use super::output::{CommandError, Exit, complain};
use crate::api::{LoadedPuzzle, Run};
use crate::diagnostic::harmless;
use crate::host::with_deep_stack;
use crate::process::{self, is_interrupted};
use std::io::IsTerminal;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(150);

/// Comes back when the puzzle, one of its kinds or a data file has changed, or when it is told to.
/// It reads them anew each time, which also sees files that an editor replaces or that were missing.
fn await_change(file: &Path, limits: &RunArguments, fingerprint: &str, is_called_off: &AtomicBool) {
    let (mut last, mut pause) = (fingerprint.to_string(), PAUSE);
    while !is_called_off.load(Relaxed) && !is_interrupted() {
        std::thread::sleep(pause);
        let run = process::start_run(None, limits.memory_limit);
        let now = limits.puzzle(file).load(&run).fingerprint();
        // A file that is being saved may be half written, so it has to stay as it is for a moment.
        if now != fingerprint && now == last {
            return;
        }
        last = now;
        pause = PAUSE.max(4 * run.progress().elapsed);
    }
}

/// Runs `solve` now and after each save, which also ends a run that is still going.
pub fn watch(file: &Path, limits: &RunArguments, solve: impl Fn(&LoadedPuzzle, &Run) -> Exit) -> Exit {
    if !file.is_file() {
        let message = format!("--watch needs a file, and {} is none", file.display());
        return Err(CommandError::option(message, "save the puzzle in a file first"));
    }
    // This process lives on after a run that is stopped, so that run has to free its memory.
    process::live_on_after_halts();
    while !is_interrupted() {
        let (run, is_called_off) = (limits.start_run(), AtomicBool::new(false));
        let puzzle = limits.puzzle(file).load(&run);
        let fingerprint = puzzle.fingerprint();
        if std::io::stderr().is_terminal() && std::env::var("TERM").is_ok_and(|term| term != "dumb") {
            complain("\x1b[H\x1b[2J");
        }
        std::thread::scope(|scope| {
            scope.spawn(|| {
                with_deep_stack(|| await_change(file, limits, &fingerprint, &is_called_off));
                run.call_off();
            });
            match solve(&puzzle, &run) {
                Err(failure @ CommandError::Output(_)) => {
                    is_called_off.store(true, Relaxed);
                    return Err(failure);
                }
                result => _ = result.map_err(CommandError::report),
            }
            if !is_interrupted() {
                complain(&harmless(&format!("Watching {} (Ctrl-C stops).\n", file.display())));
            }
            Ok(())
        })?;
    }
    Ok(process::INTERRUPTED_STATUS)
}
