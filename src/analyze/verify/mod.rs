//! Judges a proposed answer, whole or partial.

mod answer;
mod claims;
mod inverse;
mod items;
mod joined;
mod labels;
mod marking;
mod networks;
mod parts;
pub mod plan;
mod player;
mod printout;
mod reading;
mod search;
mod unknowns;

pub use answer::{Answer, PrintsAs};
pub use claims::Claims;
pub use marking::{AnswerSort, Marking, mark};
pub use player::Path;
pub use reading::{AnswerReading, reading_of};
pub use search::Visitor;

use super::allowance::side_budget;
use crate::file::Loaded;
use crate::limits::Budget;
use crate::picture::Picture;
use crate::solve::{Culprit, Shown, Status, Verdict, plain_text, stop_on_errors, with_puzzle};
use crate::value::Value;
use search::solve_once;
use std::time::Duration;

/// The verdict is known by then, so comparing the answer with the best one must not take long.
const PATIENCE: Duration = Duration::from_secs(10);

/// What there is to say about an answer, beyond the verdict.
#[derive(Default)]
pub struct Findings {
    /// Whether it leaves nothing to fill in.
    pub is_whole: bool,
    /// Whether it fills in nothing at all.
    pub is_blank: bool,
    /// Whether the puzzle has been found to have no solution at all.
    pub is_hopeless: bool,
    /// Every rule that it breaks by itself.
    pub broken: Vec<Culprit>,
    /// Parts of the answer that cannot all be right. Each `rule` is what the part says.
    pub blamed: Vec<Culprit>,
    /// The number of the first move that cannot be made.
    pub bad_move: Option<usize>,
    pub has_objective: bool,
    /// The objective of a better answer.
    pub better: Option<String>,
    /// The shown value that a bare text was taken for, if that is not the first.
    pub read_as: Option<String>,
    /// If the text has several solutions: how many are right before the first that is not.
    pub right_answers: Option<usize>,
    pub are_all_right: bool,
    /// The verdict in words on a count or a list that is not wrong.
    pub summary: Option<String>,
    /// If that was asked for: the answer on its board, with what breaks a rule marked.
    pub picture: Option<Picture>,
    /// If the answer may be a list: the `identity` of each whole solution in it.
    solutions: Vec<String>,
    /// Whether what it gives has places that are not filled in.
    has_gaps: bool,
    /// Whether it has an item that is like none in the puzzle, so that it may be meant in another way.
    has_strange_item: bool,
}

impl Findings {
    pub fn blank() -> Self {
        Findings { is_blank: true, ..Findings::default() }
    }
}

/// For an answer that keeps every rule. Unless `is_strict`, the search for a better one may give up.
fn compare_with_best(
    loaded: &Loaded,
    is_strict: bool,
    budget: &Budget,
    verdict: &mut Verdict,
    findings: &mut Findings,
) {
    let is_wanted = findings.has_objective && verdict.status == Status::Solved;
    let Some((_, own)) = verdict.objective.as_ref().filter(|_| is_wanted) else { return };
    let mut sink = Visitor { visit: |_: &Shown| true, wants_pictures: false };
    let side = side_budget(PATIENCE, budget);
    let best = solve_once(loaded, if is_strict { budget } else { &side }, &mut sink);
    let other = best.objective.filter(|(_, value)| value != own);
    verdict.optimal = best.optimal && other.is_none();
    findings.better = other.filter(|_| best.optimal).map(|(text, _)| text);
    if is_strict && !best.optimal {
        verdict.status = Status::Stopped;
        verdict.halt = best.halt;
        verdict.complete = false;
    }
}

/// The verdict on shown values as an answer.
pub fn judge_values(loaded: &Loaded, values: &[(String, Value)], budget: &Budget) -> Verdict {
    let (verdict, _) = judge(loaded, &AnswerReading::of_values(values), None, 1, budget);
    verdict
}

/// A text that two solutions share just when they show the same.
fn identity(entries: &[(String, Value)]) -> String {
    Vec::from_iter(entries.iter().map(|(name, value)| format!("{name}: {}", plain_text(name, value))))
        .join("\n")
}

fn judge(
    loaded: &Loaded,
    reading: &AnswerReading,
    prints_as: Option<PrintsAs>,
    threads: usize,
    budget: &Budget,
) -> (Verdict, Findings) {
    let mut findings = Findings::default();
    let verdict = with_puzzle(loaded, &[], budget, |eval, grace, verdict| {
        findings.has_objective = eval.program.objective().is_some();
        verdict.complete = true;
        verdict.request.is_plan = eval.program.is_plan;
        if reading.faults.has_errors() {
            eval.faults.extend(&reading.faults);
            stop_on_errors(eval)
        } else if reading.printout.is_some() {
            stop_on_errors(eval)?;
            search::judge(eval, reading, prints_as, threads, verdict, &mut findings)
        } else if eval.program.is_plan {
            plan::judge(eval, grace, reading, threads, verdict, &mut findings)
        } else {
            unknowns::judge(eval, grace, reading, threads, verdict, &mut findings)
        }
    });
    (verdict, findings)
}

/// Gives the verdict that the answer is wrong.
fn reject(verdict: &mut Verdict, reason: String, rule: Option<Culprit>) {
    verdict.status = Status::Unsolvable;
    verdict.reasons.push(reason);
    verdict.conflict = Some(Vec::from_iter(rule));
    verdict.conflict_minimal = true;
}
