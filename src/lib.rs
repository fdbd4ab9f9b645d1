//! Gordian solves puzzles that are described in TOML.
//!
//! ```
//! use gordian::{Puzzle, Want};
//!
//! let report = Puzzle::of_kind("queens").set("n", 6).want(Want::Count).solve()?;
//! assert_eq!(report.count(), Some("4"));
//! # Ok::<(), gordian::Error>(())
//! ```

mod analyze;
mod api;
mod batch;
mod circuit;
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
mod model;
mod picture;
mod process;
mod random;
mod render;
mod save;
mod solve;
mod value;

pub use api::{Error, Puzzle, Report, Solution};
pub use diagnostic::Diagnostic;
pub use solve::Want;

/// The `gordian` program: reads the process's arguments, and gives its exit status.
#[doc(hidden)]
pub fn run_command_line() -> std::process::ExitCode {
    cli::main()
}
