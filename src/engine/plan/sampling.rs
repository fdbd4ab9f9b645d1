//! Estimates the number of plans from random walks (Knuth): a walk that reaches the goal stands for as many
//! plans as the product of the numbers of choices that it had on its way.

use super::task::PlanTask;
use super::{Abort, Successors};
use crate::random::Random;
use rustc_hash::FxHashSet;

/// The natural logarithm of the estimate; `None` if too few walks reach the goal for it to mean anything.
pub fn log_of_count(task: &mut PlanTask) -> Result<Option<f64>, Abort> {
    let mut random = Random::new(0);
    let mut work = task.tuning.sampling_work;
    let mut walks = 0.0;
    let mut weights = Vec::new();
    while work > 0 {
        walks += 1.0;
        weights.extend(walk(task, &mut random, &mut work)?);
    }
    let heaviest = weights.iter().copied().fold(f64::MIN, f64::max);
    // How many walks as heavy as the heaviest they come to. If one outweighs the rest, the mean is mere chance.
    let worth: f64 = weights.iter().map(|weight| (weight - heaviest).exp()).sum();
    let shards = task.question.shard.map_or(1, |(_, count)| count) as f64;
    Ok((worth >= task.tuning.fewest_samples).then(|| heaviest + (worth / walks / shards).ln()))
}

/// Gives the logarithm of the walk's weight, if it ends in a plan.
fn walk(task: &mut PlanTask, random: &mut Random, work: &mut i64) -> Result<Option<f64>, Abort> {
    let question = task.question;
    let mut state = question.start.clone();
    let mut estimate = task.space.estimate(&state)?;
    let mut path = FxHashSet::default();
    let (mut cost, mut weight) = (0u64, 0.0);
    let mut successors = Successors::default();
    loop {
        *work -= task.edge_work() * (4 + successors.edges.len() as i64);
        if task.space.is_goal(&state)? {
            return Ok(Some(weight));
        }
        if *work <= 0 || question.max_moves == Some(path.len() as u64) {
            return Ok(None);
        }
        successors.clear();
        task.space.expand(&state, estimate, &mut successors)?;
        path.insert(state);
        let choices: Vec<_> = successors
            .iter(task.width())
            .filter(|(edge, next)| {
                question.max_cost.is_none_or(|most| cost.saturating_add(edge.least_cost()) <= most)
                    && !path.contains(*next)
                    && task.may_be_on_plan(&task.canonical(next), cost.saturating_add(edge.cost))
            })
            .collect();
        let Some(&(edge, next)) = choices.get(random.below(choices.len())) else { return Ok(None) };
        weight += (choices.len() as f64).ln();
        cost = cost.saturating_add(edge.cost);
        estimate = edge.estimate;
        state = next.to_vec();
    }
}
