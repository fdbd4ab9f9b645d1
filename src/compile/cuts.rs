//! Constraints that follow from the others and let the search see more.

use super::lower::Lowerer;
use crate::model::{Constraint, ConstraintKind, DomainView, Fact, IDENTITY, Sum, Var, bits_of};
use crate::value::number::{ceil_div, gcd};
use rustc_hash::FxHashMap;

impl Lowerer<'_> {
    fn imply(&mut self, sum: Sum, low: Option<i128>, high: i128) {
        self.sync();
        let low = low.unwrap_or_else(|| self.model.tables.bounds(&sum, &self.model.domains).0.min(high));
        sum.vars().for_each(|var| self.read(var));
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
        (self.model.objective, self.model.objective_sum) = (Some(var), objective.clone().plus(-low));
        let limits: Vec<(Sum, i128, i128)> = (self.model.constraints.iter())
            .filter_map(|constraint| match &constraint.kind {
                ConstraintKind::Between { sum, low, high }
                    if constraint.guards.is_empty() && sum.terms.len() >= 8 =>
                {
                    Some((sum.clone(), *low, *high))
                }
                _ => None,
            })
            .take(4)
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
    pub fn add_sum_combinations(&mut self) {
        let is_candidate = |sum: &Sum| {
            let first = sum.terms.first().map(|first| (first.var.size(), first.scale));
            (3..=12).contains(&sum.terms.len())
                && first.is_some_and(|(size, scale)| (3..=12).contains(&size) && scale.abs() == 1)
                && sum
                    .terms
                    .iter()
                    .all(|term| term.table == IDENTITY && Some((term.var.size(), term.scale)) == first)
        };
        let sums: Vec<Sum> = std::mem::take(&mut self.equations).into_iter().filter(is_candidate).collect();
        let mut cliques: FxHashMap<Var, Vec<usize>> = FxHashMap::default();
        for (at, clique) in self.cliques.iter().enumerate().filter(|_| !sums.is_empty()) {
            clique.iter().for_each(|&var| cliques.entry(var).or_default().push(at));
        }
        for sum in sums {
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
    }

    fn choose_set(&mut self, vars: &[Var], sets: &[u64]) {
        if sets.is_empty() || sets.len() > 64 {
            return self.model.impossible |= sets.is_empty();
        }
        let choice =
            self.circuit.small(sets.len() as u32, vars.iter().any(|&var| self.circuit.is_helper(var)));
        for value in 0..vars[0].size() {
            let having =
                choice.among(sets.iter().zip(0..).fold(0, |bits, (set, at)| bits | (set >> value & 1) << at));
            let takers: Vec<Fact> = vars.iter().map(|var| var.is(value)).collect();
            takers.iter().for_each(|&taker| self.clause(&[], &[!taker, having]));
            self.clause(&[!having], &takers);
        }
        for (&set, at) in sets.iter().zip(0..) {
            vars.iter().for_each(|var| self.clause(&[], &[!choice.is(at), var.among(set)]));
        }
    }

    /// Bounds that chase each other round a cycle, as in `x < y and y < x`, would take a step for every
    /// value of a wide range. Eliminating the widest variables (Fourier and Motzkin) settles that at once.
    pub fn add_eliminations(&mut self) {
        const VERY_WIDE: u64 = 100_000;
        const MOST_ROWS: usize = 400;
        let domains = self.model.domains.clone();
        let is_vast = |var: &Var| domains.count(*var) > VERY_WIDE;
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
            for (above, below) in with
                .iter()
                .flat_map(|a| with.iter().map(move |b| (a, b)))
                .filter(|(a, b)| scale(a) > 0 && scale(b) < 0)
            {
                let Ok(mut row) = self.circuit.combine([(above, -scale(below)), (below, scale(above))])
                else {
                    continue;
                };
                let divisor = row.terms.iter().fold(0, |divisor, term| gcd(term.scale, divisor)).max(1);
                row.terms.iter_mut().for_each(|term| term.scale /= divisor);
                row.constant = ceil_div(row.constant, divisor);
                if row.vars().filter(is_vast).count() >= 2 {
                    rows.push(row)
                } else {
                    self.between(&[], &row, None, Some(0))
                }
            }
        }
    }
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
        let taken =
            items.iter().filter(|item| (rate(item) <= at) == (item.1 > 0)).map(|item| item.1).sum::<i128>();
        (if at >= 0.0 { low } else { high }) - limit.constant - taken
    };
    let &(cost, weight) = items.get(items.partition_point(|item| slope(rate(item)) > 0))?;
    (cost != 0).then(|| (cost * weight.signum(), weight.abs()))
}
