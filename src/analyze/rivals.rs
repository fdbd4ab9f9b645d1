//! Whether a puzzle keeps its one solution when some of its clues are taken away.

use super::assume::{FULL_SEARCH, ProofEffort, assume, learning_solver};
use super::posed::differs;
use crate::compile::Lowering;
use crate::engine::{Enumerator, SearchStatus, Solver};
use crate::eval::{Eval, Valued};
use crate::limits::{Budget, Halt};
use crate::model::{Domains, Fact};

/// Looks for solutions other than a known one. What it learns in one search speeds up the next.
pub struct RivalFinder {
    solver: Solver,
}

impl RivalFinder {
    /// The clues are the `switched` or `observed` facts of the lowering.
    pub fn new(eval: &mut Eval, lowering: &Lowering, solution: &Domains) -> Valued<Self> {
        let demands = &[lowering.demands, &[differs(eval, lowering.unknowns, solution)]].concat();
        Ok(RivalFinder { solver: learning_solver(eval, &Lowering { demands, ..*lowering })? })
    }

    /// Another solution in which `clues` hold: a rival.
    pub fn find(&mut self, clues: &[Fact], budget: &Budget) -> Result<Option<&Domains>, Halt> {
        Ok((assume(&mut self.solver, clues, FULL_SEARCH, budget)? == SearchStatus::Solution)
            .then(|| self.solver.domains()))
    }

    /// After `find` has found none: the clues that the proof used.
    pub fn core(&mut self) -> Vec<Fact> {
        self.solver.core()
    }

    /// Makes a fact hold in all later searches.
    pub fn settle_for_good(&mut self, fact: Fact, budget: &Budget) -> Result<(), Halt> {
        self.solver.tighten(fact);
        assume(&mut self.solver, &[], ProofEffort::Propagation, budget).map(drop)
    }
}

/// Drops each item that can be spared, the first ones first. `can_spare` gets the items that would stay, and
/// those that would go. While there are many to spare, they go in long stretches.
pub fn drop_spare<T: Clone, E>(
    items: &mut Vec<T>,
    mut can_spare: impl FnMut(&[T], &[T]) -> Result<bool, E>,
) -> Result<(), E> {
    let mut needed = 0;
    let mut stretch = items.len().div_ceil(4);
    // The first `needed` items have been found not to be spare.
    while needed < items.len() {
        let end = items.len().min(needed + stretch);
        let others = [&items[..needed], &items[end..]].concat();
        if can_spare(&others, &items[needed..end])? {
            *items = others;
        } else if end == needed + 1 {
            needed += 1;
        }
        stretch = (stretch / 2).max(1);
    }
    Ok(())
}
