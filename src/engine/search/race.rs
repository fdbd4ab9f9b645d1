//! Runs a direct search and one that learns on the same model, and takes the first answer.
//!
//! This is how learning is switched off where it does not pay. The direct search gets most of the
//! work while its own estimate says that it will finish soon, and little otherwise. Shares are counted
//! in work, not in time, so one thread always does the same. More threads run more searches side by side.

use super::relax::Relaxation;
use super::repair::Repair;
use super::runner::{POLL, Runner};
use super::{Cube, Engine, Enumerator, SearchStatus, Solver, SolverConfig, Stats, Strategy, cover::cover};
use crate::engine::Method;
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Domains, Fact, Model};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const MOST_LANES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// This many solutions, or all if there are fewer.
    Collect(usize),
    /// The least value of the model's objective.
    Minimize,
}

enum Relaxing {
    NotYet,
    Running(Box<Relaxation>),
    Over,
}

pub struct Race {
    model: Arc<Model>,
    goal: Goal,
    cubes: Arc<[Cube]>,
    /// The direct search, if there is one, comes first.
    pub(super) runners: Vec<Runner>,
    has_direct: bool,
    /// It joins the others only when it has won.
    repair: Option<Runner>,
    relaxing: Relaxing,
    /// Of the searches that were dropped when the relaxation changed the model.
    earlier: Stats,
    spent: u64,
    best: Option<Domains>,
    /// Whether the direct search found the best solution so far.
    direct_leads: bool,
}

pub(super) fn direct_search(model: &Model, learning: Strategy, guided: bool) -> Box<dyn Enumerator> {
    let accelerated = if learning == Strategy::Auto { cover(model) } else { None };
    accelerated
        .unwrap_or_else(|| Box::new(Solver::new(model, SolverConfig { guided, ..SolverConfig::default() })))
}

impl Race {
    pub fn new(model: Arc<Model>, goal: Goal, engine: &Engine) -> Self {
        let has_direct = engine.learning != Strategy::Learning;
        let mut race = Race {
            model,
            goal,
            cubes: engine.cubes.clone().into(),
            runners: Vec::new(),
            has_direct,
            repair: None,
            relaxing: Relaxing::NotYet,
            earlier: Stats::default(),
            spent: 0,
            best: None,
            direct_leads: false,
        };
        if has_direct {
            race.add(direct_search(&race.model, engine.learning, matches!(goal, Goal::Collect(..=2))));
        }
        race
    }

    fn add(&mut self, mut search: Box<dyn Enumerator>) {
        self.bound().into_iter().for_each(|bound| search.tighten(bound));
        self.runners.push(Runner::new(search, self.cubes.clone(), Arc::default()));
    }

    fn bound(&self) -> Option<Fact> {
        self.model
            .objective
            .zip(self.best.as_ref())
            .map(|(objective, best)| objective.at_most(best.low(objective) - 1))
    }

    pub(super) fn winner(&self) -> Option<usize> {
        self.runners.iter().position(|runner| runner.is_finished(self.goal))
    }

    pub fn is_finished(&self) -> bool {
        self.winner().is_some()
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Whether the direct search can be expected to list all solutions before long.
    pub(super) fn favours_direct(&self) -> bool {
        self.has_direct && self.runners[0].remaining() < 200.0 * self.spent as f64
    }

    /// The direct search's share of a round, in sixteenths.
    fn direct_share(&self) -> u64 {
        let Some(direct) = self.runners.first().filter(|_| self.has_direct) else { return 0 };
        let rivals = self.runners[1..].iter().map(|runner| runner.found.len()).max().unwrap_or(0);
        match direct.remaining() / self.spent as f64 {
            // Learning seldom loses by much where the first solutions are hard to find, and often wins by far.
            left if matches!(self.goal, Goal::Collect(..=2)) => match left {
                ..0.5 => 12,
                ..4.0 => 4,
                _ if self.spent < 4_000_000 => 2,
                _ => 1,
            },
            _ if direct.found.len() > rivals.max(2) => 14,
            // The estimate says little while the bound is still moving.
            left if self.goal == Goal::Minimize => match left {
                ..1_000.0 if self.direct_leads => 15,
                ..8.0 => 13,
                ..1_000.0 => 8,
                _ => 4,
            },
            ..2.0 => 14,
            ..8.0 => 8,
            ..64.0 => 4,
            _ if self.spent < 50_000_000 => 3,
            _ => 1,
        }
    }

    /// Runs until the goal is met or `spent` reaches `limit`.
    pub fn run(&mut self, limit: u64, engine: &Engine) -> Result<(), Halt> {
        while !self.is_finished() && self.spent < limit {
            let result = self.round(engine);
            self.share_best();
            result?;
        }
        Ok(())
    }

    /// The direct search starts alone: for a moment, and while it seldom fails, for as long as setting up another would take.
    fn head_start(&mut self, budget: &Budget) -> Result<(), Halt> {
        let (direct, never) = (&mut self.runners[0], AtomicBool::new(false));
        for _ in 0..=self.model.size() / 5_000 {
            self.spent += 150_000;
            direct.work_for(150_000, &self.model, self.goal, budget, &never)?;
            if direct.is_finished(self.goal) || direct.search.stats().failures > 200 {
                break;
            }
        }
        Ok(())
    }

    fn try_relaxation(&mut self, round: u64, engine: &Engine) -> Result<(), Halt> {
        let minimizes = self.goal == Goal::Minimize;
        let start = if minimizes { 0 } else { 2_000_000 } + 100 * self.model.size() as u64;
        if matches!(self.relaxing, Relaxing::NotYet) && (self.spent > start || !self.has_direct) {
            self.relaxing =
                Relaxation::new(&self.model).map_or(Relaxing::Over, |it| Relaxing::Running(it.into()));
        }
        let Relaxing::Running(relaxation) = &mut self.relaxing else { return Ok(()) };
        if !relaxation.work_for(if minimizes || !self.has_direct { round } else { round / 12 }) {
            return engine.budget.poll();
        }
        let mut floor = 0;
        if let Some(objective) = self.model.objective {
            let mut solver = Solver::new(&self.model, SolverConfig::default());
            solver.settle(engine.budget)?;
            floor = solver.domains().low(objective);
        }
        let stronger = relaxation.strengthened(&self.model, floor);
        self.relaxing = Relaxing::Over;
        let Some(model) = stronger else { return Ok(()) };
        (self.model, self.repair) = (Arc::new(model), None);
        self.runners.drain(..).for_each(|runner| self.earlier.add(&runner.search.stats()));
        self.earlier.used(Method::LinearRelaxation);
        if self.has_direct {
            self.add(direct_search(&self.model, engine.learning, false));
        }
        Ok(())
    }

    fn try_repair(&mut self, round: u64, engine: &Engine) -> Result<(), Halt> {
        let is_first_round = self.has_direct && self.runners.len() == 1;
        if is_first_round && self.goal == Goal::Collect(1) && self.cubes[..] == [[]] {
            let search = Repair::new(&self.model, engine.budget)?;
            self.repair =
                search.map(|search| Runner::new(Box::new(search), self.cubes.clone(), Arc::default()));
        }
        let Some(repair) = &mut self.repair else { return Ok(()) };
        let share = if self.spent < 2_000_000 { round } else { round / 6 };
        repair.work_for(share, &self.model, self.goal, engine.budget, &AtomicBool::new(false))?;
        self.runners.extend(self.repair.take_if(|repair| !repair.found.is_empty()));
        Ok(())
    }

    fn round(&mut self, engine: &Engine) -> Result<(), Halt> {
        if self.has_direct && (self.spent == 0 || engine.learning == Strategy::Backtracking) {
            return self.head_start(engine.budget);
        }
        let round = (self.spent / 4).clamp(200_000, 10_000_000);
        self.try_relaxation(round, engine)?;
        self.try_repair(round, engine)?;
        if self.is_finished() {
            return Ok(());
        }
        let (model, goal) = (self.model.clone(), self.goal);
        let (first_learner, sixteenths) = (usize::from(self.has_direct), self.direct_share());
        // Setting up a further search holds up the first, so it waits until that is a small part of the whole.
        let lanes = if self.spent < 2_000_000 + 150 * model.size() as u64 {
            1
        } else {
            engine.threads.min(MOST_LANES)
        };
        let learners = (lanes - usize::from(sixteenths >= 8)).max(1);
        while self.runners.len() < first_learner + learners {
            let seed = (self.runners.len() - first_learner) as u64;
            self.add(Box::new(Solver::new(
                &model,
                SolverConfig { learn: true, seed, ..SolverConfig::default() },
            )));
        }
        self.spent += round;
        let direct_share = round * sixteenths / 16;
        let (direct, learners) = self.runners[..first_learner + learners].split_at_mut(first_learner);
        // The last learner shares its thread with the direct search, unless that has one of its own.
        let (alone, sharing) = learners.split_at_mut(lanes - 1);
        let stop = AtomicBool::new(false);
        std::thread::scope(|scope| {
            for runner in alone {
                scope.spawn(|| {
                    let _ = runner.work_for(u64::MAX, &model, goal, engine.budget, &stop);
                    stop.store(true, Relaxed);
                });
            }
            let shares = direct
                .iter_mut()
                .map(|runner| (runner, direct_share))
                .chain(sharing.iter_mut().map(|runner| (runner, round - direct_share)));
            let mut result = Ok(());
            for (runner, work) in shares {
                result = result.and_then(|()| runner.work_for(work, &model, goal, engine.budget, &stop));
                stop.fetch_or(runner.is_finished(goal), Relaxed);
            }
            stop.store(true, Relaxed);
            result
        })
    }

    fn share_best(&mut self) {
        let Some(objective) = self.model.objective else { return };
        for (at, runner) in self.runners.iter_mut().enumerate() {
            let is_better = |new: &Domains| {
                self.best.as_ref().is_none_or(|best| new.low(objective) < best.low(objective))
            };
            if let Some(solution) = runner.found.pop().filter(is_better) {
                (self.best, self.direct_leads) = (Some(solution), at == 0);
            }
        }
        if let Some(bound) = self.bound() {
            self.runners.iter_mut().for_each(|runner| runner.search.tighten(bound));
        }
    }

    /// The solutions found, or the best one. Adds the work done to the engine's statistics.
    pub fn finish(mut self, engine: &mut Engine) -> Vec<Domains> {
        self.runners.iter().for_each(|runner| engine.stats.add(&runner.search.stats()));
        engine.stats.add(&self.earlier);
        self.earlier.methods.iter().for_each(|&method| engine.stats.used(method));
        let leader =
            self.winner().or_else(|| (0..self.runners.len()).max_by_key(|&at| self.runners[at].found.len()));
        let Some(leader) = leader.map(|at| self.runners.swap_remove(at)) else {
            return self.best.into_iter().collect();
        };
        engine.stats.used(leader.search.method());
        self.best.map_or(leader.found, |best| vec![best])
    }
}

impl Engine<'_> {
    /// Runs a race to its end. On a halt, what was found so far comes with it.
    pub fn solve(&mut self, model: Arc<Model>, goal: Goal) -> (Vec<Domains>, Result<(), Halt>) {
        if model.impossible && self.tree.is_none() {
            return (Vec::new(), Ok(()));
        }
        if self.tree.is_some() {
            let mut found = Vec::new();
            let result = self.with_tree(&model, &mut |solution| {
                found.truncate(if goal == Goal::Minimize { 0 } else { found.len() });
                found.push(solution.clone());
                goal != Goal::Collect(found.len())
            });
            return (found, result);
        }
        let mut race = Race::new(model.clone(), goal, self);
        let mut result = race.run(1, self);
        if result.is_ok() && !race.is_finished() && self.learning == Strategy::Auto && self.cubes == [[]] {
            match super::knapsack::solve(&model, self.budget, &mut self.stats) {
                Ok(None) => {}
                Ok(Some(best)) => return (best.into_iter().collect(), Ok(())),
                Err(halt) => result = Err(halt),
            }
        }
        let result = result.and_then(|()| race.run(u64::MAX, self));
        (race.finish(self), result)
    }

    /// The plain driver alone, with its nodes recorded. `visit` says whether to go on.
    pub(super) fn with_tree(
        &mut self,
        model: &Model,
        visit: &mut dyn FnMut(&Domains) -> bool,
    ) -> Result<(), Halt> {
        let mut solver = Solver::new(model, SolverConfig::default());
        solver.tree = Some(super::Tree::default());
        let mut result = Ok(());
        'cubes: for cube in &self.cubes {
            solver.enter(cube);
            loop {
                match solver.run(solver.work() + POLL) {
                    SearchStatus::Exhausted => break,
                    SearchStatus::Solution if !visit(solver.domains()) => break 'cubes,
                    SearchStatus::Solution => model
                        .objective
                        .into_iter()
                        .for_each(|it| solver.tighten(it.at_most(solver.domains().low(it) - 1))),
                    SearchStatus::Paused => {}
                }
                result = self.budget.poll();
                if result.is_err() {
                    break 'cubes;
                }
            }
        }
        self.stats.add(&solver.stats());
        self.stats.used(solver.method());
        self.tree = solver.tree;
        result
    }
}
