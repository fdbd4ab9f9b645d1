//! The way in: a question about plans, and the steps by which it is answered.

use super::best_first::BestFirst;
use super::candidates;
use super::depth_first::{DepthFirst, Memory, Stop};
use super::task::{Notes, Task};
use super::{Abort, Space};
use crate::engine::schedule::Schedule;
use crate::engine::{Method, Stats, Strategy, Tree};
use crate::limits::Budget;
use num_bigint::BigUint;

#[derive(Clone, Debug, Default)]
pub struct Question {
    pub start: Vec<u64>,
    pub minimize: bool,
    pub max_moves: Option<u64>,
    pub max_cost: Option<u64>,
    /// What every move costs, if all cost the same, and not nothing.
    pub step_cost: Option<u64>,
    pub has_estimate: bool,
    pub strategy: Strategy,
    /// Index from 0, and count.
    pub shard: Option<(usize, usize)>,
    pub threads: usize,
}

impl Question {
    pub(super) fn has_limits(&self) -> bool {
        self.max_moves.is_some() || self.max_cost.is_some()
    }

    /// Whether the length and the cost of a plan are of no account.
    pub(super) fn wants_any(&self) -> bool {
        !self.minimize && !self.has_limits()
    }

    /// Whether the search has to add up costs, and cannot just count moves.
    pub(super) fn weighs_costs(&self) -> bool {
        self.step_cost.is_none() && (self.minimize || self.max_cost.is_some())
    }

    /// Whether only the depth-first search may be used, with no memory but its path.
    pub fn is_plain(&self) -> bool {
        self.strategy == Strategy::Backtracking
    }
}

/// What the search for one plan found out.
#[derive(Default)]
pub struct Survey {
    /// The labels of its moves.
    pub plan: Option<Vec<u32>>,
    pub cost: u64,
    /// No plan costs less.
    pub least_cost: u64,
    /// Without a plan: how many states were reached, and the states themselves unless they are very many.
    pub reached: Option<(usize, Vec<u64>)>,
    pub hit_max_moves: bool,
    pub hit_max_cost: bool,
}

/// A node of the search tree: a state, and the label of the move that led to it.
pub type TreeStep = (Vec<u64>, u32);

pub struct Planner<'a, S> {
    pub space: S,
    pub question: Question,
    pub budget: &'a Budget,
    pub stats: Stats,
    /// If this is set, the depth-first search records its nodes here.
    pub tree: Option<Tree<TreeStep>>,
    pub survey: Survey,
    /// Plans counted so far.
    pub count: BigUint,
    pub(super) notes: Notes,
}

impl<'a, S: Space> Planner<'a, S> {
    pub fn new(space: S, question: Question, budget: &'a Budget) -> Self {
        Planner {
            space,
            question,
            budget,
            stats: Stats::default(),
            tree: None,
            survey: Survey::default(),
            count: BigUint::ZERO,
            notes: Notes::default(),
        }
    }

    fn task(&mut self) -> Task<'_> {
        Task {
            space: &mut self.space,
            question: &self.question,
            tuning: &self.question.strategy.tuning().plans,
            budget: self.budget,
            stats: &mut self.stats,
            tree: &mut self.tree,
            survey: &mut self.survey,
            count: &mut self.count,
            notes: &mut self.notes,
        }
    }

    /// Looks for one plan, the cheapest if that is asked, and leaves it in `survey`.
    pub fn find(&mut self) -> Result<(), Abort> {
        find(&mut self.task())
    }

    /// After `find` has a plan: counts all plans, or all the cheapest ones. Even after an abort, `count` has
    /// the number so far.
    pub fn count(&mut self) -> Result<(), Abort> {
        self.limit_to_cheapest();
        count(&mut self.task())
    }

    /// After `find` has a plan: gives `visit` the labels of each plan, or of each of the cheapest ones, for as
    /// long as it asks for more.
    pub fn list(&mut self, mut visit: impl FnMut(&mut S, &[u32]) -> bool) -> Result<(), Abort> {
        self.limit_to_cheapest();
        let mut task = self.task();
        prepare_walk(&mut task)?;
        task.stats.used(Method::DepthFirst);
        let mut search = DepthFirst::listing(&mut task)?;
        loop {
            match search.advance(&mut self.task(), &mut { i64::MAX })? {
                Stop::Plan if !visit(&mut self.space, &search.plan()) => return Ok(()),
                Stop::Plan | Stop::OutOfWork => {}
                Stop::End => return Ok(()),
            }
        }
    }

    fn limit_to_cheapest(&mut self) {
        if self.question.minimize {
            self.question.max_cost = Some(self.survey.cost);
        }
    }
}

fn find(task: &mut Task) -> Result<(), Abort> {
    let (candidates, strategy) = candidates::for_one_plan(task);
    Schedule::new(candidates, strategy).run(task, u64::MAX)
}

fn count(task: &mut Task) -> Result<(), Abort> {
    prepare_walk(task)?;
    let (candidates, strategy) = candidates::for_counting(task);
    Schedule::new(candidates, strategy).run(task, u64::MAX)
}

/// Settles what a walk over all plans may remember, and which states it may skip.
fn prepare_walk(task: &mut Task) -> Result<(), Abort> {
    let question = task.question;
    let mut memory = if question.has_limits() { Memory::Path } else { Memory::Cautious };
    if question.minimize && !question.is_plain() {
        complete_least_costs(task)?;
        let least_costs = task.notes.least_costs.as_ref();
        let has_free_moves = match task.space.ground() {
            Some(ground) => ground.has_free_moves(),
            None => question.step_cost.is_none() && (least_costs.is_none() || task.notes.saw_free_move),
        };
        // A cheapest plan has no cycle unless the cycle is free.
        memory = match least_costs {
            Some(_) if !has_free_moves => Memory::Exact,
            None if !has_free_moves => Memory::Nothing,
            Some(_) if question.max_moves.is_none() => Memory::Cautious,
            _ => Memory::Path,
        };
        // With a limit on moves, a plan may need a way to a state that is not the cheapest.
        task.notes.least_costs.take_if(|_| question.max_moves.is_some());
    }
    task.notes.memory = match memory {
        _ if question.is_plain() => Memory::Path,
        _ if task.is_acyclic() => Memory::Exact,
        memory => memory,
    };
    Ok(())
}

/// Finds the least cost of every state that a cheapest plan may pass, unless those are known to be too many.
fn complete_least_costs(task: &mut Task) -> Result<(), Abort> {
    let search = match task.notes.least_costs.take() {
        None if task.notes.was_deepened => return Ok(()),
        Some(search) => Ok(search),
        None => BestFirst::new(task),
    };
    match search.and_then(|mut search| search.complete(task).map(|()| search)) {
        Ok(search) => task.notes.least_costs = Some(search),
        Err(Abort::Full) => {}
        Err(abort) => return Err(abort),
    }
    Ok(())
}
