//! Foresees that a loop will pass a limit, so that it is refused at once and not after minutes.

use super::{Eval, Stop, too_much_work};
use crate::circuit::model_too_large;
use crate::diagnostic::Faulty;
use crate::lang::Clause;
use crate::limits::{self, Halt};

/// The work and the growth of the model in a loop, noted whenever the number of passes made has doubled.
#[derive(Default)]
pub struct Pace {
    steps: u64,
    size: usize,
    was_hopeless: bool,
}

impl Pace {
    /// A puzzle must never be refused by mistake. So work that is remembered does not count, the margin
    /// is wide, and one costly stretch proves nothing.
    #[inline]
    pub fn check(&mut self, eval: &Eval, done: usize, count: usize) -> Faulty<()> {
        let (steps, size) = (eval.steps - eval.remembered_steps, eval.circuit.size());
        let (spent, grown) = (steps.saturating_sub(self.steps), size.saturating_sub(self.size) as u64);
        (self.steps, self.size) = (steps, size);
        let in_all = |part: u64| part.saturating_mul((2 * count / done) as u64);
        let is_too_large = grown > 300_000 && in_all(grown) > 4 * limits::MODEL as u64;
        let is_hopeless =
            done > 2 && (is_too_large || spent > 1_000_000 && in_all(spent) > 10 * limits::STEPS);
        if std::mem::replace(&mut self.was_hopeless, is_hopeless) && is_hopeless {
            return Err(if is_too_large { model_too_large() } else { too_much_work() });
        }
        Ok(())
    }
}

impl<'p> Eval<'p> {
    /// The work so far.
    pub fn steps_taken(&self) -> u64 {
        self.steps
    }

    /// How many passes `loops` surely make when the first has `count` items, and whether these are
    /// exactly the passes that count.
    pub(super) fn least_passes(&mut self, count: usize, loops: &'p [Clause]) -> Result<(u128, bool), Halt> {
        let mut passes = count as u128;
        for pair in loops.windows(2) {
            if passes == 0 || !pair[0].filters.is_empty() || pair[1].source.uses_locals() {
                return Ok((passes, false));
            }
            match self.attempt(|eval| eval.source(&pair[1].source)) {
                Ok((Some(source), _)) => passes = passes.saturating_mul(source.len),
                Err(Stop::Halt(halt)) => return Err(halt),
                // The loop itself reports any fault.
                _ => return Ok((passes, false)),
            }
        }
        Ok((passes, loops.last().is_none_or(|last| last.filters.is_empty())))
    }
}
