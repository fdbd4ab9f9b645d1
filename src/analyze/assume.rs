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
pub enum ProofEffort {
    Propagation,
    /// A search, for this much work.
    Search(u64),
}

pub const FULL_SEARCH: ProofEffort = ProofEffort::Search(u64::MAX);

pub fn learning_solver(eval: &mut Eval, lowering: &Lowering) -> Valued<Solver> {
    Ok(Solver::new(&*model(eval, lowering)?, SolverConfig { learn: true, ..SolverConfig::default() }))
}

/// Facts that each hold only while a switch of their own is on, so that a solver can be asked about any
/// choice of them. The literature calls such a switch a selector.
pub struct Switches {
    /// Each switch with its fact, as `Lowering::switched` wants. The switches are in rising order.
    pub pairs: Vec<(Fact, Fact)>,
}

impl Switches {
    pub fn new(eval: &mut Eval, facts: impl IntoIterator<Item = Fact>) -> Self {
        let pairs: Vec<_> =
            facts.into_iter().map(|fact| (eval.circuit.small(2, false).is(1), fact)).collect();
        debug_assert!(pairs.is_sorted());
        Switches { pairs }
    }

    /// What to assume for the fact at a position to hold.
    pub fn on(&self, position: usize) -> Fact {
        let (switch, _) = self.pairs[position];
        switch
    }

    /// The positions of the switches that are among some facts, in rising order.
    pub fn among(&self, facts: &[Fact]) -> Vec<usize> {
        let position = |fact: &Fact| self.pairs.binary_search_by_key(fact, |&(switch, _)| switch).ok();
        let mut found: Vec<usize> = facts.iter().filter_map(position).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// Looks for a solution in which `facts` hold. The solver keeps what it learns, but not the assumptions.
pub fn assume(
    solver: &mut Solver,
    facts: &[Fact],
    effort: ProofEffort,
    budget: &Budget,
) -> Result<SearchStatus, Halt> {
    budget.poll()?;
    solver.reenter(facts);
    match effort {
        ProofEffort::Propagation => solver.settle(budget),
        ProofEffort::Search(work) => solver.run_for(work, budget),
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
    let mut pending = vec![fact.var().owner()];
    let mut seen = FxHashSet::default();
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
