//! What a run found out, apart from the solutions themselves.

use super::{LabelledTree, Request};
use crate::diagnostic::{Diagnostic, Location};
use crate::engine::Stats;
use crate::limits::Halt;
use crate::picture::Picture;
use num_bigint::BigUint;
use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Solved,
    Unsolvable,
    Stopped,
    Error,
    Skipped,
}

impl Status {
    pub fn name(self) -> &'static str {
        ["solved", "unsolvable", "stopped", "error", "skipped"][self as usize]
    }
}

/// A rule that takes part in a conflict.
#[derive(Clone, Debug)]
pub struct Culprit {
    pub rule: String,
    pub location: Option<Location>,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub status: Status,
    pub request: Request,
    pub complete: bool,
    pub halt: Option<Halt>,
    pub count: Option<BigUint>,
    pub unique: Option<bool>,
    /// Whether the two solutions that show it not to be unique look the same.
    pub look_alike: bool,
    /// The objective as the language writes it, and as JSON.
    pub objective: Option<(String, serde_json::Value)>,
    pub optimal: bool,
    pub maximizes: bool,
    pub conflict: Option<Vec<Culprit>>,
    pub conflict_minimal: bool,
    /// Sentences on why there is no solution, or why an answer is wrong.
    pub reasons: Vec<String>,
    pub expected: Option<bool>,
    /// How the run differs from `[expect]`.
    pub surprises: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    pub stats: Stats,
    pub compile_time: Duration,
    pub seconds: Duration,
    pub tree: Option<LabelledTree>,
    /// The puzzle without its answer.
    pub blank: Option<Picture>,
    /// Further JSON keys of the command that made it.
    pub extra: serde_json::Map<String, serde_json::Value>,
}

impl Outcome {
    pub fn set_objective(&mut self, value: &crate::value::Value) {
        self.objective = Some((value.to_string(), value.to_json()));
    }

    /// The exit status of `solve` and `verify`.
    pub fn exit_status(&self, is_shard: bool) -> u8 {
        match (self.status, self.halt) {
            (Status::Error, _) => 2,
            (_, Some(Halt::Interrupt)) => 130,
            (_, Some(Halt::Cancelled)) => 0,
            (Status::Stopped, _) => 3,
            _ if is_shard => 0,
            _ => u8::from(
                self.status == Status::Unsolvable || self.unique == Some(false) || !self.surprises.is_empty(),
            ),
        }
    }
}
