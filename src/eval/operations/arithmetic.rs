//! Exact arithmetic, on known numbers and on fractions of sums.

use super::Operations;
use crate::diagnostic::{Code, Fault, Faulty};
use crate::eval::{Stop, Valued};
use crate::lang::Arithmetic;
use crate::model::Sum;
use crate::value::number::{bounded, floor_div, gcd, lcm};
use crate::value::{Open, Ratio, Sort, Value, Wanted};

impl Operations<'_> {
    #[inline]
    pub fn arithmetic(&mut self, operator: Arithmetic, a: &Value, b: &Value) -> Valued {
        let quick = match (a, b) {
            (&Value::Int(a, _), &Value::Int(b, _)) => match operator {
                Arithmetic::Add => a.checked_add(b),
                Arithmetic::Subtract => a.checked_sub(b),
                Arithmetic::Multiply => a.checked_mul(b),
                Arithmetic::FloorDivide if b > 0 => Some(a.div_euclid(b)),
                Arithmetic::Remainder if b > 0 => Some(a.rem_euclid(b)),
                _ => None,
            },
            (&Value::Pair(a, b, _), &Value::Pair(c, d, _))
                if matches!(operator, Arithmetic::Add | Arithmetic::Subtract) =>
            {
                let sign = if operator == Arithmetic::Add { 1 } else { -1 };
                return Ok(Value::cell(
                    i64::from(a) + sign * i64::from(c),
                    i64::from(b) + sign * i64::from(d),
                ));
            }
            _ => None,
        };
        quick.map_or_else(|| self.general_arithmetic(operator, a, b), |number| Ok(Value::int(number)))
    }

    /// Everything but small whole numbers and cells.
    fn general_arithmetic(&mut self, operator: Arithmetic, a: &Value, b: &Value) -> Valued {
        if operator == Arithmetic::Power {
            return self.power(a, b);
        }
        if let (Some(a), Some(b)) = (a.as_ratio(), b.as_ratio()) {
            return known(operator, a, b)?.map(Value::from).ok_or(Stop::Undefined);
        }
        if a.is_number() && b.is_number() {
            return match operator {
                Arithmetic::Add => self.total(&[(a.clone(), 1), (b.clone(), 1)]),
                Arithmetic::Subtract => self.total(&[(a.clone(), 1), (b.clone(), -1)]),
                _ => self.multiplicative(operator, a, b),
            };
        }
        if let Some(result) = self.lift_either(a, b, |ops, a, b| ops.arithmetic(operator, a, b)) {
            return result;
        }
        let items: Vec<Value> = match (operator, a.as_list(), b.as_list()) {
            (Arithmetic::Add | Arithmetic::Subtract, Some(left), Some(right)) if left.len == right.len => {
                a.check_weight()?;
                self.make_room(left.len)?;
                left.iter()
                    .zip(right.iter())
                    .map(|(a, b)| self.arithmetic(operator, &a, &b))
                    .collect::<Valued<_>>()?
            }
            (Arithmetic::Multiply, None, Some(list)) | (Arithmetic::Multiply, Some(list), None)
                if a.is_number() || b.is_number() =>
            {
                crate::value::within_limit(list.weight.into())?;
                self.make_room(list.len)?;
                let factor = if a.is_number() { a } else { b };
                list.iter().map(|item| self.arithmetic(operator, factor, &item)).collect::<Valued<_>>()?
            }
            (Arithmetic::Add | Arithmetic::Subtract, Some(left), Some(right)) => {
                let message =
                    format!("lists of {} and {} items cannot be added item by item", left.len, right.len);
                return Err(Fault::unplaced(Code::WrongType, message)
                    .help("to put one list after another, write `++`")
                    .blame(a.place().or(b.place()))
                    .into());
            }
            _ if operator == Arithmetic::Add && a.sort() == Sort::Text && b.sort() == Sort::Text => {
                return Err(a.is_not(Wanted::AnyNumber).help("to join two texts, write `++`").into());
            }
            _ => return Err(if a.is_number() { b } else { a }.is_not(Wanted::AnyNumber).into()),
        };
        Ok(if let [first, second] = &items[..] {
            Value::pair(first.clone(), second.clone())
        } else {
            Value::list(items)
        })
    }

    /// The numerator and the positive denominator of a number.
    pub fn fraction(&mut self, value: &Value) -> Valued<(Sum, Sum)> {
        if let Some(ratio) = value.as_ratio() {
            return Ok((Sum::constant(ratio.num), Sum::constant(ratio.den)));
        }
        match value.as_open() {
            Some(Open::Truth(fact)) => Ok((self.circuit.indicator(*fact), Sum::constant(1))),
            Some(Open::Number(sum, den)) => Ok((sum.clone(), Sum::constant(*den))),
            Some(Open::Fraction(num, den)) => Ok((num.clone(), den.clone())),
            _ => Err(value.is_not(Wanted::AnyNumber).into()),
        }
    }

    /// Whether a number is whole whatever the unknowns are.
    pub fn is_whole(&mut self, value: &Value) -> Valued<bool> {
        let (_, den) = self.fraction(value)?;
        Ok(den.known() == Some(1))
    }

    pub fn whole_number(&mut self, sum: Sum) -> Valued {
        self.number(sum, Sum::constant(1))
    }

    /// The value `num / den`, where `den` is always positive.
    pub fn number(&mut self, mut num: Sum, den: Sum) -> Valued {
        let Some(mut den) = den.known() else {
            for part in [&num, &den] {
                self.check_range(part)?;
            }
            return Ok(Open::Fraction(num, den).into());
        };
        if den > 1 {
            let common =
                num.terms.iter().fold(gcd(num.constant, den), |common, term| gcd(term.scale, common));
            for term in &mut num.terms {
                term.scale /= common;
            }
            num.constant /= common;
            den /= common;
        }
        if let Some(num) = num.known() {
            return Ok(Ratio::new(num, den)?.into());
        }
        self.check_range(&num)?;
        Ok(Open::Number(num, bounded(Some(den))?).into())
    }

    fn check_range(&self, sum: &Sum) -> Faulty<()> {
        let (low, high) = self.circuit.bounds(sum);
        // A number made of two variables may overshoot its range by one digit.
        bounded(Some(low.abs().max(high.abs() - (1 << 52)))).map(drop)
    }

    /// The total of numbers, each with a sign.
    pub fn total(&mut self, parts: &[(Value, i128)]) -> Valued {
        // Those with a known denominator are added at once, over the common one; the rest one by one.
        let mut sums = Vec::with_capacity(parts.len());
        let mut fractions = Vec::new();
        let mut common = 1;
        for (value, sign) in parts {
            let (num, den) = self.fraction(value)?;
            match den.known() {
                Some(den) => {
                    common = lcm(common, den)?;
                    sums.push((num, den, *sign));
                }
                None => fractions.push((num, den, *sign)),
            }
        }
        self.spend(sums.iter().map(|(num, ..)| num.terms.len()).sum())?;
        let factor = |den: i128| if den == common { 1 } else { common / den };
        let mut num = self.circuit.combine(sums.iter().map(|(num, den, sign)| (num, sign * factor(*den))))?;
        let mut den = Sum::constant(common);
        for (other_num, other_den, sign) in fractions {
            let (left, right) =
                (self.circuit.product(&num, &other_den)?, self.circuit.product(&other_num, &den)?);
            num = self.circuit.combine([(&left, 1), (&right, sign)])?;
            den = self.circuit.product(&den, &other_den)?;
        }
        self.number(num, den)
    }

    /// `*`, `/`, `//` or `%` on two numbers, of which one at least is open.
    fn multiplicative(&mut self, operator: Arithmetic, a: &Value, b: &Value) -> Valued {
        let ((a_num, a_den), (b_num, b_den)) = (self.fraction(a)?, self.fraction(b)?);
        if operator == Arithmetic::Multiply {
            let (num, den) = (self.circuit.product(&a_num, &b_num)?, self.circuit.product(&a_den, &b_den)?);
            return self.number(num, den);
        }
        let zero = self.circuit.is_zero(b_num.clone());
        self.need(!zero)?;
        // Now `a / b` is `top / bottom`, both whole.
        let (top, bottom) = (self.circuit.product(&a_num, &b_den)?, self.circuit.product(&b_num, &a_den)?);
        let whole = |values: &[i128]| match (values[0], values[1]) {
            (_, 0) => Some(0),
            (top, bottom) if operator == Arithmetic::FloorDivide => Some(floor_div(top, bottom)),
            (top, bottom) => Some(top - floor_div(top, bottom) * bottom),
        };
        let tabulated = if operator == Arithmetic::Divide {
            None
        } else {
            self.circuit.tabulate(&[&top, &bottom], whole)
        };
        let num = match tabulated {
            Some(num) => num,
            None => {
                let negative = self.circuit.at_most_zero(bottom.clone().plus(1));
                let signed = |ops: &mut Self, sum: Sum| {
                    ops.circuit.select(vec![(negative, sum.clone().negated()), (!negative, sum)])
                };
                let (top, size) = (signed(self, top)?, self.circuit.absolute(&bottom));
                let size = self.circuit.maximum(vec![size, Sum::constant(1)]);
                match operator {
                    Arithmetic::Divide => return self.number(top, size),
                    Arithmetic::FloorDivide => self.circuit.quotient(&top, &size)?,
                    _ => self.circuit.remainder(&top, &size).and_then(|rest| signed(self, rest))?,
                }
            }
        };
        let den = if operator == Arithmetic::Remainder {
            self.circuit.product(&a_den, &b_den)?
        } else {
            Sum::constant(1)
        };
        self.number(num, den)
    }

    fn power(&mut self, base: &Value, exponent: &Value) -> Valued {
        if exponent.is_open() {
            let cases = self.cases_for(exponent, "an exponent")?;
            return self.lift(&cases, |ops, exponent| ops.power(base, exponent));
        }
        let times = exponent.as_whole().filter(|&times| times >= 0);
        let times = times.ok_or_else(|| {
            exponent
                .is_not("a whole exponent that is not negative")
                .help("for a negative one, write `1 / a ** n`; for a root, raise the other side instead")
        })?;
        if let Some(base) = base.as_ratio() {
            return Ok(base.power(times)?.into());
        }
        if let Some(cases) = self.alternatives(base)? {
            return self.lift(&cases, |ops, base| ops.power(base, exponent));
        }
        self.fraction(base)?;
        if times == 0 {
            return Ok(Value::int(1));
        }
        let half = self.power(base, &Value::whole(times / 2))?;
        let even = self.arithmetic(Arithmetic::Multiply, &half, &half)?;
        if times % 2 == 0 { Ok(even) } else { self.arithmetic(Arithmetic::Multiply, &even, base) }
    }
}

/// `None` for a division by zero.
fn known(operator: Arithmetic, a: Ratio, b: Ratio) -> Faulty<Option<Ratio>> {
    let floor = || a.times(b.inverse()).map(|quotient| Ratio::whole(quotient.floor()));
    Ok(Some(match operator {
        Arithmetic::Add => a.plus(b)?,
        Arithmetic::Subtract => a.plus(b.negated())?,
        Arithmetic::Multiply | Arithmetic::Power => a.times(b)?,
        _ if b.num == 0 => return Ok(None),
        Arithmetic::Divide => a.times(b.inverse())?,
        Arithmetic::FloorDivide => floor()?,
        Arithmetic::Remainder => a.plus(floor()?.times(b)?.negated())?,
    }))
}
