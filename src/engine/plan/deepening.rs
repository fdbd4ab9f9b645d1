//! IDA* (Korf): depth-first passes under a rising bound on cost, in memory that grows only with the plan.

use super::packed::{Packed, with_packed};
use super::redundancy::Redundancy;
use super::task::{PlanTask, Stage, allowance, count_node};
use super::{Abort, Edge, GroundSpace, Space, Successors};
use crate::engine::schedule::{Search, Started, Turn};
use crate::engine::{Method, Strategy};
use crate::limits::Budget;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Passes are split between threads no deeper than this.
const MOST_SPLIT_DEPTH: usize = 64;

/// IDA* with the puzzle's own estimate, if it has one.
pub fn plain<'t>(task: &mut PlanTask<'t>) -> Started<PlanTask<'t>> {
    task.note_start(Method::IdaStar);
    Ok(Some(with_packed!(task.space, P => Box::new(Deepening::<P>::new(None, task)?))))
}

/// IDA* with pattern databases, if they beat the puzzle's own estimate.
pub fn with_patterns<'t>(task: &mut PlanTask<'t>) -> Started<PlanTask<'t>> {
    task.notes.progress.patterns = Stage::Out;
    let [index_bits, larger @ ..] = task.tuning.pattern_bits else { return Ok(None) };
    let Some(space) = patterned_space(*index_bits, task)? else { return Ok(None) };
    let own = task.space.estimate(&task.question.start)?;
    if (&space).estimate(&space.puzzle().packing.start)? < own {
        return Ok(None);
    }
    task.notes.progress.patterns = Stage::Running;
    task.note_start(Method::PatternDatabases);
    Ok(Some(Box::new(Growing {
        search: deepening_in(space, task)?,
        index_bits: *index_bits,
        larger,
        spent: 0,
    })))
}

/// `None` if there are no tokens, or no room for their tables.
fn patterned_space(index_bits: u32, task: &PlanTask) -> Result<Option<GroundSpace>, Abort> {
    let (Some(tokens), Some(ground)) = (task.tokens(), task.space.ground()) else { return Ok(None) };
    match tokens.estimated(ground.puzzle(), &task.question.start, index_bits, task.budget) {
        Err(Abort::Full) => Ok(None),
        puzzle => Ok(Some(GroundSpace::new(puzzle?))),
    }
}

fn deepening_in(space: GroundSpace, task: &mut PlanTask) -> Result<Box<dyn AnyDeepening>, Abort> {
    Ok(with_packed!(&space, P => Box::new(Deepening::<P>::new(Some(space), task)?)))
}

/// A `Deepening` for any type of state.
trait AnyDeepening: for<'t> Search<PlanTask<'t>> {}

impl<P: Packed> AnyDeepening for Deepening<P> {}

/// Starts with small tables, and builds larger ones whenever the search has taken as long as that will.
struct Growing {
    search: Box<dyn AnyDeepening>,
    index_bits: u32,
    /// The sizes that are still to come.
    larger: &'static [u32],
    spent: u64,
}

impl Search<PlanTask<'_>> for Growing {
    fn work_for(&mut self, work: u64, task: &mut PlanTask) -> Result<Turn, Abort> {
        if let [next, rest @ ..] = self.larger
            && let (Some(tokens), Some(ground)) = (task.tokens(), task.space.ground())
            && self.spent >= tokens.work(*next, ground.puzzle()) / task.tuning.pattern_haste
        {
            self.larger = rest;
            if tokens.entries(*next) > tokens.entries(self.index_bits)
                && let Some(space) = patterned_space(*next, task)?
            {
                self.index_bits = *next;
                self.search = deepening_in(space, task)?;
                task.note_start(Method::PatternDatabases);
            }
        }
        self.spent += work;
        self.search.work_for(work, task)
    }
}

struct Deepening<P> {
    /// The puzzle with pattern databases as its estimate. Its labels are those of the task's space.
    patterned: Option<GroundSpace>,
    node_work: i64,
    pass: DeepeningPass,
    /// One for each thread of the pass; none between passes.
    walkers: Vec<Walker<P>>,
    /// The depth at which to split the next pass, once passes are long enough for threads.
    split_depth: Option<u32>,
}

/// What the walkers of one pass share.
#[derive(Default)]
struct DeepeningPass {
    bound: u64,
    max_moves: u64,
    /// Whether to check the whole path for repeats, which lets a search without any plan end.
    is_careful: bool,
    redundancy: Option<Redundancy>,
    /// All walkers go through the nodes above this depth, and take the subtrees at it by number.
    split_depth: u32,
    next_subtree: AtomicUsize,
}

#[derive(Clone)]
struct DeepeningNode<P> {
    state: P,
    cost: u64,
    estimate: i64,
    /// Of the move that led here.
    label: u32,
    moves: u32,
}

/// One thread's part of a pass. The alignment keeps threads off each other's cache lines.
#[repr(align(128))]
struct Walker<P> {
    pending: Vec<DeepeningNode<P>>,
    path: Vec<DeepeningNode<P>>,
    subtrees_seen: usize,
    /// The number of the subtree that it is to search next.
    claimed: usize,
    /// The nodes of this pass at each depth near the root.
    widths: [u64; MOST_SPLIT_DEPTH],
    /// The nodes of this pass, and how many of them the task has been told of.
    nodes: u64,
    nodes_reported: u64,
    /// The least cost that the bound refused.
    refused: u64,
    is_at_goal: bool,
}

impl<P: Packed> Walker<P> {
    fn new(root: DeepeningNode<P>, claimed: usize) -> Self {
        Walker {
            pending: vec![root],
            path: Vec::new(),
            subtrees_seen: 0,
            claimed,
            widths: [0; MOST_SPLIT_DEPTH],
            nodes: 0,
            nodes_reported: 0,
            refused: u64::MAX,
            is_at_goal: false,
        }
    }

    /// Visits up to `nodes` nodes, or stops with a goal at the end of `path`.
    fn walk(
        &mut self,
        pass: &DeepeningPass,
        space: &mut (impl Space + ?Sized),
        nodes: i64,
        budget: &Budget,
    ) -> Result<(), Abort> {
        let mut scratch = Successors::default();
        for _ in 0..nodes {
            let Some(node) = self.pending.pop() else { break };
            if node.moves == pass.split_depth {
                self.subtrees_seen += 1;
                if self.subtrees_seen <= self.claimed {
                    continue;
                }
                self.claimed = pass.next_subtree.fetch_add(1, Relaxed);
            }
            count_node(&mut self.nodes, budget)?;
            if let Some(width) = self.widths.get_mut(node.moves as usize) {
                *width += 1;
            }
            self.path.truncate(node.moves as usize);
            if space.is_goal(node.state.as_ref())? {
                self.path.push(node);
                self.is_at_goal = true;
                break;
            }
            if u64::from(node.moves) < pass.max_moves {
                self.expand(&node, pass, space, &mut scratch)?;
                self.path.push(node);
            }
        }
        Ok(())
    }

    #[inline]
    fn expand(
        &mut self,
        node: &DeepeningNode<P>,
        pass: &DeepeningPass,
        space: &mut (impl Space + ?Sized),
        scratch: &mut Successors,
    ) -> Result<(), Abort> {
        let Walker { pending, path, refused, .. } = self;
        let before = path.last().map_or(&node.state, |parent| &parent.state);
        let redundancy = pass.redundancy.as_ref().filter(|_| node.moves > 0);
        let needless = redundancy.map_or(0, |redundancy| redundancy.needless_after(node.label));
        node.state.each_successor(space, node.estimate, scratch, |state, edge| {
            // Undoing the last move and going round for free are never needed; other loops only waste time.
            if state == *before || state == node.state || needless != 0 && needless >> edge.label & 1 == 1 {
                return;
            }
            let least_cost = node.cost.saturating_add(edge.least_cost());
            if least_cost > pass.bound {
                *refused = least_cost.min(*refused);
                return;
            }
            let cost = node.cost.saturating_add(edge.cost);
            if pass.is_careful || edge.cost == 0 {
                let mut recent =
                    path.iter().rev().take_while(|earlier| pass.is_careful || earlier.cost == cost);
                if recent.any(|earlier| earlier.state == state) {
                    return;
                }
            }
            let Edge { label, estimate, .. } = edge;
            pending.push(DeepeningNode { state, cost, estimate, label, moves: node.moves + 1 });
        })
    }
}

impl<P: Packed> Deepening<P> {
    fn new(patterned: Option<GroundSpace>, task: &mut PlanTask) -> Result<Self, Abort> {
        let mut first = Successors::default();
        task.space.expand(&task.question.start, 0, &mut first)?;
        // Without a table to look into, an edge takes about half as long as in the other searches.
        let node_work = task.edge_work() * first.edges.len().div_ceil(2).max(1) as i64;
        let redundancy = task.space.ground().and_then(|ground| Redundancy::find(ground.puzzle()));
        let pass = DeepeningPass { redundancy, ..DeepeningPass::default() };
        Ok(Deepening { patterned, node_work, pass, walkers: Vec::new(), split_depth: None })
    }

    /// Its bound is the least cost that any search has proved so far. Gives false if that is past `max_cost`.
    fn begin_pass(&mut self, task: &mut PlanTask) -> Result<bool, Abort> {
        let question = task.question;
        let start = self.patterned.as_ref().map_or(&question.start, |space| &space.puzzle().packing.start);
        let estimate = match self.patterned.as_ref() {
            Some(mut space) => space.estimate(start)?,
            None => task.space.estimate(start)?,
        };
        task.prove_least_cost(estimate.max(0) as u64);
        let has_estimate = question.has_estimate || self.patterned.is_some();
        let threads = if self.split_depth.is_some() { question.threads } else { 1 };
        self.pass = DeepeningPass {
            bound: task.survey.least_cost,
            max_moves: question.max_moves.unwrap_or(u64::MAX),
            is_careful: matches!(question.strategy, Strategy::Forced(_))
                || task.notes.progress.has_stopped_storing() && !has_estimate,
            redundancy: self.pass.redundancy.take(),
            split_depth: self.split_depth.unwrap_or(u32::MAX),
            next_subtree: AtomicUsize::new(threads),
        };
        let root = DeepeningNode { state: P::of(start), cost: 0, estimate, label: 0, moves: 0 };
        self.walkers = (0..threads).map(|number| Walker::new(root.clone(), number)).collect();
        Ok(question.max_cost.is_none_or(|most| self.pass.bound <= most))
    }

    /// Lets each walker visit up to `nodes` nodes.
    fn walk(&mut self, nodes: i64, task: &mut PlanTask) -> Result<(), Abort> {
        let Deepening { patterned, pass, walkers, .. } = self;
        let (pass, budget) = (&*pass, task.budget);
        let Some(ground) = patterned.as_ref().or(task.space.ground()) else {
            return walkers[0].walk(pass, task.space, nodes, budget);
        };
        let jobs = walkers.iter_mut().map(|walker| move || walker.walk(pass, &mut { ground }, nodes, budget));
        budget.run_all(jobs).into_iter().collect()
    }

    fn settle(&mut self, task: &mut PlanTask) -> Turn {
        task.stats.used(Method::IdaStar);
        if self.patterned.is_some() {
            task.stats.used(Method::PatternDatabases);
        }
        task.notes.was_deepened = true;
        task.notes.patterned = self.patterned.take();
        Turn::Settled
    }
}

impl<P: Packed> Search<PlanTask<'_>> for Deepening<P> {
    fn work_for(&mut self, work: u64, task: &mut PlanTask) -> Result<Turn, Abort> {
        let mut nodes = 1 + allowance(work) / self.node_work;
        while nodes > 0 {
            if self.walkers.is_empty() && !self.begin_pass(task)? {
                task.survey.hit_max_cost = true;
                return Ok(self.settle(task));
            }
            let walked = self.walk(nodes, task);
            let walkers = &mut self.walkers;
            for walker in walkers.iter_mut() {
                let visited = walker.nodes - std::mem::replace(&mut walker.nodes_reported, walker.nodes);
                task.stats.nodes += visited;
                nodes -= visited as i64;
            }
            if let Some(winner) = walkers.iter().find(|walker| walker.is_at_goal) {
                task.survey.plan = Some(winner.path[1..].iter().map(|node| node.label).collect());
                task.survey.cost = winner.path.last().map_or(0, |goal| goal.cost);
                return Ok(self.settle(task));
            }
            walked?;
            if walkers.iter().any(|walker| !walker.pending.is_empty()) {
                break;
            }
            let refused = walkers.iter().map(|walker| walker.refused).min().unwrap_or(u64::MAX);
            if refused == u64::MAX {
                return Ok(self.settle(task));
            }
            task.prove_least_cost(refused);
            let threads = task.question.threads as u64;
            if let [only] = &walkers[..]
                && threads > 1
                && only.nodes > task.tuning.threads_after
                && task.space.ground().is_some()
            {
                let enough = threads * task.tuning.subtrees_per_thread;
                self.split_depth = only.widths.iter().position(|&width| width >= enough).map(|at| at as u32);
            }
            self.walkers.clear();
        }
        Ok(Turn::Paused)
    }
}
