//! Writes a disjunction of comparisons, such as `not (a == b and b == c)`, as clauses on values: one for each way in
//! which it can fail. A value that is placed then acts at once, and no variable is needed for each comparison.

use super::lower::Lowerer;
use crate::circuit::Gate;
use crate::model::{DomainView, Fact, Var, bits_of};

/// With more ways to fail than this for each value, the variables for the comparisons are the smaller model.
const FAILURES_PER_VALUE: usize = 2;
const MOST_COMPARISONS: usize = 16;

/// For each value of `x`, the values of `y` that make a comparison fail.
struct Failing {
    x: Var,
    y: Var,
    rows: Vec<u64>,
}

impl Lowerer<'_> {
    fn failing(&self, fact: Fact) -> Option<Failing> {
        let (x, y, holding): (Var, Var, Vec<u64>) = match self.circuit.gate_of(fact.var())? {
            (&Gate::Same(x, y), _) if !x.is_wide() => (x, y, (0..x.size()).map(|value| 1 << value).collect()),
            (Gate::Relation { x, y, rows }, _) => (*x, *y, rows.clone()),
            _ => return None,
        };
        let is_negated = fact == fact.var().is(0);
        Some(Failing {
            x,
            y,
            rows: holding.into_iter().map(|row| if is_negated { row } else { !row }).collect(),
        })
    }

    /// Gives false, and adds nothing, unless several of the facts are comparisons that seldom all fail.
    pub fn add_clauses_on_values(&mut self, guards: &[Fact], facts: &[Fact]) -> bool {
        if facts.len() > MOST_COMPARISONS {
            return false;
        }
        let mut comparisons = Vec::new();
        let mut others = Vec::new();
        for &fact in facts {
            match self.failing(fact) {
                Some(failing) => comparisons.push(failing),
                None => others.push(fact),
            }
        }
        let Some(failures) = self.common_failures(comparisons) else { return false };
        for failure in failures {
            let clause: Vec<Fact> =
                failure.into_iter().map(|value| !value).chain(others.iter().copied()).collect();
            self.clause(guards, &clause);
        }
        true
    }

    /// The assignments under which all the comparisons fail. `None` unless they hang together and those are few.
    fn common_failures(&self, mut comparisons: Vec<Failing>) -> Option<Vec<Vec<Fact>>> {
        let domains = &self.model.domains;
        let first = comparisons.get(1)?.x;
        let mut vars = vec![first];
        let mut failures: Vec<Vec<u32>> = bits_of(domains.word(first)).map(|value| vec![value]).collect();
        let most = FAILURES_PER_VALUE * failures.len();
        while !comparisons.is_empty() {
            let next = comparisons.iter().position(|it| vars.contains(&it.x) || vars.contains(&it.y))?;
            let Failing { x, y, rows } = comparisons.swap_remove(next);
            if let Some(new) = [x, y].into_iter().find(|var| !vars.contains(var)) {
                vars.push(new);
                let longer = |failure: &Vec<u32>| {
                    bits_of(domains.word(new))
                        .map(|value| [&failure[..], &[value]].concat())
                        .collect::<Vec<_>>()
                };
                failures = failures.iter().flat_map(longer).collect();
            }
            let x_at = vars.iter().position(|&var| var == x)?;
            let y_at = vars.iter().position(|&var| var == y)?;
            failures.retain(|values| rows[values[x_at] as usize] >> values[y_at] & 1 == 1);
            if failures.len() > most {
                return None;
            }
        }
        let facts = |values: Vec<u32>| vars.iter().zip(values).map(|(var, value)| var.is(value)).collect();
        Some(failures.into_iter().map(facts).collect())
    }
}
