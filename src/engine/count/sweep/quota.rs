//! A look ahead for covers of a given size: once a limit on a sum is used up, a clause that only further weight
//! could satisfy never will be. Without it most states would be choices that are full and cover too little.

use super::rules::{Demand, RuleTerm, SweepRule};

/// Each step looks at all the needy clauses, so their number times that of the steps must stay below this.
const MOST_WORK: usize = 5_000_000;

/// A sum that must stay from `low` to `high`, whatever else holds.
pub struct Quota {
    pub rule: usize,
    pub low: i64,
    pub high: i64,
    /// The clauses that no choice satisfies without adding to the sum.
    pub needy: Vec<usize>,
}

impl Quota {
    /// Of the longest such sum, if some clause needs it.
    pub fn new(rules: &[SweepRule], steps: usize) -> Option<Self> {
        let bounds = |rule: &SweepRule| match rule.demand {
            Demand::Total { low, high, negated: false } if !rule.terms.iter().any(RuleTerm::can_excuse) => {
                Some((low, high))
            }
            _ => None,
        };
        let rule = (0..rules.len())
            .filter(|&at| bounds(&rules[at]).is_some())
            .max_by_key(|&at| rules[at].terms.len())?;
        let (low, high) = bounds(&rules[rule])?;
        let weighted = &rules[rule].terms;
        let costs_weight = |term: &RuleTerm| {
            weighted.binary_search_by_key(&term.step, |own| own.step).is_ok_and(|at| {
                term.effects
                    .iter()
                    .zip(&weighted[at].effects)
                    .all(|(effect, cost)| !effect.excuses || cost.weight > 0)
            })
        };
        let is_needy =
            |&at: &usize| rules[at].demand == Demand::Excuse && rules[at].terms.iter().all(costs_weight);
        let needy: Vec<usize> = (0..rules.len()).filter(is_needy).collect();
        (!needy.is_empty() && needy.len() * steps <= MOST_WORK).then_some(Quota { rule, low, high, needy })
    }
}
