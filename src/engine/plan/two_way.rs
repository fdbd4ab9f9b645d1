//! Searches from the start and from the goal at once, cheapest first, until the two meet. Each side goes only
//! about half the distance, so it sees about the square root of the states that one search would.

use super::table::StateTable;
use super::task::{PlanTask, Stage, allowance};
use super::{Abort, Successors};
use crate::engine::Method;
use crate::engine::schedule::{Search, Started, Turn};
use std::collections::BTreeMap;

/// The cheapest known way between a state and its side's end.
#[derive(Clone, Copy)]
struct BackLink {
    /// The next state towards that end, or the state itself if it is there.
    parent: u32,
    cost: u32,
}

/// One of the two searches.
pub struct Side {
    table: StateTable,
    /// For each state.
    links: Vec<BackLink>,
    /// The states to expand, by cost. One whose cost has fallen since is also listed under the new one.
    open: BTreeMap<u32, Vec<u32>>,
    /// The cost of the states that it is expanding.
    radius: u32,
}

impl Side {
    fn new(task: &PlanTask) -> Self {
        let table = StateTable::new(task.space.packing(), 0, size_of::<BackLink>() + size_of::<u32>());
        Side { table, links: Vec::new(), open: BTreeMap::new(), radius: 0 }
    }

    /// Gives the number of the state, if this way to it is cheaper than any before.
    #[inline]
    fn offer(
        &mut self,
        state: &[u64],
        parent: Option<u32>,
        cost: u32,
        task: &PlanTask,
    ) -> Result<Option<u32>, Abort> {
        let (id, is_new) = self.table.insert(state, task.budget)?;
        let link = BackLink { parent: parent.unwrap_or(id), cost };
        if is_new {
            self.links.push(link);
        } else if task.question.weighs_costs() && cost < self.links[id as usize].cost {
            self.links[id as usize] = link;
        } else {
            return Ok(None);
        }
        self.open.entry(cost).or_default().push(id);
        Ok(Some(id))
    }

    /// The least cost of a state that has not been expanded, and how many are listed under it.
    fn front(&self) -> Option<(u32, usize)> {
        self.open.first_key_value().map(|(&cost, states)| (cost, states.len()))
    }

    /// The states from `id` to this side's end.
    fn way(&self, id: u32) -> impl Iterator<Item = &[u64]> {
        let parent = |&id: &u32| Some(self.links[id as usize].parent).filter(|&parent| parent != id);
        std::iter::successors(Some(id), parent).map(|id| self.table.state(id))
    }

    /// For the backward side, in a puzzle without free moves: a lower bound on the cost from a state to the
    /// goal, in steps. Every state within the radius is known, since the next one on its way has been expanded.
    pub fn least_cost_from(&self, state: &[u64]) -> u64 {
        let known = self.table.find(state).map_or(u32::MAX, |id| self.links[id as usize].cost);
        u64::from(known).min(u64::from(self.radius) + 1)
    }
}

/// A state that both sides have reached.
#[derive(Clone, Copy)]
struct Meeting {
    cost: u64,
    /// Its number on each side.
    ids: [u32; 2],
}

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

/// Unless costs are weighed, it counts each move as one step.
pub struct TwoWay {
    sides: [Side; 2],
    /// The side that is at work, until it has finished the states of one cost.
    turn: usize,
    best: Option<Meeting>,
    /// The steps that a plan may take.
    most: u64,
    /// The fewest steps that one move takes.
    least_step: u64,
}

/// Whether the question suits it. It keeps only the cheapest way to a state, which may have too many moves.
pub fn suits(task: &PlanTask) -> bool {
    task.space.ground().is_some() && !(task.question.weighs_costs() && task.question.max_moves.is_some())
}

/// The cost that one step stands for; 0 if steps say nothing of the cost.
pub fn step_cost(task: &PlanTask) -> u64 {
    if task.question.weighs_costs() { 1 } else { task.question.step_cost.unwrap_or(0) }
}

impl TwoWay {
    pub fn start<'t>(task: &mut PlanTask<'t>) -> Started<PlanTask<'t>> {
        task.notes.progress.two_way = Stage::Out;
        let search = match Self::new(task) {
            Ok(Some(search)) => search,
            Ok(None) | Err(Abort::Full) => return Ok(None),
            Err(abort) => return Err(abort),
        };
        task.note_start(Method::TwoWay);
        task.notes.progress.two_way = Stage::Running;
        Ok(Some(Box::new(search)))
    }

    fn new(task: &PlanTask) -> Result<Option<Self>, Abort> {
        let (Some(ground), Some(reverse)) = (task.space.ground(), task.reverse()) else { return Ok(None) };
        let question = task.question;
        let by_cost = question.max_cost.map(|most| most / step_cost(task).max(1));
        let mut search = TwoWay {
            sides: [Side::new(task), Side::new(task)],
            turn: FORWARD,
            best: None,
            most: by_cost.into_iter().chain(question.max_moves).min().unwrap_or(u64::MAX),
            least_step: if question.weighs_costs() { ground.least_step() } else { 1 },
        };
        search.reach(FORWARD, &task.canonical(&question.start), None, 0, task)?;
        for goal in &reverse.goals {
            search.reach(BACKWARD, &task.canonical(goal), None, 0, task)?;
        }
        Ok(Some(search))
    }

    #[inline]
    fn reach(
        &mut self,
        side: usize,
        state: &[u64],
        parent: Option<u32>,
        cost: u64,
        task: &PlanTask,
    ) -> Result<(), Abort> {
        let cost = u32::try_from(cost).map_err(|_| Abort::Full)?;
        let Some(id) = self.sides[side].offer(state, parent, cost, task)? else { return Ok(()) };
        let other = &self.sides[1 - side];
        if let Some(other_id) = other.table.find(state) {
            let cost = u64::from(cost) + u64::from(other.links[other_id as usize].cost);
            if self.best.is_none_or(|best| cost < best.cost) {
                let ids = if side == FORWARD { [id, other_id] } else { [other_id, id] };
                self.best = Some(Meeting { cost, ids });
            }
        }
        Ok(())
    }

    fn search(&mut self, mut work: i64, task: &mut PlanTask) -> Result<Turn, Abort> {
        // Each edge is looked up on both sides.
        let edge_work = 2 * task.edge_work();
        let mut neighbours = Successors::default();
        while work > 0 {
            let (Some((forward, forward_size)), Some((backward, backward_size))) =
                (self.sides[FORWARD].front(), self.sides[BACKWARD].front())
            else {
                return self.settle(task);
            };
            // A plan that has not been seen has a move between two states that are both still open.
            let unseen = u64::from(forward) + self.least_step + u64::from(backward);
            if unseen > self.most || self.best.is_some_and(|best| best.cost <= unseen) {
                return self.settle(task);
            }
            task.prove_least_cost(unseen.saturating_mul(step_cost(task)));
            if !task.question.weighs_costs() {
                task.survey.fewest_moves = task.survey.fewest_moves.max(unseen);
            }
            if [forward, backward][self.turn] != self.sides[self.turn].radius {
                self.turn = if forward_size <= backward_size { FORWARD } else { BACKWARD };
            }
            self.expand_next(task, &mut neighbours)?;
            work -= edge_work * (1 + neighbours.edges.len() as i64);
        }
        let stored = self.sides.iter().map(|side| side.links.len()).sum();
        task.notes.progress.stored = task.notes.progress.stored.max(stored);
        Ok(Turn::Paused)
    }

    fn expand_next(&mut self, task: &mut PlanTask, neighbours: &mut Successors) -> Result<(), Abort> {
        neighbours.clear();
        let side = &mut self.sides[self.turn];
        let Some(mut cheapest) = side.open.first_entry() else { return Ok(()) };
        side.radius = *cheapest.key();
        let id = cheapest.get_mut().pop();
        if cheapest.get().is_empty() {
            cheapest.remove();
        }
        let weighs_costs = task.question.weighs_costs();
        let radius = side.radius;
        let Some(id) = id.filter(|&id| !weighs_costs || side.links[id as usize].cost == radius) else {
            return Ok(());
        };
        task.count_node()?;
        let state = side.table.state(id);
        match (task.space.ground(), task.reverse()) {
            (Some(ground), Some(reverse)) if self.turn == BACKWARD => {
                reverse.predecessors(ground, state, neighbours)
            }
            _ => task.space.expand(state, 0, neighbours)?,
        }
        task.make_all_canonical(neighbours);
        for side in &self.sides {
            side.table.prefetch(&neighbours.words);
        }
        for (edge, state) in neighbours.iter(task.width()) {
            task.notes.saw_free_move |= weighs_costs && edge.cost == 0;
            let cost = u64::from(radius).saturating_add(if weighs_costs { edge.cost } else { 1 });
            self.reach(self.turn, state, Some(id), cost, task)?;
        }
        Ok(())
    }

    fn settle(&mut self, task: &mut PlanTask) -> Result<Turn, Abort> {
        let [forward, backward] = &self.sides;
        let Some(best) = self.best.filter(|best| best.cost <= self.most) else {
            let is_cut_off = self.best.is_some() || !forward.open.is_empty() && !backward.open.is_empty();
            if !is_cut_off && forward.open.is_empty() && !task.question.has_limits() {
                return Ok(task.settle_without_plan(Method::TwoWay, forward.table.sample()));
            }
            task.survey.hit_max_moves |= is_cut_off && task.question.max_moves == Some(self.most);
            task.survey.hit_max_cost |= is_cut_off && task.question.max_moves != Some(self.most);
            task.stats.used(Method::TwoWay);
            return Ok(Turn::Settled);
        };
        let mut states: Vec<&[u64]> = forward.way(best.ids[FORWARD]).collect();
        states.reverse();
        states.extend(backward.way(best.ids[BACKWARD]));
        let turn = task.settle_with_path(Method::TwoWay, &states)?;
        if task.question.minimize && self.least_step > 0 {
            let mut backward = std::mem::replace(&mut self.sides[BACKWARD], Side::new(task));
            backward.radius = backward.front().map_or(backward.radius, |(cost, _)| cost);
            task.notes.near_goal = Some(backward);
        }
        Ok(turn)
    }
}

impl Search<PlanTask<'_>> for TwoWay {
    fn work_for(&mut self, work: u64, task: &mut PlanTask) -> Result<Turn, Abort> {
        let turn = self.search(allowance(work), task);
        if turn != Err(Abort::Full) {
            return turn;
        }
        task.notes.progress.two_way = Stage::Out;
        Ok(Turn::Retired)
    }
}
