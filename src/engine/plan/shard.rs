//! Deals plans out to shards by their first moves. The split depends only on the puzzle and the number of
//! shards, so shards that run different methods still agree on it.

use super::table::hash;
use super::task::PlanTask;
use super::{Abort, Successors};

/// Beginnings differ widely in the plans that they have, and this many for each shard even that out.
const BEGINNINGS_PER_SHARD: usize = 1_024;
const MOST_BEGINNINGS: usize = 1 << 20;
const MOST_DEPTH: usize = 32;

#[derive(Clone, Copy)]
pub struct PlanShard {
    index: usize,
    count: usize,
    /// The number of moves that decide which shard a plan is in.
    pub depth: usize,
}

impl PlanShard {
    /// `None` if the question is not sharded.
    pub fn new(task: &mut PlanTask) -> Result<Option<PlanShard>, Abort> {
        let Some((index, count)) = task.question.shard else { return Ok(None) };
        let enough = count.saturating_mul(BEGINNINGS_PER_SHARD).min(MOST_BEGINNINGS);
        let mut layer = task.question.start.clone();
        for depth in 1..MOST_DEPTH {
            let mut next = Successors::default();
            for state in layer.chunks_exact(task.width()) {
                if !task.space.is_goal(state)? {
                    task.space.expand(state, 0, &mut next)?;
                }
                if next.edges.len() >= enough {
                    return Ok(Some(PlanShard { index, count, depth }));
                }
            }
            layer = next.words;
        }
        Ok(Some(PlanShard { index, count, depth: MOST_DEPTH }))
    }

    /// Takes the labels of a plan's first `depth` moves, or of all if it has fewer.
    pub fn owns(self, labels: &[u32]) -> bool {
        let words: Vec<u64> = labels.iter().map(|&label| label.into()).collect();
        hash(&words) % self.count as u64 == self.index as u64
    }
}
