//! IDA* (Korf): depth-first passes under a rising bound on cost, in memory that grows only with the plan.

use super::best_first::Ending;
use super::table::same;
use super::{Abort, Edge, Planner, Question, Space, Successors, tick};
use crate::engine::Stats;
use crate::limits::Budget;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub const NAME: &str = "IDA* search";

/// One pass under a bound.
struct Pass<'a> {
    question: &'a Question,
    budget: &'a Budget,
    bound: u64,
    /// Whether to check the whole path for repeats, which lets a search without any plan end.
    is_careful: bool,
    /// Threads take the subtrees at this depth by number; `usize::MAX` once one of them has a plan.
    split_depth: usize,
    next_subtree: AtomicUsize,
}

#[derive(Default)]
struct Yield {
    plan: Option<(Vec<u32>, u64)>,
    /// The least cost that the bound refused.
    next_bound: Option<u64>,
    stats: Stats,
}

struct Frame {
    /// The edge that led here, and the edges onward that are still to be tried.
    edge: usize,
    next: usize,
    end: usize,
    cost: u64,
}

impl Pass<'_> {
    fn run(&self, space: &mut impl Space) -> Result<Yield, Abort> {
        let (mut state, mut result) = (self.question.start.clone(), Yield::default());
        let (width, most_moves) = (state.len(), self.question.max_moves.unwrap_or(u64::MAX));
        let mut stack = Successors {
            edges: vec![Edge { label: 0, cost: 0, estimate: space.estimate(&state)? }],
            words: state.clone(),
        };
        let mut frames = vec![Frame { edge: 0, next: 0, end: 1, cost: 0 }];
        let (mut subtree, mut claimed, mut refused) = (0, self.next_subtree.fetch_add(1, Relaxed), u64::MAX);
        while let Some(frame) = frames.last_mut() {
            if frame.next == frame.end {
                frames.pop();
                stack.truncate(frames.last().map_or(0, |parent| parent.end), width);
                continue;
            }
            let (at, edge, before) = (frame.next, stack.edges[frame.next], frame.cost);
            frame.next += 1;
            let (cost, least) = (before.saturating_add(edge.cost), before.saturating_add(edge.least_cost()));
            if least > self.bound {
                refused = refused.min(least);
                continue;
            }
            // Undoing the last move and going round for free are never needed; other loops only waste time.
            let recent = frames[1..]
                .iter()
                .rev()
                .enumerate()
                .take_while(|(back, frame)| self.is_careful || *back < 2 || frame.cost == cost);
            if recent
                .into_iter()
                .any(|(_, frame)| same(stack.state(frame.edge, width), stack.state(at, width)))
            {
                continue;
            }
            if frames.len() == self.split_depth {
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
            state.iter_mut().zip(stack.state(at, width)).for_each(|(word, next)| *word = *next);
            if space.is_goal(&state)? {
                self.next_subtree.store(usize::MAX / 2, Relaxed);
                let labels = frames[1..]
                    .iter()
                    .map(|frame| frame.edge)
                    .chain([at])
                    .skip(1)
                    .map(|at| stack.edges[at].label);
                result.plan = Some((labels.collect(), cost));
                break;
            }
            if frames.len() as u64 <= most_moves {
                let next = stack.edges.len();
                space.expand(&state, edge.estimate, &mut stack)?;
                frames.push(Frame { edge: at, next, end: stack.edges.len(), cost });
            }
        }
        Ok(Yield { next_bound: (refused < u64::MAX).then_some(refused), ..result })
    }
}

impl<S: Space> Planner<'_, S> {
    /// Runs passes from `bound` on, until there is an answer or one ends after `most` nodes in all.
    pub(super) fn deepen(&mut self, bound: &mut Option<u64>, most: u64) -> Result<Ending, Abort> {
        let (first_node, mut last_pass) = (self.stats.nodes, 0);
        while self.stats.nodes - first_node < most {
            let ground = self.space.ground().filter(|_| self.question.threads > 1 && last_pass > 50_000);
            let pass = Pass {
                question: &self.question,
                budget: self.budget,
                bound: bound.unwrap_or(0),
                is_careful: most == u64::MAX && !self.question.has_estimate,
                split_depth: if ground.is_some() { 14 } else { 0 },
                next_subtree: AtomicUsize::new(0),
            };
            let yields: Vec<Yield> = match ground {
                Some(ground) => std::thread::scope(|scope| {
                    let workers: Vec<_> =
                        (0..self.question.threads).map(|_| scope.spawn(|| pass.run(&mut &*ground))).collect();
                    workers
                        .into_iter()
                        .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                        .collect::<Result<_, _>>()
                })?,
                None => vec![pass.run(&mut self.space)?],
            };
            last_pass = yields.iter().map(|part| part.stats.nodes).sum();
            self.stats.nodes += last_pass;
            *bound = yields
                .iter()
                .filter_map(|part| part.next_bound)
                .min()
                .filter(|&next| self.question.max_cost.is_none_or(|most| next <= most));
            let plan = yields.into_iter().find_map(|part| part.plan);
            if plan.is_some() || bound.is_none() {
                self.stats.used(NAME);
                (self.survey.cost, self.survey.plan) =
                    (plan.as_ref().map_or(0, |plan| plan.1), plan.map(|plan| plan.0));
                return Ok(Ending::Done);
            }
        }
        Ok(Ending::Paused)
    }
}
