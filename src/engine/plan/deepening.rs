//! IDA* (Korf): depth-first passes under a rising bound on cost, in memory that grows only with the plan.

use super::best_first::Ending;
use super::packed::{Packed, Wide, for_width};
use super::{Abort, Edge, GroundSpace, Planner, Question, Space, Successors, tick};
use crate::engine::Method;
use crate::engine::Stats;
use crate::limits::Budget;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub const NAME: Method = Method::IdaStar;
/// The most that pattern databases take.
const TABLE_BYTES: usize = 64 << 20;

/// What is kept from pass to pass.
pub struct Deepening {
    bound: u64,
    /// The puzzle with pattern databases as its estimate, if they beat its own.
    patterned: Option<GroundSpace>,
}

impl Deepening {
    pub fn new<S: Space>(planner: &mut Planner<S>) -> Result<Self, Abort> {
        let mut patterned = None;
        if let Some((tokens, ground)) = planner.tokens().zip(planner.space.ground())
            && planner.budget.has_room(TABLE_BYTES)
        {
            let space = GroundSpace::new(tokens.estimated(ground.puzzle(), planner.budget)?);
            let own = planner.space.estimate(&planner.question.start)?;
            patterned = ((&space).estimate(&space.puzzle().packing.start)? >= own).then_some(space);
        }
        Ok(Deepening { bound: 0, patterned })
    }

    pub fn has_patterns(&self) -> bool {
        self.patterned.is_some()
    }
}

/// One pass under a bound.
struct Pass<'a> {
    question: &'a Question,
    start: &'a [u64],
    budget: &'a Budget,
    bound: u64,
    /// Whether to check the whole path for repeats, which lets a search without any plan end.
    is_careful: bool,
    /// Threads take the subtrees at this depth by number; `usize::MAX` once one of them has a plan.
    split_depth: u32,
    next_subtree: AtomicUsize,
}

#[derive(Default)]
struct Yield {
    plan: Option<(Vec<u32>, u64)>,
    /// The least cost that the bound refused.
    next_bound: Option<u64>,
    stats: Stats,
}

#[derive(Clone)]
struct Node<P> {
    state: P,
    cost: u64,
    estimate: i64,
    /// Of the move that led here.
    label: u32,
    moves: u32,
}

impl Pass<'_> {
    fn run_ground<P: Packed>(&self, mut ground: &GroundSpace) -> Result<Yield, Abort> {
        self.run::<P>(&mut ground)
    }

    fn run<P: Packed>(&self, space: &mut impl Space) -> Result<Yield, Abort> {
        let (start, mut result, mut scratch) = (self.start, Yield::default(), Successors::default());
        let (estimate, most_moves) = (space.estimate(start)?, self.question.max_moves.unwrap_or(u64::MAX));
        if estimate.max(0) as u64 > self.bound {
            return Ok(Yield { next_bound: Some(estimate as u64), ..result });
        }
        let mut pending = vec![Node { state: P::of(start), cost: 0, estimate, label: 0, moves: 0 }];
        let mut path: Vec<Node<P>> = Vec::new();
        let (mut subtree, mut claimed, mut refused) = (0, self.next_subtree.fetch_add(1, Relaxed), u64::MAX);
        while let Some(node) = pending.pop() {
            if node.moves == self.split_depth {
                subtree += 1;
                if subtree <= claimed {
                    continue;
                }
                claimed = self.next_subtree.fetch_add(1, Relaxed);
                if claimed >= usize::MAX / 2 {
                    break;
                }
            }
            tick(&mut result.stats, self.budget)?;
            path.truncate(node.moves as usize);
            if space.is_goal(node.state.as_ref())? {
                self.next_subtree.store(usize::MAX / 2, Relaxed);
                let labels = path.iter().chain([&node]).skip(1).map(|node| node.label);
                result.plan = Some((labels.collect(), node.cost));
                break;
            }
            if u64::from(node.moves) >= most_moves {
                continue;
            }
            let before = path.last().map_or(&node.state, |parent| &parent.state);
            node.state.each_successor(space, node.estimate, &mut scratch, |state, edge: Edge| {
                let least = node.cost.saturating_add(edge.least_cost());
                // Undoing the last move and going round for free are never needed; other loops only waste time.
                if state == *before || state == node.state {
                } else if least > self.bound {
                    refused = refused.min(least);
                } else {
                    let cost = node.cost.saturating_add(edge.cost);
                    let recent =
                        || path.iter().rev().take_while(|earlier| self.is_careful || earlier.cost == cost);
                    if !((self.is_careful || edge.cost == 0)
                        && recent().any(|earlier| earlier.state == state))
                    {
                        let Edge { label, estimate, .. } = edge;
                        pending.push(Node { state, cost, estimate, label, moves: node.moves + 1 });
                    }
                }
            })?;
            path.push(node);
        }
        Ok(Yield { next_bound: (refused < u64::MAX).then_some(refused), ..result })
    }
}

impl<S: Space> Planner<'_, S> {
    /// Runs passes until there is an answer, or one ends after `most` nodes in all.
    pub(super) fn deepen(&mut self, deepening: &mut Deepening, most: u64) -> Result<Ending, Abort> {
        let (first_node, mut last_pass) = (self.stats.nodes, 0);
        while self.stats.nodes - first_node < most {
            let is_split = self.space.ground().is_some() && self.question.threads > 1 && last_pass > 50_000;
            let patterned = deepening.patterned.as_ref();
            let pass = Pass {
                question: &self.question,
                budget: self.budget,
                start: patterned.map_or(&self.question.start, |space| &space.puzzle().packing.start),
                bound: deepening.bound,
                is_careful: most == u64::MAX && !self.question.has_estimate && patterned.is_none(),
                split_depth: if is_split { 14 } else { u32::MAX },
                next_subtree: AtomicUsize::new(0),
            };
            let run = |ground| for_width!(pass.start.len(), pass.run_ground(ground));
            let yields: Vec<Yield> = match patterned.or(self.space.ground()) {
                Some(ground) if !is_split => vec![run(ground)?],
                Some(ground) => std::thread::scope(|scope| {
                    let workers: Vec<_> =
                        (0..self.question.threads).map(|_| scope.spawn(|| run(ground))).collect();
                    workers
                        .into_iter()
                        .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                        .collect::<Result<_, _>>()
                })?,
                None => vec![pass.run::<Wide>(&mut self.space)?],
            };
            last_pass = yields.iter().map(|part| part.stats.nodes).sum();
            self.stats.nodes += last_pass;
            let bound = yields
                .iter()
                .filter_map(|part| part.next_bound)
                .min()
                .filter(|&next| self.question.max_cost.is_none_or(|most| next <= most));
            let plan = yields.into_iter().find_map(|part| part.plan);
            if plan.is_some() || bound.is_none() {
                self.stats.used(NAME);
                patterned.iter().for_each(|_| self.stats.used(Method::PatternDatabases));
                (self.survey.cost, self.survey.plan) =
                    (plan.as_ref().map_or(0, |plan| plan.1), plan.map(|plan| plan.0));
                return Ok(Ending::Done);
            }
            deepening.bound = bound.unwrap_or(0);
        }
        Ok(Ending::Paused)
    }
}
