//! What a batch and its worker processes say to each other, in lines of JSON.
//!
//! A worker reads one `BatchTask`, and then lists of `Job`s. It answers each job that it does with a `Reply`
//! and, on the next line, the puzzle's JSON result, which the batch passes on without parsing it.

use super::record::Record;
use crate::api::shards::question;
use crate::api::{BatchMember, Marking, Options};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::time::Duration;

/// After a puzzle that took this long, a worker drops the rest of its list, which others may have taken.
pub const SLOW: Duration = Duration::from_millis(50);

/// What each file of a run is held to.
#[derive(Clone, Default, Serialize, Deserialize)]
pub enum Referee {
    /// Its own `[expect]`.
    #[default]
    Itself,
    Key {
        path: OsString,
        fingerprint: String,
    },
    /// The files are answers to this puzzle.
    Puzzle {
        path: OsString,
        marking: Marking,
    },
}

/// What a run is for, as far as its table and its reports differ by that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BatchPurpose {
    Solving,
    Checking,
    Comparing,
    Marking,
}

impl BatchPurpose {
    /// What each file is.
    pub fn noun(self) -> &'static str {
        if self == BatchPurpose::Marking { "answer" } else { "puzzle" }
    }
}

/// What is the same for every puzzle of a run.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BatchTask {
    pub options: Options,
    pub referee: Referee,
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

impl BatchTask {
    pub fn purpose(&self) -> BatchPurpose {
        match self.referee {
            Referee::Itself if self.options.check_only => BatchPurpose::Checking,
            Referee::Itself => BatchPurpose::Solving,
            Referee::Key { .. } => BatchPurpose::Comparing,
            Referee::Puzzle { .. } => BatchPurpose::Marking,
        }
    }

    /// All besides a puzzle's own files that changes its result.
    pub fn question(&self) -> String {
        match &self.referee {
            Referee::Key { fingerprint, .. } => format!("{} against {fingerprint}", question(&self.options)),
            _ => question(&self.options),
        }
    }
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
    /// The stored result still holds. It comes with the picture of the puzzle, if one is wanted.
    Unchanged(Vec<String>),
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
