//! What the searches for plans share while they take turns.

use super::best_first::BestFirst;
use super::depth_first::Memory;
use super::patterns::Tokens;
use super::table::StateTable;
use super::{Abort, Question, Space, Successors, Survey, TreeStep};
use crate::engine::schedule::{self, Turn};
use crate::engine::tuning::PlanTuning;
use crate::engine::{Method, Stats, Tree};
use crate::limits::{Budget, Halt};
use indexmap::IndexSet;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;
use std::cell::OnceCell;
use std::sync::atomic::Ordering::Relaxed;

/// The work of making a state and looking it up in a table, with ground moves and with the evaluator.
const GROUND_EDGE_WORK: i64 = 16;
const EVALUATED_EDGE_WORK: i64 = 256;

/// Nodes between two looks at the clock and the memory.
const NODES_PER_POLL: u64 = 256;

/// A `Planner`, lent to the searches. Its space is of any type, so that they are compiled only once.
pub struct Task<'t> {
    pub space: &'t mut dyn Space,
    pub question: &'t Question,
    pub tuning: &'static PlanTuning,
    pub budget: &'t Budget,
    pub stats: &'t mut Stats,
    pub tree: &'t mut Option<Tree<TreeStep>>,
    pub survey: &'t mut Survey,
    pub count: &'t mut BigUint,
    pub notes: &'t mut Notes,
}

impl schedule::Task for Task<'_> {
    type Abort = Abort;
}

/// What the searches tell each other. The shares of work follow from it.
#[derive(Default)]
pub struct Notes {
    /// How many states the search that stores them has stored.
    pub stored: usize,
    /// Whether that search has ended without an answer, for want of memory or to make way for another.
    pub has_stopped_storing: bool,
    /// Whether few of its paths have met again.
    pub is_tree_like: bool,
    pub saw_free_move: bool,
    /// Whether pattern databases were tried, and were of no use.
    pub patterns_failed: bool,
    /// Whether IDA* found the plan.
    pub was_deepened: bool,
    /// The cheapest-first search that found the plan. It helps to list the others that are as cheap.
    pub least_costs: Option<BestFirst>,
    /// What a walk over all plans may remember.
    pub memory: Memory,
    pub is_counting_by_layers: bool,
    /// The methods that have had a turn, in order. Tests read it to know which hand-overs they have met.
    pub started: Vec<Method>,
    tokens: OnceCell<Option<Tokens>>,
}

/// Counts a node, and looks at the limits now and then.
#[inline]
pub fn count_node(nodes: &mut u64, budget: &Budget) -> Result<(), Halt> {
    *nodes += 1;
    if !nodes.is_multiple_of(NODES_PER_POLL) {
        return Ok(());
    }
    budget.nodes.fetch_add(NODES_PER_POLL, Relaxed);
    budget.poll()
}

/// The work that is left of a turn. The last step may take it below 0.
pub fn allowance(work: u64) -> i64 {
    work.min(i64::MAX as u64) as i64
}

impl Task<'_> {
    /// The number of words in a state.
    #[inline]
    pub fn width(&self) -> usize {
        self.question.start.len()
    }

    #[inline]
    pub fn count_node(&mut self) -> Result<(), Halt> {
        count_node(&mut self.stats.nodes, self.budget)
    }

    /// The work of one edge.
    pub fn edge_work(&self) -> i64 {
        if self.space.ground().is_some() { GROUND_EDGE_WORK } else { EVALUATED_EDGE_WORK }
    }

    /// Whether it is proved that no state can come again.
    pub fn is_acyclic(&self) -> bool {
        self.space.ground().is_some_and(|ground| ground.rank().is_some())
    }

    /// What pattern databases could follow.
    pub fn tokens(&self) -> Option<&Tokens> {
        let find = || Tokens::find(self.space.ground()?.puzzle(), &self.question.start);
        self.notes.tokens.get_or_init(find).as_ref()
    }

    pub fn note_start(&mut self, method: Method) {
        self.notes.started.push(method);
    }

    pub fn prove_least_cost(&mut self, cost: u64) {
        self.survey.least_cost = self.survey.least_cost.max(cost);
    }

    /// Records that there are at least this many plans.
    pub fn prove_count(&mut self, count: BigUint) {
        if count > *self.count {
            *self.count = count;
        }
    }

    /// Makes a search that stores states retire when the memory is full, so that one which needs none takes over.
    pub fn retire_if_full(&mut self, turn: Result<Turn, Abort>) -> Result<Turn, Abort> {
        let turn = if turn == Err(Abort::Full) { Ok(Turn::Retired) } else { turn };
        self.notes.has_stopped_storing |= turn == Ok(Turn::Retired);
        turn
    }

    /// Records that there is no plan, since none of the states in `table` is a goal.
    pub fn settle_without_plan(&mut self, method: Method, table: &StateTable) -> Turn {
        self.stats.used(method);
        self.survey.reached = Some(table.sample());
        Turn::Settled
    }

    /// Records the plan that leads through `states`, from the start to a goal, less any loops.
    pub fn settle_with_path(&mut self, method: Method, states: &[&[u64]]) -> Result<Turn, Abort> {
        let mut path = IndexSet::<&[u64], FxBuildHasher>::default();
        for state in states {
            let (place, _) = path.insert_full(state);
            path.truncate(place + 1);
        }
        let mut successors = Successors::default();
        let mut labels = Vec::new();
        let mut cost = 0u64;
        for (state, next) in path.iter().zip(path.iter().skip(1)) {
            successors.clear();
            self.space.expand(state, 0, &mut successors)?;
            let ways = successors.iter(state.len()).filter(|(_, reached)| reached == next);
            let cheapest = ways.map(|(edge, _)| edge).min_by_key(|edge| edge.cost);
            let edge = cheapest.expect("a search links only states that have a move between them");
            labels.push(edge.label);
            cost = cost.saturating_add(edge.cost);
        }
        self.stats.used(method);
        self.survey.plan = Some(labels);
        self.survey.cost = cost;
        Ok(Turn::Settled)
    }
}
