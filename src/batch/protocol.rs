//! What a batch and its worker processes say to each other, in lines of JSON.
//!
//! A worker reads one `BatchTask`, and then lists of `Job`s. It answers each job that it does with a `Reply`
//! and, on the next line, the puzzle's JSON result, which the batch passes on without parsing it.

use super::record::Record;
use crate::api::{BatchMember, Options};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// After a puzzle that took this long, a worker drops the rest of its list, which others may have taken.
pub const SLOW: Duration = Duration::from_millis(50);

/// What is the same for every puzzle of a run.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BatchTask {
    pub options: Options,
    /// For each puzzle.
    pub threads: usize,
    pub settings: Vec<(String, String)>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<usize>,
    /// If set, the only work is to read the puzzle, and to see if it has one of these tags. No tags match all.
    pub survey: Option<Vec<String>>,
    pub is_shard: bool,
    pub wants_fingerprint: bool,
    /// Whether the JSON result is printed, stored or reported.
    pub wants_line: bool,
    /// Whether people will read the result, so that it needs sentences and diagnostics.
    pub wants_words: bool,
    pub wants_pictures: bool,
    pub color: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub name: String,
    pub source: BatchMember,
    /// It was an argument, and not found in a folder.
    pub is_named: bool,
    /// The fingerprint that its stored result has.
    pub settled: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub enum JobResult {
    Done(Record),
    /// The stored result still holds. This is a picture of the puzzle, if one is wanted.
    Unchanged(String),
    /// The fingerprint of its files, if it has one of the tags.
    Surveyed(Option<String>),
}

/// What a worker does after a reply.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum NextStep {
    Continues,
    Waits,
    Retires,
}

#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub answer: JobResult,
    pub next: NextStep,
    /// How long the rest of the list will take, if all of it is as quick as its quickest puzzle so far.
    pub rest: Duration,
}
