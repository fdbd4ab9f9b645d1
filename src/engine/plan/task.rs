//! What the searches for plans share while they take turns.

use super::best_first::BestFirst;
use super::depth_first::Memory;
use super::packed::Wide;
use super::patterns::Tokens;
use super::reverse::Reverse;
use super::symmetry::StateSymmetry;
use super::two_way::{self, Side};
use super::{Abort, GroundSpace, Question, Space, Successors, Survey, TreeStep};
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
pub struct PlanTask<'t> {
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

impl schedule::Task for PlanTask<'_> {
    type Abort = Abort;
}

/// What the searches have learned. The shares of work follow from it.
#[derive(Default)]
pub struct Notes {
    /// If this is set, tables hold only the canonical state of each class.
    pub symmetry: Option<StateSymmetry>,
    pub progress: PlanProgress,
    pub saw_free_move: bool,

    // What the search that found a cheapest plan leaves behind, to help list the others.
    /// Whether it was IDA*, which shows that there are too many states to store.
    pub was_deepened: bool,
    /// The puzzle with the pattern databases that IDA* used.
    pub patterned: Option<GroundSpace>,
    pub least_costs: Option<BestFirst>,
    /// The backward side of the two-way search.
    pub near_goal: Option<Side>,

    /// What a walk over all plans may remember.
    pub memory: Memory,
    /// The methods that have had a turn, in order. Tests read it to know which hand-overs they have met.
    pub started: Vec<Method>,
}

/// How the searches of one schedule are getting on.
#[derive(Default)]
pub struct PlanProgress {
    /// The most states that one search has stored.
    pub stored: usize,
    /// How many states the search from the start has stored and not yet expanded.
    pub frontier: usize,
    /// Whether few of its paths have met again.
    pub is_tree_like: bool,
    pub one_way: Stage,
    pub two_way: Stage,
    pub patterns: Stage,
    pub layers: Stage,
    /// Whether counting by layers knows that it applies.
    pub has_layers: bool,
    tokens: OnceCell<Option<Tokens>>,
    reverse: OnceCell<Option<Reverse>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Waiting,
    Running,
    /// It does not apply, has run out of memory, or has made way for another.
    Out,
}

impl PlanProgress {
    /// Whether the searches that store states have ended without an answer.
    pub fn has_stopped_storing(&self) -> bool {
        self.one_way == Stage::Out && self.two_way != Stage::Running
    }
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

impl PlanTask<'_> {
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
        let goals = || self.reverse().map(|reverse| &reverse.goals[..]);
        let find = || Tokens::find(self.space.ground()?.puzzle(), &self.question.start, goals);
        self.notes.progress.tokens.get_or_init(find).as_ref()
    }

    /// The goal states and the backward moves.
    #[inline]
    pub fn reverse(&self) -> Option<&Reverse> {
        let symmetry = self.notes.symmetry.as_ref();
        let find =
            || Reverse::find(self.space.ground()?, &self.question.start, symmetry, self.tuning.most_goals);
        self.notes.progress.reverse.get_or_init(find).as_ref()
    }

    /// Turns a state into the one that tables hold for it.
    #[inline]
    pub fn make_canonical(&self, state: &mut [u64]) {
        if let Some(symmetry) = &self.notes.symmetry {
            symmetry.make_canonical(state);
        }
    }

    pub fn canonical(&self, state: &[u64]) -> Wide {
        let mut state = Wide::from_slice(state);
        self.make_canonical(&mut state);
        state
    }

    /// Leaves the estimates of the edges as they were.
    #[inline]
    pub fn make_all_canonical(&self, successors: &mut Successors) {
        if let Some(symmetry) = &self.notes.symmetry {
            for state in successors.words.chunks_exact_mut(self.width()) {
                symmetry.make_canonical(state);
            }
        }
    }

    /// Replaces `out` by the canonical successors of a state, without the moves that change nothing.
    pub fn expand_canonical(
        &mut self,
        state: &[u64],
        estimate: i64,
        out: &mut Successors,
    ) -> Result<(), Abort> {
        out.clear();
        self.space.expand(state, estimate, out)?;
        out.retain(state.len(), |_, next| !super::table::same(next, state));
        self.make_all_canonical(out);
        if self.notes.symmetry.is_some() && self.question.has_estimate {
            for (edge, next) in out.edges.iter_mut().zip(out.words.chunks_exact(state.len())) {
                edge.estimate = self.space.estimate(next)?;
            }
        }
        Ok(())
    }

    /// Whether what the search for one cheapest plan left behind lets another pass a canonical state at this cost.
    #[inline]
    pub fn may_be_on_plan(&self, state: &[u64], cost: u64) -> bool {
        let is_near = |side: &Side| {
            let still_to_pay = side.least_cost_from(state).saturating_mul(two_way::step_cost(self));
            cost.saturating_add(still_to_pay) <= self.survey.cost
        };
        self.notes.least_costs.as_ref().is_none_or(|known| known.least_cost_to(state) == Some(cost))
            && self.notes.near_goal.as_ref().is_none_or(is_near)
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

    /// Ends a turn of the search from the start. It retires when the memory is full, so that IDA* takes over.
    pub fn end_one_way_turn(&mut self, turn: Result<Turn, Abort>) -> Result<Turn, Abort> {
        let turn = if turn == Err(Abort::Full) { Ok(Turn::Retired) } else { turn };
        self.notes.progress.one_way = if turn == Ok(Turn::Retired) { Stage::Out } else { Stage::Running };
        turn
    }

    /// Records that there is no plan, since none of the states that can be reached is a goal.
    pub fn settle_without_plan(&mut self, method: Method, reached: (usize, Vec<u64>)) -> Turn {
        self.stats.used(method);
        self.survey.reached = Some(reached);
        Turn::Settled
    }

    /// Records the plan that leads through canonical `states`, from the start to a goal, less any loops.
    /// Its moves are made from the true start, so they name the puzzle's own pieces.
    pub fn settle_with_path(&mut self, method: Method, states: &[&[u64]]) -> Result<Turn, Abort> {
        let mut path = IndexSet::<&[u64], FxBuildHasher>::default();
        for state in states {
            let (place, _) = path.insert_full(state);
            path.truncate(place + 1);
        }
        let mut successors = Successors::default();
        let mut labels = Vec::new();
        let mut cost = 0u64;
        let mut state = self.question.start.clone();
        for next in path.iter().skip(1) {
            successors.clear();
            self.space.expand(&state, 0, &mut successors)?;
            let ways =
                successors.iter(next.len()).filter(|(_, reached)| self.canonical(reached)[..] == **next);
            let cheapest = ways.min_by_key(|(edge, _)| edge.cost);
            let (edge, reached) = cheapest.expect("a search links only states that have a move between them");
            state.copy_from_slice(reached);
            labels.push(edge.label);
            cost = cost.saturating_add(edge.cost);
        }
        self.stats.used(method);
        self.survey.plan = Some(labels);
        self.survey.cost = cost;
        Ok(Turn::Settled)
    }
}
