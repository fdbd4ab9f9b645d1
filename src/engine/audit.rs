//! In debug builds, holds the propagators' explanations to their constraints: plain backtracking must find no
//! way to meet the constraint and the explanation without the goal.

use super::{Enumerator, SearchStatus, Solver, SolverConfig};
use crate::model::{ConstraintKind, Fact, Model, Role};

/// Each check is a search, so only small models get them, and only so many.
const LARGEST: usize = 2_000;
const MOST_CHECKS: usize = 150;
const WORK: u64 = 3_000;

/// What a propagator's inferences follow from.
#[derive(Clone, Copy)]
pub enum Provenance {
    /// The model's constraint of this number.
    Constraint(usize),
    WholeModel,
    /// Also what the search has settled, such as a bound or a choice among symmetric solutions.
    Search,
}

pub struct Audit {
    model: Model,
    checks: usize,
}

impl Audit {
    pub fn new(model: &Model) -> Option<Box<Self>> {
        (cfg!(debug_assertions) && model.size() <= LARGEST)
            .then(|| Box::new(Audit { model: model.clone(), checks: 0 }))
    }

    pub fn check(&mut self, origin: Provenance, goal: Fact, because: &[Fact]) {
        let Some(premises) = self.premises(origin) else { return };
        self.checks += 1;
        let mut solver = Solver::new(&premises, SolverConfig::default());
        solver.enter(&[because, &[!goal]].concat());
        assert!(
            solver.run(WORK) != SearchStatus::Solution,
            "{because:?} is no reason for {goal:?} by {:?}: {:?}",
            premises.constraints,
            solver.domains()
        );
    }

    /// All that an explanation may take for granted.
    fn premises(&self, origin: Provenance) -> Option<Model> {
        let whole = || Model { objective: None, ..self.model.clone() };
        let constraint = match origin {
            _ if self.checks >= MOST_CHECKS => return None,
            Provenance::Search => return None,
            Provenance::WholeModel => return Some(whole()),
            Provenance::Constraint(at) => self.model.constraints.get(at)?.clone(),
        };
        // Graphs leave the degrees of their nodes to clauses.
        if matches!(constraint.kind, ConstraintKind::Graph(_)) {
            return Some(Model { constraints: vec![constraint], ..whole() });
        }
        Some(Model {
            domains: self.model.domains.clone(),
            tables: self.model.tables.clone(),
            vars: self.model.vars.iter().map(|&(var, _)| (var, Role::Shown)).collect(),
            constraints: vec![constraint],
            ..Model::default()
        })
    }
}
