//! Solves folders of puzzles, keeps and reports their results, and joins the results of shards.

mod attempt;
pub mod merge;
pub mod pool;
mod process;
pub mod protocol;
pub mod record;
pub mod report;
pub mod run;
pub mod shard;
pub mod standing;
pub mod store;
mod stored;
pub mod survey;
pub mod table;
pub mod totals;
pub mod walk;
pub mod worker;

use crate::diagnostic::{Code, Fault, Faulty, Span};
use std::path::Path;

/// The version of stored results: of each line of a batch, and of each shard's stamp.
pub const FORMAT: u64 = 1;

/// Refuses a result that a later release wrote.
fn check_format(format: Option<u64>, name: &str) -> Faulty<()> {
    match format {
        Some(format) if format > FORMAT => {
            let message =
                format!("{name} has results in format {format}, and this Gordian reads format {FORMAT}");
            Err(Fault::new(Code::LaterFormat, Span::NONE, message).help("read it with a later Gordian"))
        }
        _ => Ok(()),
    }
}

fn unwritable(path: &Path, error: &std::io::Error) -> Box<Fault> {
    Fault::new(Code::UnwritableFile, Span::NONE, format!("cannot write {}: {error}", path.display())).help(
        "check that the folder exists, may be written to, and has room; what the file held is still there",
    )
}

fn unreadable(path: &Path, error: std::io::Error) -> Box<Fault> {
    crate::api::collection::unreadable(&path.display().to_string(), error)
}
