//! Turns facts and sums of the circuit into tests on a packed state.

use crate::circuit::{Circuit, Gate};
use crate::model::state::{Check, Field, Number, Test, Total};
use crate::model::{Fact, IDENTITY, Sum, Var, Words};
use rustc_hash::FxHashMap;

/// Each method gives `None` for what has no such form, or would grow too large as a tree.
pub struct Translator<'a> {
    pub circuit: &'a Circuit,
    pub fields: &'a FxHashMap<Var, Field>,
    pub fuel: usize,
}

fn constant(number: i64) -> Number {
    Number::Sum(Box::new(Total { constant: number, ..Total::default() }))
}

fn plus(number: Number, constant: i64) -> Number {
    Number::Sum(Box::new(Total { constant, counts: Vec::new(), terms: vec![(number, Vec::new(), 1)] }))
}

impl Translator<'_> {
    pub fn test(&mut self, fact: Fact) -> Option<Test> {
        let mut test = Test::default();
        self.add(fact, &mut test)?;
        Some(test)
    }

    fn add(&mut self, fact: Fact, test: &mut Test) -> Option<()> {
        self.fuel = self.fuel.checked_sub(1)?;
        let (var, positive) = (fact.var(), fact.bits() == 2);
        let check = match (self.circuit.gate_of(var).map(|gate| gate.0), fact.single()) {
            _ if fact == Fact::TRUE => return Some(()),
            _ if fact == Fact::FALSE => (Check::All(Test::default()), false),
            _ if var.is_wide() && var == var.owner() => {
                (Check::AtMostZero(plus(self.value(var)?, 1 - fact.bound())), false)
            }
            _ if var.is_wide() => (Check::AtMostZero(plus(self.value(var.owner())?, fact.bound())), true),
            (None, Some(value)) => return self.add_value(var, value.into(), test),
            (Some(&Gate::Page { wide, first }), Some(value))
                if value + 1 < var.size() && self.fields.contains_key(&wide) =>
            {
                return self.add_value(wide, first as u64 + u64::from(value), test);
            }
            (Some(Gate::And(parts)), _) if positive => {
                return parts.iter().try_for_each(|&part| self.add(part, test));
            }
            (Some(Gate::And(_)), _) => (Check::All(self.test(!fact)?), false),
            (Some(Gate::AtMostZero(sum)), _) => (Check::AtMostZero(self.number(sum)?), positive),
            (Some(Gate::Zero(sum)), _) => (Check::Zero(self.number(sum)?), positive),
            (Some(&Gate::Same(x, y)), _) => {
                let terms = vec![(self.value(x)?, Vec::new(), 1), (self.value(y)?, Vec::new(), -1)];
                (Check::Zero(Number::Sum(Box::new(Total { terms, ..Total::default() }))), positive)
            }
            (Some(Gate::Relation { x, y, rows }), _) => {
                (Check::Relation(self.value(*x)?, self.value(*y)?, rows.clone()), positive)
            }
            (Some(Gate::Distinct { values, .. }), _) => {
                let mut each = Test::default();
                for facts in values.iter() {
                    let terms = facts
                        .iter()
                        .map(|&fact| Some((Number::Truth(Box::new(self.test(fact)?)), Vec::new(), 1)))
                        .collect::<Option<_>>()?;
                    each.others.push((
                        Check::AtMostZero(Number::Sum(Box::new(Total {
                            constant: -1,
                            counts: Vec::new(),
                            terms,
                        }))),
                        true,
                    ));
                }
                (Check::All(each), positive)
            }
            (Some(Gate::Apart(_) | Gate::Runs { .. } | Gate::Graph(_)), _) => return None,
            _ => (Check::Among(self.value(var)?, fact.bits()), true),
        };
        test.others.push(check);
        Some(())
    }

    fn add_value(&mut self, var: Var, value: u64, test: &mut Test) -> Option<()> {
        let field = *self.fields.get(&var)?;
        match test.demands(field) {
            Some(other) if other != value => return self.add(Fact::FALSE, test),
            _ => field.is(value).join(&mut test.bits),
        }
        Some(())
    }

    pub fn number(&mut self, sum: &Sum) -> Option<Number> {
        let bounds = |term| self.circuit.tables.term_bounds(term, &self.circuit.domains);
        let magnitude =
            sum.terms.iter().map(bounds).map(|(low, high)| low.abs().max(high.abs())).sum::<i128>()
                + sum.constant.abs();
        let mut total = Total {
            constant: i64::try_from(sum.constant).ok().filter(|_| magnitude < 1 << 61)?,
            ..Total::default()
        };
        for term in &sum.terms {
            let scale = term.scale as i64;
            match self.fields.get(&term.var).filter(|field| field.size == 2 && term.table == IDENTITY) {
                Some(field) => {
                    match total.counts.iter_mut().find(|count| (count.0.word, count.1) == (field.word, scale))
                    {
                        Some(count) => count.0.mask |= field.is(1).mask,
                        None => total.counts.push((field.is(1), scale)),
                    }
                }
                None => {
                    let values = 0..if term.table == IDENTITY { 0 } else { term.var.size().into() };
                    total.terms.push((
                        self.value(term.var)?,
                        values.map(|value| self.circuit.tables.weight(term, value) as i64).collect(),
                        scale,
                    ));
                }
            }
        }
        Some(Number::Sum(Box::new(total)))
    }

    fn value(&mut self, var: Var) -> Option<Number> {
        self.fuel = self.fuel.checked_sub(1)?;
        let Some((gate, result)) = self.circuit.gate_of(var) else {
            return self.fields.get(&var).copied().map(Number::Field);
        };
        let offset = i64::try_from(result.constant)
            .ok()
            .filter(|offset| offset.abs() < 1 << 61 && result.terms.len() == 1)?;
        let number = match gate {
            Gate::Table { x, y, table } => {
                Number::Table(Box::new([self.value(*x)?, self.value(*y)?]), y.size().into(), table.clone())
            }
            Gate::Pick(facts) => Number::Select(
                facts
                    .iter()
                    .zip(0..)
                    .map(|(&fact, at)| Some((self.test(fact)?, constant(at))))
                    .collect::<Option<_>>()?,
            ),
            &Gate::Page { wide, first } => {
                let elsewhere = self.circuit.domains.high(var);
                let outside = [wide.at_most(first - 1), wide.at_least(first + elsewhere)]
                    .map(|fact| Some((self.test(fact)?, constant(elsewhere))));
                Number::Select(
                    outside
                        .into_iter()
                        .chain([Some((Test::default(), plus(self.value(wide)?, -first)))])
                        .collect::<Option<_>>()?,
                )
            }
            Gate::Total(sum) => self.number(sum)?,
            Gate::Product(a, b) => Number::Product(Box::new([self.number(a)?, self.number(b)?])),
            Gate::Quotient(a, b) => Number::Quotient(Box::new([self.number(a)?, self.number(b)?])),
            Gate::Maximum(parts) => {
                Number::Maximum(parts.iter().map(|part| self.number(part)).collect::<Option<_>>()?)
            }
            Gate::Select(cases) => Number::Select(
                cases
                    .iter()
                    .map(|(fact, sum)| self.test(*fact).zip(self.number(sum)))
                    .collect::<Option<_>>()?,
            ),
            _ => Number::Truth(Box::new(self.test(var.is(1))?)),
        };
        Some(if offset == 0 { number } else { plus(number, -offset) })
    }
}
