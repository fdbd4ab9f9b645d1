//! Where the moves do not show that no state can come again, finds out by looking at every state.
//!
//! A first pass stores the states and counts the edges into each. A second one takes each state when all of
//! those edges have been followed (Kahn's topological sort), which never happens on a cycle or beyond one.

use crate::engine::plan::table::StateTable;
use crate::engine::plan::task::PlanTask;
use crate::engine::plan::{Abort, Successors};

#[derive(Clone, Copy, Default)]
struct LevelNode {
    /// The edges into it that have not been followed yet.
    waiting_for: u32,
    /// The most moves, and the greatest cost, on a way to it.
    level: u32,
    dearest: u64,
    /// The state from which it was first reached.
    parent: u32,
    is_goal: bool,
    /// It is no goal, and `max_moves` allows no move from it.
    is_last: bool,
}

pub enum LevelProgress {
    Unfinished,
    /// No plan can meet a cycle.
    Ordered,
    HasCycle,
}

pub struct Levels {
    table: StateTable,
    nodes: Vec<LevelNode>,
    /// In the first pass, which is breadth-first: the next state, its distance, and the first one farther.
    next: usize,
    moves: u64,
    layer_end: usize,
    /// In the second pass: the states that wait for nothing.
    ready: Vec<u32>,
}

impl Levels {
    pub fn new(task: &PlanTask) -> Result<Self, Abort> {
        let mut table = StateTable::new(task.space.packing(), 0, size_of::<LevelNode>());
        table.insert(&task.canonical(&task.question.start), task.budget)?;
        Ok(Levels {
            table,
            nodes: vec![LevelNode::default()],
            next: 0,
            moves: 0,
            layer_end: 1,
            ready: vec![0],
        })
    }

    pub fn advance(&mut self, mut work: i64, task: &mut PlanTask) -> Result<LevelProgress, Abort> {
        let mut successors = Successors::default();
        while work > 0 {
            successors.clear();
            if self.next < self.nodes.len() {
                if self.store_next(task, &mut successors)? {
                    return Ok(LevelProgress::HasCycle);
                }
            } else if let Some(id) = self.ready.pop() {
                self.follow(id, task, &mut successors)?;
            } else {
                let is_stuck = self.nodes.iter().any(|node| node.is_goal && node.waiting_for > 0);
                return Ok(if is_stuck { LevelProgress::HasCycle } else { LevelProgress::Ordered });
            }
            work -= task.edge_work() * (1 + successors.edges.len() as i64);
        }
        Ok(LevelProgress::Unfinished)
    }

    fn expand(&self, id: u32, task: &mut PlanTask, successors: &mut Successors) -> Result<(), Abort> {
        let node = self.nodes[id as usize];
        task.count_node()?;
        if !node.is_goal && !node.is_last {
            task.expand_canonical(self.table.state(id), 0, successors)?;
        }
        Ok(())
    }

    /// Gives true if a move leads straight back. Most puzzles with cycles show one so at once.
    fn store_next(&mut self, task: &mut PlanTask, successors: &mut Successors) -> Result<bool, Abort> {
        if self.next == self.layer_end {
            self.moves += 1;
            self.layer_end = self.nodes.len();
        }
        let id = self.next as u32;
        let node = &mut self.nodes[self.next];
        node.is_goal = task.space.is_goal(self.table.state(id))?;
        node.is_last = !node.is_goal && task.question.max_moves == Some(self.moves);
        let parent = node.parent;
        self.expand(id, task, successors)?;
        for (_, state) in successors.iter(task.width()) {
            let (reached, is_new) = self.table.insert(state, task.budget)?;
            if is_new {
                self.nodes.push(LevelNode { parent: id, ..LevelNode::default() });
            } else if [0, id, parent].contains(&reached) {
                return Ok(true);
            }
            self.nodes[reached as usize].waiting_for += 1;
        }
        self.next += 1;
        Ok(false)
    }

    fn follow(&mut self, id: u32, task: &mut PlanTask, successors: &mut Successors) -> Result<(), Abort> {
        self.expand(id, task, successors)?;
        let LevelNode { level, dearest, .. } = self.nodes[id as usize];
        for (edge, state) in successors.iter(task.width()) {
            let reached = self.table.find(state).expect("the first pass has stored every successor");
            let node = &mut self.nodes[reached as usize];
            node.level = node.level.max(level + 1);
            node.dearest = node.dearest.max(dearest.saturating_add(edge.cost));
            node.waiting_for -= 1;
            if node.waiting_for == 0 {
                self.ready.push(reached);
            }
        }
        Ok(())
    }

    /// A number that every move raises; `None` for a state that is on no plan.
    #[inline]
    pub fn level(&self, state: &[u64]) -> Option<u32> {
        let node = self.nodes[self.table.find(state)? as usize];
        (node.waiting_for == 0 && !node.is_last).then_some(node.level)
    }

    /// The most moves on any way to a goal.
    pub fn longest(&self) -> u64 {
        self.nodes.iter().filter(|node| node.is_goal).map(|node| node.level.into()).max().unwrap_or(0)
    }

    /// The greatest cost of any way to a goal.
    pub fn dearest(&self) -> u64 {
        self.nodes.iter().filter(|node| node.is_goal).map(|node| node.dearest).max().unwrap_or(0)
    }
}
