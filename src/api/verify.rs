//! Judging a proposed answer.

use super::verdict::{lines, sealed};
use super::{Culprit, JsonKeys, LoadedPuzzle, Portrait, Printable, Run, Status, Style, Verdict};
use crate::analyze::verify::{Answer, Findings, Marking, mark};
use crate::diagnostic::Span;
use crate::file::{Loaded, encoding, unreadable};
use crate::render::{judgement, svg};
use std::fmt;
use std::path::Path;

/// A puzzle with a proposed answer. The answer's text and faults are among the puzzle's.
pub struct Answered {
    pub(super) puzzle: LoadedPuzzle,
    pub(super) answer: Option<Answer>,
    /// For an answer without any text: the puzzle without the fault of that.
    unanswered: Option<LoadedPuzzle>,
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
            None => Answered { puzzle: self.clone(), answer: None, unanswered: None },
        }
    }

    pub(crate) fn with_answer_file(&self, path: Option<&Path>, run: &Run) -> Answered {
        let Some(path) = path else { return self.with_answer(None, run) };
        let name = path.to_string_lossy();
        match encoding::read_any(run.budget().host(), path) {
            Ok(decoded) => self.with_named_answer(&name, decoded.text, run),
            Err(why) => {
                let loaded = Loaded::failed(unreadable(why, &name, Span::NONE), self.loaded.sources.clone());
                Answered {
                    puzzle: LoadedPuzzle { loaded, ..self.clone() },
                    answer: Some(Answer::default()),
                    unanswered: None,
                }
            }
        }
    }

    fn with_named_answer(&self, name: &str, text: String, run: &Run) -> Answered {
        let (mut puzzle, budget) = (self.clone(), self.budget(run));
        let unanswered = text.trim().is_empty().then(|| self.clone());
        let answer = Answer::read(&mut puzzle.loaded, name, text, judgement::printed_forms, &budget);
        puzzle.halt = budget.halted();
        Answered { puzzle, answer: Some(answer), unanswered }
    }
}

impl Answered {
    pub fn verify(&self, run: &Run) -> Judgement {
        self.mark(Marking::default(), run)
    }

    pub fn mark(&self, marking: Marking, run: &Run) -> Judgement {
        let (puzzle, nothing) = (&self.puzzle, Answer::default());
        let answer = self.answer.as_ref().unwrap_or(&nothing);
        let (verdict, findings) = match self.unanswered.as_ref().filter(|_| marking.is_strict) {
            Some(unanswered) => (unanswered.check(run), Findings::blank()),
            None => mark(&puzzle.loaded, answer, marking, run.thread_count(), &puzzle.budget(run)),
        };
        Judgement { name: puzzle.name.clone(), verdict, findings, is_strict: marking.is_strict }
    }
}

/// An answer in a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AnswerMark {
    Right,
    Partial,
    Blank,
    NotBest,
    Wrong,
    Stopped,
    Error,
}

impl AnswerMark {
    fn name(self) -> &'static str {
        match self {
            AnswerMark::Right => "right",
            AnswerMark::Partial => "partial",
            AnswerMark::Blank => "blank",
            AnswerMark::NotBest => "not best",
            AnswerMark::Wrong => "wrong",
            AnswerMark::Stopped => "stopped",
            AnswerMark::Error => "error",
        }
    }
}

/// What there is to say about a proposed answer.
pub struct Judgement {
    name: String,
    verdict: Verdict,
    findings: Findings,
    is_strict: bool,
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

    pub(crate) fn mark(&self) -> AnswerMark {
        match self.verdict.status {
            Status::Solved if self.findings.is_blank && !self.findings.is_whole => AnswerMark::Blank,
            Status::Solved if !self.findings.is_whole => AnswerMark::Partial,
            Status::Solved if self.findings.better.is_some() => AnswerMark::NotBest,
            Status::Solved => AnswerMark::Right,
            Status::Unsolvable => AnswerMark::Wrong,
            Status::Stopped => AnswerMark::Stopped,
            Status::Error | Status::Skipped => AnswerMark::Error,
        }
    }

    /// Whether it is as good as was asked.
    pub(crate) fn passes(&self) -> bool {
        if self.is_strict { self.mark() == AnswerMark::Right } else { self.is_right() }
    }

    /// The verdict with its reason.
    pub(crate) fn note(&self) -> String {
        let reason = judgement::reason(&self.verdict, &self.findings);
        format!("{} {reason}", self.text(Style::default()).trim_end()).trim_end().into()
    }

    pub(crate) fn portrait(&self) -> Portrait {
        Portrait { pictures: self.findings.picture.iter().map(svg::picture).collect(), text: String::new() }
    }

    /// The JSON result under another name, and with more keys.
    pub(crate) fn json_as(&self, name: &str, more: JsonKeys) -> String {
        let mut keys = judgement::keys(&self.verdict, &self.findings);
        keys.insert("mark".into(), self.mark().name().into());
        keys.insert("passed".into(), self.passes().into());
        keys.extend(more);
        self.verdict.json_with(name, [], keys)
    }
}

impl sealed::Sealed for Judgement {}

impl Printable for Judgement {
    fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    fn text(&self, _: Style) -> String {
        lines(&judgement::sentence(&self.verdict, &self.findings, self.is_strict))
    }

    fn remarks(&self, style: Style) -> String {
        judgement::diagnostics(&self.verdict, &self.findings, style.color)
    }

    fn json(&self) -> String {
        self.json_as(&self.name, JsonKeys::new())
    }
}

impl fmt::Debug for Judgement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Judgement").field("verdict", &self.verdict).finish_non_exhaustive()
    }
}
