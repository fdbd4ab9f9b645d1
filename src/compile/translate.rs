//! Turns facts and sums of the circuit into tests on a packed state.

use crate::circuit::{Circuit, Gate};
use crate::model::state::{
    Branch, CLAMP, Check, Cut, Field, Monomial, Number, Scaled, StateAddend, Test, Total,
};
use crate::model::{DomainView, Fact, IDENTITY, Sum, Var};
use rustc_hash::FxHashMap;

/// No sum that is translated as it stands comes near the end of `i64`.
const MOST_MAGNITUDE: i128 = CLAMP as i128;

/// The terms of a wider sum, with its products multiplied out.
const MOST_MONOMIALS: usize = 64;

/// Each method gives `None` for what has no such form, or would grow too large as a tree.
pub struct Translator<'a> {
    pub circuit: &'a Circuit,
    pub fields: &'a FxHashMap<Var, Field>,
    /// How many more nodes it may make.
    pub fuel: usize,
    /// How many more gates it may go down through, which also bounds the depth of what it makes.
    pub levels: usize,
}

/// The most stack that translating one gate takes, in an unoptimised build.
pub const STACK_PER_LEVEL: usize = 6 << 10;

/// The total as one scaled field, if it is that. A remainder comes as `x - width * (x // width)`.
fn as_one_field(total: &Total) -> Option<Scaled> {
    let scaled = |addend: &StateAddend| {
        let inner =
            addend.number.as_scaled().filter(|_| addend.weights.is_empty() && total.counts.is_empty())?;
        Some(Scaled {
            scale: inner.scale.checked_mul(addend.scale)?,
            offset: inner.offset.checked_mul(addend.scale)?,
            ..inner
        })
    };
    let joined = match &total.addends[..] {
        [only] => scaled(only)?,
        [first, second] => {
            let (whole, rows) = (scaled(first)?, scaled(second)?);
            let Cut::Quotient(width) = rows.cut else { return None };
            let cancels = whole.scale.checked_mul(width.into()) == Some(-rows.scale);
            (whole.cut == Cut::Whole && whole.field == rows.field && cancels).then_some(Scaled {
                cut: Cut::Remainder(width),
                offset: whole.offset + rows.offset,
                ..whole
            })?
        }
        _ => return None,
    };
    Some(Scaled { offset: joined.offset + total.constant, ..joined })
}

fn plus(number: Number, constant: i64) -> Number {
    match number {
        _ if constant == 0 => number,
        _ if let Some(scaled) = number.as_scaled() => {
            Number::Scaled(Scaled { offset: scaled.offset + constant, ..scaled })
        }
        Number::Sum(total) => Total { constant: total.constant + constant, ..*total }.into(),
        _ => Total { constant, counts: Vec::new(), addends: vec![StateAddend::scaled(number, 1)] }.into(),
    }
}

impl Translator<'_> {
    pub fn test(&mut self, fact: Fact) -> Option<Test> {
        let mut test = Test::default();
        self.add(fact, &mut test)?;
        Some(test)
    }

    /// Makes one more node, a level further down.
    fn descend<T>(&mut self, make: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.fuel = self.fuel.checked_sub(1)?;
        self.levels = self.levels.checked_sub(1)?;
        let made = make(self);
        self.levels += 1;
        made
    }

    fn add(&mut self, fact: Fact, test: &mut Test) -> Option<()> {
        self.descend(|translator| translator.add_here(fact, test))
    }

    fn add_here(&mut self, fact: Fact, test: &mut Test) -> Option<()> {
        let var = fact.var();
        let positive = fact.bits() == 2;
        let (check, wanted) = match (self.circuit.gate_of(var).map(|(gate, _)| gate), fact.single()) {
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
            (Some(Gate::AtMostZero(sum)), _) => (Check::AtMostZero(self.clamped(sum)?), positive),
            (Some(Gate::Zero(sum)), _) => (Check::Zero(self.clamped(sum)?), positive),
            (Some(&Gate::Same(x, y)), _) => {
                let addends =
                    vec![StateAddend::scaled(self.value(x)?, 1), StateAddend::scaled(self.value(y)?, -1)];
                (Check::Zero(Total { addends, ..Total::default() }.into()), positive)
            }
            (Some(Gate::Relation { x, y, rows }), _) => {
                (Check::Relation(self.value(*x)?, self.value(*y)?, rows.clone()), positive)
            }
            (Some(Gate::Distinct { values, .. }), _) => {
                let mut each = Test::default();
                for facts in values.iter() {
                    let mut excess = Total { constant: -1, ..Total::default() };
                    for &fact in facts {
                        excess
                            .addends
                            .push(StateAddend::scaled(Number::Truth(Box::new(self.test(fact)?)), 1));
                    }
                    each.require(Check::AtMostZero(excess.into()), true);
                }
                (Check::All(each), positive)
            }
            (Some(Gate::Apart(_) | Gate::Runs { .. } | Gate::Graph(_) | Gate::Group(..)), _) => return None,
            _ => (Check::Among(self.value(var)?, fact.bits()), true),
        };
        // The circuit does not know the range of a remainder that was left as a sum.
        if let Check::AtMostZero(Number::Scaled(scaled)) = &check {
            let (least, greatest) = scaled.bounds();
            if wanted && greatest <= 0 || !wanted && least > 0 {
                return Some(());
            }
        }
        test.require(check, wanted);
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
        Some(match &total.addends[..] {
            [] if total.counts.is_empty() => Number::Constant(total.constant),
            [only] if total.counts.is_empty() && only.weights.is_empty() && only.scale == 1 => {
                plus(total.addends.pop()?.number, total.constant)
            }
            _ => as_one_field(&total).map_or_else(|| total.into(), Number::Scaled),
        })
    }

    /// Like `number`, where only the sign matters or the value is known to fit a field. The sum may be wider.
    pub fn clamped(&mut self, sum: &Sum) -> Option<Number> {
        self.number(sum).or_else(|| self.monomials(sum).map(Number::Clamped))
    }

    fn monomials(&mut self, sum: &Sum) -> Option<Vec<Monomial>> {
        if let Some(number) = self.number(sum) {
            return Some(vec![Monomial { scale: 1, factors: vec![number] }]);
        }
        let mut all = vec![Monomial { scale: sum.constant, factors: Vec::new() }];
        let mut terms = sum.terms.iter();
        while let Some(term) = terms.next() {
            let (mut parts, scale) = match self.circuit.gate_of(term.var) {
                // A result that is too wide for one variable is a high and a low digit, which must come together.
                Some((gate, result)) if let [high, low] = result.terms[..] => {
                    let next = terms.next()?;
                    let is_whole = [term.var, next.var] == [high.var, low.var]
                        && next.scale.checked_mul(high.scale) == Some(term.scale);
                    let mut parts =
                        self.descend(|translator| translator.monomials_of(gate)).filter(|_| is_whole)?;
                    parts.push(Monomial { scale: -result.constant, factors: Vec::new() });
                    (parts, next.scale)
                }
                _ if term.table == IDENTITY => {
                    (vec![Monomial { scale: 1, factors: vec![self.value(term.var)?] }], term.scale)
                }
                _ => return None,
            };
            for part in &mut parts {
                part.scale = part.scale.wrapping_mul(scale);
            }
            all.append(&mut parts);
        }
        all.retain(|monomial| monomial.scale != 0);
        (all.len() <= MOST_MONOMIALS).then_some(all)
    }

    fn monomials_of(&mut self, gate: &Gate) -> Option<Vec<Monomial>> {
        let (first, second) = match gate {
            Gate::Total(sum) => return self.monomials(sum),
            Gate::Product(a, b) => (self.monomials(a)?, self.monomials(b)?),
            _ => return None,
        };
        let product = |a: &Monomial, b: &Monomial| Monomial {
            scale: a.scale.wrapping_mul(b.scale),
            factors: [&a.factors[..], &b.factors[..]].concat(),
        };
        Some(first.iter().flat_map(|a| second.iter().map(|b| product(a, b))).collect())
    }

    pub fn total(&mut self, sum: &Sum) -> Option<Total> {
        let tables = &self.circuit.tables;
        let mut magnitude = sum.constant.abs();
        for term in &sum.terms {
            let (low, high) = tables.term_bounds(term, &self.circuit.domains);
            magnitude += low.abs().max(high.abs());
        }
        if magnitude >= MOST_MAGNITUDE {
            return None;
        }
        let mut total = Total { constant: sum.constant as i64, ..Total::default() };
        for term in &sum.terms {
            let scale = term.scale as i64;
            match self.fields.get(&term.var) {
                Some(&field) if field.size == 2 && term.table == IDENTITY => total.count(field, scale),
                _ => {
                    let values = 0..if term.table == IDENTITY { 0 } else { term.var.size().into() };
                    let weights = values.map(|value| tables.weight(term, value) as i64).collect();
                    total.addends.push(StateAddend { number: self.value(term.var)?, weights, scale });
                }
            }
        }
        Some(total)
    }

    fn branch(&mut self, fact: Fact, number: Number) -> Option<Branch> {
        Some(Branch { test: self.test(fact)?, number })
    }

    /// The value of a variable of the circuit, which starts at 0.
    fn value(&mut self, var: Var) -> Option<Number> {
        self.descend(|translator| translator.value_here(var))
    }

    fn value_here(&mut self, var: Var) -> Option<Number> {
        let Some((gate, result)) = self.circuit.gate_of(var) else {
            return self.fields.get(&var).copied().map(Number::Field);
        };
        if result.constant.abs() >= MOST_MAGNITUDE || result.terms.len() != 1 {
            return None;
        }
        let number = match gate {
            Gate::Table { x, y, table } => {
                Number::Table(Box::new([self.value(*x)?, self.value(*y)?]), y.size().into(), table.clone())
            }
            Gate::Pick(facts) => {
                let branches =
                    facts.iter().zip(0..).map(|(&fact, at)| self.branch(fact, Number::Constant(at)));
                Number::Select(branches.collect::<Option<_>>()?)
            }
            &Gate::Window { wide, first } => {
                let elsewhere = self.circuit.domains.high(var);
                Number::Select(vec![
                    self.branch(wide.at_most(first - 1), Number::Constant(elsewhere))?,
                    self.branch(wide.at_least(first + elsewhere), Number::Constant(elsewhere))?,
                    Branch { test: Test::default(), number: plus(self.value(wide)?, -first) },
                ])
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
                    Number::Scaled(Scaled { field, cut: Cut::Quotient(divisor as u32), scale: 1, offset: 0 })
                }
                pair => Number::Quotient(Box::new(pair)),
            },
            Gate::Maximum(parts) => {
                Number::Maximum(parts.iter().map(|part| self.number(part)).collect::<Option<_>>()?)
            }
            Gate::Select(cases) => {
                let branch = |(fact, sum): &(Fact, Sum)| {
                    let number = self.number(sum)?;
                    self.branch(*fact, number)
                };
                Number::Select(cases.iter().map(branch).collect::<Option<_>>()?)
            }
            Gate::Group(..) => return None,
            _ => Number::Truth(Box::new(self.test(var.is(1))?)),
        };
        Some(plus(number, -result.constant as i64))
    }
}
