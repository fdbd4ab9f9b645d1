//! Random solutions of a puzzle that has no clues yet, and small changes to them.

use crate::analyze::assume::{FULL_SEARCH, ProofEffort, assume};
use crate::compile::{Lowering, compile};
use crate::engine::{SearchStatus, Solver, SolverConfig};
use crate::eval::{Eval, Pass, Valued};
use crate::limits::{Budget, Halt};
use crate::model::{Domains, Fact, Model, Var};
use crate::random::Random;
use crate::solve::find::model;
use crate::solve::stop_on_errors;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The work for the first search for a solution. A random search has a long tail, so it starts again, with more.
const FIRST_EFFORT: u64 = 300_000;

pub struct Sketch {
    pub unknowns: Vec<Var>,
    /// The passes of the rules that hold whatever clues are added.
    pub passes: Vec<Pass>,
    /// Those that a clue can lift, such as "no dot, so no neighbouring digits". The solution need not keep them.
    pub lifted: Vec<Pass>,
    /// What else is asked of the solution.
    pub wishes: Vec<Fact>,
}

impl Sketch {
    /// The evaluator must have the givens as they start. `None` if some unknown has no possible value.
    pub fn new(eval: &mut Eval, lifted_rules: &[usize]) -> Valued<Option<Self>> {
        let compiled = compile(eval, false)?;
        stop_on_errors(eval)?;
        if compiled.empty_slot.is_some() {
            return Ok(None);
        }
        let (lifted, passes) =
            compiled.passes.into_iter().partition(|pass| lifted_rules.contains(&pass.rule));
        Ok(Some(Sketch { unknowns: compiled.unknowns, passes, lifted, wishes: Vec::new() }))
    }

    pub fn rules(&self) -> Vec<Fact> {
        self.passes.iter().map(|pass| pass.fact).collect()
    }

    /// Makes the solution keep a pass after all, which the clues did not lift. Gives whether that is news.
    pub fn insist_on(&mut self, broken: &Pass) -> bool {
        let at = self.lifted.iter().position(|pass| pass.rule == broken.rule && pass.locals == broken.locals);
        self.passes.extend(at.map(|at| self.lifted.remove(at)));
        at.is_some()
    }

    pub fn model(&self, eval: &mut Eval) -> Valued<Arc<Model>> {
        let demands = &[&self.rules()[..], &self.wishes].concat();
        model(eval, &Lowering { unknowns: &self.unknowns, demands, ..Lowering::default() })
    }
}

/// A solver that tries values at random.
pub fn wanderer(model: &Model, random: &mut Random) -> Solver {
    Solver::new(
        model,
        SolverConfig { learn: true, wander: true, seed: random.word() | 2, ..SolverConfig::default() },
    )
}

/// A solver that stands at a random solution, if there is one.
pub fn any_solution(model: &Model, random: &mut Random, budget: &Budget) -> Result<Option<Solver>, Halt> {
    let mut effort = FIRST_EFFORT;
    loop {
        let mut solver = wanderer(model, random);
        match assume(&mut solver, &[], ProofEffort::Search(effort), budget)? {
            SearchStatus::Paused => effort = effort.saturating_add(effort / 2),
            status => return Ok((status == SearchStatus::Solution).then_some(solver)),
        }
    }
}

/// A solution in which `demanded` hold, and most of `kept`. Of the facts that clash, up to `at_once` are given
/// up at a time, the last ones first.
pub fn nearby_solution(
    solver: &mut Solver,
    demanded: &[Fact],
    mut kept: Vec<Fact>,
    at_once: usize,
    budget: &Budget,
) -> Result<Option<Domains>, Halt> {
    while assume(solver, &[demanded, &kept].concat(), FULL_SEARCH, budget)? == SearchStatus::Exhausted {
        let core: FxHashSet<Var> = solver.core().into_iter().map(Fact::var).collect();
        let blamed: FxHashSet<Fact> =
            kept.iter().rev().copied().filter(|fact| core.contains(&fact.var())).take(at_once).collect();
        if blamed.is_empty() {
            return Ok(None);
        }
        kept.retain(|fact| !blamed.contains(fact));
    }
    Ok(Some(solver.domains().clone()))
}
