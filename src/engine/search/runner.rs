//! One enumerator at work: the cubes that it goes through, what it has found, and its pace.

use super::task::ModelTask;
use super::{Cube, Enumerator, Goal, SearchStatus, WORK_BETWEEN_POLLS};
use crate::engine::schedule::{Debt, Search, Turn};
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Domains, Model};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

#[derive(Clone, Copy, Default)]
struct Milestone {
    work: u64,
    progress: f64,
}

pub struct Runner {
    pub search: Box<dyn Enumerator>,
    cubes: Arc<[Cube]>,
    /// Runners that share this counter divide the cubes between them.
    pub next_cube: Arc<AtomicUsize>,
    is_in_cube: bool,
    /// With an objective, only its best solution since it was last heard.
    pub found: Vec<Domains>,
    pub is_exhausted: bool,
    /// The floor that it had proved when it was last heard.
    pub floor: i64,
    reported_nodes: u64,
    /// Two earlier points of the search. The older lies at most halfway to the present.
    older: Milestone,
    newer: Milestone,
}

impl Runner {
    pub fn new(search: Box<dyn Enumerator>, cubes: Arc<[Cube]>) -> Self {
        Runner {
            search,
            cubes,
            next_cube: Arc::default(),
            is_in_cube: false,
            found: Vec::new(),
            is_exhausted: false,
            floor: 0,
            reported_nodes: 0,
            older: Milestone::default(),
            newer: Milestone::default(),
        }
    }

    /// Like `Enumerator::run`, over all cubes.
    pub fn run(&mut self, pause: u64) -> SearchStatus {
        loop {
            if !self.is_in_cube {
                let Some(cube) = self.cubes.get(self.next_cube.fetch_add(1, Relaxed)) else {
                    self.is_exhausted = true;
                    return SearchStatus::Exhausted;
                };
                self.search.enter(cube);
                self.is_in_cube = true;
            }
            match self.search.run(pause) {
                SearchStatus::Exhausted => self.is_in_cube = false,
                status => return status,
            }
        }
    }

    /// Reports its nodes, and looks at the limits.
    pub fn poll(&mut self, budget: &Budget) -> Result<(), Halt> {
        let nodes = self.search.stats().nodes;
        budget.nodes.fetch_add(nodes - self.reported_nodes, Relaxed);
        self.reported_nodes = nodes;
        budget.poll()
    }

    /// A guess at the share of all cubes that is done.
    pub fn progress(&self) -> f64 {
        let whole_cubes = self.next_cube.load(Relaxed).saturating_sub(1);
        ((whole_cubes as f64 + self.search.progress()) / self.cubes.len() as f64).min(1.0)
    }

    /// The work still to come, at the pace of the search's own recent progress. The pace since the start
    /// would flatter a search that got off well and then stuck.
    pub fn remaining(&self) -> f64 {
        let progress = self.progress();
        let recent_work = (self.search.work() - self.older.work) as f64;
        recent_work * (1.0 - progress) / (progress - self.older.progress).max(1e-30)
    }

    pub fn is_finished(&self, goal: Goal) -> bool {
        self.is_exhausted || goal == Goal::Collect(self.found.len())
    }

    /// Takes in the bound and the constraints that other searches have found.
    pub fn catch_up(&mut self, task: &ModelTask) {
        self.search.catch_up(&task.news());
        if let Some(bound) = task.bound() {
            self.search.tighten(bound);
        }
    }

    /// Works until the goal is met, `work` is done, or `stop` is set.
    pub fn work_for(
        &mut self,
        work: u64,
        model: &Model,
        goal: Goal,
        budget: &Budget,
        stop: &AtomicBool,
    ) -> Result<(), Halt> {
        if self.search.work() >= 2 * self.newer.work {
            self.older = self.newer;
            self.newer = Milestone { work: self.search.work(), progress: self.progress() };
        }
        let end = self.search.work().saturating_add(work);
        while self.search.work() < end && !self.is_finished(goal) && !stop.load(Relaxed) {
            if self.run(end.min(self.search.work() + WORK_BETWEEN_POLLS)) == SearchStatus::Solution {
                let solution = self.search.solution();
                if let Some(objective) = model.objective {
                    self.search.tighten(objective.at_most(solution.low(objective) - 1));
                    self.found.clear();
                }
                self.found.push(solution);
            }
            if !self.is_finished(goal) {
                self.poll(budget)?;
            }
        }
        Ok(())
    }
}

/// The scheduler's handle on one of the task's runners.
pub struct RunnerHandle {
    index: usize,
    debt: Debt,
}

impl RunnerHandle {
    pub fn add<'a>(search: Box<dyn Enumerator>, task: &mut ModelTask<'a>) -> Box<dyn Search<ModelTask<'a>>> {
        task.runners.push(Runner::new(search, task.cubes.clone()));
        Box::new(RunnerHandle { index: task.runners.len() - 1, debt: Debt::default() })
    }
}

impl Search<ModelTask<'_>> for RunnerHandle {
    fn work_for(&mut self, work: u64, task: &mut ModelTask) -> Result<Turn, Halt> {
        let Some(work) = self.debt.repay(work) else { return Ok(Turn::Paused) };
        let mut runners = std::mem::take(&mut task.runners);
        let runner = &mut runners[self.index];
        runner.catch_up(task);
        let before = runner.search.work();
        let result = runner.work_for(work, &task.model, task.goal, task.budget, &task.stop);
        self.debt.charge(runner.search.work() - before, work);
        let turn = task.hear(runner);
        task.runners = runners;
        result.map(|()| turn)
    }
}

/// Runs `own` on this thread, and `each` on a thread for each of `others`. Whichever ends first sets the flag
/// that tells the rest to stop. A limit that one of the others meets is met by `own` too, now or next time.
pub fn run_beside<T: Send, R>(
    others: &mut [T],
    budget: &Budget,
    each: impl Fn(&mut T, &AtomicBool) -> Result<(), Halt> + Sync,
    own: impl FnOnce(&Arc<AtomicBool>) -> R,
) -> R {
    let stop = Arc::new(AtomicBool::new(false));
    let (each, flag) = (&each, &stop);
    let helpers = others.iter_mut().map(|other| {
        move || {
            let _ = each(other, flag);
            flag.store(true, Relaxed);
        }
    });
    let (result, _) = budget.beside(helpers, |_| {
        let result = own(flag);
        flag.store(true, Relaxed);
        result
    });
    result
}
