//! Searches for plans. The depth-first driver can answer every question; the others are accelerators.

mod best_first;
mod deepening;
mod depth_first;
mod ground;
mod packed;
mod patterns;
mod rank;
mod selector;
mod sweep;
mod table;
mod tally;

pub use ground::GroundSpace;

use super::{Stats, Tree};
use crate::limits::{Budget, Halt};
use crate::model::state::Packing;
use best_first::{BestFirst, Ending};
use deepening::Deepening;
use depth_first::{DepthFirst, Memory};
use num_bigint::BigUint;
use patterns::Tokens;
use std::sync::atomic::Ordering::Relaxed;

/// Why a search gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abort {
    Halt(Halt),
    /// The space could not go on, and knows why.
    Space,
    /// A table would pass the memory limit.
    Full,
}

impl From<Halt> for Abort {
    fn from(halt: Halt) -> Self {
        Abort::Halt(halt)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub label: u32,
    pub cost: u64,
    /// Of the state that it leads to. May be negative.
    pub estimate: i64,
}

impl Edge {
    /// The least that a plan through this edge costs from its source on.
    #[inline]
    pub fn least_cost(self) -> u64 {
        self.cost.saturating_add(self.estimate.max(0) as u64)
    }
}

/// Edges, and the states that they lead to.
#[derive(Default)]
pub struct Successors {
    pub edges: Vec<Edge>,
    pub words: Vec<u64>,
}

impl Successors {
    #[inline]
    pub fn truncate(&mut self, len: usize, width: usize) {
        self.edges.truncate(len);
        self.words.truncate(len * width);
    }

    #[inline]
    pub fn state(&self, at: usize, width: usize) -> &[u64] {
        &self.words[at * width..][..width]
    }
}

/// The states of a puzzle and the moves between them.
pub trait Space {
    fn packing(&self) -> &Packing;

    /// Appends the moves from `state`, whose estimate is given, that keep the rules.
    fn expand(&mut self, state: &[u64], estimate: i64, out: &mut Successors) -> Result<(), Abort>;

    fn is_goal(&mut self, state: &[u64]) -> Result<bool, Abort>;

    /// 0 if there is none.
    fn estimate(&mut self, state: &[u64]) -> Result<i64, Abort>;

    /// The ground form, which allows more methods.
    fn ground(&self) -> Option<&GroundSpace> {
        None
    }
}

/// Gets the labels of a plan's moves, and says whether to go on.
pub type Visit<'v, S> = &'v mut dyn FnMut(&mut S, &[u32]) -> bool;

#[derive(Clone, Default)]
pub struct Question {
    pub start: Vec<u64>,
    pub minimize: bool,
    pub max_moves: Option<u64>,
    pub max_cost: Option<u64>,
    /// Whether every move costs the same, and not nothing.
    pub is_uniform: bool,
    pub has_estimate: bool,
    /// Use only the depth-first driver.
    pub plain: bool,
    /// Try IDA* and pattern databases from the start, however small the puzzle is.
    pub eager: bool,
    /// Index from 0, and count.
    pub shard: Option<(usize, usize)>,
    pub threads: usize,
}

/// What the search for one plan found out.
#[derive(Default)]
pub struct Survey {
    pub plan: Option<Vec<u32>>,
    pub cost: u64,
    /// How many states were reached, and the states themselves unless they are very many.
    pub reached: Option<(usize, Vec<u64>)>,
    pub hit_max_moves: bool,
    pub hit_max_cost: bool,
}

pub struct Planner<'a, S> {
    pub space: S,
    pub question: Question,
    pub budget: &'a Budget,
    pub stats: Stats,
    pub tree: Option<Tree<(Vec<u64>, u32)>>,
    pub survey: Survey,
    /// Plans counted so far.
    pub count: BigUint,
    /// What the cheapest-first search knows, kept for listing all the cheapest plans.
    cheapest: Option<BestFirst>,
}

/// Counts a node, and looks at the limits now and then.
#[inline]
fn tick(stats: &mut Stats, budget: &Budget) -> Result<(), Halt> {
    stats.nodes += 1;
    if !stats.nodes.is_multiple_of(256) {
        return Ok(());
    }
    budget.nodes.fetch_add(256, Relaxed);
    budget.poll()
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
            cheapest: None,
        }
    }

    fn is_acyclic(&self) -> bool {
        self.space.ground().is_some_and(|ground| ground.rank().is_some())
    }

    fn has_limits(&self) -> bool {
        self.question.max_moves.is_some() || self.question.max_cost.is_some()
    }

    /// Looks for one plan, the cheapest if that is asked, and leaves it in `survey`.
    pub fn find(&mut self) -> Result<(), Abort> {
        if self.question.plain {
            return self.find_depth_first(Memory::Path);
        }
        let wants_any = !self.question.minimize && !self.has_limits();
        let mut deepening = None;
        let result = if wants_any && !self.question.has_estimate {
            // Depth-first plans wander, so a short look for a short one comes first, unless none can wander.
            match if self.is_acyclic() { Ok(Ending::Paused) } else { self.breadth_first(200_000) } {
                Ok(Ending::Paused) | Err(Abort::Full) => return self.find_depth_first(Memory::Cautious),
                result => result.map(drop),
            }
        } else if self.question.has_estimate
            || self.question.eager
            || !self.question.is_uniform && (self.question.minimize || self.question.max_cost.is_some())
        {
            self.cheapest_first(wants_any, &mut deepening)
        } else {
            match self.breadth_first(if self.tokens().is_some() { 200_000 } else { usize::MAX }) {
                Ok(Ending::Paused) => self.cheapest_first(false, &mut deepening),
                result => result.map(drop),
            }
        };
        if result != Err(Abort::Full) {
            return result;
        }
        let mut deepening = deepening.map_or_else(|| Deepening::new(self), Ok)?;
        self.deepen(&mut deepening, u64::MAX).map(drop)
    }

    /// Where tokens stand is known only for the puzzle's own first state.
    fn tokens(&self) -> Option<Tokens> {
        let puzzle = self.space.ground()?.puzzle();
        Tokens::find(Some(puzzle).filter(|puzzle| puzzle.packing.start == self.question.start)?)
    }

    /// `deepening` outlives it, so that its tables and its bound still serve if memory runs out.
    fn cheapest_first(&mut self, greedy: bool, deepening: &mut Option<Deepening>) -> Result<(), Abort> {
        let mut search = BestFirst::new(self, greedy)?;
        let mut labels = if self.question.eager { 1 } else { 60_000 };
        while search.run(self, labels)? == Ending::Paused {
            if !greedy && deepening.is_none() {
                *deepening = Some(Deepening::new(self)?);
            }
            if let Some(deepening) = deepening {
                // Where few paths meet again, remembering states costs more than it saves.
                let nodes_per_label =
                    if self.question.eager || self.question.has_estimate && search.is_tree_like() {
                        100
                    } else if deepening.has_patterns() && !search.saw_free_move {
                        10
                    } else {
                        0
                    };
                if self.deepen(deepening, nodes_per_label * labels as u64)? == Ending::Done {
                    return Ok(());
                }
            }
            labels *= 2;
        }
        self.cheapest = Some(search);
        Ok(())
    }

    /// Without an accelerator, the cheapest plan is found by demanding a cheaper one than the last.
    fn find_depth_first(&mut self, memory: Memory) -> Result<(), Abort> {
        let mut search = DepthFirst::new(self, memory);
        (search.improves, search.shard) = (self.question.minimize, None);
        let mut best = None;
        let minimize = self.question.minimize;
        let result = search.run(
            self,
            Some(&mut |_, labels| {
                best = Some(labels.to_vec());
                minimize
            }),
        );
        self.survey.reached = search.reached().filter(|_| best.is_none());
        (self.survey.plan, self.survey.cost) = (best, search.last_cost);
        result
    }

    /// After `find` has a plan: visits or counts all plans, or all the cheapest ones.
    pub fn list(&mut self, visit: Option<Visit<S>>) -> Result<(), Abort> {
        let mut memory = if self.has_limits() { Memory::Path } else { Memory::Cautious };
        let mut cheapest = None;
        if self.question.minimize {
            self.question.max_cost = Some(self.survey.cost);
            // A cheapest plan has no cycle unless the cycle is free.
            let has_free_moves = self
                .space
                .ground()
                .map(GroundSpace::has_free_moves)
                .or(self.question.is_uniform.then_some(false));
            cheapest = self.complete_cheapest()?;
            memory =
                match (has_free_moves.or(cheapest.as_ref().map(|search| search.saw_free_move)), &cheapest) {
                    (Some(false), Some(_)) => Memory::Exact,
                    (Some(false), None) => Memory::Nothing,
                    (_, Some(_)) if self.question.max_moves.is_none() => Memory::Cautious,
                    _ => Memory::Path,
                };
        }
        if self.question.plain {
            memory = Memory::Path;
        } else if self.is_acyclic() {
            memory = Memory::Exact;
            if visit.is_none() && !self.has_limits() && self.question.shard.is_none() && self.sweep()? {
                return Ok(());
            }
        }
        let mut search = DepthFirst::new(self, memory);
        search.cheapest = cheapest.filter(|_| self.question.max_moves.is_none());
        search.run(self, visit)
    }

    /// The least cost of every state that a cheapest plan may pass, unless deepening found the plan.
    fn complete_cheapest(&mut self) -> Result<Option<BestFirst>, Abort> {
        let search = match self.cheapest.take() {
            None if self.question.plain || self.stats.methods.contains(&deepening::NAME) => return Ok(None),
            Some(search) => Ok(search),
            None => BestFirst::new(self, false),
        };
        match search.and_then(|mut search| search.complete(self).map(|()| search)) {
            Err(Abort::Full) => Ok(None),
            result => result.map(Some),
        }
    }
}
