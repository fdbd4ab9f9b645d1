//! Breadth-first, cheapest-first and A* search.

use super::table::StateTable;
use super::{Abort, Planner, Space, Successors, tick};
use crate::engine::Method;
use std::collections::{BTreeMap, VecDeque};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Done,
    Paused,
}

const ROOT: u32 = u32::MAX;

fn path_to(mut at: u32, link: impl Fn(u32) -> (u32, u32)) -> Vec<u32> {
    let mut path = Vec::new();
    while link(at).0 != ROOT {
        path.push(link(at).1);
        at = link(at).0;
    }
    path.reverse();
    path
}

impl<S: Space> Planner<'_, S> {
    /// For moves of one cost, or costs that do not matter. Pauses for good after `most` states.
    pub(super) fn breadth_first(&mut self, most: usize) -> Result<Ending, Abort> {
        let width = self.space.packing().width;
        let (mut table, mut links) = (StateTable::new(self.space.packing(), 0, 8), vec![(ROOT, 0)]);
        let (mut state, mut successors) = (self.question.start.clone(), Successors::default());
        table.insert(&state, self.budget)?;
        let (mut moves, mut layer_end, mut step_cost) = (0, 1, 0);
        let (mut goal, mut at) = (self.space.is_goal(&state)?.then_some((0, 0)), 0);
        while goal.is_none() && at < links.len() {
            if links.len() > most {
                return Ok(Ending::Paused);
            }
            if at == layer_end {
                (moves, layer_end) = (moves + 1, links.len());
            }
            tick(&mut self.stats, self.budget)?;
            state.copy_from_slice(table.state(at as u32));
            successors.truncate(0, width);
            self.space.expand(&state, 0, &mut successors)?;
            for (edge, next) in successors.edges.iter().zip(successors.words.chunks_exact(width)) {
                step_cost = edge.cost;
                let too_long = self.question.max_moves.is_some_and(|most| moves >= most);
                let too_dear =
                    self.question.max_cost.is_some_and(|most| (moves + 1).saturating_mul(edge.cost) > most);
                if too_long || too_dear {
                    let is_new = table.find(next).is_none();
                    self.survey.hit_max_moves |= too_long && is_new;
                    self.survey.hit_max_cost |= too_dear && is_new;
                } else if let (id, true) = table.insert(next, self.budget)? {
                    links.push((at as u32, edge.label));
                    if self.space.is_goal(next)? {
                        goal = Some((id, moves + 1));
                        break;
                    }
                }
            }
            at += 1;
        }
        self.stats.used(Method::BreadthFirst);
        match goal {
            Some((id, moves)) => {
                (self.survey.plan, self.survey.cost) =
                    (Some(path_to(id, |at| links[at as usize])), step_cost.saturating_mul(moves))
            }
            None => self.survey.reached = Some(table.sample()),
        }
        Ok(Ending::Done)
    }
}

/// One way to reach a state. With `max_moves`, a dearer way may still be needed if it is shorter.
#[derive(Clone, Copy)]
struct Label {
    state: u32,
    parent: u32,
    by: u32,
    moves: u32,
    cost: u64,
}

/// The labels of a state that others are measured against.
#[derive(Clone, Copy)]
struct Rivals {
    cheapest: u32,
    settled: u32,
}

pub struct BestFirst {
    table: StateTable,
    rivals: Vec<Rivals>,
    labels: Vec<Label>,
    /// By the least cost of a whole plan, then by the estimate.
    open: BTreeMap<(u64, i64), VecDeque<u32>>,
    /// Any plan will do, so only the estimate counts.
    greedy: bool,
    /// How many edges led to a known state other than the one just left.
    repeats: usize,
    pub saw_free_move: bool,
}

impl BestFirst {
    pub fn new<S: Space>(planner: &mut Planner<S>, greedy: bool) -> Result<Self, Abort> {
        let mut table = StateTable::new(planner.space.packing(), 0, 48);
        table.insert(&planner.question.start, planner.budget)?;
        let estimate = planner.space.estimate(&planner.question.start)?;
        Ok(BestFirst {
            table,
            rivals: vec![Rivals { cheapest: 0, settled: ROOT }],
            labels: vec![Label { state: 0, parent: ROOT, by: 0, moves: 0, cost: 0 }],
            open: [((estimate.max(0) as u64, estimate), [0].into())].into(),
            greedy,
            repeats: 0,
            saw_free_move: false,
        })
    }

    pub fn is_tree_like(&self) -> bool {
        !self.saw_free_move && 8 * self.repeats < self.labels.len()
    }

    pub fn least_cost_to(&self, state: &[u64]) -> Option<u64> {
        self.table.find(state).map(|id| self.labels[self.rivals[id as usize].cheapest as usize].cost)
    }

    /// Whether the label numbered `rival` makes one with this cost and these moves needless.
    #[inline]
    fn beats(&self, rival: u32, cost: u64, moves: u32) -> bool {
        self.labels
            .get(rival as usize)
            .is_some_and(|rival| self.greedy || rival.cost <= cost && rival.moves <= moves)
    }

    fn pop(&mut self) -> Option<(u32, i64)> {
        loop {
            let mut entry = self.open.first_entry()?;
            let Some(at) = entry.get_mut().pop_back() else {
                entry.remove();
                continue;
            };
            let (estimate, label) = (entry.key().1, self.labels[at as usize]);
            let Rivals { cheapest, settled } = self.rivals[label.state as usize];
            if !self.beats(settled, label.cost, label.moves)
                && (cheapest == at || !self.beats(cheapest, label.cost, label.moves))
            {
                self.rivals[label.state as usize].settled = at;
                return Some((at, estimate));
            }
        }
    }

    /// Runs until it has a plan, has nothing left, or has made `most` labels.
    pub fn run<S: Space>(&mut self, planner: &mut Planner<S>, most: usize) -> Result<Ending, Abort> {
        let (mut state, mut successors) = (planner.question.start.clone(), Successors::default());
        while self.labels.len() < most {
            let found = match self.pop() {
                Some((at, estimate))
                    if !self.visit(planner, at, estimate, (&mut state, &mut successors))? =>
                {
                    continue;
                }
                found => found,
            };
            planner.stats.used(if planner.question.has_estimate {
                Method::AStar
            } else {
                Method::CheapestFirst
            });
            match found {
                Some((at, _)) => {
                    (planner.survey.plan, planner.survey.cost) =
                        (Some(self.plan_to(at)), self.labels[at as usize].cost)
                }
                None => planner.survey.reached = Some(self.table.sample()),
            }
            return Ok(Ending::Done);
        }
        Ok(Ending::Paused)
    }

    /// Goes on through everything within `max_cost`.
    pub fn complete<S: Space>(&mut self, planner: &mut Planner<S>) -> Result<(), Abort> {
        let (mut state, mut successors) = (planner.question.start.clone(), Successors::default());
        self.open.split_off(&(planner.survey.cost.saturating_add(1), i64::MIN));
        while let Some((at, estimate)) = self.pop() {
            self.visit(planner, at, estimate, (&mut state, &mut successors))?;
        }
        Ok(())
    }

    /// The moves to a label, less any loop, which an estimate that is not consistent can let in.
    fn plan_to(&self, last: u32) -> Vec<u32> {
        let link = |at: u32| (self.labels[at as usize].parent, at);
        let mut plan = indexmap::IndexMap::<u32, u32, rustc_hash::FxBuildHasher>::from_iter([(0, 0)]);
        for label in path_to(last, link).into_iter().map(|at| self.labels[at as usize]) {
            let place = plan.entry(label.state);
            let len = place.index() + 1;
            place.or_insert(label.by);
            plan.truncate(len);
        }
        plan.into_values().skip(1).collect()
    }

    /// Expands a label, unless it is at a goal, for which it gives true.
    #[inline]
    fn visit<S: Space>(
        &mut self,
        planner: &mut Planner<S>,
        at: u32,
        estimate: i64,
        (state, successors): (&mut [u64], &mut Successors),
    ) -> Result<bool, Abort> {
        let label = self.labels[at as usize];
        tick(&mut planner.stats, planner.budget)?;
        state.copy_from_slice(self.table.state(label.state));
        if planner.space.is_goal(state)? {
            return Ok(true);
        }
        successors.truncate(0, state.len());
        planner.space.expand(state, estimate, successors)?;
        let Planner { question, survey, budget, .. } = planner;
        let moves = if question.max_moves.is_some() { label.moves + 1 } else { 0 };
        let came_from = self.labels.get(label.parent as usize).map_or(ROOT, |parent| parent.state);
        for (edge, next) in successors.edges.iter().zip(successors.words.chunks_exact(state.len())) {
            let (cost, least) =
                (label.cost.saturating_add(edge.cost), label.cost.saturating_add(edge.least_cost()));
            let (too_long, too_dear) = (
                question.max_moves.is_some_and(|most| u64::from(moves) > most),
                question.max_cost.is_some_and(|most| least > most),
            );
            if too_long || too_dear {
                let is_new = self.table.find(next).is_none();
                (survey.hit_max_moves, survey.hit_max_cost) =
                    (survey.hit_max_moves || too_long && is_new, survey.hit_max_cost || too_dear && is_new);
                continue;
            }
            self.saw_free_move |= edge.cost == 0;
            let ((id, is_new), number) = (self.table.insert(next, budget)?, self.labels.len() as u32);
            if is_new {
                self.rivals.push(Rivals { cheapest: number, settled: ROOT });
            } else {
                let Rivals { cheapest, settled } = self.rivals[id as usize];
                self.repeats += usize::from(id != came_from);
                if self.beats(cheapest, cost, moves) || self.beats(settled, cost, moves) {
                    continue;
                }
                if cost <= self.labels[cheapest as usize].cost {
                    self.rivals[id as usize].cheapest = number;
                }
            }
            self.labels.push(Label { state: id, parent: at, by: edge.label, moves, cost });
            let ties = self.open.entry((if self.greedy { 0 } else { least }, edge.estimate)).or_default();
            // Free moves wait their turn, so that the plan does not wander between the moves that cost.
            if edge.cost == 0 { ties.push_front(number) } else { ties.push_back(number) }
        }
        Ok(false)
    }
}
