//! Breadth-first search: the fewest moves, where all cost the same or costs do not matter.

use super::candidates::{has_two_way_taken_over, may_wander};
use super::table::Visited;
use super::task::{PlanTask, allowance};
use super::{Abort, Successors};
use crate::engine::schedule::{Search, Started, Turn};
use crate::engine::{Method, Strategy};

/// The states are numbered in the order of their distance from the start, so the table is also the queue.
pub struct BreadthFirst {
    table: Visited,
    /// For each state, the one from which it was first reached.
    parents: Vec<u32>,
    /// The next state to expand, and its distance.
    next: u32,
    moves: u64,
    /// The first state that is farther than `moves`.
    layer_end: u32,
    /// If not, it takes a census, and goes through the goals like any other state.
    seeks_goal: bool,
}

impl BreadthFirst {
    fn new(task: &mut PlanTask, seeks_goal: bool) -> Result<Self, Abort> {
        task.note_start(Method::BreadthFirst);
        let mut table = Visited::new(task.space.packing(), size_of::<u32>());
        table.add(&task.canonical(&task.question.start), task.budget)?;
        Ok(BreadthFirst { table, parents: vec![0], next: 0, moves: 0, layer_end: 1, seeks_goal })
    }

    pub fn start<'t>(task: &mut PlanTask<'t>) -> Started<PlanTask<'t>> {
        Ok(Some(Box::new(Self::new(task, true)?)))
    }

    /// Goes through all states. Leaves their numbers in `Survey::layers`, and the way to the last as the plan.
    pub fn take_census(task: &mut PlanTask) -> Result<(), Abort> {
        task.survey.layers = vec![1];
        let mut search = Self::new(task, false)?;
        while search.search(i64::MAX, task)? != Turn::Settled {}
        Ok(())
    }

    fn settle_at(&self, goal: u32, task: &mut PlanTask) -> Result<Turn, Abort> {
        let ids = std::iter::successors(Some(goal), |&id| (id != 0).then(|| self.parents[id as usize]));
        let mut states: Vec<&[u64]> = ids.map(|id| self.table.state(id)).collect();
        states.reverse();
        task.settle_with_path(Method::BreadthFirst, &states)
    }

    /// Goals are noticed as they are stored, so no state up to the distance `moves` is one.
    fn search(&mut self, mut work: i64, task: &mut PlanTask) -> Result<Turn, Abort> {
        if self.seeks_goal && self.next == 0 && task.space.is_goal(self.table.state(0))? {
            return self.settle_at(0, task);
        }
        let question = task.question;
        let edge_work = task.edge_work();
        let mut successors = Successors::default();
        while work > 0 {
            if self.next as usize == self.parents.len() {
                return match self.seeks_goal {
                    true => Ok(task.settle_without_plan(Method::BreadthFirst, self.table.sample())),
                    false => self.settle_at(self.next - 1, task),
                };
            }
            if self.next == self.layer_end {
                self.moves += 1;
                self.layer_end = self.parents.len() as u32;
                task.survey
                    .layers
                    .extend((!self.seeks_goal).then_some(u64::from(self.layer_end - self.next)));
            }
            let cost = (self.moves + 1).saturating_mul(question.step_cost.unwrap_or(0));
            task.prove_least_cost(cost);
            task.survey.fewest_moves = task.survey.fewest_moves.max(self.moves + 1);
            task.count_node()?;
            successors.clear();
            task.space.expand(self.table.state(self.next), 0, &mut successors)?;
            task.make_all_canonical(&mut successors);
            self.table.prefetch(&successors.words);
            work -= edge_work * (1 + successors.edges.len() as i64);
            let too_long = question.max_moves.is_some_and(|most| self.moves >= most);
            let too_dear = question.max_cost.is_some_and(|most| cost > most);
            for (_, state) in successors.iter(task.width()) {
                if too_long || too_dear {
                    let is_new = !self.table.contains(state);
                    task.survey.hit_max_moves |= too_long && is_new;
                    task.survey.hit_max_cost |= too_dear && is_new;
                } else if let Some(id) = self.table.add(state, task.budget)? {
                    self.parents.push(self.next);
                    if self.seeks_goal && task.space.is_goal(state)? {
                        return self.settle_at(id, task);
                    }
                }
            }
            self.next += 1;
        }
        task.notes.progress.stored = task.notes.progress.stored.max(self.parents.len());
        task.notes.progress.frontier = self.parents.len() - self.next as usize;
        let is_forced = question.strategy == Strategy::Forced(Method::BreadthFirst);
        let has_had_its_look = may_wander(task) && !is_forced && self.parents.len() > task.tuning.short_look;
        let gives_way = has_had_its_look || has_two_way_taken_over(task);
        Ok(if gives_way { Turn::Retired } else { Turn::Paused })
    }
}

impl Search<PlanTask<'_>> for BreadthFirst {
    fn work_for(&mut self, work: u64, task: &mut PlanTask) -> Result<Turn, Abort> {
        let turn = self.search(allowance(work), task);
        task.end_one_way_turn(turn)
    }
}
