//! Proves one by one that conditions follow from some facts.
//!
//! A search for a solution that breaks *any* of many conditions wanders among all the unknowns. Yet one model's
//! rule mostly follows from a few of the other's, which propagation shows once the rule's own inputs have values.

use crate::analyze::allowance::Allowance;
use crate::analyze::assume::{ProofEffort, assume, learning_solver};
use crate::circuit::{Circuit, Gate};
use crate::compile::Lowering;
use crate::engine::{Enumerator, SearchStatus, Solver};
use crate::eval::{Eval, Valued};
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Fact, FactLists, Var, bits_of};
use rustc_hash::FxHashSet;
use std::time::Duration;

/// For all conditions together. What is not proved by then is left to the search.
const PATIENCE: Duration = Duration::from_secs(2);
/// For one that propagation does not settle.
const SHORT_SEARCH: ProofEffort = ProofEffort::Search(20_000);

/// The parts of some facts that must each hold, in their order.
pub fn conjuncts(circuit: &Circuit, facts: &[Fact]) -> Vec<Fact> {
    let mut seen = FxHashSet::from_iter([Fact::TRUE]);
    let mut found = Vec::new();
    let mut pending: Vec<Fact> = facts.iter().rev().copied().collect();
    while let Some(fact) = pending.pop() {
        match circuit.gate_of(fact.var()) {
            _ if !seen.insert(fact) => {}
            Some((Gate::And(parts), _)) if fact == fact.var().is(1) => pending.extend(parts.iter().rev()),
            _ => found.push(fact),
        }
    }
    found
}

/// The parts of `conditions` that are not quickly seen to hold wherever `premises` do.
pub fn unproved(
    eval: &mut Eval,
    unknowns: &[Var],
    premises: &[Fact],
    conditions: &[Fact],
) -> Valued<Vec<Fact>> {
    let granted: FxHashSet<Fact> = conjuncts(&eval.circuit, premises).into_iter().collect();
    let mut conditions = conjuncts(&eval.circuit, conditions);
    conditions.retain(|condition| !granted.contains(condition));
    if conditions.is_empty() {
        return Ok(conditions);
    }
    let mut observed = Vec::new();
    for &condition in &conditions {
        match exclusions(&eval.circuit, condition) {
            Some(lists) => observed.extend(lists.all_facts()),
            None => {
                observed.push(condition);
                observed.extend(small_inputs(&eval.circuit, condition).iter().map(|input| input.is(0)));
            }
        }
    }
    let solver = learning_solver(
        eval,
        &Lowering { unknowns, demands: premises, observed: &observed, ..Lowering::default() },
    )?;
    let mut prover =
        RuleProver { solver, allowance: Allowance::of_search(PATIENCE, eval.budget), budget: eval.budget };
    prover.allowance.cap_search(10 * PATIENCE);
    let mut left = Vec::new();
    for condition in conditions {
        let is_proved = match exclusions(&eval.circuit, condition) {
            Some(lists) => prover.proves_exclusive(lists)?,
            None => prover.refutes_by_inputs(!condition, &small_inputs(&eval.circuit, condition))?,
        };
        left.extend((!is_proved).then_some(condition));
    }
    Ok(left)
}

/// For an `all_different`: the lists of which at most one fact each may hold.
fn exclusions(circuit: &Circuit, condition: Fact) -> Option<&FactLists> {
    match circuit.gate_of(condition.var())? {
        (Gate::Distinct { values, .. }, _) if condition == condition.var().is(1) => Some(values),
        _ => None,
    }
}

fn small_inputs(circuit: &Circuit, condition: Fact) -> Vec<Var> {
    let mut inputs = indexmap::IndexSet::new();
    if let Some((gate, _)) = circuit.gate_of(condition.var()) {
        gate.each_input(|input| inputs.extend(Some(input).filter(|input| !input.is_wide())));
    }
    inputs.into_iter().collect()
}

struct RuleProver<'b> {
    solver: Solver,
    allowance: Allowance,
    budget: &'b Budget,
}

impl RuleProver<'_> {
    /// Whether the facts are seen not to hold together.
    fn refutes(&mut self, facts: &[Fact], effort: ProofEffort) -> Result<bool, Halt> {
        let before = self.solver.work();
        let status = assume(&mut self.solver, facts, effort, self.budget)?;
        self.allowance.spend(self.solver.work() - before + 1);
        Ok(status == SearchStatus::Exhausted)
    }

    fn proves_exclusive(&mut self, lists: &FactLists) -> Result<bool, Halt> {
        for facts in lists.iter() {
            for (at, &fact) in facts.iter().enumerate() {
                if self.allowance.is_spent() {
                    return Ok(false);
                }
                if self.refutes(&[fact], ProofEffort::Propagation)? {
                    continue;
                }
                let rivals =
                    facts[at + 1..].iter().copied().filter(|&rival| !self.solver.domains().fails(rival));
                for rival in Vec::from_iter(rivals) {
                    if !self.refutes(&[fact, rival], SHORT_SEARCH)? {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// Strikes out each value of the inputs that cannot go with a fact, until that is refuted.
    fn refutes_by_inputs(&mut self, fact: Fact, inputs: &[Var]) -> Result<bool, Halt> {
        let mut cube = vec![fact];
        for &input in inputs {
            if self.allowance.is_spent() {
                return Ok(false);
            }
            if self.refutes(&cube, ProofEffort::Propagation)? {
                return Ok(true);
            }
            for value in bits_of(self.solver.domains().word(input)).map(|value| input.is(value)) {
                if self.refutes(&[&cube[..], &[value]].concat(), ProofEffort::Propagation)? {
                    cube.push(!value);
                }
            }
        }
        Ok(!self.allowance.is_spent() && self.refutes(&cube, SHORT_SEARCH)?)
    }
}
