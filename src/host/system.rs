//! The host that the standard library provides.

use super::{Host, ORDINARY_STACK_BYTES, PathKind};
use std::cell::Cell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{fs, thread};

/// Whether this is WebAssembly without an operating system, where the standard library has no clock.
const IS_BARE: bool = cfg!(all(target_family = "wasm", target_os = "unknown"));

/// Bytes of a deep stack that evaluation may use, whatever mix of calls and nesting it comes from.
const DEEP_STACK_IN_USE: usize = 230 << 20;
/// The sizes to try for a deep stack. Untouched pages cost nothing, but a limit on address space may
/// refuse the first.
const DEEP_STACK_SIZES: [usize; 2] = [1 << 30, DEEP_STACK_IN_USE + (26 << 20)];

thread_local! {
    static STACK_BYTES: Cell<usize> = const { Cell::new(ORDINARY_STACK_BYTES) };
}

/// The operating system's files, clock and threads.
///
/// It measures the memory of the whole process. That belongs to the caller, so there is no memory limit
/// unless a run sets one. On `wasm32-unknown-unknown` it has no files and no threads, and its clock stands
/// still: a time limit needs a [`Host`] of your own there.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct System;

impl System {
    /// The operating system as a host.
    pub fn new() -> Self {
        System
    }
}

impl Host for System {
    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        if IS_BARE { Duration::ZERO } else { START.elapsed() }
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(fs::File::open(path)?))
    }

    fn path_kind(&self, path: &Path) -> io::Result<PathKind> {
        Ok(match fs::metadata(path)? {
            facts if facts.is_file() => PathKind::File,
            facts if facts.is_dir() => PathKind::Folder,
            _ => PathKind::Stream,
        })
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        // The empty path stands for the current folder.
        Path::new(".").join(path).canonicalize()
    }

    fn names_in(&self, folder: &Path, most: usize) -> Vec<String> {
        let entries = fs::read_dir(folder).into_iter().flatten().take(most);
        entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect()
    }

    #[cfg(not(target_family = "wasm"))]
    fn memory_in_use(&self) -> usize {
        memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
    }

    fn stack_bytes(&self) -> usize {
        STACK_BYTES.get()
    }

    fn run_on_deep_stack(&self, work: &mut (dyn FnMut() + Send)) {
        with_deep_stack(work);
    }

    fn run_beside(&self, count: usize, helper: &(dyn Fn() + Sync), own: &mut dyn FnMut(usize)) {
        if IS_BARE {
            return own(0);
        }
        thread::scope(|scope| {
            let start = |_| thread::Builder::new().spawn_scoped(scope, helper).ok();
            let helpers: Vec<_> = (0..count).map_while(start).collect();
            own(helpers.len());
            for helper in helpers {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
        });
    }
}

/// Runs `work` on a stack that is deep enough for any puzzle within Gordian's fixed limits.
///
/// Under [`System`], a puzzle that recurses thousands of calls deep needs this; on an ordinary stack it gets
/// an error. If no thread can be started, `work` runs on the calling one.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if IS_BARE || STACK_BYTES.get() == DEEP_STACK_IN_USE {
        return work();
    }
    let mut work = Some(work);
    for bytes in DEEP_STACK_SIZES {
        let done = thread::scope(|scope| {
            let on_new_stack = || {
                STACK_BYTES.set(DEEP_STACK_IN_USE);
                work.take().map(|work| work())
            };
            let handle = thread::Builder::new().stack_size(bytes).spawn_scoped(scope, on_new_stack).ok()?;
            handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        if let Some(result) = done {
            return result;
        }
    }
    work.take().map(|work| work()).expect("no thread has run the work")
}
