//! One search in a race or on a thread: the cubes that it goes through, what it has found, and its pace.

use super::{Cube, Enumerator, Goal, SearchStatus};
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Domains, Model};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// The work between looks at the clock.
pub(super) const POLL: u64 = 50_000;

/// One search, going through cubes that it may share with others.
pub(super) struct Runner {
    pub search: Box<dyn Enumerator>,
    cubes: Arc<[Cube]>,
    next_cube: Arc<AtomicUsize>,
    is_in_cube: bool,
    pub found: Vec<Domains>,
    pub is_exhausted: bool,
    reported_nodes: u64,
    /// Its work and its progress at two earlier times, the first at most half as far along as now.
    milestones: [(u64, f64); 2],
}

impl Runner {
    pub fn new(search: Box<dyn Enumerator>, cubes: Arc<[Cube]>, next_cube: Arc<AtomicUsize>) -> Self {
        Runner {
            search,
            cubes,
            next_cube,
            is_in_cube: false,
            found: Vec::new(),
            is_exhausted: false,
            reported_nodes: 0,
            milestones: [(0, 0.0); 2],
        }
    }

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
                step => return step,
            }
        }
    }

    pub fn poll(&mut self, budget: &Budget) -> Result<(), Halt> {
        let nodes = self.search.stats().nodes;
        budget.nodes.fetch_add(nodes - std::mem::replace(&mut self.reported_nodes, nodes), Relaxed);
        budget.poll()
    }

    fn progress(&self) -> f64 {
        (self.next_cube.load(Relaxed).saturating_sub(1) as f64 + self.search.progress())
            / self.cubes.len() as f64
    }

    /// The work still to come, at the pace of the search's own recent progress. The pace since the start
    /// would flatter a search that got off well and then stuck.
    pub fn remaining(&self) -> f64 {
        let ((work, then), now) = (self.milestones[0], self.progress());
        (self.search.work() - work) as f64 * (1.0 - now) / (now - then).max(1e-30)
    }

    pub fn is_finished(&self, goal: Goal) -> bool {
        self.is_exhausted || goal == Goal::Collect(self.found.len())
    }

    pub fn work_for(
        &mut self,
        work: u64,
        model: &Model,
        goal: Goal,
        budget: &Budget,
        stop: &AtomicBool,
    ) -> Result<(), Halt> {
        if self.search.work() >= 2 * self.milestones[1].0 {
            self.milestones = [self.milestones[1], (self.search.work(), self.progress())];
        }
        let end = self.search.work().saturating_add(work);
        while self.search.work() < end && !self.is_finished(goal) && !stop.load(Relaxed) {
            if self.run(end.min(self.search.work() + POLL)) == SearchStatus::Solution {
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
