//! Which of the values that are placed make a rule false.

use crate::circuit::{Circuit, Gate};
use crate::model::{DomainView, Domains, Fact, Shape, Sum, Var};
use rustc_hash::FxHashSet;

/// The variables of the unknowns behind a fact that fails in `domains`, which are those of an `Outlook`.
pub fn culprits(circuit: &Circuit, domains: &Domains, broken: Fact) -> Vec<Var> {
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = vec![broken.var().owner()];
    while let Some(var) = pending.pop() {
        let is_narrowed = domains.count(var) < circuit.domains.count(var);
        if !is_narrowed || !seen.insert(var) {
            continue;
        }
        match circuit.gate_of(var) {
            Some((gate, _)) => pending.extend(deciding_inputs(circuit, domains, gate)),
            None => found.push(var),
        }
    }
    found
}

fn deciding_inputs(circuit: &Circuit, domains: &Domains, gate: &Gate) -> Vec<Var> {
    let owners = |facts: Vec<Fact>| facts.iter().map(|fact| fact.var().owner()).collect();
    let true_ones =
        |facts: &[Fact]| Vec::from_iter(facts.iter().copied().filter(|&fact| domains.holds(fact)));
    let few = match gate {
        Gate::And(parts) => parts.iter().find(|&&part| domains.fails(part)).map(|&part| owners(vec![part])),
        Gate::Distinct { values, .. } => {
            values.iter().map(true_ones).find(|takers| takers.len() > 1).map(owners)
        }
        Gate::Apart(sums) => repeated(circuit, domains, sums),
        Gate::Zero(sum) | Gate::AtMostZero(sum) => Some(weighing_in(circuit, domains, sum)),
        Gate::Graph(graph) if graph.shape == Shape::Circuit => {
            let mut placed = Vec::from_iter(graph.links.iter().filter(|link| domains.holds(link.fact)));
            placed.sort_by_key(|link| link.to);
            let meeting = placed.windows(2).find(|pair| pair[0].to == pair[1].to);
            // Any other fault of a circuit is that of all its links, and marking them all would say nothing.
            Some(meeting.map_or(Vec::new(), |pair| owners(vec![pair[0].fact, pair[1].fact])))
        }
        _ => None,
    };
    few.unwrap_or_else(|| {
        let mut inputs = Vec::new();
        gate.each_input(|input| inputs.push(input));
        inputs
    })
}

/// The variables of two sums that have one value.
fn repeated(circuit: &Circuit, domains: &Domains, sums: &[Sum]) -> Option<Vec<Var>> {
    let value = |sum: &Sum| circuit.tables.reduced(sum, domains).known();
    let mut fixed: Vec<&Sum> = sums.iter().filter(|sum| value(sum).is_some()).collect();
    fixed.sort_by_cached_key(|sum| value(sum));
    let pair = fixed.windows(2).find(|pair| value(pair[0]) == value(pair[1]))?;
    Some(pair[0].vars().chain(pair[1].vars()).collect())
}

/// Of a sum that is sure to be above zero, the terms that have risen; of one below zero, those that have fallen.
fn weighing_in(circuit: &Circuit, domains: &Domains, sum: &Sum) -> Vec<Var> {
    let (low, high) = circuit.tables.bounds(sum, domains);
    let mut vars = Vec::new();
    for term in &sum.terms {
        let (least, most) = circuit.tables.term_bounds(term, domains);
        let (first_least, first_most) = circuit.tables.term_bounds(term, &circuit.domains);
        if high >= 0 && least > first_least || low <= 0 && most < first_most {
            vars.push(term.var);
        }
    }
    vars
}
