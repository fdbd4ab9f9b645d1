//! Adds clauses and groups in their simplest form, and drops what is settled.

use super::{Constraint, ConstraintKind, DomainView, Fact, Model};

/// Each round reads the whole model, and the search finds whatever is left.
const ROUNDS: usize = 3;

impl Model {
    pub fn restrict(&mut self, fact: Fact) {
        self.impossible |= !self.domains.restrict(fact);
    }

    /// At least one of `facts`, which it uses as scratch space.
    pub fn add_clause(&mut self, facts: &mut Vec<Fact>) {
        if self.reduce_clause(facts) {
            self.clauses.push(facts);
        }
    }

    /// Leaves one open fact for each word, and gives whether the clause still has to be stored.
    /// A clause that comes down to one fact narrows its domain instead.
    pub fn reduce_clause(&mut self, facts: &mut Vec<Fact>) -> bool {
        facts.retain(|&fact| !self.domains.fails(fact));
        facts.sort_unstable_by_key(|fact| fact.var());
        facts.dedup_by(|later, earlier| {
            let same = later.var() == earlier.var();
            if same {
                *earlier = earlier.or(*later);
            }
            same
        });
        if facts.iter().any(|&fact| self.domains.holds(fact)) {
            return false;
        }
        match facts[..] {
            [] => self.impossible = true,
            [only] => self.restrict(only),
            _ => return true,
        }
        false
    }

    /// At most one of `facts`, and with `exact` at least one. Each is one value of a small variable.
    pub fn add_group(&mut self, facts: &mut Vec<Fact>, exact: bool) {
        debug_assert!(facts.iter().all(|fact| fact.single().is_some()));
        if !facts.is_sorted_by(|a, b| a < b) {
            facts.sort_unstable();
            // A fact that is listed twice would count twice.
            for pair in facts.windows(2).filter(|pair| pair[0] == pair[1]) {
                self.restrict(!pair[0]);
            }
        }
        // Which facts fail cannot be predicted, so this loop has no branch.
        let mut kept = 0;
        let mut is_taken = false;
        for at in 0..facts.len() {
            let fact = facts[at];
            let word = self.domains.word(fact.var());
            facts[kept] = fact;
            kept += usize::from(word & fact.bits() != 0);
            is_taken |= word == fact.bits();
        }
        facts.truncate(kept);
        if is_taken && let Some(taken) = facts.iter().position(|&fact| self.domains.holds(fact)) {
            facts.swap_remove(taken);
            for &other in facts.iter() {
                self.restrict(!other);
            }
            return;
        }
        // The values of one variable exclude each other anyway.
        let has_several_vars = facts.first().map(|fact| fact.var()) != facts.last().map(|fact| fact.var());
        match (has_several_vars, exact) {
            (true, true) => self.exactly_one.push(facts),
            (true, false) => self.at_most_one.push(facts),
            (false, true) => self.add_clause(facts),
            (false, false) => {}
        }
    }

    /// Drops what is settled. The solutions stay the same.
    pub fn simplify(&mut self) {
        for _ in 0..ROUNDS {
            let before = self.domains.clone();
            self.add_lists_again();
            if self.impossible || self.domains == before {
                break;
            }
        }
        let Model { constraints, domains, tables, .. } = self;
        constraints.retain_mut(|Constraint { guards, kind, .. }| {
            guards.retain(|&fact| !domains.fails(fact));
            let is_met = match kind {
                ConstraintKind::Between { sum, low, high } => {
                    *sum = tables.reduced(sum, domains);
                    let (least, most) = tables.bounds(sum, domains);
                    *low <= least && most <= *high
                }
                _ => false,
            };
            !is_met && !guards.iter().any(|&fact| domains.holds(fact))
        });
    }

    fn add_lists_again(&mut self) {
        let clauses = self.clauses.take();
        let groups = [(self.exactly_one.take(), true), (self.at_most_one.take(), false)];
        let mut scratch = Vec::new();
        for facts in clauses.iter() {
            facts.clone_into(&mut scratch);
            self.add_clause(&mut scratch);
        }
        for (lists, exact) in groups {
            for facts in lists.iter() {
                facts.clone_into(&mut scratch);
                self.add_group(&mut scratch, exact);
            }
        }
    }
}
