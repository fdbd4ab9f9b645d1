//! Cheapest-first search (Dijkstra), which with an estimate is A*.

use super::candidates::{best_first_method, has_two_way_taken_over};
use super::table::StateTable;
use super::task::{PlanTask, allowance};
use super::{Abort, Successors};
use crate::engine::schedule::{Search, Started, Turn};
use std::collections::{BTreeMap, VecDeque};

/// Stands for no way at all.
const NONE: u32 = u32::MAX;

/// One way to reach a state. With `max_moves`, a dearer way may still be needed if it is shorter.
#[derive(Clone, Copy)]
struct Way {
    state: u32,
    /// The way that this one extends by a move.
    parent: u32,
    /// Always 0 unless there is a `max_moves`.
    moves: u32,
    cost: u64,
}

/// The ways to a state that others are measured against.
#[derive(Clone, Copy)]
struct Rivals {
    cheapest: u32,
    /// The latest to be expanded.
    expanded: u32,
}

/// Ways are expanded in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    /// The least that a whole plan along the way can cost.
    least_cost: u64,
    estimate: i64,
}

pub struct BestFirst {
    table: StateTable,
    /// For each state.
    rivals: Vec<Rivals>,
    ways: Vec<Way>,
    open: BTreeMap<Priority, VecDeque<u32>>,
    /// Any plan will do, so only the estimate counts.
    is_greedy: bool,
    /// How many edges led to a known state other than the one just left.
    repeats: usize,
    /// How many ways have left the queue.
    popped: usize,
    successors: Successors,
}

impl BestFirst {
    pub fn new(task: &mut PlanTask) -> Result<Self, Abort> {
        // The rivals, a way or two, and a place in the queue.
        let mut table = StateTable::new(task.space.packing(), 0, 48);
        let start = task.canonical(&task.question.start);
        table.insert(&start, task.budget)?;
        let estimate = task.space.estimate(&start)?;
        Ok(BestFirst {
            table,
            rivals: vec![Rivals { cheapest: 0, expanded: NONE }],
            ways: vec![Way { state: 0, parent: NONE, moves: 0, cost: 0 }],
            open: [(Priority { least_cost: estimate.max(0) as u64, estimate }, [0].into())].into(),
            is_greedy: task.question.wants_any(),
            repeats: 0,
            popped: 0,
            successors: Successors::default(),
        })
    }

    pub fn least_cost_to(&self, state: &[u64]) -> Option<u64> {
        self.table.find(state).map(|id| self.ways[self.rivals[id as usize].cheapest as usize].cost)
    }

    /// Whether the way numbered `rival` makes one with this cost and these moves needless.
    #[inline]
    fn beats(&self, rival: u32, cost: u64, moves: u32) -> bool {
        let rival = self.ways.get(rival as usize);
        rival.is_some_and(|rival| self.is_greedy || rival.cost <= cost && rival.moves <= moves)
    }

    /// Takes the next way that no other has beaten since it was queued.
    fn pop(&mut self) -> Option<(u32, Priority)> {
        loop {
            let mut ties = self.open.first_entry()?;
            let Some(at) = ties.get_mut().pop_back() else {
                ties.remove();
                continue;
            };
            let priority = *ties.key();
            self.popped += 1;
            let way = self.ways[at as usize];
            let Rivals { cheapest, expanded } = self.rivals[way.state as usize];
            if !self.beats(expanded, way.cost, way.moves)
                && (cheapest == at || !self.beats(cheapest, way.cost, way.moves))
            {
                self.rivals[way.state as usize].expanded = at;
                return Some((at, priority));
            }
        }
    }

    fn search(&mut self, mut work: i64, task: &mut PlanTask) -> Result<Turn, Abort> {
        // The queue and the ways make an edge dearer than in the breadth-first search.
        let edge_work = 2 * task.edge_work();
        while work > 0 {
            let Some((at, priority)) = self.pop() else {
                return Ok(task.settle_without_plan(best_first_method(task), self.table.sample()));
            };
            if !self.is_greedy {
                task.prove_least_cost(priority.least_cost);
            }
            if self.is_at_goal(at, task)? {
                let ways = std::iter::successors(self.ways.get(at as usize), |way| {
                    self.ways.get(way.parent as usize)
                });
                let mut states: Vec<&[u64]> = ways.map(|way| self.table.state(way.state)).collect();
                states.reverse();
                return task.settle_with_path(best_first_method(task), &states);
            }
            self.expand(at, priority.estimate, task)?;
            work -= edge_work * (1 + self.successors.edges.len() as i64);
        }
        let progress = &mut task.notes.progress;
        progress.stored = progress.stored.max(self.ways.len());
        progress.frontier = self.ways.len() - self.popped;
        progress.is_tree_like = task.tuning.tree_like * self.repeats < self.ways.len();
        Ok(if has_two_way_taken_over(task) { Turn::Retired } else { Turn::Paused })
    }

    /// Goes on through everything that costs no more than the plan that was found.
    pub fn complete(&mut self, task: &mut PlanTask) -> Result<(), Abort> {
        self.open.retain(|priority, _| priority.least_cost <= task.survey.cost);
        while let Some((at, priority)) = self.pop() {
            if !self.is_at_goal(at, task)? {
                self.expand(at, priority.estimate, task)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn is_at_goal(&self, at: u32, task: &mut PlanTask) -> Result<bool, Abort> {
        task.count_node()?;
        task.space.is_goal(self.table.state(self.ways[at as usize].state))
    }

    #[inline]
    fn expand(&mut self, at: u32, estimate: i64, task: &mut PlanTask) -> Result<(), Abort> {
        let way = self.ways[at as usize];
        let question = task.question;
        task.expand_canonical(self.table.state(way.state), estimate, &mut self.successors)?;
        self.table.prefetch(&self.successors.words);
        let moves = if question.max_moves.is_some() { way.moves + 1 } else { 0 };
        let too_long = question.max_moves.is_some_and(|most| u64::from(moves) > most);
        let came_from = self.ways.get(way.parent as usize).map_or(NONE, |parent| parent.state);
        for (edge, next) in self.successors.iter(task.width()) {
            let cost = way.cost.saturating_add(edge.cost);
            let least_cost = way.cost.saturating_add(edge.least_cost());
            let too_dear = question.max_cost.is_some_and(|most| least_cost > most);
            if too_long || too_dear {
                let is_new = self.table.find(next).is_none();
                task.survey.hit_max_moves |= too_long && is_new;
                task.survey.hit_max_cost |= too_dear && is_new;
                continue;
            }
            task.notes.saw_free_move |= edge.cost == 0;
            let (state, is_new) = self.table.insert(next, task.budget)?;
            let number = self.ways.len() as u32;
            if is_new {
                self.rivals.push(Rivals { cheapest: number, expanded: NONE });
            } else {
                let Rivals { cheapest, expanded } = self.rivals[state as usize];
                self.repeats += usize::from(state != came_from);
                if self.beats(cheapest, cost, moves) || self.beats(expanded, cost, moves) {
                    continue;
                }
                if cost <= self.ways[cheapest as usize].cost {
                    self.rivals[state as usize].cheapest = number;
                }
            }
            self.ways.push(Way { state, parent: at, moves, cost });
            let least_cost = if self.is_greedy { 0 } else { least_cost };
            let ties = self.open.entry(Priority { least_cost, estimate: edge.estimate }).or_default();
            // Free moves wait their turn, so that the plan does not wander between the moves that cost.
            if edge.cost == 0 { ties.push_front(number) } else { ties.push_back(number) }
        }
        Ok(())
    }
}

/// The search while it takes turns. When it has found the plan, it moves to `Notes::least_costs`.
pub struct BestFirstSearch(Option<BestFirst>);

impl BestFirstSearch {
    pub fn start<'t>(task: &mut PlanTask<'t>) -> Started<PlanTask<'t>> {
        task.note_start(best_first_method(task));
        Ok(Some(Box::new(BestFirstSearch(Some(BestFirst::new(task)?)))))
    }
}

impl Search<PlanTask<'_>> for BestFirstSearch {
    fn work_for(&mut self, work: u64, task: &mut PlanTask) -> Result<Turn, Abort> {
        let BestFirstSearch(kept) = self;
        let Some(search) = kept else { return Ok(Turn::Settled) };
        let turn = search.search(allowance(work), task);
        if turn == Ok(Turn::Settled) && task.question.minimize {
            task.notes.least_costs = kept.take();
        }
        task.end_one_way_turn(turn)
    }
}
