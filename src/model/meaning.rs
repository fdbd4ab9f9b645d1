//! What each constraint means, once all its variables have values. Every search must agree with this.

use super::{Constraint, ConstraintKind, DomainView, Domains, Fact, Sum, Tables, Var};

impl Domains {
    /// Gives a variable one value, whatever it had left.
    pub fn fix(&mut self, var: Var, value: i64) {
        if var.is_wide() {
            self.words[var.index()] = value as u64;
            self.words[var.flipped().index()] = -value as u64;
        } else {
            self.words[var.index()] = 1 << value;
        }
    }
}

impl Constraint {
    /// All that it reads must be fixed in `values`.
    pub fn holds(&self, tables: &Tables, values: &Domains) -> bool {
        let is_true = |fact: Fact| values.holds(fact);
        let value = |sum: &Sum| tables.value(sum, |var| values.low(var));
        if self.guards.iter().any(|&guard| is_true(guard)) {
            return true;
        }
        match &self.kind {
            ConstraintKind::Between { sum, low, high } => (*low..=*high).contains(&value(sum)),
            ConstraintKind::NonZero(sum) => value(sum) != 0,
            ConstraintKind::Table { x, y, out, table } => {
                let at = values.low(*x) * i64::from(y.size()) + values.low(*y);
                values.low(*out) == i64::from(table[at as usize])
            }
            ConstraintKind::Product([left, right, result]) => {
                value(left).checked_mul(value(right)) == Some(value(result))
            }
            ConstraintKind::Maximum { result, parts } => parts.iter().map(value).max() == Some(value(result)),
            ConstraintKind::Hull { result, cases } => {
                let possible = || cases.iter().filter(|(fact, _)| is_true(*fact)).map(|(_, sum)| value(sum));
                possible().min().is_none_or(|least| least <= value(result))
                    && possible().max().is_none_or(|most| value(result) <= most)
            }
            ConstraintKind::Channel { wide, window, first } => {
                values.low(*window) == window_value(*window, *first, values.low(*wide))
            }
            ConstraintKind::Exclusive(lists) => {
                lists.iter().all(|facts| facts.iter().filter(|&&fact| is_true(fact)).count() <= 1)
            }
            ConstraintKind::Apart(sums) => {
                let mut taken: Vec<i128> = sums.iter().map(value).collect();
                taken.sort_unstable();
                taken.windows(2).all(|pair| pair[0] != pair[1])
            }
            ConstraintKind::Parity(system) => system.own.iter().enumerate().all(|(row, &own)| {
                is_true(own) == (system.free_facts(row).filter(|&fact| is_true(fact)).count() % 2 == 1)
            }),
            ConstraintKind::Groups(grouping) => grouping.holds(values),
            ConstraintKind::Graph(graph) => graph.holds(is_true),
            ConstraintKind::NotGraph(graph) => !graph.holds(is_true),
        }
    }
}

/// The value of a window that starts at `first`, when its wide variable has the value `wide`.
pub fn window_value(window: Var, first: i64, wide: i64) -> i64 {
    let elsewhere = i64::from(window.size()) - 1;
    if (0..elsewhere).contains(&(wide - first)) { wide - first } else { elsewhere }
}
