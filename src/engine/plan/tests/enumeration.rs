//! The meaning of a ground puzzle, in the plainest code: what the searches are compared with.

use crate::engine::plan::{Abort, Edge, Question, Space, Successors};
use crate::model::state::{GroundPuzzle, Packing};
use std::collections::HashMap;
use std::collections::hash_map::Entry;

/// A case whose enumeration takes more steps than this is skipped.
const MOST_STEPS: usize = 20_000;

pub type State = Vec<u64>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Plan {
    pub labels: Vec<u32>,
    pub cost: u64,
}

pub fn successors(puzzle: &GroundPuzzle, state: &[u64]) -> Vec<(Edge, State)> {
    let fields = &puzzle.packing.fields;
    let mut all = Vec::new();
    for each in puzzle.moves.iter().filter(|each| each.test.holds(state)) {
        let mut next = state.to_vec();
        for write in &each.writes {
            fields[write.slot].set(&mut next, write.value);
        }
        for computed in &each.computed {
            fields[computed.slot].set(&mut next, computed.number.value(state) as u64);
        }
        if puzzle.rules.holds(&next) {
            let cost = each.cost * each.cost_factor.as_ref().map_or(1, |factor| factor.value(state) as u64);
            let estimate = puzzle.estimate.as_ref().map_or(0, |estimate| estimate.value(&next));
            all.push((Edge { label: each.label, cost, estimate }, next));
        }
    }
    all
}

/// For each state that can be reached, the least cost from it to a goal, if it has a way there.
pub fn costs_to_goal(puzzle: &GroundPuzzle) -> HashMap<State, Option<u64>> {
    let mut states = vec![puzzle.packing.start.clone()];
    let mut numbers = HashMap::from([(states[0].clone(), 0)]);
    let mut arrivals: Vec<Vec<(usize, u64)>> = vec![Vec::new()];
    let mut from = 0;
    while from < states.len() {
        for (edge, next) in successors(puzzle, &states[from]) {
            let to = *numbers.entry(next.clone()).or_insert(states.len());
            if to == states.len() {
                states.push(next);
                arrivals.push(Vec::new());
            }
            arrivals[to].push((from, edge.cost));
        }
        from += 1;
    }
    let mut costs = vec![None; states.len()];
    let goals = (0..states.len()).filter(|&at| puzzle.goal.holds(&states[at]));
    let mut queue: std::collections::VecDeque<(usize, u64)> = goals.map(|at| (at, 0)).collect();
    while let Some((at, cost)) = queue.pop_front() {
        if costs[at].is_none_or(|known| cost < known) {
            costs[at] = Some(cost);
            queue.extend(arrivals[at].iter().map(|&(from, step)| (from, cost + step)));
        }
    }
    states.into_iter().zip(costs).collect()
}

/// The fewest moves to each state that can be reached, whatever the goal is.
pub fn distances(puzzle: &GroundPuzzle) -> HashMap<State, usize> {
    let mut distances = HashMap::new();
    let mut queue = std::collections::VecDeque::from([(puzzle.packing.start.clone(), 0)]);
    while let Some((state, moves)) = queue.pop_front() {
        if let Entry::Vacant(entry) = distances.entry(state) {
            queue.extend(successors(puzzle, entry.key()).into_iter().map(|(_, next)| (next, moves + 1)));
            entry.insert(moves);
        }
    }
    distances
}

struct Walk<'a> {
    puzzle: &'a GroundPuzzle,
    max_moves: u64,
    max_cost: u64,
    /// Only to cut off paths that cannot end within `max_cost`.
    to_goal: HashMap<State, Option<u64>>,
    path: Vec<State>,
    labels: Vec<u32>,
    plans: Vec<Plan>,
    steps: usize,
}

impl Walk<'_> {
    fn visit(&mut self, state: State, cost: u64) {
        self.steps += 1;
        if self.steps > MOST_STEPS
            || self.labels.len() as u64 > self.max_moves
            || cost + self.to_goal[&state].unwrap_or(0) > self.max_cost
            || self.path.contains(&state)
        {
            return;
        }
        if self.puzzle.goal.holds(&state) {
            return self.plans.push(Plan { labels: self.labels.clone(), cost });
        }
        let onward = successors(self.puzzle, &state);
        self.path.push(state);
        for (edge, next) in onward {
            self.labels.push(edge.label);
            self.visit(next, cost + edge.cost);
            self.labels.pop();
        }
        self.path.pop();
    }
}

/// All plans that answer the question, in order; `None` if there are too many paths to try.
pub fn plans(puzzle: &GroundPuzzle, question: &Question) -> Option<Vec<Plan>> {
    let to_goal = costs_to_goal(puzzle);
    let least = to_goal[&question.start].filter(|_| question.minimize && question.max_moves.is_none());
    let mut walk = Walk {
        puzzle,
        max_moves: question.max_moves.unwrap_or(u64::MAX),
        max_cost: question.max_cost.into_iter().chain(least).min().unwrap_or(u64::MAX),
        to_goal,
        path: Vec::new(),
        labels: Vec::new(),
        plans: Vec::new(),
        steps: 0,
    };
    walk.visit(question.start.clone(), 0);
    let least = walk.plans.iter().map(|plan| plan.cost).min();
    walk.plans.retain(|plan| !question.minimize || Some(plan.cost) == least);
    walk.plans.sort();
    (walk.steps <= MOST_STEPS).then_some(walk.plans)
}

/// A space that does not show its ground form, like one that the evaluator runs.
#[derive(Clone, Copy)]
pub struct Plain<'a>(pub &'a GroundPuzzle);

impl Space for Plain<'_> {
    fn packing(&self) -> &Packing {
        &self.0.packing
    }

    fn expand(&mut self, state: &[u64], _: i64, out: &mut Successors) -> Result<(), Abort> {
        for (edge, next) in successors(self.0, state) {
            out.edges.push(edge);
            out.words.extend(next);
        }
        Ok(())
    }

    fn is_goal(&mut self, state: &[u64]) -> Result<bool, Abort> {
        Ok(self.0.goal.holds(state))
    }

    fn estimate(&mut self, state: &[u64]) -> Result<i64, Abort> {
        Ok(self.0.estimate.as_ref().map_or(0, |estimate| estimate.value(state)))
    }
}
