//! Debug builds prove each step again, from the whole rules that it names and the facts that it cites.

use super::deduction::Deduction;
use super::rulebook::{CASES_EFFORT, Rulebook};
use crate::analyze::assume::{Switches, assume, learning_solver};
use crate::compile::Lowering;
use crate::engine::SearchStatus;
use crate::eval::{Eval, Valued};
use crate::file::keys::Tactic;
use crate::model::Fact;

/// Whether the search finds no counterexample to any of the steps, or to one inside them.
pub fn are_sound(eval: &mut Eval, rulebook: &Rulebook, rules: &[Fact], steps: &[Deduction]) -> Valued<bool> {
    let switches = Switches::new(eval, rules.iter().copied());
    let meanings: Vec<Fact> =
        rulebook.parts.iter().filter(|it| it.rule.is_none()).map(|it| it.fact).collect();
    let observed: Vec<Fact> = rulebook.terms.iter().map(|&var| Fact::new(var, 1)).collect();
    let lowering = Lowering {
        demands: &meanings,
        switched: &switches.pairs,
        observed: &observed,
        ..Lowering::default()
    };
    let mut solver = learning_solver(eval, &lowering)?;
    let mut pending: Vec<&Deduction> = steps.iter().filter(|step| step.tactic != Tactic::Choice).collect();
    while let Some(step) = pending.pop() {
        pending.extend(step.chain.iter().chain(&step.alike));
        let mut cube = step.known.clone();
        cube.extend(
            step.all_parts().filter_map(|part| rulebook.parts[part].rule).map(|rule| switches.on(rule)),
        );
        for &conclusion in &step.conclusions {
            let counterexample = [&cube[..], &[!conclusion]].concat();
            if assume(&mut solver, &counterexample, CASES_EFFORT, eval.budget)? == SearchStatus::Solution {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
