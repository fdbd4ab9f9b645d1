//! Rules that each count one value among the same variables say more together than apart: the counts add up to the
//! number of variables, and the counts times their values to the sum of the variables.

use super::lower::Lowerer;
use crate::circuit::Gate;
use crate::limits::Halt;
use crate::model::{ConstraintKind, DomainView, IDENTITY, Sum, Term, Var, bits_of};
use indexmap::IndexMap;

/// Shorter counts are propagated well enough one by one.
const FEWEST_COUNTED: usize = 4;
/// The terms that may stand beside a count, such as the variable that it equals.
const MOST_OTHER_TERMS: usize = 2;

/// `low <= sum <= high`, where `sum` adds 1 for each variable that has `value`.
struct ValueCount {
    value: i64,
    sum: Sum,
    low: i128,
    high: i128,
}

impl Lowerer<'_> {
    /// The variable that a window shows, and its value at the window's start. Any other stands for itself.
    fn behind(&self, var: Var) -> (Var, i64) {
        match self.circuit.gate_of(var) {
            Some((&Gate::Window { wide, first }, _)) => (wide, first),
            _ => (var, 0),
        }
    }

    /// If a term is 1 or -1 for one value of a variable and otherwise 0: that value, and the sign.
    fn counted_value(&self, term: &Term) -> Option<(i64, i128)> {
        let weight = |value: &u32| self.model.tables.weight(term, (*value).into());
        let mut weighty = (0..term.var.size()).filter(|value| term.table != IDENTITY && weight(value) != 0);
        let value = weighty.next().filter(|value| weighty.next().is_none() && weight(value).abs() == 1)?;
        let (_, first) = self.behind(term.var);
        Some((first + i64::from(value), weight(&value)))
    }

    fn value_count(&self, sum: &Sum, low: i128, high: i128) -> Option<ValueCount> {
        let (value, sign) = sum.terms.iter().find_map(|term| self.counted_value(term))?;
        let counted = sum.terms.iter().filter(|term| self.counted_value(term) == Some((value, sign))).count();
        if counted < FEWEST_COUNTED || sum.terms.len() - counted > MOST_OTHER_TERMS {
            return None;
        }
        Some(match sign {
            1 => ValueCount { value, sum: sum.clone(), low, high },
            _ => ValueCount { value, sum: sum.clone().negated(), low: -high, high: -low },
        })
    }

    pub fn add_cardinality_totals(&mut self) -> Result<(), Halt> {
        let mut families: IndexMap<Vec<Var>, Vec<ValueCount>> = IndexMap::new();
        for constraint in self.model.constraints.iter().filter(|it| it.guards.is_empty() && !it.implied) {
            if let ConstraintKind::Between { sum, low, high } = &constraint.kind
                && let Some(count) = self.value_count(sum, *low, *high)
            {
                let counted = sum.terms.iter().filter(|term| term.table != IDENTITY);
                let mut vars: Vec<Var> =
                    counted.map(|term| self.behind(term.var)).map(|(var, _)| var).collect();
                vars.sort_unstable();
                families.entry(vars).or_default().push(count);
            }
        }
        for (vars, counts) in families.into_iter().filter(|(_, counts)| counts.len() > 1) {
            self.add_total(&counts, vars.len(), |_| 1);
            self.add_total(&counts, vars.len(), i128::from);
            self.poll()?;
        }
        Ok(())
    }

    /// Adds up the counts, each times a factor that depends on its value and is not negative. The total is kept if the
    /// single values have cancelled out in it.
    fn add_total(&mut self, counts: &[ValueCount], counted: usize, factor: fn(i64) -> i128) {
        let Ok(total) = self.circuit.combine(counts.iter().map(|count| (&count.sum, factor(count.value))))
        else {
            return;
        };
        self.sync();
        let Some(total) = self.without_windows(&total) else { return };
        let total = self.model.tables.reduced(&total, &self.model.domains);
        let weighted = |bound: fn(&ValueCount) -> i128| {
            counts.iter().try_fold(0_i128, |sum, count| {
                sum.checked_add(bound(count).checked_mul(factor(count.value))?)
            })
        };
        let (Some(low), Some(high)) = (weighted(|count| count.low), weighted(|count| count.high)) else {
            return;
        };
        let (least, most) = self.model.tables.bounds(&total, &self.model.domains);
        if most < low || high < least {
            self.model.impossible = true;
        } else if (least < low || high < most) && total.terms.len() <= counted + counts.len() {
            self.imply(total, Some(low.max(least)), high.min(most));
        }
    }

    /// The same sum, with the windows of each wide variable replaced by a multiple of it. `None` if they do not come to
    /// one.
    fn without_windows(&mut self, sum: &Sum) -> Option<Sum> {
        let mut rest = Sum::constant(sum.constant);
        // For each wide variable, what its windows add at each of its values.
        let mut weights: IndexMap<Var, Vec<i128>> = IndexMap::new();
        for term in &sum.terms {
            let (wide, first) = self.behind(term.var);
            if wide == term.var {
                rest.terms.push(*term);
                continue;
            }
            let outside = self.model.tables.weight(term, i64::from(term.var.size()) - 1);
            rest.constant += outside;
            let count =
                usize::try_from(self.circuit.domains.high(wide)).ok().filter(|&high| high < 1 << 16)? + 1;
            let own = weights.entry(wide).or_insert_with(|| vec![0; count]);
            for value in bits_of(term.var.all() >> 1) {
                own[first as usize + value as usize] +=
                    self.model.tables.weight(term, value.into()) - outside;
            }
        }
        let mut parts = vec![rest];
        for (var, weights) in weights {
            let scale = weights.get(1)? - weights[0];
            if !weights.windows(2).all(|pair| pair[1] - pair[0] == scale) {
                return None;
            }
            let terms = [Term { var, table: IDENTITY, scale }].into_iter().filter(|_| scale != 0).collect();
            parts.push(Sum { terms, constant: weights[0] });
        }
        let total = self.circuit.combine(parts.iter().map(|part| (part, 1))).ok();
        self.sync();
        total
    }
}
