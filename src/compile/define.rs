//! Ties the result of a gate to its inputs.

use super::lower::Lowerer;
use crate::circuit::Gate;
use crate::model::{ConstraintKind, Fact, Sum, Var};

impl Lowerer<'_> {
    pub fn define(&mut self, var: Var) {
        let Some((gate, result)) = self.circuit.gate_of(var) else { return };
        let (gate, result) = (gate.clone(), result.clone());
        for digit in result.vars() {
            self.include(digit);
        }
        // A result of two variables is defined once, by the first.
        if result.terms[0].var != var {
            return;
        }
        match gate {
            Gate::Table { x, y, table } => self.post(&[], ConstraintKind::Table { x, y, out: var, table }),
            Gate::Window { wide, first } => {
                self.post(&[], ConstraintKind::Channel { wide, window: var, first })
            }
            Gate::Pick(facts) => {
                for (fact, value) in facts.into_iter().zip(0..) {
                    self.clause(&[], &[!fact, var.is(value)]);
                    self.clause(&[], &[fact, !var.is(value)]);
                }
            }
            Gate::Total(sum) => self.equate(&[], &sum, &result),
            Gate::Product(a, b) => self.post(&[], ConstraintKind::Product([a, b, result])),
            Gate::Quotient(dividend, divisor) => self.define_quotient(&dividend, divisor, result),
            Gate::Maximum(parts) => self.post(&[], ConstraintKind::Maximum { result, parts }),
            Gate::Select(cases) => {
                for (fact, sum) in &cases {
                    if self.must_stop() {
                        return;
                    }
                    self.equate(&[!*fact], sum, &result);
                }
                self.post(&[], ConstraintKind::Hull { result, cases });
            }
            Gate::Group(graph, question) => self.ask_of_groups(graph, question, var),
            Gate::Lookup(..) => self.model.overflowed = true,
            _ if self.usage[var.index()].demanded => {}
            _ => {
                for fact in [var.is(0), var.is(1)] {
                    self.expand(&[!fact], fact);
                }
            }
        }
    }

    /// The circuit's sums are small enough to be subtracted; should one not be, no answer is better than a wrong one.
    pub fn minus(&mut self, a: &Sum, b: &Sum) -> Sum {
        let difference = self.circuit.difference(a, b).unwrap_or_else(|_| {
            self.model.overflowed = true;
            Sum::default()
        });
        self.sync();
        difference
    }

    fn equate(&mut self, guards: &[Fact], a: &Sum, b: &Sum) {
        let difference = self.minus(a, b);
        self.between(guards, &difference, Some(0), Some(0));
    }

    /// `dividend = quotient * divisor + rest`, where `0 <= rest < divisor`.
    fn define_quotient(&mut self, dividend: &Sum, divisor: Sum, quotient: Sum) {
        if let Some((size, Ok(whole))) =
            divisor.known().map(|size| (size, self.circuit.scaled(&quotient, size)))
        {
            let rest = self.minus(dividend, &whole);
            return self.between(&[], &rest, Some(0), Some(size - 1));
        }
        let helper = quotient.vars().any(|var| self.circuit.is_helper(var));
        let (_, largest_divisor) = self.circuit.bounds(&divisor);
        let rest = self.circuit.number(0, largest_divisor - 1, helper);
        let whole = self.minus(dividend, &rest);
        let room = self.minus(&divisor, &rest);
        self.between(&[], &room, Some(1), None);
        self.post(&[], ConstraintKind::Product([quotient, divisor, whole]));
    }
}
