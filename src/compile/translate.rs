//! Turns facts and sums of the circuit into tests on a packed state.

use crate::circuit::{Circuit, Gate};
use crate::model::state::{Check, Cut, Field, Number, Piece, Test, Total};
use crate::model::{DomainView, Fact, IDENTITY, Sum, Var};
use rustc_hash::FxHashMap;

/// Each method gives `None` for what has no such form, or would grow too large as a tree.
pub struct Translator<'a> {
    pub circuit: &'a Circuit,
    pub fields: &'a FxHashMap<Var, Field>,
    pub fuel: usize,
}

fn as_piece(number: &Number) -> Option<Piece> {
    match *number {
        Number::Field(field) => Some(Piece { field, cut: Cut::Whole, scale: 1, offset: 0 }),
        Number::Piece(piece) => Some(piece),
        _ => None,
    }
}

/// The total as one piece of one field, if it is that.
fn joined_pieces(total: &Total) -> Option<Piece> {
    let scaled = |(number, table, scale): &(Number, Vec<i64>, i64)| {
        let piece = as_piece(number).filter(|_| table.is_empty() && total.counts.is_empty())?;
        Some(Piece {
            scale: piece.scale.checked_mul(*scale)?,
            offset: piece.offset.checked_mul(*scale)?,
            ..piece
        })
    };
    let piece = match &total.terms[..] {
        [only] => scaled(only)?,
        [first, second] => {
            let (whole, rows) = (scaled(first)?, scaled(second)?);
            let Cut::Quotient(width) = rows.cut else { return None };
            let cancels = whole.scale.checked_mul(width.into()) == Some(-rows.scale);
            (whole.cut == Cut::Whole && whole.field == rows.field && cancels).then_some(Piece {
                cut: Cut::Remainder(width),
                offset: whole.offset + rows.offset,
                ..whole
            })?
        }
        _ => return None,
    };
    Some(Piece { offset: piece.offset + total.constant, ..piece })
}

fn plus(number: Number, constant: i64) -> Number {
    match number {
        _ if constant == 0 => number,
        _ if let Some(piece) = as_piece(&number) => {
            Number::Piece(Piece { offset: piece.offset + constant, ..piece })
        }
        Number::Sum(total) => Number::Sum(Box::new(Total { constant: total.constant + constant, ..*total })),
        _ => Number::Sum(Box::new(Total {
            constant,
            counts: Vec::new(),
            terms: vec![(number, Vec::new(), 1)],
        })),
    }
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
            (Some(&Gate::Window { wide, first }), Some(value))
                if value + 1 < var.size() && self.fields.contains_key(&wide) =>
            {
                return self.add_value(wide, first as u64 + u64::from(value), test);
            }
            (Some(&Gate::Window { wide, first }), _)
                if let Some((value, truth)) =
                    [(fact, true), (!fact, false)].into_iter().find_map(|(fact, truth)| {
                        Some((fact.single().filter(|value| value + 1 < var.size())?, truth))
                    }) =>
            {
                (Check::Zero(plus(self.value(wide)?, -first - i64::from(value))), truth)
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
        // The circuit does not know the range of a remainder that was left as a sum.
        let is_certain = match &check {
            (Check::AtMostZero(Number::Piece(piece)), true) => piece.bounds().1 <= 0,
            (Check::AtMostZero(Number::Piece(piece)), false) => piece.bounds().0 > 0,
            _ => false,
        };
        test.others.extend((!is_certain).then_some(check));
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
        let mut total = self.total(sum)?;
        Some(match total.terms[..] {
            [] if total.counts.is_empty() => Number::Constant(total.constant),
            [(_, ref table, 1)] if total.counts.is_empty() && table.is_empty() => {
                plus(total.terms.pop()?.0, total.constant)
            }
            _ => joined_pieces(&total).map_or_else(|| Number::Sum(Box::new(total)), Number::Piece),
        })
    }

    pub fn total(&mut self, sum: &Sum) -> Option<Total> {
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
        Some(total)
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
                    .map(|(&fact, at)| Some((self.test(fact)?, Number::Constant(at))))
                    .collect::<Option<_>>()?,
            ),
            &Gate::Window { wide, first } => {
                let elsewhere = self.circuit.domains.high(var);
                let outside = [wide.at_most(first - 1), wide.at_least(first + elsewhere)]
                    .map(|fact| Some((self.test(fact)?, Number::Constant(elsewhere))));
                Number::Select(
                    outside
                        .into_iter()
                        .chain([Some((Test::default(), plus(self.value(wide)?, -first)))])
                        .collect::<Option<_>>()?,
                )
            }
            Gate::Lookup(at, column) => {
                Number::Lookup(Box::new(self.number(at)?), self.circuit.column(*column).clone())
            }
            Gate::Total(sum) => self.number(sum)?,
            Gate::Product(a, b) => Number::Product(Box::new([self.number(a)?, self.number(b)?])),
            Gate::Quotient(a, b) => match [self.number(a)?, self.number(b)?] {
                [Number::Field(field), Number::Constant(divisor @ 1..0xffff_ffff)]
                    if field.size <= 1 << 32 =>
                {
                    Number::Piece(Piece { field, cut: Cut::Quotient(divisor as u32), scale: 1, offset: 0 })
                }
                pair => Number::Quotient(Box::new(pair)),
            },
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
        Some(plus(number, -offset))
    }
}
