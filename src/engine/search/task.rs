//! One question about a model, and what its searches have found out so far.

use super::runner::{Runner, run_beside};
use super::{Cube, Engine, Race, Solver, SolverConfig};
use crate::engine::schedule::{Task, Turn};
use crate::engine::symmetry::LexLeader;
use crate::engine::tuning::RaceTuning;
use crate::engine::{Method, Stats, Strategy};
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Domains, Fact, FactLists, Model};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// This many solutions, or all if there are fewer.
    Collect(usize),
    /// The least value of the model's objective.
    Minimize,
}

/// How an optimisation stands, in values of the model's objective variable.
#[derive(Clone, Copy, Debug, Default)]
pub struct ObjectiveBounds {
    /// No solution is below this.
    pub floor: i64,
    pub best: Option<i64>,
}

/// What the searches of a race have found out, beside the bound.
pub struct News<'t> {
    pub model: &'t Model,
    pub symmetries: &'t [LexLeader],
    /// Clauses that one of them has learned.
    pub clauses: &'t FactLists,
    pub best: Option<&'t Domains>,
}

/// The best solution so far.
pub struct Incumbent {
    pub solution: Domains,
    /// Of the model's objective.
    pub value: i64,
    pub finder: Method,
}

#[derive(Default)]
pub struct Prospects {
    /// The fewest constraints that local search has left broken.
    pub fewest_broken: usize,
    /// The subproblems that the knapsack search has solved.
    pub knapsacks: u64,
    /// The work spent when a neighbourhood last gave a better solution.
    pub neighbourhood_success: u64,
    /// Whether branch and bound has found a solution that was the best so far.
    pub has_rounded: bool,
}

pub struct ModelTask<'a> {
    /// It may gain constraints that follow from the others, and nothing else about it changes.
    pub model: Arc<Model>,
    pub goal: Goal,
    pub cubes: Arc<[Cube]>,
    pub budget: &'a Budget,
    pub threads: usize,
    pub strategy: Strategy,
    /// The searches that can list solutions. They live here so that one can go on when the task is settled.
    pub runners: Vec<Runner>,
    /// Searches that learn, with other seeds, one for each further thread.
    pub spares: Vec<Runner>,
    /// Set when one of those has finished, so that the turn in hand need not go on.
    pub stop: Arc<AtomicBool>,
    pub best: Option<Incumbent>,
    /// No solution that is better than `best` has a lower objective than this.
    pub floor: i64,
    /// Constraints that leave at least one of every set of solutions that are alike.
    pub symmetries: Vec<LexLeader>,
    shared_clauses: FactLists,
    /// The race on `Model::colouring`, while it lasts.
    pub colouring: Option<Box<Race<'a>>>,
    /// What the searches that are not runners say of their prospects.
    pub prospects: Prospects,
    /// The answer to `Collect`, if a search other than a runner gave it.
    pub answer: Option<Vec<Domains>>,
    /// The methods that have contributed, and the work of searches that are gone.
    pub stats: Stats,
    /// The work of the rounds so far.
    pub spent: u64,
}

impl<'a> ModelTask<'a> {
    pub fn new(model: Arc<Model>, goal: Goal, engine: &Engine<'a>) -> Self {
        debug_assert_eq!(goal == Goal::Minimize, model.objective.is_some());
        ModelTask {
            model,
            goal,
            cubes: engine.cubes.clone().into(),
            budget: engine.budget,
            threads: engine.threads,
            strategy: engine.learning,
            runners: Vec::new(),
            spares: Vec::new(),
            stop: Arc::default(),
            best: None,
            floor: 0,
            symmetries: Vec::new(),
            shared_clauses: FactLists::default(),
            colouring: None,
            prospects: Prospects::default(),
            answer: None,
            stats: Stats::default(),
            spent: 0,
        }
    }

    pub fn tuning(&self) -> &'static RaceTuning {
        &self.strategy.tuning().race
    }

    /// Whether the task covers the whole model, and not just the cubes of a shard.
    pub fn is_whole(&self) -> bool {
        self.cubes[..] == [[]]
    }

    pub fn runner(&self, method: Method) -> Option<&Runner> {
        self.runners.iter().find(|runner| runner.search.method() == method)
    }

    pub fn news(&self) -> News<'_> {
        News {
            model: &self.model,
            symmetries: &self.symmetries,
            clauses: &self.shared_clauses,
            best: self.best.as_ref().map(|best| &best.solution),
        }
    }

    /// Whether there is memory for a search that the task can do without.
    pub fn has_room_for_more(&self) -> bool {
        self.budget.has_room(self.tuning().bytes_per_part.saturating_mul(self.model.size()))
    }

    /// Whether one solution is enough, or one best one.
    pub fn wants_one(&self) -> bool {
        matches!(self.goal, Goal::Collect(1) | Goal::Minimize)
    }

    /// A search that learns, and that passes on what it learns if there are threads to profit.
    pub fn learner(&self, seed: u64) -> Solver {
        let mut solver = Solver::new(&self.model, SolverConfig { learn: true, seed, ..self.solver_config() });
        solver.lessons = (self.threads > 1).then(FactLists::default);
        solver
    }

    /// `Settled` if the best solution has met the floor.
    pub fn standing(&self) -> Turn {
        if self.best.as_ref().is_some_and(|best| best.value <= self.floor) {
            Turn::Settled
        } else {
            Turn::Paused
        }
    }

    /// Takes a solution from a search that is not a runner.
    pub fn accept(&mut self, solution: Domains, finder: Method) -> Turn {
        debug_assert!(self.wants_one());
        if self.goal == Goal::Minimize {
            self.offer(solution, finder);
            return self.standing();
        }
        self.settle(vec![solution], finder)
    }

    /// For a search that is not a runner: there are these solutions, and none that is better or still wanted.
    pub fn settle(&mut self, solutions: Vec<Domains>, method: Method) -> Turn {
        self.answer = Some(solutions);
        self.stats.used(method);
        Turn::Settled
    }

    pub fn solver_config(&self) -> SolverConfig {
        SolverConfig { strategy: self.strategy, ..SolverConfig::default() }
    }

    /// What a solution must meet to be better than the best so far.
    pub fn bound(&self) -> Option<Fact> {
        Some(self.model.objective?.at_most(self.best.as_ref()?.value - 1))
    }

    /// Keeps a solution of a model with an objective, if it is better than the best so far.
    pub fn offer(&mut self, solution: Domains, finder: Method) {
        let Some(objective) = self.model.objective else { return };
        let value = solution.low(objective);
        if self.best.as_ref().is_none_or(|best| value < best.value) {
            self.best = Some(Incumbent { solution, value, finder });
            self.prospects.has_rounded |= finder == Method::BranchAndBound;
        }
    }

    /// Takes the news of a runner after its turn.
    pub fn hear(&mut self, runner: &mut Runner) -> Turn {
        let method = runner.search.method();
        if self.goal == Goal::Minimize
            && let Some(solution) = runner.found.pop()
        {
            self.offer(solution, method);
        }
        if let Some(floor) = self.model.objective.and_then(|objective| runner.search.floor(objective)) {
            runner.floor = floor;
            self.floor = self.floor.max(floor);
        }
        runner.search.share_lessons(&mut self.shared_clauses);
        if runner.is_finished(self.goal) { Turn::Settled } else { self.standing() }
    }

    pub fn wanted_spares(&self) -> usize {
        let tuning = self.tuning();
        let delay = tuning.threads_delay + tuning.threads_delay_per_part * self.model.size() as u64;
        let may_learn = matches!(
            self.strategy,
            Strategy::Auto
                | Strategy::Learning
                | Strategy::Hurried
                | Strategy::Forced(Method::ClauseLearning)
        );
        if may_learn && self.spent >= delay { self.threads.min(tuning.most_threads) - 1 } else { 0 }
    }
}

impl Task for ModelTask<'_> {
    type Abort = Halt;

    /// Further threads run searches that learn for as long as the round lasts.
    fn host_round(&mut self, turns: impl FnOnce(&mut Self) -> Result<Turn, Halt>) -> Result<Turn, Halt> {
        while self.spares.len() < self.wanted_spares() {
            let spare = self.learner(self.spares.len() as u64 + 1);
            self.spares.push(Runner::new(Box::new(spare), self.cubes.clone()));
        }
        if self.spares.is_empty() {
            return turns(self);
        }
        let mut spares = std::mem::take(&mut self.spares);
        for spare in &mut spares {
            spare.catch_up(self);
        }
        let (model, goal, budget) = (self.model.clone(), self.goal, self.budget);
        let mut ending = run_beside(
            &mut spares,
            budget,
            |spare, stop| spare.work_for(u64::MAX, &model, goal, budget, stop),
            |stop| {
                self.stop = stop.clone();
                turns(self)
            },
        );
        self.stop = Arc::default();
        for spare in &mut spares {
            if self.hear(spare) == Turn::Settled {
                ending = Ok(Turn::Settled);
            }
        }
        self.spares = spares;
        ending
    }
}
