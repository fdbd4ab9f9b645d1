//! `gordian bundle`.

use super::input;
use super::output::{Ending, complain, error_style, print};
use crate::batch::bundle::bundle;
use crate::file::Loader;
use crate::limits::Budget;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A puzzle file, or `-` for standard input; the bundle goes to standard output
    file: PathBuf,
}

pub fn run(arguments: &Arguments) -> Ending {
    let budget = Budget::on(std::sync::Arc::new(crate::process::Process), None, None);
    let loaded = input::load(&mut Loader::default(), &arguments.file, &[], &budget);
    for diagnostic in loaded.faults.resolve(&loaded.sources, loaded.fallback()) {
        complain(&diagnostic.render(error_style().color));
    }
    match budget.halted() {
        _ if loaded.faults.has_errors() => Ok(2),
        Some(halt) => {
            complain(&format!("Stopped while reading ({}).\n", halt.name()));
            Ok(3)
        }
        None => print(&bundle(&loaded, &budget)?),
    }
}
