//! The depth-first search, which finds, lists and counts plans.
//!
//! A plan never visits a state twice, so what lies beyond a state can depend on the path to it. Counts
//! are therefore remembered only for states whose search never ran into that path. A state that failed
//! because of the path stays blocked until the path gives way after a success (after Johnson's search for cycles).

use super::shard::PlanShard;
use super::table::{StateTable, same};
use super::tally::Tally;
use super::task::{PlanTask, allowance};
use super::{Abort, Edge, Successors};
use crate::engine::schedule::{Search, Started, Turn};
use crate::engine::{Method, NodeVerdict};
use num_bigint::BigUint;

/// What the search remembers of the states that it has seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Memory {
    /// No walk that counts can have a cycle, and states seldom come again.
    Nothing,
    /// Only the current path is remembered.
    #[default]
    Path,
    /// Counts and failures are remembered where that is safe. Not for use with limits.
    Cautious,
    /// No walk that counts can have a cycle, so every count is remembered.
    Exact,
}

#[derive(Clone, Default)]
enum Mark {
    #[default]
    Free,
    /// The number of its frame.
    OnPath(u32),
    Blocked,
    /// The number of plans from it.
    Counted(Tally),
}

/// A state on the path. The first frame stands before the start, and has one edge, which leads there.
struct Frame {
    /// The edge that led here, and those of its own that are still to be tried, as places in the stack.
    edge: usize,
    next: usize,
    end: usize,
    cost: u64,
    /// Its number in the table, if it is there.
    id: Option<u32>,
    count: Tally,
    /// The shallowest frame that its search ran into.
    shallowest_met: u32,
    /// How many states were blocked when it began.
    blocked_before: usize,
}

/// Why `advance` came back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WalkEnd {
    /// `plan` has the moves.
    Plan,
    OutOfWork,
    End,
}

pub struct DepthFirst {
    memory: Memory,
    /// Whether it stops at each plan. If not, it only counts them.
    shows_plans: bool,
    /// Whether the table holds canonical states. That keeps the path from two states of one class, so it
    /// would lose plans where there are cycles.
    merges_classes: bool,
    /// Whether `PlanTask::may_be_on_plan` knows anything.
    is_guided: bool,
    shard: Option<PlanShard>,
    max_cost: u64,
    table: StateTable,
    /// For each state in the table.
    marks: Vec<Mark>,
    blocked: Vec<u32>,
    has_forgotten: bool,
    /// The successors of all frames.
    stack: Successors,
    frames: Vec<Frame>,
    key: Vec<u64>,
}

impl DepthFirst {
    fn new(task: &mut PlanTask, memory: Memory) -> Result<Self, Abort> {
        let start = task.question.start.clone();
        let edges = vec![Edge { label: 0, cost: 0, estimate: task.space.estimate(&start)? }];
        if let Some(tree) = task.tree {
            *tree = Default::default();
        }
        let mut search = DepthFirst {
            memory,
            shows_plans: true,
            merges_classes: memory == Memory::Exact,
            is_guided: task.notes.least_costs.is_some() || task.notes.near_goal.is_some(),
            shard: None,
            max_cost: task.question.max_cost.unwrap_or(u64::MAX),
            table: Self::empty_table(task, memory),
            marks: Vec::new(),
            blocked: Vec::new(),
            has_forgotten: false,
            stack: Successors { edges, words: start },
            frames: Vec::new(),
            key: Vec::new(),
        };
        search.enter(0, 0, 0, None);
        Ok(search)
    }

    /// A walk over all plans of the question's shard.
    pub fn listing(task: &mut PlanTask) -> Result<Self, Abort> {
        Ok(DepthFirst { shard: PlanShard::new(task)?, ..Self::new(task, task.notes.memory)? })
    }

    /// Under limits, the plans from a state also depend on the cost and the moves that are left.
    fn key_has_limits(task: &PlanTask, memory: Memory) -> bool {
        memory == Memory::Exact && task.question.has_limits()
    }

    fn empty_table(task: &PlanTask, memory: Memory) -> StateTable {
        let extra_words = if Self::key_has_limits(task, memory) { 2 } else { 0 };
        StateTable::new(task.space.packing(), extra_words, size_of::<Mark>() + size_of::<u32>())
    }

    /// The labels of the moves up to the edge that was tried last.
    pub fn plan(&self) -> Vec<u32> {
        self.frames[1..].iter().map(|frame| self.stack.edges[frame.next - 1].label).collect()
    }

    /// The cost of those moves.
    fn cost(&self) -> u64 {
        self.frames.last().map_or(0, |top| top.cost.saturating_add(self.stack.edges[top.next - 1].cost))
    }

    fn count_so_far(&self) -> BigUint {
        self.frames.iter().map(|frame| frame.count.total()).sum()
    }

    fn is_in_shard(&self) -> bool {
        self.shard.is_none_or(|shard| shard.owns(&self.plan()))
    }

    /// The number of the state that an edge leads to.
    fn identify(&mut self, task: &PlanTask, edge: usize, cost: u64) -> Result<u32, Abort> {
        self.key.clear();
        self.key.extend(self.stack.state(edge, task.width()));
        if self.merges_classes {
            task.make_canonical(&mut self.key);
        }
        if Self::key_has_limits(task, self.memory) {
            self.key.push(task.question.max_cost.map_or(0, |_| cost));
            self.key.push(task.question.max_moves.map_or(0, |_| self.frames.len() as u64));
        }
        let inserted = self.table.insert(&self.key, task.budget);
        if inserted == Err(Abort::Full) && self.table.len() > 2 * self.frames.len() {
            self.forget(task)?;
            return self.identify(task, edge, cost);
        }
        let (id, _) = inserted?;
        self.marks.resize(self.table.len(), Mark::Free);
        Ok(id)
    }

    /// Starts the table again with just the path.
    fn forget(&mut self, task: &PlanTask) -> Result<(), Abort> {
        self.table = Self::empty_table(task, self.memory);
        self.marks = Vec::new();
        self.blocked.clear();
        self.has_forgotten = true;
        for (depth, frame) in self.frames.iter_mut().enumerate().skip(1) {
            frame.id = None;
            frame.blocked_before = 0;
            if self.memory != Memory::Exact {
                let state = self.stack.state(frame.edge, task.width());
                let key = if self.merges_classes { task.canonical(state) } else { state.into() };
                let (id, _) = self.table.insert(&key, task.budget)?;
                frame.id = Some(id);
                self.marks.push(Mark::OnPath(depth as u32));
            }
        }
        Ok(())
    }

    /// Pushes a frame whose edges lie in the stack from `next` on.
    fn enter(&mut self, edge: usize, next: usize, cost: u64, id: Option<u32>) {
        if let Some(id) = id.filter(|_| self.memory != Memory::Exact) {
            self.marks[id as usize] = Mark::OnPath(self.frames.len() as u32);
        }
        self.frames.push(Frame {
            edge,
            next,
            end: self.stack.edges.len(),
            cost,
            id,
            count: Tally::default(),
            shallowest_met: u32::MAX,
            blocked_before: self.blocked.len(),
        });
    }

    /// Pops a frame whose edges have all been tried, and remembers of it what is safe.
    fn leave(&mut self, width: usize) {
        let Some(frame) = self.frames.pop() else { return };
        let depth = self.frames.len();
        // Other shards have some of the plans from such a state, so its count here says nothing.
        let is_shared = self.shard.is_some_and(|shard| depth <= shard.depth);
        if !frame.count.is_zero() || is_shared {
            for id in self.blocked.drain(frame.blocked_before..) {
                self.marks[id as usize] = Mark::Free;
            }
        }
        if let Some(id) = frame.id {
            self.marks[id as usize] = match self.memory {
                _ if is_shared => Mark::Free,
                Memory::Exact => Mark::Counted(frame.count.clone()),
                Memory::Cautious if frame.shallowest_met as usize > depth => {
                    Mark::Counted(frame.count.clone())
                }
                Memory::Cautious if frame.count.is_zero() => {
                    self.blocked.push(id);
                    Mark::Blocked
                }
                _ => Mark::Free,
            };
        }
        if let Some(parent) = self.frames.last_mut() {
            parent.count.add(&frame.count);
            parent.shallowest_met = parent.shallowest_met.min(frame.shallowest_met);
            self.stack.truncate(parent.end, width);
        }
    }

    /// Tries edges until it is at a plan to show, has used up `work`, or has tried them all.
    pub fn advance(&mut self, task: &mut PlanTask, work: &mut i64) -> Result<WalkEnd, Abort> {
        let edge_work = task.edge_work();
        let mut state = task.question.start.clone();
        while *work > 0 {
            let top = self.frames.len() - 1;
            if self.frames[top].next < self.frames[top].end {
                *work -= edge_work;
                if self.try_next_edge(task, &mut state)? && self.shows_plans {
                    return Ok(WalkEnd::Plan);
                }
            } else if top == 0 {
                return Ok(WalkEnd::End);
            } else {
                if let Some(tree) = task.tree {
                    tree.judge(NodeVerdict::DeadEnd);
                }
                self.leave(state.len());
            }
        }
        Ok(WalkEnd::OutOfWork)
    }

    /// Gives whether the edge ends a plan. `state` is only room to work in.
    #[inline]
    fn try_next_edge(&mut self, task: &mut PlanTask, state: &mut [u64]) -> Result<bool, Abort> {
        // This is also the number of moves, with the edge.
        let top = self.frames.len() - 1;
        let Frame { next: at, cost: before, .. } = self.frames[top];
        self.frames[top].next += 1;
        let edge = self.stack.edges[at];
        let cost = before.saturating_add(edge.cost);
        state.copy_from_slice(self.stack.state(at, state.len()));

        let too_long = task.question.max_moves.is_some_and(|most| top as u64 > most);
        let too_dear = before.saturating_add(edge.least_cost()) > self.max_cost;
        task.survey.hit_max_moves |= too_long;
        task.survey.hit_max_cost |= too_dear;
        let shard_depth = self.shard.map_or(0, |shard| shard.depth);
        if too_long
            || too_dear
            || self.is_guided && !task.may_be_on_plan(&task.canonical(state), cost)
            || top == shard_depth && !self.is_in_shard()
        {
            return Ok(false);
        }

        // These memories keep no marks on the path. A move that changes nothing may still be free, and going
        // straight back is the one longer cycle that is worth a look.
        let is_at = |frame: &Frame| same(state, self.stack.state(frame.edge, state.len()));
        if matches!(self.memory, Memory::Nothing | Memory::Exact)
            && self.frames[1..].iter().rev().take(2).any(is_at)
        {
            return Ok(false);
        }
        let id = if self.memory == Memory::Nothing { None } else { Some(self.identify(task, at, cost)?) };
        let frame = &mut self.frames[top];
        match id.map_or(&Mark::Free, |id| &self.marks[id as usize]) {
            Mark::OnPath(depth) => frame.shallowest_met = frame.shallowest_met.min(*depth),
            Mark::Blocked => frame.shallowest_met = 0,
            Mark::Counted(count) if count.is_zero() || !self.shows_plans && top >= shard_depth => {
                frame.count.add(count);
            }
            Mark::Counted(_) | Mark::Free => {
                task.count_node()?;
                if let Some(tree) = task.tree.as_mut().filter(|_| top > 0) {
                    tree.branch(top, (state.to_vec(), edge.label));
                }
                if !task.space.is_goal(state)? {
                    let next = self.stack.edges.len();
                    task.space.expand(state, edge.estimate, &mut self.stack)?;
                    self.enter(at, next, cost, id);
                } else if top >= shard_depth || self.is_in_shard() {
                    if let Some(tree) = task.tree {
                        tree.judge(NodeVerdict::Solution);
                    }
                    self.frames[top].count.add(&Tally::ONE);
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// Looks for one plan. It finds the cheapest by demanding, after each, a cheaper one.
pub struct Finder {
    search: DepthFirst,
}

impl Finder {
    pub fn start<'t>(task: &mut PlanTask<'t>) -> Started<PlanTask<'t>> {
        task.note_start(Method::DepthFirst);
        let remembers = task.question.wants_any() && !task.question.is_plain();
        let search = DepthFirst::new(task, if remembers { Memory::Cautious } else { Memory::Path })?;
        Ok(Some(Box::new(Finder { search: DepthFirst { merges_classes: remembers, ..search } })))
    }
}

impl Search<PlanTask<'_>> for Finder {
    fn work_for(&mut self, work: u64, task: &mut PlanTask) -> Result<Turn, Abort> {
        let search = &mut self.search;
        let mut work = allowance(work);
        loop {
            match search.advance(task, &mut work)? {
                WalkEnd::OutOfWork => return Ok(Turn::Paused),
                WalkEnd::Plan => {
                    task.stats.used(Method::DepthFirst);
                    task.survey.plan = Some(search.plan());
                    task.survey.cost = search.cost();
                    if !task.question.minimize || task.survey.cost == 0 {
                        return Ok(Turn::Settled);
                    }
                    search.max_cost = task.survey.cost - 1;
                }
                WalkEnd::End => {
                    task.stats.used(Method::DepthFirst);
                    if task.survey.plan.is_none() && !search.has_forgotten {
                        task.survey.reached = Some(search.table.sample());
                    }
                    return Ok(Turn::Settled);
                }
            }
        }
    }
}

/// Counts all plans.
pub struct Counter {
    search: DepthFirst,
}

impl Counter {
    pub fn start<'t>(task: &mut PlanTask<'t>) -> Started<PlanTask<'t>> {
        task.note_start(Method::DepthFirst);
        let search = DepthFirst { shows_plans: false, ..DepthFirst::listing(task)? };
        Ok(Some(Box::new(Counter { search })))
    }
}

impl Search<PlanTask<'_>> for Counter {
    fn work_for(&mut self, work: u64, task: &mut PlanTask) -> Result<Turn, Abort> {
        let stop = self.search.advance(task, &mut allowance(work));
        task.prove_count(self.search.count_so_far());
        if stop != Ok(WalkEnd::OutOfWork) {
            task.stats.used(Method::DepthFirst);
        }
        Ok(if stop? == WalkEnd::End { Turn::Settled } else { Turn::Paused })
    }
}
