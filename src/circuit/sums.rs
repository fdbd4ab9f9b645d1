//! Building sums, and listing the values that one can take.

use super::{Circuit, Gate, MOST_WINDOWED, WINDOW};
use crate::diagnostic::Faulty;
use crate::model::{DomainView, Fact, IDENTITY, Sum, Term, Var};
use crate::value::number::too_large;
use smallvec::SmallVec;
use std::sync::Arc;

/// The parts of any sum add up to less than this, so that the engine's `i128` never overflows.
pub(super) const MAGNITUDE: i128 = 1 << 118;

impl Circuit {
    pub fn bounds(&self, sum: &Sum) -> (i128, i128) {
        self.tables.bounds(sum, &self.domains)
    }

    /// The number that has one weight for each value of a small variable.
    pub fn weighted(&mut self, var: Var, weights: &[i128]) -> Sum {
        let (first, step) = (weights[0], weights.get(1).map_or(0, |second| second - weights[0]));
        if weights.windows(2).all(|pair| pair[1] - pair[0] == step) {
            let terms = [Term { var, table: IDENTITY, scale: step }].into_iter().filter(|_| step != 0);
            return Sum { terms: terms.collect(), constant: first };
        }
        let table = self.table_ids.get(weights).copied().unwrap_or_else(|| {
            let shared: Arc<[i128]> = weights.into();
            self.size += weights.len();
            self.magnitudes.push(weights.iter().map(|weight| weight.abs()).max().unwrap_or(0));
            let table = self.tables.add(shared.clone());
            *self.table_ids.entry(shared).or_insert(table)
        });
        Sum::of(var, table, 0)
    }

    /// 1 where the fact holds, and 0 elsewhere.
    pub fn indicator(&mut self, fact: Fact) -> Sum {
        if let Some(truth) = fact.constant() {
            return Sum::constant(truth.into());
        }
        let fact = self.narrow(fact);
        let weights: SmallVec<[i128; 16]> =
            (0..fact.var().size()).map(|value| (fact.bits() >> value & 1).into()).collect();
        self.weighted(fact.var(), &weights)
    }

    /// The total of some sums, each times a factor.
    pub fn combine<'a>(&mut self, parts: impl IntoIterator<Item = (&'a Sum, i128)>) -> Faulty<Sum> {
        let (mut total, mut magnitude) = (Sum::default(), 0);
        let mut scaled = |number: i128, factor: i128, reach: i128| {
            let product = number.checked_mul(factor)?;
            magnitude = product
                .checked_mul(reach)?
                .checked_abs()?
                .checked_add(magnitude)
                .filter(|&all| all < MAGNITUDE)?;
            Some(product)
        };
        for (part, factor) in parts.into_iter().filter(|&(_, factor)| factor != 0) {
            total.constant += scaled(part.constant, factor, 1).ok_or_else(too_large)?;
            for term in &part.terms {
                let reach = if term.table == IDENTITY {
                    self.domains.high(term.var).into()
                } else {
                    self.magnitudes[term.table as usize]
                };
                total
                    .terms
                    .push(Term { scale: scaled(term.scale, factor, reach).ok_or_else(too_large)?, ..*term });
            }
        }
        self.grow(total.terms.len() / 8)?;
        if !total.terms.is_sorted_by(|a, b| a.var < b.var) {
            let mut terms = std::mem::take(&mut total.terms);
            terms.sort_by_key(|term| term.var);
            for alike in terms.chunk_by(|a, b| a.var == b.var) {
                self.push_merged(alike, &mut total);
            }
        }
        Ok(total)
    }

    fn push_merged(&mut self, alike: &[Term], total: &mut Sum) {
        let first = alike[0];
        if alike.iter().all(|term| term.table == first.table) {
            let scale = alike.iter().map(|term| term.scale).sum();
            return total.terms.extend((scale != 0).then_some(Term { scale, ..first }));
        }
        let weight = |value| alike.iter().map(|term| self.tables.weight(term, value)).sum();
        let weights: Vec<i128> = (0..first.var.size().into()).map(weight).collect();
        let merged = self.weighted(first.var, &weights);
        total.constant += merged.constant;
        total.terms.extend(merged.terms);
    }

    pub fn difference(&mut self, a: &Sum, b: &Sum) -> Faulty<Sum> {
        self.combine([(a, 1), (b, -1)])
    }

    pub fn scaled(&mut self, sum: &Sum, factor: i128) -> Faulty<Sum> {
        if factor == 1 { Ok(sum.clone()) } else { self.combine([(sum, factor)]) }
    }

    /// The same number as one variable, where its range allows.
    pub fn total(&mut self, sum: &Sum) -> Sum {
        if sum.terms.len() <= 1 {
            return sum.clone();
        }
        let bare = Sum { constant: 0, ..sum.clone() };
        self.number_gate(Gate::Total(bare.clone()), self.bounds(&bare)).plus(sum.constant)
    }

    /// The same number as the one variable that `total` has made for it or for its opposite, if there is one.
    pub fn known_total(&self, sum: &Sum) -> Option<Sum> {
        let bare = Sum { constant: 0, ..sum.clone() };
        let opposite = || Some(self.gates.get(&Gate::Total(bare.clone().negated()))?.clone().negated());
        let total = self.gates.get(&Gate::Total(bare.clone())).cloned().or_else(opposite)?;
        (total.terms.len() == 1).then(|| total.plus(sum.constant))
    }

    /// That a variable of either sort has one particular value.
    pub fn has_value(&mut self, var: Var, value: i64) -> Fact {
        if !var.is_wide() {
            return var.is(value as u32).normal();
        }
        let first = value / WINDOW * WINDOW;
        let size = (self.domains.high(var) + 1 - first).min(WINDOW) as u32 + 1;
        self.small_gate(Gate::Window { wide: var, first }, size).is((value - first) as u32)
    }

    /// Each value that a sum can take, in rising order, with the fact that it does; `None` for more than `most`.
    pub fn values(&mut self, sum: &Sum, most: i128) -> Option<Vec<(Fact, i128)>> {
        let term = match sum.terms[..] {
            [] => return Some(vec![(Fact::TRUE, sum.constant)]),
            [term] => term,
            _ => {
                let (low, high) = self.bounds(sum);
                let sparse =
                    if high - low < 64 { None } else { self.tabulate(&[sum], |values| Some(values[0])) };
                let single = sparse.or_else(|| (high - low < most).then(|| self.total(sum)))?;
                return self.values(&single, most);
            }
        };
        let high = self.domains.high(term.var);
        if term.var.is_wide() && i128::from(high) >= most {
            return None;
        }
        let case = |value| (self.has_value(term.var, value), sum.constant + self.tables.weight(&term, value));
        let mut cases: Vec<(Fact, i128)> = (0..=high).map(case).collect();
        cases.sort_by_key(|&(_, value)| value);
        cases.dedup_by(|(later_fact, later), (fact, value)| {
            if later == value {
                *fact = fact.or(*later_fact).normal();
            }
            later == value
        });
        Some(cases)
    }

    /// Whether `values` is cheap for this sum.
    pub fn is_listable(&self, sum: &Sum) -> bool {
        let (low, high) = self.bounds(sum);
        match sum.terms[..] {
            [term] => i128::from(self.domains.high(term.var)) < MOST_WINDOWED,
            _ => high - low < 64,
        }
    }

    /// Any function of sums that together read at most two small variables, if it has few values.
    pub fn tabulate(&mut self, sums: &[&Sum], function: impl Fn(&[i128]) -> Option<i128>) -> Option<Sum> {
        let mut vars: SmallVec<[Var; 4]> = sums.iter().flat_map(|sum| sum.vars().take(3)).collect();
        vars.sort_unstable();
        vars.dedup();
        if vars.len() > 2 || vars.iter().any(|var| var.is_wide()) {
            return None;
        }
        let (x, y) = (*vars.first()?, *vars.last()?);
        let columns = if x == y { 1 } else { y.size() };
        let result = |at: u32| {
            let value_of = |var| i64::from(if var == x { at / columns } else { at % columns });
            let inputs: SmallVec<[i128; 4]> =
                sums.iter().map(|sum| self.tables.value(sum, value_of)).collect();
            function(&inputs).filter(|result| result.unsigned_abs() < MAGNITUDE as u128 / 2)
        };
        let results: Vec<i128> = (0..x.size() * columns).map(result).collect::<Option<_>>()?;
        if x == y {
            return Some(self.weighted(x, &results));
        }
        let mut weights = results.clone();
        weights.sort_unstable();
        weights.dedup();
        match weights.len() {
            1 => Some(Sum::constant(weights[0])),
            count @ ..=64 => {
                self.size += results.len() / 8;
                let table = results
                    .iter()
                    .map(|result| weights.partition_point(|weight| weight < result) as u8)
                    .collect();
                let out = self.small_gate(Gate::Table { x, y, table }, count as u32);
                Some(self.weighted(out, &weights))
            }
            _ => None,
        }
    }
}
