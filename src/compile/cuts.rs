//! Constraints that follow from the others and let the search see more.

use super::lower::Lowerer;
use crate::limits::Halt;
use crate::model::{
    Constraint, ConstraintKind, DomainView, Fact, IDENTITY, Sum, Var, bits_of, ceil_div, gcd,
};
use rustc_hash::FxHashMap;

/// The objective is weighed against this many limits at most, each with at least `LONG_LIMIT` terms.
const MOST_LIMITS: usize = 4;
const LONG_LIMIT: usize = 8;
/// The numbers of terms, and of values, for which all sets of values are tried.
const COMBINED: std::ops::RangeInclusive<usize> = 3..=12;
/// Bounds that move one value at a time get through a narrower range soon enough.
const VERY_WIDE: u64 = 100_000;
/// Each elimination can square the number of rows, so it stops at this many.
const MOST_ROWS: usize = 400;

impl Lowerer<'_> {
    /// Adds `low <= sum <= high` as a constraint that rules out no solution.
    pub fn imply(&mut self, sum: Sum, low: Option<i128>, high: i128) {
        self.sync();
        let (least, _) = self.model.tables.bounds(&sum, &self.model.domains);
        let low = low.unwrap_or(least.min(high));
        for var in sum.vars() {
            self.read(var);
        }
        self.model.constraints.push(Constraint {
            guards: Vec::new(),
            kind: ConstraintKind::Between { sum, low, high },
            implied: true,
        });
    }

    /// The caller has checked that the objective's range fits one variable.
    pub fn add_objective(&mut self, objective: &Sum) {
        self.sync();
        let (low, high) = self.model.tables.bounds(objective, &self.model.domains);
        let helper = objective.vars().any(|var| self.circuit.is_helper(var));
        let var = self.circuit.wide((high - low) as i64, helper);
        let link = self.minus(objective, &Sum::of(var, IDENTITY, low));
        self.model.objective = Some(var);
        self.model.objective_sum = objective.clone().plus(-low);
        let limits: Vec<(Sum, i128, i128)> = (self.model.constraints.iter())
            .filter_map(|constraint| match &constraint.kind {
                ConstraintKind::Between { sum, low, high }
                    if constraint.guards.is_empty() && sum.terms.len() >= LONG_LIMIT =>
                {
                    Some((sum.clone(), *low, *high))
                }
                _ => None,
            })
            .take(MOST_LIMITS)
            .collect();
        self.imply(link.clone(), Some(0), 0);
        for (sum, low, high) in limits {
            // Objective and limit are weighed against each other at the rate where the linear relaxation breaks.
            let Some((num, den)) = best_rate(objective, &sum, low, high) else { continue };
            let slack = sum.plus(-if num > 0 { low } else { high });
            if let Ok(cut) = self.circuit.combine([(&link, den), (&slack, -num)]) {
                self.imply(cut, None, 0);
            }
        }
    }

    /// When the terms of a sum all differ, few sets of values can make it. A variable chooses the set.
    pub fn add_sum_combinations(&mut self) -> Result<(), Halt> {
        let sums: Vec<Sum> =
            std::mem::take(&mut self.equations).into_iter().filter(adds_few_digits).collect();
        if sums.is_empty() {
            return Ok(());
        }
        let mut cliques: FxHashMap<Var, Vec<usize>> = FxHashMap::default();
        for (at, clique) in self.cliques.iter().enumerate() {
            for &var in clique {
                cliques.entry(var).or_default().push(at);
            }
        }
        for sum in sums {
            self.poll()?;
            let vars: Vec<Var> = sum.vars().collect();
            let holds_all = |&at: &usize| vars.iter().all(|var| self.cliques[at].contains(var));
            let total = -sum.constant * sum.terms[0].scale;
            let fits = |&set: &u64| {
                set.count_ones() as usize == vars.len() && i128::from(bits_of(set).sum::<u32>()) == total
            };
            if cliques.get(&vars[0]).is_some_and(|own| own.iter().any(holds_all)) {
                self.choose_set(&vars, &(0..=vars[0].all()).filter(fits).collect::<Vec<_>>());
            }
        }
        Ok(())
    }

    /// Between them, the variables take just the values of one of the sets.
    fn choose_set(&mut self, vars: &[Var], sets: &[u64]) {
        if sets.is_empty() || sets.len() > 64 {
            self.model.impossible |= sets.is_empty();
            return;
        }
        let choice =
            self.circuit.small(sets.len() as u32, vars.iter().any(|&var| self.circuit.is_helper(var)));
        for value in 0..vars[0].size() {
            let having =
                choice.among(sets.iter().zip(0..).fold(0, |bits, (set, at)| bits | (set >> value & 1) << at));
            let takers: Vec<Fact> = vars.iter().map(|var| var.is(value)).collect();
            for &taker in &takers {
                self.clause(&[], &[!taker, having]);
            }
            self.clause(&[!having], &takers);
        }
        for (&set, at) in sets.iter().zip(0..) {
            for var in vars {
                self.clause(&[], &[!choice.is(at), var.among(set)]);
            }
        }
    }

    /// Bounds that chase each other round a cycle, as in `x < y and y < x`, would take a step for every
    /// value of a wide range. Eliminating the widest variables (Fourier and Motzkin) settles that at once.
    pub fn add_eliminations(&mut self) -> Result<(), Halt> {
        let domains = self.model.domains.clone();
        let is_vast = |var: &Var| domains.count(*var) > VERY_WIDE;
        // Each row is at most zero.
        let mut rows: Vec<Sum> = Vec::new();
        for constraint in self
            .model
            .constraints
            .iter()
            .filter(|constraint| constraint.guards.is_empty() && !constraint.implied)
        {
            if let ConstraintKind::Between { sum, low, high } = &constraint.kind
                && sum.vars().filter(is_vast).count() >= 2
            {
                let (least, most) = self.model.tables.bounds(sum, &domains);
                rows.extend((*high < most).then(|| sum.clone().plus(-high)));
                rows.extend((*low > least).then(|| sum.clone().negated().plus(*low)));
            }
        }
        while rows.len() <= MOST_ROWS {
            let Some(var) = rows.iter().flat_map(Sum::vars).find(is_vast) else { break };
            let scale =
                |row: &Sum| row.terms.iter().find(|term| term.var == var).map_or(0, |term| term.scale);
            let (with, without): (Vec<Sum>, Vec<Sum>) = rows.into_iter().partition(|row| scale(row) != 0);
            rows = without;
            for above in with.iter().filter(|row| scale(row) > 0) {
                for below in with.iter().filter(|row| scale(row) < 0) {
                    self.poll()?;
                    let Ok(mut row) = self.circuit.combine([(above, -scale(below)), (below, scale(above))])
                    else {
                        continue;
                    };
                    let divisor = row.terms.iter().fold(0, |divisor, term| gcd(term.scale, divisor)).max(1);
                    for term in &mut row.terms {
                        term.scale /= divisor;
                    }
                    row.constant = ceil_div(row.constant, divisor);
                    if row.vars().filter(is_vast).count() >= 2 {
                        rows.push(row)
                    } else {
                        self.between(&[], &row, None, Some(0))
                    }
                }
            }
        }
        Ok(())
    }
}

/// Whether it is the plain total of a few variables over one short range, or the opposite of that.
fn adds_few_digits(sum: &Sum) -> bool {
    let Some(first) = sum.terms.first() else { return false };
    COMBINED.contains(&sum.terms.len())
        && COMBINED.contains(&(first.var.size() as usize))
        && first.scale.abs() == 1
        && sum.terms.iter().all(|term| {
            term.table == IDENTITY && term.var.size() == first.var.size() && term.scale == first.scale
        })
}

/// The rate, as a fraction, that gives the best Lagrangian bound on an objective of booleans under one limit.
fn best_rate(objective: &Sum, limit: &Sum, low: i128, high: i128) -> Option<(i128, i128)> {
    if objective.terms.iter().chain(&limit.terms).any(|term| term.var.size() != 2 || term.table != IDENTITY) {
        return None;
    }
    let costs: FxHashMap<Var, i128> = objective.terms.iter().map(|term| (term.var, term.scale)).collect();
    let mut items: Vec<(i128, i128)> =
        limit.terms.iter().map(|term| (costs.get(&term.var).copied().unwrap_or(0), term.scale)).collect();
    let rate = |&(cost, weight): &(i128, i128)| cost as f64 / weight as f64;
    items.sort_by(|a, b| rate(a).total_cmp(&rate(b)));
    // The bound is concave in the rate, and this is its slope just above a rate.
    let slope = |at: f64| {
        let is_taken = |item @ &(_, weight): &(i128, i128)| (rate(item) <= at) == (weight > 0);
        let taken: i128 = items.iter().filter(|item| is_taken(item)).map(|&(_, weight)| weight).sum();
        (if at >= 0.0 { low } else { high }) - limit.constant - taken
    };
    let &(cost, weight) = items.get(items.partition_point(|item| slope(rate(item)) > 0))?;
    (cost != 0).then(|| (cost * weight.signum(), weight.abs()))
}
