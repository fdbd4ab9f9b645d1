//! Judging a proposed answer.

use super::verdict::{lines, sealed};
use super::{Culprit, LoadedPuzzle, Printable, Run, Status, Style, Verdict};
use crate::analyze::verify::{Answer, Findings, verify};
use crate::diagnostic::Span;
use crate::file::{Loaded, encoding, unreadable};
use crate::render::judgement;
use std::fmt;
use std::path::Path;

/// A puzzle with a proposed answer. The answer's text and faults are among the puzzle's.
pub struct Answered {
    pub(super) puzzle: LoadedPuzzle,
    pub(super) answer: Option<Answer>,
}

impl LoadedPuzzle {
    /// Judges an answer, whole or partial, and names the rules that it breaks.
    ///
    /// The answer is a TOML or JSON table of unknowns or shown values, or a bare grid or plan. A `.` stands
    /// for what is not filled in yet.
    pub fn verify(&self, answer: &str, run: &Run) -> Judgement {
        self.with_answer(Some(answer), run).verify(run)
    }

    pub(super) fn with_answer(&self, answer: Option<&str>, run: &Run) -> Answered {
        match answer {
            Some(text) => self.with_named_answer("answer", encoding::tidy(text.into()), run),
            None => Answered { puzzle: self.clone(), answer: None },
        }
    }

    pub(crate) fn with_answer_file(&self, path: Option<&Path>, run: &Run) -> Answered {
        let Some(path) = path else { return self.with_answer(None, run) };
        let name = path.to_string_lossy();
        match encoding::read_any(run.budget().host(), path) {
            Ok(decoded) => self.with_named_answer(&name, decoded.text, run),
            Err(why) => {
                let loaded = Loaded::failed(unreadable(why, &name, Span::NONE), self.loaded.sources.clone());
                Answered { puzzle: LoadedPuzzle { loaded, ..self.clone() }, answer: Some(Answer::default()) }
            }
        }
    }

    fn with_named_answer(&self, name: &str, text: String, run: &Run) -> Answered {
        let (mut puzzle, budget) = (self.clone(), self.budget(run));
        let answer = Answer::read(&mut puzzle.loaded, name, text, judgement::printed_forms, &budget);
        puzzle.halt = budget.halted();
        Answered { puzzle, answer: Some(answer) }
    }
}

impl Answered {
    pub fn verify(&self, run: &Run) -> Judgement {
        let (puzzle, nothing) = (&self.puzzle, Answer::default());
        let answer = self.answer.as_ref().unwrap_or(&nothing);
        let (verdict, findings) = verify(&puzzle.loaded, answer, run.thread_count(), &puzzle.budget(run));
        Judgement { name: puzzle.name.clone(), verdict, findings }
    }
}

/// What there is to say about a proposed answer.
pub struct Judgement {
    name: String,
    verdict: Verdict,
    findings: Findings,
}

impl Judgement {
    /// Whether the answer is right as far as it goes, so that it is a solution or can be completed to one.
    pub fn is_right(&self) -> bool {
        self.verdict.status == Status::Solved
    }

    /// Whether it is right, and leaves nothing to fill in.
    pub fn is_whole(&self) -> bool {
        self.is_right() && self.findings.is_whole
    }

    /// Every rule that it breaks by itself.
    pub fn broken(&self) -> &[Culprit] {
        &self.findings.broken
    }

    /// Entries of the answer that cannot all be right.
    pub fn blamed(&self) -> &[Culprit] {
        &self.findings.blamed
    }

    /// The number of the first move of a plan that cannot be made, from 1.
    pub fn bad_move(&self) -> Option<usize> {
        self.findings.bad_move
    }

    /// If it keeps every rule but is not the best, the objective of the best.
    pub fn better(&self) -> Option<&str> {
        self.findings.better.as_deref()
    }
}

impl sealed::Sealed for Judgement {}

impl Printable for Judgement {
    fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    fn text(&self, _: Style) -> String {
        lines(&judgement::sentence(&self.verdict, &self.findings))
    }

    fn remarks(&self, style: Style) -> String {
        judgement::diagnostics(&self.verdict, &self.findings, style.color)
    }

    fn json(&self) -> String {
        self.verdict.json_with(&self.name, [], judgement::keys(&self.verdict, &self.findings))
    }
}

impl fmt::Debug for Judgement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Judgement").field("verdict", &self.verdict).finish_non_exhaustive()
    }
}
