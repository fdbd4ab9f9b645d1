//! What a run found out, apart from the solutions themselves.

use super::{Census, LabelledTree, Request};
use crate::diagnostic::{Diagnostic, Location};
use crate::engine::Stats;
use crate::limits::Halt;
use crate::picture::{Picture, Place};
use num_bigint::BigUint;
use std::time::Duration;

/// How a question ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// There is a solution. For a proposed answer: it is right, as far as it goes.
    #[default]
    Solved,
    /// It is proved that there is no solution. For a proposed answer: it is wrong.
    Unsolvable,
    /// A limit was reached, or the run was cancelled. What was found until then is still reported.
    Stopped,
    /// The puzzle or the answer cannot be read as it is written.
    Error,
    /// A batch passed over the file, which is not meant to be solved.
    Skipped,
}

impl Status {
    const ALL: [Status; 5] =
        [Status::Solved, Status::Unsolvable, Status::Stopped, Status::Error, Status::Skipped];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Status::Solved => "solved",
            Status::Unsolvable => "unsolvable",
            Status::Stopped => "stopped",
            Status::Error => "error",
            Status::Skipped => "skipped",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Status> {
        Status::ALL.into_iter().find(|status| status.name() == name)
    }

    /// Whether running it again with higher limits would say nothing new.
    pub(crate) fn is_settled(self) -> bool {
        matches!(self, Status::Solved | Status::Unsolvable)
    }
}

/// A rule, a clue or an entry of an answer that a result points at.
#[derive(Clone, Debug)]
pub struct Culprit {
    pub(crate) rule: String,
    pub(crate) location: Option<Location>,
}

/// What the result of every question says: how it ended, and what is wrong.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub(crate) status: Status,
    pub(crate) request: Request,
    pub(crate) complete: bool,
    pub(crate) halt: Option<Halt>,
    /// The objective as the language writes it, and as JSON.
    pub(crate) objective: Option<(String, serde_json::Value)>,
    pub(crate) optimal: bool,
    /// If a limit stopped the search for the best: what no solution can be better than, in the same two forms.
    pub(crate) bound: Option<(String, serde_json::Value)>,
    pub(crate) maximizes: bool,
    pub(crate) conflict: Option<Vec<Culprit>>,
    pub(crate) conflict_minimal: bool,
    /// The cells that the conflict is about.
    pub(crate) clash: Vec<Place>,
    /// Sentences on why there is no solution, or why an answer is wrong.
    pub(crate) reasons: Vec<String>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) stats: Stats,
    pub(crate) compile_time: Duration,
    pub(crate) seconds: Duration,
}

impl Verdict {
    pub(crate) fn stopped(halt: Halt, seconds: Duration) -> Verdict {
        Verdict { status: Status::Stopped, halt: Some(halt), seconds, ..Verdict::default() }
    }

    pub(crate) fn refused(why: Diagnostic) -> Verdict {
        Verdict { status: Status::Error, diagnostics: vec![why], ..Verdict::default() }
    }

    pub(crate) fn set_objective(&mut self, value: &crate::value::Value) {
        self.objective = Some((value.to_string(), value.to_json()));
    }
}

/// How many solutions there are, as far as that was asked, and how that compares with `[expect]`.
#[derive(Clone, Debug, Default)]
pub struct SolutionCount {
    /// A lower bound, unless the verdict is complete.
    pub count: Option<BigUint>,
    /// If a count was stopped: the natural logarithm of an estimate of the whole.
    pub log_estimate: Option<f64>,
    /// If the search for a plan was stopped: what it had proved.
    pub plan_bound: Option<PlanBound>,
    pub census: Option<Census>,
    pub unique: Option<bool>,
    /// Whether the two solutions that show it not to be unique look the same.
    pub look_alike: bool,
    /// If turned and mirrored solutions count as one, how many turns and mirrors the clues respect.
    pub symmetries: Option<usize>,
    pub expected: Option<bool>,
    /// How the run differs from `[expect]`.
    pub surprises: Vec<String>,
}

impl SolutionCount {
    /// The estimate with two digits, as in `1.2e34`. One that the count so far has overtaken is left out.
    pub fn count_estimate(&self) -> Option<String> {
        let log = self.log_estimate? / std::f64::consts::LN_10;
        let counted = self.count.as_ref().map_or(String::new(), ToString::to_string);
        let leading: f64 = format!("0.{counted:.15}").parse().unwrap_or(0.0);
        let tenths = (10f64.powf(log.fract()) * 10.0).round() as u64;
        let (tenths, exponent) = if tenths == 100 { (10, log as u64 + 1) } else { (tenths, log as u64) };
        let rounded = (tenths as f64 / 10.0).log10() + exponent as f64;
        (log > 0.0 && rounded > leading.log10() + counted.len() as f64)
            .then(|| format!("{}.{}e{exponent}", tenths / 10, tenths % 10))
    }
}

/// What no plan can go below.
#[derive(Clone, Debug)]
pub enum PlanBound {
    Moves(u64),
    /// As the language writes it, and as JSON.
    Cost(String, serde_json::Value),
}

/// The result of a search for solutions.
#[derive(Debug, Default)]
pub struct SearchResult {
    pub verdict: Verdict,
    pub found: SolutionCount,
    pub tree: Option<LabelledTree>,
    /// The puzzle without its answer.
    pub blank: Option<Picture>,
}

impl From<Verdict> for SearchResult {
    fn from(verdict: Verdict) -> Self {
        SearchResult { verdict, ..SearchResult::default() }
    }
}
