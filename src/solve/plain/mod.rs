//! `--plain`: backtracking as the textbooks have it, with nothing inferred.
//!
//! A node is a partial solution that has passed every test, and the root is one. A value or a move that
//! fails a test is a failure, and no node. That is how Knuth counts (The Art of Computer Programming, 7.2.2).

mod blame;
mod moves;
mod outlook;
mod shapes;
mod unknowns;

pub use blame::culprits;
pub use outlook::Outlook;

use super::{Request, Solving, Want};
use crate::eval::Valued;
use crate::value::Value;
use std::cmp::Ordering;

/// The best solutions so far. They cannot be shown until the search has ended, since a better one may come.
struct Leaders<T> {
    maximize: bool,
    /// How many equally good ones settle the question, if a number of them does.
    enough: Option<u64>,
    is_counting: bool,
    value: Option<Value>,
    count: u64,
    /// Of a count, only the first.
    kept: Vec<T>,
}

impl<T> Leaders<T> {
    fn new(request: &Request, maximize: bool) -> Self {
        let is_counting = request.want == Want::Count;
        Leaders { maximize, enough: request.enough(), is_counting, value: None, count: 0, kept: Vec::new() }
    }

    /// `Less` is better.
    fn rank(&self, value: &Value, best: &Value) -> Valued<Ordering> {
        let order = value.order(best)?;
        Ok(if self.maximize { order.reverse() } else { order })
    }

    /// Whether a solution of this rank against the best so far is of any use.
    fn wants(&self, rank: Ordering) -> bool {
        rank.is_lt() || rank.is_eq() && self.enough.is_none_or(|enough| self.count < enough)
    }

    /// The rank of a value against the best so far.
    fn standing(&self, value: &Value) -> Valued<Ordering> {
        self.value.as_ref().map_or(Ok(Ordering::Less), |best| self.rank(value, best))
    }

    /// The solution must be one that is wanted.
    fn add(&mut self, value: Value, solution: T) -> Valued<()> {
        if self.standing(&value)?.is_lt() {
            self.value = Some(value);
            self.count = 0;
            self.kept.clear();
        }
        self.count += 1;
        if !self.is_counting || self.kept.is_empty() {
            self.kept.push(solution);
        }
        Ok(())
    }

    fn cut_reason(&self) -> String {
        let best = self.value.as_ref().map(Value::to_string).unwrap_or_default();
        let verb = if self.wants(Ordering::Equal) { "match" } else { "beat" };
        format!("it cannot {verb} the best so far, {best}")
    }
}

impl Solving<'_, '_, '_> {
    /// Puts the objective into the verdict, and gives the solutions to show.
    fn crown<T>(&mut self, mut leaders: Leaders<T>, is_finished: bool) -> Vec<T> {
        self.verdict.maximizes = leaders.maximize;
        if let Some(value) = &leaders.value {
            self.verdict.set_objective(value);
            self.verdict.optimal = is_finished;
        }
        if !is_finished {
            // An unproved best solution may not be one of the best, so it is shown but not counted.
            leaders.kept.truncate(1);
            self.found.count = (self.request().want != Want::One).then(|| 0u8.into());
        } else if leaders.is_counting {
            self.found.count = Some(leaders.count.into());
        }
        leaders.kept
    }
}
