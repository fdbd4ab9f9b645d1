//! Look-ups by a wide variable, written as tables on its windows.
//!
//! Such a look-up gets a variable of its own, whose bounds propagate well. But that costs a linear relaxation a
//! long row for each, so an objective is better off without them.

use super::{Circuit, Gate};
use crate::diagnostic::Faulty;
use crate::model::{DomainView, Fact, Sum, Term, Var, bits_of};
use smallvec::smallvec;
use std::collections::BTreeMap;

/// With more cases than this in all, a relaxation is too slow to give answers, and the other methods need the better
/// bounds of the look-ups' own variables.
const MOST_WINDOW_CASES: usize = 12_000;

impl Circuit {
    /// The wide variable that a small one is a window of.
    fn behind_window(&self, window: Var) -> Option<Var> {
        match self.gate_of(window)? {
            (Gate::Window { wide, .. }, _) => Some(*wide),
            _ => None,
        }
    }

    /// The same number, with each look-up by a wide variable as a table on each of that variable's windows.
    pub fn on_windows(&mut self, sum: &Sum) -> Faulty<Sum> {
        let lookups: Vec<_> = sum.terms.iter().map(|term| self.window_cases(term)).collect();
        let values = lookups.iter().flatten().flatten().map(|(fact, _)| fact.bits().count_ones() as usize);
        if values.sum::<usize>() > MOST_WINDOW_CASES {
            return Ok(sum.clone());
        }
        let mut parts = vec![Sum::constant(sum.constant)];
        for (term, cases) in sum.terms.iter().zip(lookups) {
            let Some(cases) = cases else {
                parts.push(Sum { terms: smallvec![*term], constant: 0 });
                continue;
            };
            // Each window adds what its value costs beyond the least, and nothing if the value lies elsewhere.
            let least = cases.iter().map(|&(_, weight)| weight).min().unwrap_or(0);
            let mut tables: BTreeMap<Var, Vec<i128>> = BTreeMap::new();
            for (fact, weight) in cases {
                let table = tables.entry(fact.var()).or_insert_with(|| vec![0; fact.var().size() as usize]);
                for value in bits_of(fact.bits()) {
                    table[value as usize] = weight - least;
                }
            }
            parts.push(Sum::constant(least));
            for (window, table) in tables {
                parts.push(self.weighted(window, &table));
            }
        }
        self.combine(parts.iter().map(|part| (part, 1)))
    }

    /// What a term comes to for each value of one wide variable, if it depends on nothing else.
    fn window_cases(&self, term: &Term) -> Option<Vec<(Fact, i128)>> {
        let (gate, result) = self.gate_of(term.var).filter(|(_, result)| result.terms.len() == 1)?;
        let choices: Vec<(Fact, i64)> = match gate {
            Gate::Pick(facts) => facts.iter().copied().zip(0..).collect(),
            Gate::Select(cases) => {
                let value =
                    |(fact, sum): &(Fact, Sum)| Some((*fact, (sum.known()? - result.constant) as i64));
                cases.iter().map(value).collect::<Option<_>>()?
            }
            _ => return None,
        };
        let mut cases = Vec::new();
        for (fact, value) in choices {
            let weight = self.tables.weight(term, value);
            match self.gate_of(fact.var()) {
                Some((Gate::And(parts), _)) if fact == fact.var().is(0) => {
                    cases.extend(parts.iter().map(|&part| (!part, weight)));
                }
                _ => cases.push((fact, weight)),
            }
        }
        let &(first, _) = cases.first()?;
        let wide = self.behind_window(first.var())?;
        let mut values = 0;
        for (fact, _) in &cases {
            let is_elsewhere = fact.bits() >> (fact.var().size().max(1) - 1) != 0;
            if self.behind_window(fact.var()) != Some(wide) || is_elsewhere {
                return None;
            }
            values += u64::from(fact.bits().count_ones());
        }
        // The cases exclude each other, so this many are all of the values.
        (values == self.domains.count(wide)).then_some(cases)
    }
}
