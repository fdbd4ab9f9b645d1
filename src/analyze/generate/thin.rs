//! Takes clues away for as long as the solution stays the only one.
//!
//! A proof that there is no rival seldom uses every clue, and those that it leaves out can all go at once
//! (clause-set refinement, from the search for minimal unsatisfiable sets).

use super::draft::ClueGroup;
use super::givens::ClueSite;
use crate::analyze::assume::Switches;
use crate::analyze::rivals::{RivalFinder, drop_spare};
use crate::compile::Lowering;
use crate::eval::{Eval, Valued};
use crate::limits::{Budget, Halt};
use crate::model::{Domains, Fact, Var};
use rustc_hash::FxHashSet;

/// The clues that are left always leave no rival, once `rival` has found none.
pub struct Thinner {
    rivals: RivalFinder,
    /// For each site with a clue whose fate is open, what to assume for the clue to hold.
    handles: Vec<Option<Fact>>,
    /// Whether the handles are switches, so that a clue which is gone costs nothing. Clues that only
    /// narrow single unknowns are cheaper to assume as they are.
    is_switched: bool,
}

impl Thinner {
    pub fn new(
        eval: &mut Eval,
        unknowns: &[Var],
        rules: &[Fact],
        clues: &[Option<Fact>],
        solution: &Domains,
    ) -> Valued<Self> {
        let facts: Vec<Fact> = clues.iter().copied().flatten().collect();
        let is_switched = !facts.iter().all(|&fact| eval.circuit.is_plain(fact));
        let (switched, observed) =
            if is_switched { (Switches::new(eval, facts).pairs, Vec::new()) } else { (Vec::new(), facts) };
        let lowering = Lowering {
            unknowns,
            demands: rules,
            switched: &switched,
            observed: &observed,
            ..Lowering::default()
        };
        let rivals = RivalFinder::new(eval, &lowering, solution)?;
        let mut in_order = switched.iter().map(|&(switch, _)| switch).chain(observed);
        let handles = clues.iter().map(|clue| clue.and_then(|_| in_order.next())).collect();
        Ok(Thinner { rivals, handles, is_switched })
    }

    /// Another solution that fits all the clues.
    pub fn rival(&mut self, budget: &Budget) -> Result<Option<&Domains>, Halt> {
        self.rivals.find(&Vec::from_iter(self.handles.iter().copied().flatten()), budget)
    }

    /// Groups that leave no rival, and of which none can be spared. Those of an earlier given go first.
    pub fn needed(
        mut self,
        groups: &[ClueGroup],
        sites: &[ClueSite],
        budget: &Budget,
    ) -> Result<Vec<ClueGroup>, Halt> {
        let mut needed: Vec<&ClueGroup> = groups.iter().collect();
        drop_spare(&mut needed, |kept, dropped| self.can_spare(kept, dropped, sites, budget))?;
        Ok(needed.into_iter().cloned().collect())
    }

    /// Whether `kept` leaves no rival. If so, the groups that the proof did not use are given up as well.
    fn can_spare(
        &mut self,
        kept: &[&ClueGroup],
        dropped: &[&ClueGroup],
        sites: &[ClueSite],
        budget: &Budget,
    ) -> Result<bool, Halt> {
        debug_assert!(dropped.iter().all(|group| !group.is_empty()));
        let mut cube = self.handles_of(kept);
        let going = self.handles_of(dropped);
        if going.is_empty() {
            return Ok(true);
        }
        // A switch is turned off. A lone plain clue is one that any rival must go against, which narrows the search.
        if self.is_switched || going.len() == 1 {
            cube.extend(going.iter().map(|&handle| !handle));
        }
        if self.rivals.find(&cube, budget)?.is_some() {
            if dropped.len() == 1 {
                // It stays in every later search, so it need not be assumed afresh for each.
                self.settle(dropped[0], |clue| clue, budget)?;
            }
            return Ok(false);
        }
        if self.is_switched {
            let used: FxHashSet<Fact> = self.rivals.core().into_iter().collect();
            let is_idle = |group: &&&ClueGroup| {
                sites[group[0]].given == sites[dropped[0][0]].given
                    && self.handles_of(&[group]).iter().all(|handle| !used.contains(handle))
            };
            let idle: Vec<&ClueGroup> = kept.iter().filter(is_idle).chain(dropped).copied().collect();
            for group in idle {
                self.settle(group, |switch| !switch, budget)?;
            }
        }
        Ok(true)
    }

    /// Gives up the handles of a group, after making what `fate` says of each hold for good.
    fn settle(&mut self, group: &ClueGroup, fate: fn(Fact) -> Fact, budget: &Budget) -> Result<(), Halt> {
        for handle in group.iter().filter_map(|&site| self.handles[site].take()) {
            self.rivals.settle_for_good(fate(handle), budget)?;
        }
        Ok(())
    }

    fn handles_of(&self, groups: &[&ClueGroup]) -> Vec<Fact> {
        groups.iter().copied().flatten().filter_map(|&site| self.handles[site]).collect()
    }
}
