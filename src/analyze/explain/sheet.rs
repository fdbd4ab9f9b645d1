//! The reader's sheet of paper: the values that have been written in, and the pencil marks.

use super::deduction::Deduction;
use super::houses::Houses;
use crate::model::{DomainView, Domains, Fact, Var};
use rustc_hash::FxHashSet;

#[derive(Clone)]
pub struct WorkSheet {
    pub known: Domains,
    settled: FxHashSet<Var>,
}

impl WorkSheet {
    pub fn new(known: Domains) -> Self {
        WorkSheet { known, settled: FxHashSet::default() }
    }

    pub fn is_settled(&self, var: Var) -> bool {
        self.settled.contains(&var)
    }

    /// Takes in some facts, and writes in each term that they leave one value.
    pub fn assume(&mut self, facts: &[Fact], houses: &Houses) {
        for &fact in facts {
            let _ = self.known.restrict(fact);
        }
        for fact in facts {
            if self.known.is_fixed(fact.var()) {
                self.settle(fact.var().owner(), houses);
            }
        }
    }

    pub fn take_in(&mut self, step: &Deduction, houses: &Houses) {
        for &fact in &step.conclusions {
            let _ = self.known.restrict(fact);
        }
        for &var in &step.settled {
            self.settle(var, houses);
        }
    }

    fn settle(&mut self, var: Var, houses: &Houses) {
        self.settled.insert(var);
        for (_, rival) in houses.rivals(Fact::new(var, self.known.word(var))) {
            // Only under a supposition can this leave no value, and its next step says so.
            let _ = self.known.restrict(!rival);
        }
    }
}
