//! Races the methods that apply on one model, and takes the first answer.

use super::candidates::candidates;
use super::runner::Runner;
use super::shares::leading_direct;
use super::task::ModelTask;
use super::{Engine, Goal, ObjectiveBounds};
use crate::engine::schedule::Schedule;
use crate::engine::{Method, Stats};
use crate::limits::Halt;
use crate::model::{Domains, Model};
use std::sync::Arc;

pub struct Race<'a> {
    task: ModelTask<'a>,
    schedule: Schedule<ModelTask<'a>>,
}

impl<'a> Race<'a> {
    pub fn new(model: Arc<Model>, goal: Goal, engine: &Engine<'a>) -> Self {
        Race {
            task: ModelTask::new(model, goal, engine),
            schedule: Schedule::new(candidates(), engine.learning),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.schedule.is_settled()
    }

    pub fn spent(&self) -> u64 {
        self.schedule.spent()
    }

    /// Runs until the goal is met or `spent` reaches `limit`.
    pub fn run(&mut self, limit: u64) -> Result<(), Halt> {
        while !self.is_finished() && self.spent() < limit {
            self.task.spent = self.spent();
            self.schedule.round(&mut self.task)?;
        }
        Ok(())
    }

    pub fn bounds(&self) -> ObjectiveBounds {
        let best = self.task.best.as_ref().map(|best| best.value);
        ObjectiveBounds { floor: self.task.floor.min(best.unwrap_or(i64::MAX)), best }
    }

    /// The solutions found, or the best one. Adds the work done to the engine's statistics.
    pub fn finish(mut self, engine: &mut Engine) -> Vec<Domains> {
        self.report(&mut engine.stats);
        let mut found = self.task.answer.take();
        if let Some(leader) = self.take_leader().filter(|_| found.is_none()) {
            engine.stats.used(leader.search.method());
            found = Some(leader.found);
        }
        match self.task.best {
            Some(best) => {
                engine.stats.used(best.finder);
                vec![best.solution]
            }
            None => found.unwrap_or_default(),
        }
    }

    /// After a race that has collected all that it was asked for: the runner that should list the rest.
    /// `None` if there is no rest.
    pub(super) fn take_lister(&mut self, stats: &mut Stats) -> Option<Runner> {
        let task = &self.task;
        if task.answer.is_some() || task.runners.iter().chain(&task.spares).any(|runner| runner.is_exhausted)
        {
            return None;
        }
        let horizon = task.tuning().listing_horizon * self.spent() as f64;
        let direct = leading_direct(task).filter(|direct| direct.remaining() < horizon);
        let lister = match direct.map(|direct| direct.search.method()) {
            Some(method) => self.take_runner(method),
            None => self.take_leader(),
        };
        self.report(stats);
        lister
    }

    fn report(&self, stats: &mut Stats) {
        stats.add(&self.schedule.stats());
        stats.add(&self.task.stats);
        for runner in self.task.runners.iter().chain(&self.task.spares) {
            stats.add(&runner.search.stats());
        }
        for &method in &self.task.stats.methods {
            stats.used(method);
        }
    }

    fn take_runner(&mut self, method: Method) -> Option<Runner> {
        let at = self.task.runners.iter().position(|runner| runner.search.method() == method)?;
        Some(self.task.runners.swap_remove(at))
    }

    /// The runner that has finished, or else the one that has found most, and of equals worked most.
    fn take_leader(&mut self) -> Option<Runner> {
        let ModelTask { runners, spares, goal, .. } = &mut self.task;
        runners.append(spares);
        let standing = |runner: &Runner| {
            (runner.is_finished(*goal), runner.found.len(), runner.floor, runner.search.work())
        };
        let leader = (0..runners.len()).max_by_key(|&at| standing(&runners[at]))?;
        Some(runners.swap_remove(leader))
    }
}

impl Engine<'_> {
    /// Runs a race to its end. On a halt, what was found so far comes with it.
    pub fn solve(&mut self, model: Arc<Model>, goal: Goal) -> (Vec<Domains>, Result<(), Halt>) {
        if self.tree.is_some() {
            return self.solve_with_tree(&model, goal);
        }
        if model.impossible {
            return (Vec::new(), Ok(()));
        }
        let mut race = Race::new(model, goal, self);
        let result = race.run(u64::MAX);
        (race.finish(self), result)
    }
}
