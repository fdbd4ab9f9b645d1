//! Solves folders of puzzles, keeps and reports their results, and joins the results of shards.

mod attempt;
pub mod pool;
pub mod protocol;
pub mod record;
pub mod replace;
pub mod report;
pub mod run;
pub mod shard;
pub mod store;
pub mod table;
pub mod totals;
pub mod walk;
pub mod worker;

use crate::diagnostic::{Code, Fault, Faulty, Span};
use serde_json::Value as Json;
use std::path::Path;

/// The version of stored results: of each line of a batch, and of each shard's stamp.
pub const FORMAT: u64 = 1;

/// Refuses a result that a later release wrote.
fn check_format(result: &Json, name: &str) -> Faulty<()> {
    match result["format"].as_u64() {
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
    crate::file::unreadable(error.into(), &path.display().to_string(), Span::NONE)
}

/// JSON of any depth, since solutions may nest further than `serde_json` allows by default.
fn parse_json(bytes: &[u8]) -> Option<Json> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0usize, false, false);
    for &byte in bytes {
        match (byte, is_quoted) {
            _ if std::mem::take(&mut is_escaped) => {}
            (b'\\', true) => is_escaped = true,
            (b'"', _) => is_quoted = !is_quoted,
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > 3 * usize::from(crate::limits::VALUE_DEPTH) {
            return None;
        }
    }
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    reader.disable_recursion_limit();
    serde::Deserialize::deserialize(&mut reader).ok().filter(|_| reader.end().is_ok())
}
