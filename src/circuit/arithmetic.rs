//! Products, quotients, maxima and choices of sums.

use super::sums::MAGNITUDE;
use super::{Circuit, Gate};
use crate::diagnostic::Faulty;
use crate::model::state::Entries;
use crate::model::{Fact, Sum};
use crate::value::number::{floor_div, too_large};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The least and the greatest result at the corners of two ranges.
fn corners(a: (i128, i128), b: (i128, i128), operation: fn(i128, i128) -> i128) -> Faulty<(i128, i128)> {
    let results = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)].map(|(a, b)| operation(a, b));
    let (low, high) =
        (results.into_iter().fold(i128::MAX, i128::min), results.into_iter().fold(i128::MIN, i128::max));
    if low > -MAGNITUDE / 8 && high < MAGNITUDE / 8 { Ok((low, high)) } else { Err(too_large()) }
}

impl Circuit {
    pub fn product(&mut self, a: &Sum, b: &Sum) -> Faulty<Sum> {
        match (a.known(), b.known()) {
            (Some(factor), _) => return self.scaled(b, factor),
            (_, Some(factor)) => return self.scaled(a, factor),
            _ => {}
        }
        let (mut low, high) = corners(self.bounds(a), self.bounds(b), i128::saturating_mul)?;
        if let Some(table) = self.tabulate(&[a, b], |values| Some(values[0] * values[1])) {
            return Ok(table);
        }
        if a == b {
            low = low.max(0);
        }
        let gate = Gate::Product(self.total(a), self.total(b));
        Ok(self.number_gate(gate, (low, high)))
    }

    /// `a // b`, where `b` is always positive.
    pub fn quotient(&mut self, a: &Sum, b: &Sum) -> Faulty<Sum> {
        if b.known() == Some(1) {
            return Ok(a.clone());
        }
        if let Some(table) = self.tabulate(&[a, b], |values| Some(floor_div(values[0], values[1].max(1)))) {
            return Ok(table);
        }
        let divisor = self.bounds(b);
        let range = corners(self.bounds(a), (divisor.0.max(1), divisor.1.max(1)), floor_div)?;
        Ok(self.number_gate(Gate::Quotient(a.clone(), b.clone()), range))
    }

    /// `a % b`, where `b` is always positive.
    pub fn remainder(&mut self, a: &Sum, b: &Sum) -> Faulty<Sum> {
        if let Some(table) = self.tabulate(&[a, b], |values| Some(values[0].rem_euclid(values[1].max(1)))) {
            return Ok(table);
        }
        // Only the remainders of the weights matter, and they are often far smaller.
        let mut a = a.clone();
        if let Some(modulus) = b.known() {
            a.terms.iter_mut().for_each(|term| term.scale %= modulus);
            a.terms.retain(|term| term.scale != 0);
            a.constant %= modulus;
            if let Some(table) = self.tabulate(&[&a], |values| Some(values[0].rem_euclid(modulus))) {
                return Ok(table);
            }
        }
        let quotient = self.quotient(&a, b)?;
        let whole = self.product(&quotient, b)?;
        let rest = self.difference(&a, &whole)?;
        Ok(if rest.known().is_some() {
            rest
        } else {
            self.number_gate(Gate::Total(rest), (0, self.bounds(b).1 - 1))
        })
    }

    /// Keeps a long table for `lookup`, and gives its number.
    pub fn add_column(&mut self, entries: Vec<u32>) -> usize {
        let largest = entries.iter().copied().max().unwrap_or(0);
        self.columns.push((Entries::new(entries), largest));
        self.columns.len() - 1
    }

    pub fn column(&self, column: usize) -> &Arc<Entries> {
        &self.columns[column].0
    }

    pub fn lookup(&mut self, column: usize, position: &Sum) -> Sum {
        self.number_gate(Gate::Lookup(position.clone(), column), (0, self.columns[column].1.into()))
    }

    /// `parts` must not be empty.
    pub fn maximum(&mut self, mut parts: Vec<Sum>) -> Sum {
        let ranges: Vec<_> = parts.iter().map(|part| self.bounds(part)).collect();
        let best = (0..parts.len()).max_by_key(|&at| ranges[at]).unwrap_or(0);
        let (low, high) = (ranges[best].0, ranges.iter().map(|range| range.1).fold(i128::MIN, i128::max));
        let mut positions = 0..;
        parts.retain(|_| positions.next().is_some_and(|at| at == best || ranges[at].1 > low));
        if parts.len() == 1 {
            return parts.swap_remove(0);
        }
        let table = self.tabulate(&parts.iter().collect::<Vec<_>>(), |values| values.iter().copied().max());
        table.unwrap_or_else(|| self.number_gate(Gate::Maximum(parts), (low, high)))
    }

    pub fn absolute(&mut self, sum: &Sum) -> Sum {
        match self.bounds(sum) {
            (0.., _) => sum.clone(),
            (_, ..=0) => sum.clone().negated(),
            (low, high) => self.tabulate(&[sum], |values| Some(values[0].abs())).unwrap_or_else(|| {
                let sum = self.total(sum);
                self.number_gate(Gate::Maximum(vec![sum.clone().negated(), sum]), (0, high.max(-low)))
            }),
        }
    }

    /// The sum beside the one fact that holds.
    pub fn select(&mut self, mut cases: Vec<(Fact, Sum)>) -> Faulty<Sum> {
        cases.retain(|case| case.0 != Fact::FALSE);
        if cases.iter().all(|case| case.1 == cases[0].1) {
            return Ok(cases.pop().map(|case| case.1).unwrap_or_default());
        }
        if let Some(known) =
            cases.iter().map(|(fact, sum)| Some((*fact, sum.known()?))).collect::<Option<Vec<_>>>()
            && let Some(picked) = self.pick(&known)?
        {
            return Ok(picked);
        }
        if let [(fact, then), (_, otherwise)] = &cases[..] {
            let (flag, step) = (self.indicator(*fact), self.difference(then, otherwise)?);
            if let Some(step) = step.known() {
                return self.combine([(otherwise, 1), (&flag, step)]);
            }
            if let Some(table) =
                self.tabulate(&[&flag, then, otherwise], |values| Some(values[2 - values[0] as usize]))
            {
                return Ok(table);
            }
        }
        let ranges = cases.iter().map(|case| self.bounds(&case.1));
        let range =
            ranges.fold((i128::MAX, i128::MIN), |(low, high), range| (low.min(range.0), high.max(range.1)));
        Ok(self.number_gate(Gate::Select(cases), range))
    }

    /// A choice among few known numbers is a table on one variable.
    fn pick(&mut self, cases: &[(Fact, i128)]) -> Faulty<Option<Sum>> {
        let var = cases[0].0.var();
        if !var.is_wide() && cases.iter().all(|case| case.0.var() == var) {
            let weight =
                |value| cases.iter().find(|case| case.0.bits() >> value & 1 == 1).unwrap_or(&cases[0]).1;
            return Ok(Some(self.weighted(var, &(0..var.size()).map(weight).collect::<Vec<_>>())));
        }
        let mut by_weight: BTreeMap<i128, Vec<Fact>> = BTreeMap::new();
        cases.iter().for_each(|&(fact, weight)| by_weight.entry(weight).or_default().push(fact));
        let weights: Vec<i128> = by_weight.keys().copied().collect();
        if weights.len() > 64 {
            return Ok(None);
        }
        let facts: Vec<Fact> = by_weight.into_values().map(|facts| self.any(facts)).collect();
        if let [low, high] = weights[..] {
            let flag = self.indicator(facts[1]);
            return Ok(Some(self.scaled(&flag, high - low)?.plus(low)));
        }
        let var = self.small_gate(Gate::Pick(facts), weights.len() as u32);
        Ok(Some(self.weighted(var, &weights)))
    }
}
