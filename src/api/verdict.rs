//! What the results of all questions have in common.

use super::{Culprit, Halt, Status, Style, Verdict};
use crate::diagnostic::Diagnostic;
use crate::render::{json, verdict};
use crate::solve::SolutionCount;
use std::fmt;
use std::time::Duration;

pub use crate::render::verdict::cause as cause_in_words;

pub(super) mod sealed {
    pub trait Sealed {}
}

/// The result of a question, in the forms in which the command line prints it.
pub trait Printable: sealed::Sealed {
    /// How the question ended.
    fn verdict(&self) -> &Verdict;

    /// Lines for a person to read: what the command prints on standard output.
    fn text(&self, style: Style) -> String;

    /// Errors, warnings and the reasons for a "no": what the command prints on standard error.
    fn remarks(&self, style: Style) -> String {
        verdict::diagnostics(self.verdict(), &[], style.color)
    }

    /// One line without a line break, as the command prints it under `--json`.
    fn json(&self) -> String;
}

impl Verdict {
    /// How the question ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Whether the question is fully answered.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// What stopped the run early.
    pub fn halt(&self) -> Option<Halt> {
        self.halt
    }

    /// The errors, and after them the warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// What is legal in the file, but surely not meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.diagnostics[self.diagnostics.partition_point(|diagnostic| !diagnostic.is_warning())..]
    }

    /// The value of the objective, as text: the best that was found, or that of a proposed answer.
    pub fn objective(&self) -> Option<&str> {
        self.objective.as_ref().map(|(text, _)| text.as_str())
    }

    /// Whether that value is proved best.
    pub fn is_optimal(&self) -> bool {
        self.optimal
    }

    /// If a limit stopped the search for the best solution: a value, as text, that no solution is better than.
    pub fn bound(&self) -> Option<&str> {
        self.bound.as_ref().map(|(text, _)| text.as_str())
    }

    /// When there is no solution, rules and clues that cannot all hold.
    pub fn conflict(&self) -> &[Culprit] {
        self.conflict.as_deref().unwrap_or_default()
    }

    /// Sentences on why there is no solution, or why an answer is wrong.
    pub fn reasons(&self) -> &[String] {
        &self.reasons
    }

    /// The time from the start of the run to the end of this question.
    pub fn elapsed(&self) -> Duration {
        self.seconds
    }

    /// Errors, warnings and reasons, for a question that has no other result.
    pub(crate) fn remarks(&self, style: Style) -> String {
        verdict::diagnostics(self, &[], style.color)
    }

    /// The verdict in words, for a question that has nothing to add to it.
    pub(super) fn sentence(&self) -> String {
        verdict::sentence(self, &SolutionCount::default())
    }

    /// The JSON result of a question that counts no solutions, with that question's own keys.
    pub(super) fn json_with<'a>(
        &self,
        name: &str,
        solutions: impl IntoIterator<Item = &'a str>,
        own: json::JsonKeys,
    ) -> String {
        let mut keys = json::verdict(self, &SolutionCount::default());
        keys.extend(own);
        json::result(name, solutions, keys)
    }
}

impl Culprit {
    /// What it is called, as in "column 3 has no repeats".
    pub fn name(&self) -> &str {
        &self.rule
    }

    /// The file, and the line and column in characters from 1.
    pub fn place(&self) -> Option<(&str, usize, usize)> {
        self.location.as_ref().map(|at| (at.file.name.as_str(), at.line(), at.column()))
    }
}

/// Each line of a text with its line break.
pub(super) fn lines(text: &str) -> String {
    text.lines().flat_map(|line| [line, "\n"]).collect()
}

/// A file that cannot be used as it is written.
#[derive(Clone, Debug)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(super) fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Error { diagnostics }
    }

    /// The errors, and after them any warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for diagnostic in &self.diagnostics {
            diagnostic.fmt(out)?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
