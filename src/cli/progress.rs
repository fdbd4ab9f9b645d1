//! A line on the terminal that shows how a long search is getting on.

use crate::diagnostic::grouped;
use crate::limits::Budget;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(500);

/// Whether the line is on the screen, and whether anything else has been printed since the last look.
static SCREEN: Mutex<(bool, bool)> = Mutex::new((false, false));

pub fn erase() {
    if let Ok(mut screen) = SCREEN.lock()
        && std::mem::replace(&mut *screen, (false, true)).0
    {
        super::output::complain("\r\x1b[K");
    }
}

/// Standard output that takes the progress line off the screen before it writes.
pub struct Stdout(io::Stdout);

pub fn stdout() -> io::BufWriter<Stdout> {
    io::BufWriter::with_capacity(1 << 16, Stdout(io::stdout()))
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        erase();
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Shows `line` while `work` runs, if standard error is a terminal.
pub fn showing<T>(line: impl Fn() -> String + Send, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() || std::env::var("TERM").is_ok_and(|term| term == "dumb") {
        return work();
    }
    let (done, waiting) = mpsc::channel::<()>();
    let result = std::thread::scope(|scope| {
        scope.spawn(move || {
            while waiting.recv_timeout(PAUSE) == Err(mpsc::RecvTimeoutError::Timeout) {
                let Ok(mut screen) = SCREEN.lock() else { return };
                if !std::mem::take(&mut screen.1) {
                    screen.0 = true;
                    super::output::complain(&format!("\r{}\x1b[K", line()));
                }
            }
        });
        let _done = done;
        work()
    });
    erase();
    result
}

pub fn search_line(budget: &Budget) -> String {
    let solutions = Some(budget.solutions.load(Relaxed))
        .filter(|&count| count > 0)
        .map_or(String::new(), |count| format!(", {} solutions", grouped(count)));
    format!(
        "searching for {} s: {} nodes{solutions} (Ctrl-C stops)",
        budget.elapsed().as_secs(),
        grouped(budget.nodes.load(Relaxed))
    )
}
