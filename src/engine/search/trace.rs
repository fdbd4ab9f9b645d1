//! Backtracking alone, with its nodes recorded for `--tree`.

use super::{
    Engine, Enumerator, Goal, SearchStatus, SolutionVisitor, Solver, SolverConfig, Tree, WORK_BETWEEN_POLLS,
};
use crate::limits::Halt;
use crate::model::{DomainView, Domains, Model};

impl Engine<'_> {
    pub(super) fn solve_with_tree(&mut self, model: &Model, goal: Goal) -> (Vec<Domains>, Result<(), Halt>) {
        let mut found = Vec::new();
        let result = self.with_tree(model, &mut |solution| {
            if goal == Goal::Minimize {
                found.clear();
            }
            found.push(solution.clone());
            goal != Goal::Collect(found.len())
        });
        (found, result)
    }

    pub(super) fn with_tree(&mut self, model: &Model, visit: SolutionVisitor) -> Result<(), Halt> {
        let mut solver = Solver::new(model, SolverConfig::default());
        solver.tree = Some(Tree { model: Some(model.clone()), ..Tree::default() });
        let result = self.trace(&mut solver, model, visit);
        self.stats.add(&solver.stats());
        self.stats.used(solver.method());
        self.tree = solver.tree;
        result
    }

    fn trace(&self, solver: &mut Solver, model: &Model, visit: SolutionVisitor) -> Result<(), Halt> {
        for cube in &self.cubes {
            solver.enter(cube);
            loop {
                match solver.run(solver.work() + WORK_BETWEEN_POLLS) {
                    SearchStatus::Exhausted => break,
                    SearchStatus::Solution if !visit(solver.domains()) => return Ok(()),
                    SearchStatus::Solution => {
                        if let Some(objective) = model.objective {
                            solver.tighten(objective.at_most(solver.domains().low(objective) - 1));
                        }
                    }
                    SearchStatus::Paused => {}
                }
                self.budget.poll()?;
            }
        }
        Ok(())
    }
}
