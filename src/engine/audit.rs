//! In debug builds, holds the propagators' explanations to their constraints: plain backtracking must find no
//! way to meet the constraint and the explanation without the goal.

use super::{Enumerator, SearchStatus, Solver, SolverConfig};
use crate::model::{ConstraintKind, DomainView, Fact, Model, Role};

/// Each check is a search, so only small models get them, and only so many.
const LARGEST: usize = 2_000;
const MOST_CHECKS: usize = 150;
const WORK: u64 = 3_000;

pub struct Audit {
    model: Model,
    checks: usize,
}

impl Audit {
    pub fn new(model: &Model) -> Option<Box<Self>> {
        (cfg!(debug_assertions) && model.size() <= LARGEST)
            .then(|| Box::new(Audit { model: model.clone(), checks: 0 }))
    }

    pub fn check(&mut self, constraint: usize, goal: Fact, because: &[Fact]) {
        let Some(constraint) = self.model.constraints.get(constraint).filter(|_| self.checks < MOST_CHECKS)
        else {
            return;
        };
        self.checks += 1;
        let Model { domains, tables, .. } = &self.model;
        let mut alone = match constraint.kind {
            // These leave the degrees of their nodes to clauses.
            ConstraintKind::Graph(_) => Model { objective: None, ..self.model.clone() },
            _ => Model {
                domains: domains.clone(),
                tables: tables.clone(),
                vars: self.model.vars.iter().map(|it| (it.0, Role::Shown)).collect(),
                ..Model::default()
            },
        };
        alone.constraints = vec![constraint.clone()];
        let mut solver = Solver::new(&alone, SolverConfig::default());
        solver.enter(&[because, &[!goal]].concat());
        assert!(
            solver.run(WORK) != SearchStatus::Solution,
            "{because:?} is no reason for {goal:?} by {constraint:?}: {:?}",
            constraint.kind.scope().iter().map(|&var| solver.domains().low(var)).collect::<Vec<_>>()
        );
    }
}
