//! A line on the terminal that shows how a long search is getting on.

use crate::api::Run;
use crate::diagnostic::grouped;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(500);

struct Screen {
    shows_line: bool,
    /// Whether anything else has been printed since the last look, which shows progress just as well.
    is_busy: bool,
}

static SCREEN: Mutex<Screen> = Mutex::new(Screen { shows_line: false, is_busy: false });

pub fn erase() {
    let Ok(mut screen) = SCREEN.lock() else { return };
    screen.is_busy = true;
    if std::mem::take(&mut screen.shows_line) {
        super::output::complain("\r\x1b[K");
    }
}

/// Standard output that takes the progress line off the screen before it writes.
pub struct Stdout {
    inner: io::Stdout,
}

pub fn stdout() -> io::BufWriter<Stdout> {
    io::BufWriter::with_capacity(1 << 16, Stdout { inner: io::stdout() })
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        erase();
        self.inner.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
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
                if !std::mem::take(&mut screen.is_busy) {
                    screen.shows_line = true;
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

/// Shows how the search is getting on while `work` runs.
pub fn searching<T>(run: &Run, work: impl FnOnce() -> T) -> T {
    let line = || {
        let progress = run.progress();
        let solutions = match progress.solutions {
            0 => String::new(),
            count => format!(", {} solutions", grouped(count)),
        };
        let (seconds, nodes) = (progress.elapsed.as_secs(), grouped(progress.nodes));
        let figure = |name: &str, value: Option<f64>| {
            value.map_or(String::new(), |value| format!(", {name} {}", (value * 1e4).round() / 1e4))
        };
        let objective = figure("best", progress.best) + &figure("bound", progress.bound);
        format!("searching for {seconds} s: {nodes} nodes{solutions}{objective} (Ctrl-C stops)")
    };
    showing(line, work)
}
