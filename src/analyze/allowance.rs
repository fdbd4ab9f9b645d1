//! Bounds on optional work, such as looking for the reason of a verdict that is known already.
//!
//! They count work and not time, so that a result does not depend on how busy the machine is.

use crate::limits::Budget;
use std::time::Duration;

/// What a current core does in a second, in the engine's units of work and in the evaluator's steps.
const SEARCH_WORK_PER_SECOND: f64 = 60e6;
const STEPS_PER_SECOND: f64 = 30e6;
/// How often, in a second, a search looks at its budget.
const POLLS_PER_SECOND: f64 = 4e3;

/// An amount of work that is used up bit by bit.
pub struct Allowance {
    left: u64,
}

/// A user who sets a time limit is ready to wait that long, so optional work may take half of it.
fn seconds(usual: Duration, budget: &Budget) -> f64 {
    usual.max(budget.time_limit().unwrap_or_default() / 2).as_secs_f64()
}

impl Allowance {
    /// As much of the engine's work as usually takes this long, and more under a long time limit.
    pub fn of_search(usual: Duration, budget: &Budget) -> Self {
        Allowance { left: (seconds(usual, budget) * SEARCH_WORK_PER_SECOND) as u64 }
    }

    /// Likewise in the evaluator's steps.
    pub fn of_steps(usual: Duration, budget: &Budget) -> Self {
        Allowance { left: (seconds(usual, budget) * STEPS_PER_SECOND) as u64 }
    }

    /// Keeps no more of the engine's work than usually takes this long.
    pub fn cap_search(&mut self, usual: Duration) {
        self.left = self.left.min((usual.as_secs_f64() * SEARCH_WORK_PER_SECOND) as u64);
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0
    }

    pub fn spend(&mut self, work: u64) {
        self.left = self.left.saturating_sub(work);
    }
}

/// A budget for a whole run that halts after as much work as usually takes this long, and more under a
/// long time limit. The count is the same each time only if the run has one thread.
pub fn side_budget(usual: Duration, budget: &Budget) -> Budget {
    budget.part((seconds(usual, budget) * POLLS_PER_SECOND) as u64)
}
