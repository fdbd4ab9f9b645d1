//! Estimates a count by a sweep that keeps only a random sample of each layer. A state is kept with a chance in
//! proportion to its count, and stands in for those that are dropped, so the estimate has no bias.

use super::layer::SweepLayer;
use super::plan::SweepPlan;
use crate::random::Random;

/// A smaller sample says too little.
const SMALLEST_SAMPLE: usize = 20;
/// About what a state of the sample costs for each choice.
const WORK_PER_CHOICE: u64 = 12;
/// Two samples that differ by more than this many bits are not believed.
const MOST_DISAGREEMENT: f64 = 2.0;

/// The binary logarithm of an estimate of the number of solutions, for about this much work.
pub fn estimate(plan: &mut SweepPlan, work: u64) -> Option<f64> {
    let size = (work / (2 * WORK_PER_CHOICE * plan.choices as u64)) as usize;
    if size < SMALLEST_SAMPLE {
        return None;
    }
    let end = plan.work + 4 * work;
    let first = sampled_sweep(plan, size, Random::new(1), end)?;
    let second = sampled_sweep(plan, size, Random::new(2), end)?;
    let mean = first + (0.5 + 0.5 * (second - first).exp2()).log2();
    ((first - second).abs() <= MOST_DISAGREEMENT).then_some(mean)
}

/// `None` if no state gets through, or the plan's work reaches `end`.
fn sampled_sweep(plan: &mut SweepPlan, size: usize, mut random: Random, end: u64) -> Option<f64> {
    let mut layer = plan.first_layer();
    let mut next = SweepLayer::default();
    // Each count stands for 2 to the power of this many times as much.
    let mut scale = 0.0;
    for step in 0..plan.steps {
        plan.prepare(step + 1, &mut next, layer.len()).ok()?;
        let choices = plan.choices_in(step, &[]);
        for state in 0..layer.len() {
            plan.expand(step, &choices, &layer, state, &mut next).ok().filter(|()| plan.work < end)?;
        }
        if next.len() <= size {
            std::mem::swap(&mut layer, &mut next);
            continue;
        }
        // A count becomes a number of lots, rounded up or down at random.
        let lot = total(&next) / size as f64;
        scale += lot.log2() + next.unit_bits();
        plan.prepare(step + 1, &mut layer, size).ok()?;
        for state in 0..next.len() {
            let chance = random.word() as f64 / u64::MAX as f64;
            let lots = (next.rough_count(state) / lot + chance) as u64;
            if lots > 0 {
                layer.add(next.key(state), &[lots]);
            }
        }
    }
    (layer.len() > 0).then(|| total(&layer).log2() + layer.unit_bits() + scale)
}

fn total(layer: &SweepLayer) -> f64 {
    (0..layer.len()).map(|state| layer.rough_count(state)).sum()
}
