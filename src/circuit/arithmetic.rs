//! Products, quotients, maxima and choices of sums.

use super::sums::MAGNITUDE;
use super::{Circuit, Gate, LongTable};
use crate::diagnostic::Faulty;
use crate::model::state::Entries;
use crate::model::{Fact, Sum};
use crate::value::number::{floor_div, too_large};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The least and the greatest result at the corners of two ranges.
fn corners(
    (a_low, a_high): (i128, i128),
    (b_low, b_high): (i128, i128),
    operation: fn(i128, i128) -> i128,
) -> Faulty<(i128, i128)> {
    let results =
        [(a_low, b_low), (a_low, b_high), (a_high, b_low), (a_high, b_high)].map(|(a, b)| operation(a, b));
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
        let (least, most) = self.bounds(b);
        let range = corners(self.bounds(a), (least.max(1), most.max(1)), floor_div)?;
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
            for term in &mut a.terms {
                term.scale %= modulus;
            }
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
            let (_, most) = self.bounds(b);
            self.number_gate(Gate::Total(rest), (0, most - 1))
        })
    }

    /// Keeps a long table for `lookup`, and gives its number.
    pub fn add_column(&mut self, entries: Vec<u32>) -> usize {
        let largest = entries.iter().copied().max().unwrap_or(0);
        self.columns.push(LongTable { entries: Entries::new(entries), largest });
        self.columns.len() - 1
    }

    pub fn column(&self, column: usize) -> &Arc<Entries> {
        &self.columns[column].entries
    }

    pub fn lookup(&mut self, column: usize, position: &Sum) -> Sum {
        self.number_gate(Gate::Lookup(position.clone(), column), (0, self.columns[column].largest.into()))
    }

    /// `parts` must not be empty.
    pub fn maximum(&mut self, mut parts: Vec<Sum>) -> Sum {
        debug_assert!(!parts.is_empty());
        let ranges: Vec<_> = parts.iter().map(|part| self.bounds(part)).collect();
        let best = (0..parts.len()).max_by_key(|&at| ranges[at]).unwrap_or(0);
        let (low, _) = ranges[best];
        let highs: Vec<i128> = ranges.iter().map(|&(_, high)| high).collect();
        let high = highs.iter().copied().fold(i128::MIN, i128::max);
        // A part that can never pass the best lower bound is left out.
        let mut positions = 0..;
        parts.retain(|_| positions.next().is_some_and(|at| at == best || highs[at] > low));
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
        cases.retain(|(fact, _)| *fact != Fact::FALSE);
        if cases.windows(2).all(|pair| matches!(pair, [(_, a), (_, b)] if a == b)) {
            return Ok(cases.pop().map(|(_, sum)| sum).unwrap_or_default());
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
        let ranges = cases.iter().map(|(_, sum)| self.bounds(sum));
        let range = ranges
            .fold((i128::MAX, i128::MIN), |(least, most), (low, high)| (least.min(low), most.max(high)));
        Ok(self.number_gate(Gate::Select(cases), range))
    }

    /// A choice among few known numbers is a table on one variable.
    fn pick(&mut self, cases: &[(Fact, i128)]) -> Faulty<Option<Sum>> {
        let (first_fact, first_weight) = cases[0];
        let var = first_fact.var();
        if !var.is_wide() && cases.iter().all(|(fact, _)| fact.var() == var) {
            let weight = |value| {
                cases
                    .iter()
                    .find(|(fact, _)| fact.bits() >> value & 1 == 1)
                    .map_or(first_weight, |&(_, weight)| weight)
            };
            return Ok(Some(self.weighted(var, &(0..var.size()).map(weight).collect::<Vec<_>>())));
        }
        let mut by_weight: BTreeMap<i128, Vec<Fact>> = BTreeMap::new();
        for &(fact, weight) in cases {
            by_weight.entry(weight).or_default().push(fact);
        }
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
