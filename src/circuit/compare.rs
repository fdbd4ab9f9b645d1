//! Comparisons of sums with zero, each in the simplest form that its variables allow.

use super::{Circuit, Gate, MOST_WINDOWED};
use crate::model::{DomainView, Fact, IDENTITY, Sum, Var};
use crate::value::number::{ceil_div, floor_div, gcd};

impl Circuit {
    pub fn at_most_zero(&mut self, sum: Sum) -> Fact {
        match self.bounds(&sum) {
            (_, ..=0) => return Fact::TRUE,
            (1.., _) => return Fact::FALSE,
            _ => {}
        }
        if let Some(fact) =
            self.bound_on_maximum(&sum).or_else(|| self.on_few_values(&sum, |value| value <= 0))
        {
            return fact;
        }
        let divisor = common_divisor(&sum);
        let sum = divided(&sum, divisor, ceil_div(sum.constant, divisor));
        match sum.terms[..] {
            [term] if term.scale > 0 => term.var.at_most(-sum.constant as i64),
            [term] => term.var.at_least(sum.constant as i64),
            _ if sum.terms[0].scale < 0 => !self.test(Gate::AtMostZero(sum.negated().plus(1))),
            _ => self.test(Gate::AtMostZero(sum)),
        }
    }

    pub fn is_zero(&mut self, sum: Sum) -> Fact {
        let (low, high) = self.bounds(&sum);
        if low > 0 || high < 0 || low == high {
            return Fact::of(low == 0 && high == 0);
        }
        if let [x, y] = sum.terms[..]
            && (sum.constant, x.scale, x.table, x.var.size()) == (0, -y.scale, y.table, y.var.size())
            && x.table == IDENTITY
            && self.domains.high(x.var) == self.domains.high(y.var)
        {
            return self.same(x.var, y.var);
        }
        if let Some(fact) = self.on_few_values(&sum, |value| value == 0) {
            return fact;
        }
        let divisor = common_divisor(&sum) * sum.terms[0].scale.signum();
        if sum.constant % divisor != 0 {
            return Fact::FALSE;
        }
        let sum = divided(&sum, divisor, sum.constant / divisor);
        let value = -sum.constant as i64;
        match sum.terms[..] {
            [term] if i128::from(self.domains.high(term.var)) < MOST_WINDOWED => {
                self.has_value(term.var, value)
            }
            [term] => self.and(term.var.at_least(value), term.var.at_most(value)),
            _ => self.test(Gate::Zero(sum)),
        }
    }

    /// That two variables with the same range have the same value.
    pub fn same(&mut self, x: Var, y: Var) -> Fact {
        if x == y { Fact::TRUE } else { self.test(Gate::Same(x.min(y), x.max(y))) }
    }

    pub fn between(&mut self, sum: &Sum, low: i128, high: i128) -> Fact {
        let (above, below) = (sum.clone().negated().plus(low), sum.clone().plus(-high));
        let (above, below) = (self.at_most_zero(above), self.at_most_zero(below));
        self.and(above, below)
    }

    /// A sum of one or two small variables is tested value by value.
    fn on_few_values(&mut self, sum: &Sum, test: fn(i128) -> bool) -> Option<Fact> {
        let weights = |term: &crate::model::Term| {
            (0..term.var.size().into())
                .map(|value| self.tables.weight(term, value))
                .collect::<smallvec::SmallVec<[i128; 16]>>()
        };
        match &sum.terms[..] {
            [x] if !x.var.is_wide() => {
                let bits = weights(x)
                    .iter()
                    .zip(0..)
                    .fold(0, |bits, (weight, at)| bits | u64::from(test(sum.constant + weight)) << at);
                Some(x.var.among(bits).normal())
            }
            [x, y] if !x.var.is_wide() && !y.var.is_wide() => {
                let (first, second) = (weights(x), weights(y));
                Some(self.relation(x.var, y.var, |u, v| {
                    test(sum.constant + first[u as usize] + second[v as usize])
                }))
            }
            _ => None,
        }
    }

    /// `max(parts) <= k` bounds every part, and needs no variable for the maximum.
    fn bound_on_maximum(&mut self, sum: &Sum) -> Option<Fact> {
        let [term] = sum.terms[..] else { return None };
        let (Gate::Maximum(parts), result) = self.gate_of(term.var)? else { return None };
        if term.table != IDENTITY
            || result.terms.len() != 1
            || parts.iter().any(|part| self.reads_maximum(part))
        {
            return None;
        }
        let limit = match term.scale {
            1.. => floor_div(-sum.constant, term.scale),
            _ => ceil_div(sum.constant, -term.scale) - 1,
        } + result.constant;
        let each: Vec<Fact> =
            parts.clone().into_iter().map(|part| self.at_most_zero(part.plus(-limit))).collect();
        let all = self.all(each);
        Some(if term.scale > 0 { all } else { !all })
    }

    pub fn reads_maximum(&self, sum: &Sum) -> bool {
        matches!(sum.terms[..], [term] if matches!(self.gate_of(term.var), Some((Gate::Maximum(_), _))))
    }
}

fn common_divisor(sum: &Sum) -> i128 {
    sum.terms.iter().fold(0, |divisor, term| gcd(term.scale, divisor))
}

fn divided(sum: &Sum, divisor: i128, constant: i128) -> Sum {
    let mut divided = Sum { constant, ..sum.clone() };
    if divisor != 1 {
        for term in &mut divided.terms {
            term.scale /= divisor;
        }
    }
    divided
}
