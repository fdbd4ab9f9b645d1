//! What Gordian needs of the world outside: files, a clock, a measure of memory, threads and a way to be stopped.
//!
//! Nothing below the front ends calls the operating system. It asks a [`Host`], so the same core serves a
//! command, an editor and a web page. The idea is that of typst's `World`.

mod system;

pub use system::{System, with_deep_stack};

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

/// What may be used of a stack that nobody has made for the purpose. WebAssembly has 1 MB in all.
const ORDINARY_STACK_BYTES: usize = 512 << 10;

/// What a path leads to, after any links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathKind {
    /// An ordinary file.
    File,
    /// A folder.
    Folder,
    /// A pipe or a device, which can be read only once and may never end.
    Stream,
}

/// The world in which puzzles are read and solved.
///
/// Only the clock must be supplied. The other methods describe a world with no files, one thread and an
/// ordinary stack. [`System`] is the host for a program on an operating system.
pub trait Host: Send + Sync {
    /// The time since any fixed moment. It must never go back, and is read every few microseconds.
    fn now(&self) -> Duration;

    /// Opens a puzzle, a kind or a data file.
    fn open(&self, _path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Err(io::ErrorKind::NotFound.into())
    }

    /// What a path leads to. By default, all that can be opened is an ordinary file.
    fn path_kind(&self, path: &Path) -> io::Result<PathKind> {
        self.open(path).map(|_| PathKind::File)
    }

    /// The one name of a file or folder, with links followed. It keeps a puzzle from reading data outside
    /// its own folder. By default there are no links.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(lexical(path))
    }

    /// Up to `most` of the names in a folder, from which the right spelling of a missing file is suggested.
    fn names_in(&self, _folder: &Path, _most: usize) -> Vec<String> {
        Vec::new()
    }

    /// The bytes of memory in use, which a memory limit is compared with. If this is always 0, the limit
    /// refuses only single requests that are larger than itself.
    fn memory_in_use(&self) -> usize {
        0
    }

    /// The memory limit, in bytes, of a run that sets none.
    fn default_memory_limit(&self) -> usize {
        usize::MAX / 2
    }

    /// The bytes of stack that Gordian may use on the calling thread. A puzzle that nests too deeply for
    /// them gets an error.
    fn stack_bytes(&self) -> usize {
        ORDINARY_STACK_BYTES
    }

    /// Calls `work` once, on a deeper stack if it can make one. Helper threads read puzzles in this way.
    fn run_on_deep_stack(&self, work: &mut (dyn FnMut() + Send)) {
        work();
    }

    /// Starts up to `count` threads that each call `helper` once, and meanwhile calls `own` on this thread
    /// with the number that were started. Comes back when all have ended. By default none is started.
    fn run_beside(&self, _count: usize, _helper: &(dyn Fn() + Sync), own: &mut dyn FnMut(usize)) {
        own(0);
    }

    /// Whether all work should stop, and report what it has found. It is asked as often as the clock.
    fn is_interrupted(&self) -> bool {
        false
    }

    /// Whether the process ends soon after a run that is stopped, which then need not free its memory.
    #[doc(hidden)]
    fn exits_after_halt(&self) -> bool {
        false
    }
}

/// `path` with its `.` and inner `..` worked out, without asking the disk.
pub fn lexical(path: &Path) -> PathBuf {
    let mut out = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if matches!(out.components().next_back(), Some(Component::Normal(_))) => {
                out.pop();
            }
            _ => out.push(part),
        }
    }
    out
}
