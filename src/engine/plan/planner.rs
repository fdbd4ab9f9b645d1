//! The way in: a question about plans, and the steps by which it is answered.

use super::best_first::{BestFirst, BestFirstSearch};
use super::breadth_first::BreadthFirst;
use super::candidates::{self, Lineup};
use super::depth_first::{DepthFirst, Memory, WalkEnd};
use super::symmetry::StateSymmetry;
use super::task::{Notes, PlanProgress, PlanTask};
use super::{Abort, GroundSpace, Space, sampling};
use crate::engine::schedule::{Schedule, Turn};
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
    /// No plan has fewer moves.
    pub fewest_moves: u64,
    /// After a census: how many states lie at each distance from the start, as far as that is known.
    pub layers: Vec<u64>,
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
    guide: Option<Guide>,
}

/// The puzzle with pattern databases as its estimate, and the question as it reads for that.
struct Guide {
    space: GroundSpace,
    question: Question,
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
            guide: None,
        }
    }

    fn with_task<T>(&mut self, work: impl FnOnce(&mut PlanTask) -> T) -> T {
        let mut guided = self.guide.as_ref().map(|guide| &guide.space);
        work(&mut PlanTask {
            space: match &mut guided {
                Some(space) => space,
                None => &mut self.space,
            },
            question: self.guide.as_ref().map_or(&self.question, |guide| &guide.question),
            tuning: &self.question.strategy.tuning().plans,
            budget: self.budget,
            stats: &mut self.stats,
            tree: &mut self.tree,
            survey: &mut self.survey,
            count: &mut self.count,
            notes: &mut self.notes,
        })
    }

    /// Looks for one plan, the cheapest if that is asked, and leaves it in `survey`.
    pub fn find(&mut self) -> Result<(), Abort> {
        self.drop_idle_limits();
        let found = self.with_task(find);
        if let Some(step_cost) = self.question.step_cost {
            self.survey.fewest_moves = self.survey.least_cost.div_ceil(step_cost);
        }
        found
    }

    /// Finds how many states lie at each distance from the start, and leaves a shortest way to one of the
    /// farthest as the plan in `survey`. The goal plays no part.
    pub fn take_census(&mut self) -> Result<(), Abort> {
        debug_assert!(!self.question.has_limits());
        self.with_task(BreadthFirst::take_census)
    }

    /// After `find` has a plan: counts all plans, or all the cheapest ones. Even after an abort, `count` has
    /// the number so far.
    pub fn count(&mut self) -> Result<(), Abort> {
        self.limit_to_cheapest();
        self.with_task(count)
    }

    /// After `count` was stopped: the natural logarithm of an estimate of the whole, if one can be had quickly.
    pub fn estimate_count(&mut self) -> Option<f64> {
        self.with_task(sampling::log_of_count).ok().flatten()
    }

    /// After `find` has a plan: gives `visit` the labels of each plan, or of each of the cheapest ones, for as
    /// long as it asks for more.
    pub fn list(&mut self, mut visit: impl FnMut(&mut S, &[u32]) -> bool) -> Result<(), Abort> {
        self.limit_to_cheapest();
        self.with_task(prepare_walk)?;
        self.stats.used(Method::DepthFirst);
        let mut search = self.with_task(DepthFirst::listing)?;
        loop {
            match self.with_task(|task| search.advance(task, &mut { i64::MAX }))? {
                WalkEnd::Plan if !visit(&mut self.space, &search.plan()) => return Ok(()),
                WalkEnd::Plan | WalkEnd::OutOfWork => {}
                WalkEnd::End => return Ok(()),
            }
        }
    }

    /// Drops the limits that no plan can reach, since searches are faster without them.
    fn drop_idle_limits(&mut self) {
        let question = &mut self.question;
        let Some(ground) = self.space.ground().filter(|_| question.has_limits()) else { return };
        let Some(longest) = ground.rank().map(|rank| rank.most_moves(&question.start)) else { return };
        question.max_moves.take_if(|most| *most >= longest);
        question.max_cost.take_if(|most| question.step_cost.is_some_and(|step| *most / step >= longest));
    }

    fn limit_to_cheapest(&mut self) {
        if !self.question.minimize {
            return;
        }
        self.question.max_cost = Some(self.survey.cost);
        // The places of tokens make states look different that are not, which only matters on a free cycle.
        if let Some(space) = self.notes.patterned.take().filter(|space| !space.has_free_moves()) {
            let start = space.puzzle().packing.start.clone();
            self.guide = Some(Guide { space, question: Question { start, ..self.question.clone() } });
        }
    }
}

/// Lets the searches take turns. If they do not finish soon, and pieces turn out to be interchangeable, they
/// start again with one state for each class.
fn run<'t>(
    task: &mut PlanTask<'t>,
    lineup: fn(&PlanTask<'t>) -> Lineup<'t>,
    seeks_symmetry: bool,
) -> Result<(), Abort> {
    let new_schedule = |task: &mut PlanTask<'t>| {
        task.notes.progress = PlanProgress::default();
        let (candidates, strategy) = lineup(task);
        Schedule::new(candidates, strategy)
    };
    let mut schedule = new_schedule(task);
    let patience = match task.question.strategy {
        _ if !seeks_symmetry || task.notes.symmetry.is_some() => u64::MAX,
        Strategy::Forced(Method::Interchangeable) => 0,
        Strategy::Auto | Strategy::Hurried => task.tuning.symmetry_after,
        _ => u64::MAX,
    };
    schedule.run(task, patience)?;
    if !schedule.is_settled()
        && let Some(symmetry) =
            task.space.ground().and_then(|ground| StateSymmetry::find(ground, &task.question.start))
    {
        task.notes.symmetry = Some(symmetry);
        task.note_start(Method::Interchangeable);
        task.stats.used(Method::Interchangeable);
        schedule = new_schedule(task);
    }
    schedule.run(task, u64::MAX)
}

fn find(task: &mut PlanTask) -> Result<(), Abort> {
    run(task, candidates::for_one_plan, true)?;
    let has_seen_all = task.notes.symmetry.is_none() && task.survey.reached.is_some();
    let took_short_cut = task.notes.symmetry.is_some() || task.stats.methods.contains(&Method::TwoWay);
    if task.survey.plan.is_none() && !has_seen_all && took_short_cut {
        survey_plainly(task);
    }
    Ok(())
}

/// The reasons why there is no plan speak of the states that can be reached, so those are listed if they are few.
/// The answer is known by now, and stands whatever happens here.
fn survey_plainly(task: &mut PlanTask) {
    task.notes.symmetry = None;
    task.notes.progress = PlanProgress::default();
    let proved = std::mem::take(task.survey);
    let start = if candidates::needs_best_first(task) { BestFirstSearch::start } else { BreadthFirst::start };
    let mut turn = Ok(Turn::Paused);
    if let Ok(Some(mut search)) = start(task) {
        turn = search.work_for(task.tuning.survey_work, task);
    }
    if turn != Ok(Turn::Settled) {
        *task.survey = Survey { reached: None, ..proved };
    }
}

fn count(task: &mut PlanTask) -> Result<(), Abort> {
    prepare_walk(task)?;
    // What guides the walk over the cheapest plans has been stored without a symmetry, if there is none by now.
    run(task, candidates::for_counting, !task.question.minimize)
}

/// Settles what a walk over all plans may remember, and which states it may skip.
fn prepare_walk(task: &mut PlanTask) -> Result<(), Abort> {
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
            None if !has_free_moves && question.has_estimate && task.notes.progress.is_tree_like => {
                Memory::Nothing
            }
            _ if !has_free_moves => Memory::Exact,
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
fn complete_least_costs(task: &mut PlanTask) -> Result<(), Abort> {
    let search = match task.notes.least_costs.take() {
        None if task.notes.was_deepened || task.notes.near_goal.is_some() => return Ok(()),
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
