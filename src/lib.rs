//! Gordian solves puzzles that are described in TOML.
//!
//! ```
//! use gordian::{Puzzle, Want};
//!
//! let report = Puzzle::of_kind("queens").set("n", 6).want(Want::Count).solve()?;
//! assert_eq!(report.count(), Some("4"));
//! # Ok::<(), gordian::Error>(())
//! ```
//!
//! That is a short cut. A [`LoadedPuzzle`] is read once and can then be solved, checked, verified, explained,
//! generated from and drawn. A [`Run`] gives it limits, progress and a way to cancel, and a [`Host`] stands
//! for the operating system.
//!
//! ```
//! use gordian::{Puzzle, Query, Run};
//!
//! let run = Run::new().time_limit(std::time::Duration::from_secs(60));
//! let puzzle = Puzzle::of_kind("queens").set("n", 4).load(&run);
//! assert_eq!(puzzle.solve(&Query::new().limit(10), &run).solutions().len(), 2);
//! assert!(puzzle.verify("columns = [2, 4, 1, 3]", &run).is_whole());
//! ```

#![warn(missing_docs)]
// Some of the core is there for the command line alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analyze;
mod api;
mod assist;
#[cfg(feature = "cli")]
mod batch;
mod circuit;
#[cfg(feature = "cli")]
mod cli;
mod compile;
mod diagnostic;
mod engine;
mod eval;
mod file;
mod host;
mod import;
mod lang;
mod limits;
#[cfg(feature = "cli")]
mod lsp;
mod model;
mod picture;
#[cfg(feature = "cli")]
mod process;
mod random;
mod render;
#[cfg(feature = "cli")]
mod save;
mod solve;
mod value;

pub use api::{
    Agreement, Book, Candidates, Culprit, Error, Generation, Grade, Halt, Imported, Judgement, Layout,
    LinkFormat, LoadedPuzzle, NewPuzzle, Printable, Progress, Puzzle, Query, Report, Run, Solution,
    SpareClues, Status, Style, Symmetry, Verdict, Walkthrough, Want, import,
};
pub use diagnostic::Diagnostic;
pub use host::{Host, PathKind, System, with_deep_stack};

/// For the playground, which is released together with this crate. It may change in any release.
#[doc(hidden)]
pub use api::manuscript::Manuscript;

/// The `gordian` program: reads the process's arguments, and gives its exit status.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub fn run_command_line() -> std::process::ExitCode {
    cli::main()
}

/// The examples of the manual's page on the library are tests too.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
