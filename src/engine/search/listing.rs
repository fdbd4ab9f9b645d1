//! How the solver gets from one solution to the next, so that each comes once.
//!
//! It flips the last decision, and never jumps back above a flipped one. A solver that learns first blocks a
//! few solutions with clauses instead, which leaves it free to restart and proves uniqueness much faster.

use super::solver::{CUBE_LEVEL, SolverPhase};
use super::{Solver, SolverConfig};
use crate::model::{DomainView, Fact, Model, Role, Var};

pub struct Listing {
    /// The variables that tell solutions apart. Only needed for blocking.
    shown: Vec<Var>,
    /// How many more solutions may be blocked by a clause.
    blocks_left: usize,
}

impl Listing {
    pub fn new(model: &Model, config: SolverConfig) -> Self {
        if !config.learn {
            return Listing { shown: Vec::new(), blocks_left: 0 };
        }
        let shown = model.open_vars().filter(|&(_, role)| role == Role::Shown).map(|(var, _)| var).collect();
        Listing { shown, blocks_left: config.strategy.tuning().race.blocked_solutions }
    }
}

impl Solver {
    pub(super) fn leave_solution(&mut self) {
        debug_assert!(self.phase == SolverPhase::AtSolution);
        if self.learns() && self.bound.is_some() {
            // The tightened bound rules this solution out.
            self.phase = SolverPhase::Entering;
        } else if self.listing.blocks_left > 0 && self.floor == CUBE_LEVEL {
            self.block_solution();
            self.phase = SolverPhase::Entering;
        } else {
            self.drop_helper_decisions();
            self.phase = if self.flip() { SolverPhase::Searching } else { SolverPhase::Done };
        }
    }

    fn block_solution(&mut self) {
        let store = &self.network.store;
        let values = self.listing.shown.iter().flat_map(|&var| store.describe(var));
        let clause: Vec<Fact> = values.map(|fact| !fact).collect();
        self.back_to(0);
        self.network.add_clause(&clause, 0);
        // What it learns from now on is only true of the solutions that it has not found.
        self.lessons = None;
        self.listing.blocks_left -= 1;
        if self.listing.blocks_left == 0 {
            self.brancher.put_helpers_last();
        }
    }

    /// Other values of the helpers would give the same solution again, unless they can improve the objective.
    pub(super) fn drop_helper_decisions(&mut self) {
        if self.bound.is_none()
            && let Some(first) =
                self.levels.iter().position(|level| self.brancher.is_helper(level.decision.var()))
        {
            self.back_to(first as u32);
        }
    }
}
