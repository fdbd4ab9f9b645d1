//! Bounds on sums. Those that only count facts become clauses and groups.

use super::lower::Lowerer;
use crate::model::{ConstraintKind, Fact, IDENTITY, Sum, Term, Var, bits_of, ceil_div, floor_div};

/// Any bound on the count of this many facts takes few enough clauses.
const FEW_FACTS: usize = 5;

impl Lowerer<'_> {
    /// `low <= whole <= high`, unless a guard holds.
    pub fn between(&mut self, guards: &[Fact], whole: &Sum, low: Option<i128>, high: Option<i128>) {
        self.sync();
        if guards.is_empty() && low.is_some() && low == high {
            self.equations.push(whole.clone().plus(-low.unwrap_or(0)));
        }
        // Whatever else reads the sum's own variable then sees these bounds too.
        let total =
            Some(whole).filter(|sum| sum.terms.len() > 1).and_then(|sum| self.circuit.known_total(sum));
        let whole = total.as_ref().unwrap_or(whole);
        // A variable that is settled only by a demand on it still has to be defined.
        for var in whole.vars() {
            self.read(var);
        }
        let sum = self.model.tables.reduced(whole, &self.model.domains);
        let (least, most) = self.model.tables.bounds(&sum, &self.model.domains);
        let (low, high) = (low.unwrap_or(least).max(least), high.unwrap_or(most).min(most));
        if low > high {
            return self.clause(guards, &[]);
        }
        if (low, high) == (least, most) {
            return;
        }
        if let Some((facts, step)) = self.counted_facts(&sum) {
            let (fewest, most) =
                (ceil_div(low - least, step) as usize, floor_div(high - least, step) as usize);
            if self.cardinality(guards, &facts, fewest, most) {
                return;
            }
        }
        match sum.terms[..] {
            [x] if !x.var.is_wide() => {
                let fits =
                    |&value: &u32| (low..=high).contains(&self.model.tables.value(&sum, |_| value.into()));
                let bits = (0..x.var.size()).filter(fits).fold(0, |bits, value| bits | 1 << value);
                self.clause(guards, &[x.var.among(bits)]);
            }
            [x] => {
                let (ends, size) = ([low - sum.constant, high - sum.constant], x.scale.abs());
                let [first, last] = if x.scale > 0 { ends } else { [-ends[1], -ends[0]] };
                self.clause(guards, &[x.var.at_least(ceil_div(first, size) as i64)]);
                self.clause(guards, &[x.var.at_most(floor_div(last, size) as i64)]);
            }
            [x, y] if !x.var.is_wide() && !y.var.is_wide() => {
                let weights = |term: &Term| {
                    (0..term.var.size().into())
                        .map(|value| self.model.tables.weight(term, value))
                        .collect::<Vec<_>>()
                };
                let (first, second) = (weights(&x), weights(&y));
                self.relation(guards, x.var, y.var, |u, v| {
                    (low..=high).contains(&(sum.constant + first[u as usize] + second[v as usize]))
                });
            }
            _ => self.post(guards, ConstraintKind::Between { sum, low, high }),
        }
    }

    /// If every term adds either nothing or one and the same step: the facts that they do, and the step.
    fn counted_facts(&self, sum: &Sum) -> Option<(Vec<Fact>, i128)> {
        let mut step = None;
        let fact = |term: &Term| {
            let (fact, own) = self.model.tables.as_flag(term, &self.model.domains)?;
            (*step.get_or_insert(own) == own).then_some(fact)
        };
        let facts = sum.terms.iter().map(fact).collect::<Option<_>>()?;
        Some((facts, step?))
    }

    /// Gives false if the count is better left to the propagator for sums.
    fn cardinality(&mut self, guards: &[Fact], facts: &[Fact], fewest: usize, most: usize) -> bool {
        let count = facts.len();
        let opposites: Vec<Fact> = facts.iter().map(|&fact| !fact).collect();
        if fewest > most {
            self.clause(guards, &[]);
        } else if guards.is_empty() && most == 1 {
            self.group(facts.iter().copied(), fewest == 1);
        } else if guards.is_empty() && fewest + 1 == count && count > 2 {
            self.group(opposites, most == fewest);
        } else if count <= FEW_FACTS
            || [fewest, count - most].iter().all(|&needed| needed <= 1 || needed == count)
        {
            self.at_least(guards, facts, fewest);
            self.at_least(guards, &opposites, count - most);
        } else {
            return false;
        }
        true
    }

    /// One clause for each way to leave out all but one of the facts that are needed.
    pub fn at_least(&mut self, guards: &[Fact], facts: &[Fact], needed: usize) {
        match needed {
            0 => {}
            1 => self.clause(guards, facts),
            _ if needed == facts.len() => {
                for &fact in facts {
                    self.clause(guards, &[fact]);
                }
            }
            _ => {
                debug_assert!(facts.len() <= 8, "too many subsets to list");
                for subset in (0u64..1 << facts.len())
                    .filter(|subset| subset.count_ones() as usize + needed == facts.len() + 1)
                {
                    self.clause(guards, &bits_of(subset).map(|at| facts[at as usize]).collect::<Vec<_>>());
                }
            }
        }
    }

    /// Two variables of one sort are equal, or else differ.
    pub fn same(&mut self, guards: &[Fact], x: Var, y: Var, equal: bool) {
        if !x.is_wide() {
            return self.relation(guards, x, y, |u, v| (u == v) == equal);
        }
        let difference = self.minus(&Sum::of(x, IDENTITY, 0), &Sum::of(y, IDENTITY, 0));
        if equal {
            self.between(guards, &difference, Some(0), Some(0))
        } else {
            self.post(guards, ConstraintKind::NonZero(difference))
        }
    }
}
