//! The depth-first driver for plans, which lists and counts them.
//!
//! A plan never visits a state twice, so what lies beyond a state can depend on the path to it. Counts
//! are therefore remembered only for states whose search never ran into that path. A state that failed
//! because of the path stays blocked until the path gives way after a success (after Johnson's search for cycles).

use super::best_first::BestFirst;
use super::table::{StateTable, hash};
use super::tally::Tally;
use super::{Abort, Edge, Planner, Space, Successors, Visit, tick};
use crate::engine::Method;
use crate::engine::Verdict;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    /// No walk that counts can have a cycle, and states seldom come again.
    Nothing,
    /// Only the current path is remembered.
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
    OnPath(u32),
    Blocked,
    Counted(Tally),
}

struct Frame {
    edge: usize,
    next: usize,
    end: usize,
    cost: u64,
    id: Option<u32>,
    count: Tally,
    /// The shallowest place on the path that its search ran into.
    low: u32,
    /// How many states were blocked when it began.
    blocked: usize,
}

pub struct DepthFirst {
    memory: Memory,
    table: StateTable,
    marks: Vec<Mark>,
    blocked: Vec<u32>,
    stack: Successors,
    frames: Vec<Frame>,
    key: Vec<u64>,
    has_forgotten: bool,
    /// Each plan must be cheaper than the one before.
    pub improves: bool,
    pub last_cost: u64,
    /// If set, only the cheapest ways to each state are followed.
    pub cheapest: Option<BestFirst>,
    /// Index, count, and the number of moves that decide which shard a plan is in.
    pub shard: Option<(usize, usize, usize)>,
}

impl DepthFirst {
    pub fn new<S: Space>(planner: &Planner<S>, memory: Memory) -> Self {
        let (marks, blocked, stack, frames, key) = Default::default();
        let shard = planner.question.shard.map(|(index, count)| (index, count, 0));
        let table = Self::empty_table(planner, memory);
        DepthFirst {
            memory,
            table,
            marks,
            blocked,
            stack,
            frames,
            key,
            has_forgotten: false,
            improves: false,
            last_cost: 0,
            cheapest: None,
            shard,
        }
    }

    fn empty_table<S: Space>(planner: &Planner<S>, memory: Memory) -> StateTable {
        StateTable::new(
            planner.space.packing(),
            if memory == Memory::Exact && planner.has_limits() { 2 } else { 0 },
            28,
        )
    }

    pub fn reached(&self) -> Option<(usize, Vec<u64>)> {
        (!self.has_forgotten).then(|| self.table.sample())
    }

    fn labels(&self, last: usize) -> impl Iterator<Item = u32> + '_ {
        self.frames[1..]
            .iter()
            .map(|frame| frame.edge)
            .chain([last])
            .skip(1)
            .map(|at| self.stack.edges[at].label)
    }

    /// The least number of moves that gives every shard many beginnings.
    fn shard_depth<S: Space>(planner: &mut Planner<S>, count: usize) -> Result<usize, Abort> {
        let (mut layer, width) = (planner.question.start.clone(), planner.question.start.len());
        for depth in 0..32 {
            let mut next = Successors::default();
            for state in layer.chunks_exact(width) {
                if !planner.space.is_goal(state)? {
                    planner.space.expand(state, 0, &mut next)?;
                }
            }
            if next.edges.len() >= count.saturating_mul(1_024).min(1 << 20) {
                return Ok(depth + 1);
            }
            layer = next.words;
        }
        Ok(32)
    }

    fn is_in_shard(&self, last: usize) -> bool {
        self.shard.is_none_or(|(index, count, _)| {
            hash(&self.labels(last).map(u64::from).collect::<Vec<_>>()) as usize % count == index
        })
    }

    /// The number of the state that an edge leads to. When the table is full, it starts again with just the path.
    fn identify<S: Space>(&mut self, planner: &Planner<S>, at: usize, cost: u64) -> Result<u32, Abort> {
        let width = planner.question.start.len();
        self.key.clear();
        self.key.extend(self.stack.state(at, width));
        if self.memory == Memory::Exact && planner.has_limits() {
            self.key.extend([
                planner.question.max_cost.map_or(0, |_| cost),
                planner.question.max_moves.map_or(0, |_| self.frames.len() as u64),
            ]);
        }
        let inserted = self.table.insert(&self.key, planner.budget);
        if inserted == Err(Abort::Full) && self.table.len() > 2 * self.frames.len() {
            (self.table, self.marks, self.has_forgotten) =
                (Self::empty_table(planner, self.memory), Vec::new(), true);
            self.blocked.clear();
            for (frame, depth) in self.frames.iter_mut().zip(0..).skip(1) {
                (frame.id, frame.blocked) = (None, 0);
                if self.memory != Memory::Exact {
                    frame.id =
                        Some(self.table.insert(self.stack.state(frame.edge, width), planner.budget)?.0);
                    self.marks.push(Mark::OnPath(depth));
                }
            }
            return self.identify(planner, at, cost);
        }
        self.marks.resize(self.table.len(), Mark::Free);
        Ok(inserted?.0)
    }

    fn leave(&mut self, width: usize) {
        let (Some(frame), depth) = (self.frames.pop(), self.frames.len()) else { return };
        let is_shared = self.shard.is_some_and(|shard| depth <= shard.2);
        if !frame.count.is_zero() || is_shared {
            self.blocked.drain(frame.blocked..).for_each(|id| self.marks[id as usize] = Mark::Free);
        }
        if let Some(id) = frame.id {
            self.marks[id as usize] = match self.memory {
                _ if is_shared => Mark::Free,
                Memory::Exact => Mark::Counted(frame.count.clone()),
                Memory::Cautious if frame.low as usize > depth => Mark::Counted(frame.count.clone()),
                Memory::Cautious if frame.count.is_zero() => {
                    self.blocked.push(id);
                    Mark::Blocked
                }
                _ => Mark::Free,
            };
        }
        if let Some(parent) = self.frames.last_mut() {
            parent.count.add(&frame.count);
            parent.low = parent.low.min(frame.low);
            self.stack.truncate(parent.end, width);
        }
    }

    /// Visits the plans, or just counts them, and leaves their number in the planner even after an abort.
    pub fn run<S: Space>(&mut self, planner: &mut Planner<S>, visit: Option<Visit<S>>) -> Result<(), Abort> {
        if let Some(shard) = &mut self.shard {
            shard.2 = Self::shard_depth(planner, shard.1)?;
        }
        let start = planner.question.start.clone();
        self.stack = Successors {
            edges: vec![Edge { label: 0, cost: 0, estimate: planner.space.estimate(&start)? }],
            words: start,
        };
        self.frames = vec![Frame {
            edge: 0,
            next: 0,
            end: 1,
            cost: 0,
            id: None,
            count: Tally::default(),
            low: u32::MAX,
            blocked: 0,
        }];
        planner.tree.iter_mut().for_each(|tree| *tree = Default::default());
        planner.stats.used(Method::DepthFirst);
        let result = self.search(planner, visit);
        planner.count = self.frames.iter().map(|frame| frame.count.total()).sum();
        result
    }

    fn search<S: Space>(
        &mut self,
        planner: &mut Planner<S>,
        mut visit: Option<Visit<S>>,
    ) -> Result<(), Abort> {
        let (mut state, mut max_cost) =
            (planner.question.start.clone(), planner.question.max_cost.unwrap_or(u64::MAX));
        let width = state.len();
        loop {
            let top = self.frames.len() - 1;
            let Frame { next: at, end, cost: before, .. } = self.frames[top];
            match (at == end, top) {
                (true, 0) => return Ok(()),
                (true, _) => {
                    planner.tree.iter_mut().for_each(|tree| tree.judge(Verdict::DeadEnd));
                    self.leave(width);
                    continue;
                }
                _ => self.frames[top].next += 1,
            }
            let edge = self.stack.edges[at];
            let cost = before.saturating_add(edge.cost);
            state.copy_from_slice(self.stack.state(at, width));
            let (too_long, too_dear) = (
                planner.question.max_moves.is_some_and(|most| top as u64 > most),
                before.saturating_add(edge.least_cost()) > max_cost,
            );
            (planner.survey.hit_max_moves, planner.survey.hit_max_cost) =
                (planner.survey.hit_max_moves || too_long, planner.survey.hit_max_cost || too_dear);
            let shard_depth = self.shard.map_or(0, |shard| shard.2);
            if too_long
                || too_dear
                || self.cheapest.as_ref().is_some_and(|known| known.least_cost_to(&state) != Some(cost))
                || top == shard_depth && !self.is_in_shard(at)
            {
                continue;
            }
            let id =
                if self.memory == Memory::Nothing { None } else { Some(self.identify(planner, at, cost)?) };
            let frame = &mut self.frames[top];
            match id.map_or(&Mark::Free, |id| &self.marks[id as usize]) {
                Mark::OnPath(depth) => frame.low = frame.low.min(*depth),
                Mark::Blocked => frame.low = 0,
                Mark::Counted(count) if count.is_zero() || visit.is_none() && top >= shard_depth => {
                    frame.count.add(count)
                }
                _ => {
                    tick(&mut planner.stats, planner.budget)?;
                    planner
                        .tree
                        .iter_mut()
                        .filter(|_| top > 0)
                        .for_each(|tree| tree.branch(top, (state.clone(), edge.label)));
                    if !planner.space.is_goal(&state)? {
                        let next = self.stack.edges.len();
                        planner.space.expand(&state, edge.estimate, &mut self.stack)?;
                        id.into_iter()
                            .filter(|_| self.memory != Memory::Exact)
                            .for_each(|id| self.marks[id as usize] = Mark::OnPath(top as u32 + 1));
                        let (end, blocked) = (self.stack.edges.len(), self.blocked.len());
                        self.frames.push(Frame {
                            edge: at,
                            next,
                            end,
                            cost,
                            id,
                            count: Tally::default(),
                            low: u32::MAX,
                            blocked,
                        });
                    } else if top >= shard_depth || self.is_in_shard(at) {
                        planner.tree.iter_mut().for_each(|tree| tree.judge(Verdict::Solution));
                        self.frames[top].count.add(&Tally::ONE);
                        self.last_cost = cost;
                        let goes_on = visit.as_mut().is_none_or(|visit| {
                            visit(&mut planner.space, &self.labels(at).collect::<Vec<_>>())
                        });
                        if !goes_on || self.improves && cost == 0 {
                            return Ok(());
                        }
                        max_cost = if self.improves { cost - 1 } else { max_cost };
                    }
                }
            }
        }
    }
}
