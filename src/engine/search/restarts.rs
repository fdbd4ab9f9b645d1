//! Backtracking that starts afresh, in another random order, after a growing number of failures. An unlucky first
//! choice can cost a plain search more than all the rest (Gomes, Selman and Kautz).

use super::branch::Guidance;
use super::task::ModelTask;
use super::{Enumerator, Goal, SearchStatus, Solver, SolverConfig};
use crate::engine::learn::Luby;
use crate::engine::schedule::{Debt, Search, Started, Turn};
use crate::engine::{Method, Stats};
use crate::limits::Halt;

/// The work between two looks at the number of failures.
const STRETCH: u64 = 2_000;

struct RandomRestarts {
    solver: Solver,
    luby: Luby,
    /// The number of failures at which this run ends.
    cutoff: u64,
    debt: Debt,
}

pub fn start<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    if task.goal != Goal::Collect(1) || !task.is_whole() || !task.has_room_for_more() {
        return Ok(None);
    }
    let config = SolverConfig {
        seed: 2,
        wander: true,
        guidance: Guidance::Never,
        ignores_symmetry: true,
        ..task.solver_config()
    };
    let solver = Solver::new(&task.model, config);
    Ok(Some(Box::new(RandomRestarts { solver, luby: Luby::default(), cutoff: 0, debt: Debt::default() })))
}

impl Search<ModelTask<'_>> for RandomRestarts {
    fn work_for(&mut self, work: u64, task: &mut ModelTask) -> Result<Turn, Halt> {
        let Some(work) = self.debt.repay(work) else { return Ok(Turn::Paused) };
        let before = self.solver.work();
        while self.solver.work() - before < work {
            let failures = self.solver.stats().failures;
            if failures >= self.cutoff {
                self.cutoff = failures + task.tuning().restart_failures * self.luby.length;
                self.luby.advance();
                self.solver.enter(&[]);
                self.solver.brancher.reshuffle();
            }
            match self.solver.run_for(STRETCH.min(work), task.budget)? {
                SearchStatus::Solution => {
                    return Ok(task.accept(self.solver.solution(), Method::RandomRestarts));
                }
                SearchStatus::Exhausted => return Ok(task.settle(Vec::new(), Method::RandomRestarts)),
                SearchStatus::Paused => task.budget.poll()?,
            }
        }
        self.debt.charge(self.solver.work() - before, work);
        Ok(Turn::Paused)
    }

    fn stats(&self) -> Stats {
        self.solver.stats()
    }
}
