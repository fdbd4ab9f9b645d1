//! `gordian solve --watch`.

use super::input;
use super::options::Limits;
use super::output::{Ending, Failure, complain};
use crate::diagnostic::harmless;
use crate::file::{Loaded, Loader};
use crate::host::with_deep_stack;
use crate::limits::{Budget, Halt};
use crate::process::is_interrupted;
use std::io::IsTerminal;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(150);

/// Comes back when the puzzle, one of its kinds or a data file has changed, or when it is told to.
/// It reads them anew each time, which also sees files that an editor replaces or that were missing.
fn await_change(file: &Path, limits: &Limits, fingerprint: &str, is_called_off: &AtomicBool) {
    let (mut last, mut pause) = (fingerprint.to_string(), PAUSE);
    while !is_called_off.load(Relaxed) && !is_interrupted() {
        std::thread::sleep(pause);
        let budget = Budget::on(std::sync::Arc::new(crate::process::Process), None, limits.memory_limit);
        let now = input::load(&mut Loader::default(), file, &limits.settings, &budget).fingerprint();
        // A file that is being saved may be half written, so it has to stay as it is for a moment.
        if now != fingerprint && now == last {
            return;
        }
        (last, pause) = (now, PAUSE.max(4 * budget.elapsed()));
    }
}

/// Runs `solve` now and after each save, which also ends a run that is still going.
pub fn watch(file: &Path, limits: &Limits, solve: impl Fn(&Loaded, &Budget) -> Ending) -> Ending {
    if !file.is_file() {
        let message = format!("--watch needs a file, and {} is none", file.display());
        return Err(Failure::option(message, "save the puzzle in a file first"));
    }
    // This process lives on after a run that is stopped, so that run has to free its memory.
    crate::process::live_on_after_halts();
    while !is_interrupted() {
        let (budget, is_called_off) = (limits.budget(), AtomicBool::new(false));
        let loaded = input::load(&mut Loader::default(), file, &limits.settings, &budget);
        let fingerprint = loaded.fingerprint();
        if std::io::stderr().is_terminal() && std::env::var("TERM").is_ok_and(|term| term != "dumb") {
            complain("\x1b[H\x1b[2J");
        }
        std::thread::scope(|scope| {
            scope.spawn(|| {
                with_deep_stack(|| await_change(file, limits, &fingerprint, &is_called_off));
                budget.halt(if is_interrupted() { Halt::Interrupt } else { Halt::Cancelled });
            });
            match solve(&loaded, &budget) {
                Err(failure @ Failure::Output(_)) => {
                    is_called_off.store(true, Relaxed);
                    return Err(failure);
                }
                result => _ = result.map_err(Failure::report),
            }
            if !is_interrupted() {
                complain(&harmless(&format!("Watching {} (Ctrl-C stops).\n", file.display())));
            }
            Ok(())
        })?;
    }
    Ok(130)
}
