//! The library's public face. Everything here has to keep working for ever, so it is kept small.

use crate::diagnostic::Diagnostic;
use crate::file::{Loader, Origin};
use crate::host::with_deep_stack;
use crate::limits::Budget;
use crate::render::json;
use crate::solve::{Options, Outcome, Shown, Sink, Status, Want, plain_text, solve};
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

/// A puzzle, and how to solve it. Nothing is read until it is checked or solved.
#[derive(Clone, Debug)]
pub struct Puzzle {
    origin: Origin,
    settings: Vec<(String, String)>,
    options: Options,
    time_limit: Option<Duration>,
}

struct Callback<F>(F);

impl<F: FnMut(Solution) -> bool> Sink for Callback<F> {
    fn solution(&mut self, shown: &Shown) -> bool {
        let texts =
            shown.entries.iter().map(|(name, value)| (name.clone(), plain_text(name, value))).collect();
        self.0(Solution { texts, json: json::line(&json::solution(shown)) })
    }
}

impl Puzzle {
    fn new(origin: Origin) -> Self {
        Puzzle {
            origin,
            settings: Vec::new(),
            options: Options { threads: 1, ..Options::default() },
            time_limit: None,
        }
    }

    /// The puzzle in a file.
    pub fn from_path(path: impl Into<PathBuf>) -> Self {
        Puzzle::new(Origin::Path(path.into()))
    }

    /// The puzzle in a text. Kinds and data files that it names are looked for in the current folder.
    pub fn from_text(text: impl Into<String>) -> Self {
        Puzzle::new(Origin::Text { name: "puzzle".into(), text: text.into(), folder: PathBuf::new() })
    }

    /// A built-in kind, whose inputs are then given with [`Puzzle::set`].
    pub fn of_kind(name: &str) -> Self {
        Puzzle::new(Origin::kind(name))
    }

    /// Replaces a given, as `--set NAME=VALUE` does.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.settings.push((name.into(), value.to_string()));
        self
    }

    /// Replaces the question that the file asks.
    #[must_use]
    pub fn want(mut self, want: Want) -> Self {
        self.options.want = Some(want);
        self
    }

    /// Stops after this long, reading and compiling included.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Uses this many threads. The default is one.
    #[must_use]
    pub fn threads(mut self, count: usize) -> Self {
        self.options.threads = count.clamp(1, 1_024);
        self
    }

    fn run(&self, options: &Options, visit: impl FnMut(Solution) -> bool + Send) -> Outcome {
        with_deep_stack(|| {
            // Memory is measured for the whole process, which here is not ours to limit.
            let budget = Budget::new(self.time_limit, Some(usize::MAX / 2));
            solve(
                &Loader::default().load(&self.origin, &self.settings, &budget),
                &[],
                options,
                &budget,
                &mut Callback(visit),
            )
        })
    }

    /// Every error and warning, without searching.
    pub fn check(&self) -> Vec<Diagnostic> {
        self.run(&Options { check_only: true, ..self.options.clone() }, |_| true).diagnostics
    }

    /// Solves the puzzle, and keeps the solutions in the report.
    pub fn solve(&self) -> Result<Report, Error> {
        let mut solutions = Vec::new();
        let report = self.stream(|solution| {
            solutions.push(solution);
            true
        })?;
        Ok(Report { solutions, ..report })
    }

    /// Solves the puzzle, and hands each solution to `visit`, which says whether to go on.
    pub fn stream(&self, visit: impl FnMut(Solution) -> bool + Send) -> Result<Report, Error> {
        let outcome = self.run(&self.options, visit);
        if outcome.status == Status::Error {
            return Err(Error(outcome.diagnostics));
        }
        Ok(Report {
            count: outcome.count.as_ref().map(ToString::to_string),
            outcome: Box::new(outcome),
            solutions: Vec::new(),
        })
    }
}

/// The shown values of one solution.
#[derive(Clone, Debug)]
pub struct Solution {
    texts: Vec<(String, String)>,
    json: String,
}

impl Solution {
    /// One shown value, as `--show` prints it.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.texts.iter().find(|entry| entry.0 == name).map(|entry| &*entry.1)
    }

    /// All shown values, as a JSON object.
    pub fn json(&self) -> &str {
        &self.json
    }
}

/// What a run found out.
#[derive(Debug)]
pub struct Report {
    outcome: Box<Outcome>,
    count: Option<String>,
    solutions: Vec<Solution>,
}

impl Report {
    /// Empty after [`Puzzle::stream`], and under [`Want::Count`].
    pub fn solutions(&self) -> &[Solution] {
        &self.solutions
    }

    /// Whether the question is fully answered.
    pub fn is_complete(&self) -> bool {
        self.outcome.complete
    }

    /// Whether it is proved that there is no solution.
    pub fn is_unsolvable(&self) -> bool {
        self.outcome.status == Status::Unsolvable
    }

    /// The digits of the number of solutions, which can be of any size. A lower bound unless complete.
    pub fn count(&self) -> Option<&str> {
        self.count.as_deref()
    }

    /// The answer to [`Want::Unique`].
    pub fn is_unique(&self) -> Option<bool> {
        self.outcome.unique
    }

    /// The best value found, as text. It is proved best if the report is complete and the plan was not given by `follow`.
    pub fn objective(&self) -> Option<&str> {
        self.outcome.objective.as_ref().map(|objective| &*objective.0)
    }

    /// When there is no solution, the names of rules that cannot all hold.
    pub fn conflict(&self) -> impl Iterator<Item = &str> {
        self.outcome.conflict.iter().flatten().map(|culprit| &*culprit.rule)
    }

    /// What is legal in the file, but surely not meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.outcome.diagnostics
    }
}

/// A file that cannot be solved as it is written.
#[derive(Clone, Debug)]
pub struct Error(Vec<Diagnostic>);

impl Error {
    /// The errors, and after them any warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|diagnostic| diagnostic.fmt(out))
    }
}

impl std::error::Error for Error {}
