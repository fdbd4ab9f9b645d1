//! Judges a proposed answer, whole or partial.

mod answer;
mod claims;
mod inverse;
pub mod plan;
mod player;
mod unknowns;

pub use answer::Answer;
pub use claims::Claims;
pub use player::Path;

use super::allowance::side_budget;
use crate::file::Loaded;
use crate::limits::Budget;
use crate::solve::{Culprit, Options, Outcome, Shown, Sink, Status, Want, solve, with_puzzle};
use std::time::Duration;

/// The verdict is known by then, so comparing the answer with the best one must not take long.
const PATIENCE: Duration = Duration::from_secs(10);

/// What there is to say about an answer, beyond the outcome.
#[derive(Default)]
pub struct Findings {
    /// Whether it leaves nothing to fill in.
    pub is_whole: bool,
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
}

/// Hands each solution to a function, which says whether to go on.
pub struct Visitor<F>(pub F);

impl<F: FnMut(&Shown) -> bool> Sink for Visitor<F> {
    fn solution(&mut self, shown: &Shown) -> bool {
        self.0(shown)
    }
}

pub fn verify(loaded: &Loaded, answer: &Answer, threads: usize, budget: &Budget) -> (Outcome, Findings) {
    let mut findings = Findings::default();
    let mut outcome = with_puzzle(loaded, &[], budget, |eval, grace, outcome| {
        findings.has_objective = eval.program.objective().is_some();
        (outcome.complete, outcome.request.is_plan) = (true, eval.program.is_plan);
        if eval.program.is_plan {
            plan::judge(eval, grace, answer, threads, outcome, &mut findings)
        } else {
            unknowns::judge(eval, grace, answer, threads, outcome, &mut findings)
        }
    });
    if let Some((_, own)) =
        outcome.objective.as_ref().filter(|_| findings.has_objective && outcome.status == Status::Solved)
    {
        let options = Options { want: Some(Want::One), threads: 1, no_reasons: true, ..Options::default() };
        let best =
            solve(loaded, &[], &options, &side_budget(PATIENCE, budget), &mut Visitor(|_: &Shown| true));
        let other = best.objective.filter(|best| best.1 != *own);
        outcome.optimal = best.optimal && other.is_none();
        findings.better = other.filter(|_| best.optimal).map(|best| best.0);
        outcome.seconds = budget.elapsed();
    }
    (outcome, findings)
}
