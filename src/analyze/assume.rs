//! Questions to one solver under changing assumptions.

use crate::circuit::Circuit;
use crate::compile::Lowering;
use crate::engine::{Engine, Goal, SearchStatus, Solver, SolverConfig};
use crate::eval::{Eval, Valued};
use crate::limits::{Budget, Halt};
use crate::model::{Domains, Fact, Var};
use crate::solve::find::model;
use rustc_hash::FxHashSet;

/// How hard to look for a contradiction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Propagation,
    /// A search, for this much work.
    Search(u64),
}

pub const FULL_SEARCH: Effort = Effort::Search(u64::MAX);

pub fn learning_solver(eval: &mut Eval, lowering: &Lowering) -> Valued<Solver> {
    Ok(Solver::new(&*model(eval, lowering)?, SolverConfig { learn: true, ..SolverConfig::default() }))
}

/// A fresh switch for each fact, paired with it as `Lowering::switched` wants. The switches are in rising order.
pub fn switches(eval: &mut Eval, facts: impl IntoIterator<Item = Fact>) -> Vec<(Fact, Fact)> {
    facts.into_iter().map(|fact| (eval.circuit.small(2, false).is(1), fact)).collect()
}

/// The positions of the switches that are among some facts.
pub fn switched_on(switched: &[(Fact, Fact)], facts: &[Fact]) -> Vec<usize> {
    let position = |fact: &Fact| switched.binary_search_by_key(fact, |pair| pair.0).ok();
    let mut found: Vec<usize> = facts.iter().filter_map(position).collect();
    found.sort_unstable();
    found.dedup();
    found
}

pub fn assume(
    solver: &mut Solver,
    facts: &[Fact],
    effort: Effort,
    budget: &Budget,
) -> Result<SearchStatus, Halt> {
    budget.poll()?;
    solver.reenter(facts);
    match effort {
        Effort::Propagation => solver.settle(budget),
        Effort::Search(work) => solver.run_for(work, budget),
    }
}

/// Drops each item that `still_holds` can do without, the last ones first.
pub fn pare_down<T: Copy, E>(
    items: &mut Vec<T>,
    mut still_holds: impl FnMut(&[T]) -> Result<bool, E>,
) -> Result<(), E> {
    for at in (0..items.len()).rev() {
        let others = [&items[..at], &items[at + 1..]].concat();
        if still_holds(&others)? {
            *items = others;
        }
    }
    Ok(())
}

/// The variables that a fact depends on, its own included.
pub fn cone(circuit: &Circuit, fact: Fact) -> FxHashSet<Var> {
    let (mut pending, mut seen) = (vec![fact.var().owner()], FxHashSet::default());
    while let Some(var) = pending.pop() {
        if seen.insert(var)
            && let Some((gate, _)) = circuit.gate_of(var)
        {
            gate.each_input(|input| pending.push(input));
        }
    }
    seen
}

/// Up to `most` solutions in which all of `demands` hold, found with the engine's full strength.
pub fn solutions(
    eval: &mut Eval,
    engine: &mut Engine,
    unknowns: &[Var],
    demands: &[Fact],
    most: usize,
) -> Valued<Vec<Domains>> {
    let model = model(eval, &Lowering { unknowns, demands, ..Lowering::default() })?;
    let (found, result) = engine.solve(model, Goal::Collect(most));
    Ok(result.map(|()| found)?)
}
