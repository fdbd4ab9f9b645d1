//! Solving in steps that a person can follow.

use super::verdict::{lines, sealed};
use super::verify::Answered;
use super::{Grade, Judgement, LoadedPuzzle, Printable, Run, Solution, Status, Style, Verdict};
use crate::analyze::explain::{Explanation, explain};
use crate::render::explanation::{self, closing, figure_text, passage_text, passages, solution_text};
use crate::render::walkthrough;
use std::fmt;

impl LoadedPuzzle {
    /// Solves the puzzle in small steps, from the start or from a partial answer as [`verify`](Self::verify)
    /// takes it.
    pub fn explain(&self, answer: Option<&str>, run: &Run) -> Walkthrough {
        self.with_answer(answer, run).explain(false, run)
    }

    /// Like [`explain`](Self::explain), but finds only the next step.
    pub fn hint(&self, answer: Option<&str>, run: &Run) -> Walkthrough {
        self.with_answer(answer, run).explain(true, run)
    }
}

impl Answered {
    pub fn explain(mut self, is_hint: bool, run: &Run) -> Walkthrough {
        if let Some(answer) = &mut self.answer {
            answer.is_unfinished = true;
        }
        let mistake = self.answer.is_some().then(|| self.verify(run)).filter(|judged| !judged.is_right());
        let puzzle = &self.puzzle;
        let (verdict, explanation) = match &mistake {
            Some(judged) => (judged.verdict().clone(), Explanation::default()),
            None => {
                let mut answer = self.answer.unwrap_or_default();
                answer.is_unfinished = true;
                explain(&puzzle.loaded, &answer, is_hint, &puzzle.budget(run))
            }
        };
        let title = puzzle.loaded.documents.iter().rev().find_map(|document| document.title.clone());
        Walkthrough {
            name: puzzle.name.clone(),
            title: title.unwrap_or_else(|| puzzle.name.clone()),
            solution: explanation.solution.as_deref().map(Solution::new),
            verdict,
            explanation,
            mistake,
        }
    }
}

/// The steps of an explanation, or a hint. It stays on the thread that made it.
pub struct Walkthrough {
    name: String,
    title: String,
    verdict: Verdict,
    explanation: Explanation,
    solution: Option<Solution>,
    mistake: Option<Judgement>,
}

impl Walkthrough {
    /// What each step finds, on one line. [`Printable::text`] and [`Printable::json`] also have the reasons.
    pub fn steps(&self) -> Vec<String> {
        self.explanation.steps.iter().map(|step| step.finding.clone()).collect()
    }

    /// How hard the puzzle is, if it was explained to its end.
    pub fn grade(&self) -> Option<Grade> {
        self.explanation.rating.map(|rating| rating.grade)
    }

    /// The number that the grade is set by: about 1 for the easiest puzzles, and above 10 for the hardest.
    pub fn score(&self) -> Option<f64> {
        self.explanation.rating.map(|rating| rating.score)
    }

    /// The solution that the steps have reached.
    pub fn solution(&self) -> Option<&Solution> {
        self.solution.as_ref()
    }

    /// If the partial answer is not known to be right, the judgement on it. There are no steps then.
    pub fn mistake(&self) -> Option<&Judgement> {
        self.mistake.as_ref()
    }

    /// A web page to step through, which needs no other file.
    pub fn html(&self) -> String {
        walkthrough::page(&self.title, &self.explanation, &self.closing())
    }

    fn closing(&self) -> String {
        match &self.mistake {
            Some(judged) => judged.text(Style::default()),
            None if self.verdict.status == Status::Solved => closing(&self.explanation),
            None => self.verdict.sentence(),
        }
    }

    /// The lines after the last step.
    pub(crate) fn closing_text(&self) -> String {
        lines(&self.closing())
    }

    /// The text in pieces, since a board for each step can be large.
    pub(crate) fn pieces(&self, with_boards: bool, style: Style) -> impl Iterator<Item = String> {
        let gap = if self.explanation.is_hint { "" } else { "\n" };
        let steps = passages(&self.explanation);
        let ending = self.explanation.ending.iter().filter(move |_| with_boards);
        let steps = steps.map(move |passage| passage_text(&passage, with_boards, style) + gap);
        let steps = steps.chain(ending.map(move |figure| figure_text(figure, style)));
        steps.chain([solution_text(&self.explanation, with_boards), self.closing_text()])
    }
}

impl sealed::Sealed for Walkthrough {}

impl Printable for Walkthrough {
    fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    fn text(&self, style: Style) -> String {
        self.pieces(true, style).collect()
    }

    fn remarks(&self, style: Style) -> String {
        self.mistake.as_ref().map_or_else(|| self.verdict.remarks(style), |judged| judged.remarks(style))
    }

    fn json(&self) -> String {
        if let Some(judged) = &self.mistake {
            return judged.json();
        }
        let solution = self.solution.as_ref().map(Solution::json);
        self.verdict.json_with(&self.name, solution, explanation::keys(&self.explanation))
    }
}

impl fmt::Debug for Walkthrough {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Walkthrough").field("verdict", &self.verdict).finish_non_exhaustive()
    }
}
