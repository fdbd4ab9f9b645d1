//! Takes clues away for as long as the solution stays the only one.
//!
//! A proof that there is no rival seldom uses every clue, and those that it leaves out can all go at once
//! (clause-set refinement, from the search for minimal unsatisfiable sets).

use super::draft::Group;
use super::recipe::Site;
use crate::analyze::assume::Switches;
use crate::analyze::rivals::{Rivals, drop_spare};
use crate::compile::Lowering;
use crate::eval::{Eval, Valued};
use crate::limits::{Budget, Halt};
use crate::model::{Domains, Fact, Var};
use rustc_hash::FxHashSet;

pub struct Thinner {
    rivals: Rivals,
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
        let rivals = Rivals::new(eval, &lowering, solution)?;
        let mut in_order = switched.iter().map(|&(switch, _)| switch).chain(observed);
        let handles = clues.iter().map(|clue| clue.and_then(|_| in_order.next())).collect();
        Ok(Thinner { rivals, handles, is_switched })
    }

    /// Another solution that fits all the clues.
    pub fn rival(&mut self, budget: &Budget) -> Result<Option<&Domains>, Halt> {
        self.rivals.find(&Vec::from_iter(self.handles.iter().copied().flatten()), budget)
    }

    /// Groups that leave no rival, and of which none can be spared. Those of an earlier given go first.
    pub fn needed(mut self, groups: &[Group], sites: &[Site], budget: &Budget) -> Result<Vec<Group>, Halt> {
        let mut needed: Vec<&Group> = groups.iter().collect();
        drop_spare(&mut needed, |kept, dropped| self.can_spare(kept, dropped, sites, budget))?;
        Ok(needed.into_iter().cloned().collect())
    }

    fn can_spare(
        &mut self,
        kept: &[&Group],
        dropped: &[&Group],
        sites: &[Site],
        budget: &Budget,
    ) -> Result<bool, Halt> {
        let (mut cube, going) = (self.handles_of(kept), self.handles_of(dropped));
        if going.is_empty() {
            return Ok(true);
        }
        // A switch is turned off. A lone plain clue is one that any rival must go against, which narrows the search.
        if self.is_switched || going.len() == 1 {
            cube.extend(going.iter().map(|&handle| !handle));
        }
        if self.rivals.find(&cube, budget)?.is_some() {
            if !self.is_switched && dropped.len() == 1 {
                // It stays in every later search, so it need not be assumed afresh for each.
                self.settle(dropped[0], |clue| clue, budget)?;
            }
            return Ok(false);
        }
        if self.is_switched {
            let used: FxHashSet<Fact> = self.rivals.core().into_iter().collect();
            let is_idle = |group: &&&Group| {
                sites[group[0]].given == sites[dropped[0][0]].given
                    && self.handles_of(&[group]).iter().all(|handle| !used.contains(handle))
            };
            let idle: Vec<&Group> = kept.iter().filter(is_idle).chain(dropped).copied().collect();
            idle.into_iter().try_for_each(|group| self.settle(group, |switch| !switch, budget))?;
        }
        Ok(true)
    }

    /// Gives up the handles of a group, after making what `fate` says of each hold for good.
    fn settle(&mut self, group: &Group, fate: fn(Fact) -> Fact, budget: &Budget) -> Result<(), Halt> {
        for handle in group.iter().filter_map(|&site| self.handles[site].take()) {
            self.rivals.settle_for_good(fate(handle), budget)?;
        }
        Ok(())
    }

    fn handles_of(&self, groups: &[&Group]) -> Vec<Fact> {
        groups.iter().copied().flatten().filter_map(|&site| self.handles[site]).collect()
    }
}
