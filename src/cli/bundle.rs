//! `gordian bundle`.

use super::output::{Exit, complain, error_style, exit_status, print};
use crate::api::{Puzzle, Status};
use crate::process::start_run;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct BundleArguments {
    /// A puzzle file, or `-` for standard input; the bundle goes to standard output
    file: PathBuf,
}

pub fn run(arguments: &BundleArguments) -> Exit {
    let run = start_run(None, None);
    let (verdict, text) = Puzzle::from_argument(&arguments.file).load(&run).bundle(&run);
    for diagnostic in verdict.diagnostics() {
        complain(&diagnostic.render(error_style().color));
    }
    if let Some(halt) = verdict.halt().filter(|_| verdict.status() == Status::Stopped) {
        complain(&format!("Stopped while reading ({}).\n", halt.name()));
    }
    print(&text.unwrap_or_default())?;
    Ok(exit_status(&verdict, false))
}
