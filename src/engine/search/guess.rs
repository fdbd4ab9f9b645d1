//! Searches first where a solution is expected. A guess is a further rule that probably holds: the model with it
//! races the model without it, and only the latter can show that there is no solution, or no other.

use super::{Engine, Goal, Race};
use crate::limits::Halt;
use crate::model::{Domains, Model};
use std::sync::Arc;

/// The work of the guess's first turn. Each turn is twice as long as the one before.
const FIRST_TURN: u64 = 1 << 20;
/// The guess gets so many times the work of the whole model, so a bad one makes a run at most five times as long.
const GUESS_SHARE: u64 = 4;

impl Engine<'_> {
    /// Like `solve` for `wanted` solutions of `model`. Each solution of `guessed` must be one of `model`.
    pub fn solve_guessing(
        &mut self,
        model: Arc<Model>,
        guessed: Arc<Model>,
        wanted: usize,
    ) -> (Vec<Domains>, Result<(), Halt>) {
        let goal = Goal::Collect(wanted);
        if self.tree.is_some() || model.impossible || guessed.impossible {
            return self.solve(model, goal);
        }
        let mut whole = Race::new(model, goal, self);
        let mut guess = Race::new(guessed, goal, self);
        let mut limit = FIRST_TURN;
        let mut result = Ok(());
        while result.is_ok() && !guess.is_finished() && !whole.is_finished() {
            result = guess.run(limit);
            if result.is_ok() && !guess.is_finished() {
                result = whole.run(limit / GUESS_SHARE);
            }
            limit = limit.saturating_mul(2);
        }
        let expected = guess.finish(self);
        if result.is_ok() && expected.len() < wanted {
            result = whole.run(u64::MAX);
        }
        let found = whole.finish(self);
        (if found.len() >= expected.len() { found } else { expected }, result)
    }
}
