//! The walk over an expression: each form's operands are worked out, and handed to `Operations`.

use super::operations::Operations;
use super::{Eval, KnownFor, Stop, Valued, blame, lints};
use crate::diagnostic::{Code, Fault};
use crate::file::In;
use crate::lang::{Arithmetic, Comparison, Expr, Form, Naming};
use crate::model::Fact;
use crate::value::{Array, Value};

impl<'p> Eval<'p> {
    /// Runs `work` in a new frame that sees the names of `document`.
    #[inline]
    pub fn within<T>(&mut self, document: usize, locals: &[Value], work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frames.open(document, locals);
        let result = work(self);
        self.frames.close(outer);
        result
    }

    /// The value of an expression that has to be known and defined.
    pub fn known<'a>(&mut self, expr: &'p Expr, purpose: impl Into<KnownFor<'a>>) -> Valued {
        let purpose: KnownFor = purpose.into();
        let mark = self.state.definedness.mark();
        let value = self.with_tried_cases(false, |eval| eval.eval(expr));
        let need = self.state.definedness.take(mark, &mut self.circuit);
        match value {
            Ok(value) if value.is_open() || need != Fact::TRUE => {
                let open = if value.is_open() { value } else { Value::truth(need) };
                Err(self.needs_known(&open, purpose).at(expr.span))
            }
            Err(Stop::Undefined) => Err(Fault::new(Code::Undefined, expr.span, format!("{} has no value", purpose.what))
                .label("undefined")
                .help("it reads a missing key, divides by zero, or takes `min` or `max` of nothing; guard that with `if` or `get`")
                .into()),
            other => other,
        }
    }

    pub fn known_entry(&mut self, entry: In<'p, Expr>) -> Valued {
        self.within(entry.document, &[], |eval| eval.known(entry.item, format!("`{}`", entry.name).as_str()))
    }

    #[inline]
    pub fn eval(&mut self, expr: &'p Expr) -> Valued {
        match &expr.form {
            Form::Constant(value) => Ok(value.clone()),
            Form::Local(slot, _) => Ok(self.frames.local(*slot).clone()),
            _ => self.compound(expr).map_err(|stop| blame::place_fault(self, stop, expr)),
        }
    }

    /// Everything but constants and local names, which `eval` deals with in line.
    fn compound(&mut self, expr: &'p Expr) -> Valued {
        self.meter.count(1);
        self.meter.check_stack()?;
        match &expr.form {
            Form::Constant(_) | Form::Local(..) => self.eval(expr),
            Form::Let(namings, body) => self.with_names(namings, body),
            Form::Broken | Form::Damaged { .. } | Form::Name(_) | Form::Bind(_) => Err(Stop::Poisoned),
            Form::Global(name) => self.global(*name),
            Form::Call { callee, arguments, .. } => {
                let mark = self.state.definedness.mark();
                let result = self.call(*callee, arguments);
                self.false_if_undefined(result, mark, |eval| Ok(eval.calls_condition(*callee)))
            }
            Form::List(items) => {
                let list = self.list(items)?;
                self.meter.check_nesting(list)
            }
            Form::Table(entries) => self.table(entries),
            Form::Template(parts) => self.template(parts),
            Form::Negate(inner) => {
                let value = self.eval(inner)?;
                self.operations().arithmetic(Arithmetic::Multiply, &Value::int(-1), &value)
            }
            Form::Not(_) | Form::Compare(..) | Form::Logic(..) => self.condition(expr).map(Value::truth),
            Form::Arithmetic(operator, parts) => self.binary(*operator, parts),
            Form::Terms(first, rest) => self.terms(first, rest),
            Form::Range(ends) => {
                let (first, last) = self.range_ends(ends)?;
                self.operations().range(&first, &last)
            }
            Form::Join(parts) => self.joined(parts),
            Form::If(parts) => self.choose(parts),
            Form::Index(array, keys) => {
                let mark = self.state.definedness.mark();
                let result = self.index(array, keys);
                self.false_if_undefined(result, mark, |eval| eval.looks_up_boolean(array, keys))
            }
            Form::Loop { key, item, loops } => self.comprehension(key.as_deref(), item, loops),
        }
    }

    /// Like a call, it is false where a value is undefined, if its body is plainly a condition.
    #[inline(never)]
    fn with_names(&mut self, namings: &'p [Naming], body: &'p Expr) -> Valued {
        let bind_all = |eval: &mut Self| {
            for naming in namings {
                let value = eval.eval(&naming.value)?;
                eval.bind(&naming.pattern, value)?;
            }
            Ok(())
        };
        let mark = self.frames.mark();
        let result = if self.is_plain_condition(self.frames.document(), body) {
            self.boolean(|eval| bind_all(eval).and_then(|()| eval.condition(body))).map(Value::truth)
        } else {
            bind_all(self).and_then(|()| self.eval(body))
        };
        self.frames.unwind(mark);
        result
    }

    pub(super) fn eval_all(&mut self, exprs: &'p [Expr]) -> Valued<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.eval(expr)?);
        }
        Ok(values)
    }

    /// The value of a lone expression, or the list of several, as in `a[i]` and `a[i, j]`.
    #[inline]
    pub(super) fn one_or_list(&mut self, exprs: &'p [Expr]) -> Valued {
        if let [only] = exprs { self.eval(only) } else { self.list(exprs) }
    }

    fn joined(&mut self, parts: &'p [Expr]) -> Valued {
        let mut whole = self.eval(&parts[0])?;
        for part in &parts[1..] {
            let next = self.eval(part)?;
            whole = self.operations().join(&whole, &next)?;
        }
        Ok(whole)
    }

    #[inline]
    fn list(&mut self, exprs: &'p [Expr]) -> Valued {
        match exprs {
            [first, second] => Ok(Value::pair(self.eval(first)?, self.eval(second)?)),
            _ => Ok(Value::list(self.eval_all(exprs)?)),
        }
    }

    fn template(&mut self, parts: &'p [Expr]) -> Valued {
        let mut values = Vec::with_capacity(parts.len());
        for part in parts {
            let value = self.eval(part)?;
            if !self.state.tries_cases {
                self.operations()
                    .require_known(&value, "building a text")
                    .map_err(|stop| stop.at(part.span))?;
            }
            values.push(value);
        }
        let mut ops = self.operations();
        if !values.iter().any(Value::is_open) {
            return written_together(&mut ops, values.into_iter());
        }
        let cases = ops.cases_for(&Value::list(values), "this text")?;
        ops.lift(&cases, |ops, values| {
            written_together(ops, values.as_array().iter().flat_map(|it| it.iter()))
        })
    }

    fn table(&mut self, entries: &'p [(Expr, Expr)]) -> Valued {
        let (mut keys, mut items) = (Vec::new(), Vec::new());
        for (key, item) in entries {
            keys.push(self.key(key)?);
            items.push(self.eval(item)?);
        }
        let array = Array::keyed(keys, items).map_err(|(position, key)| {
            let (written, _) = &entries[position];
            repeated_key(&key).at(written.span)
        })?;
        self.meter.check_nesting(array.into())
    }

    pub(super) fn key(&mut self, expr: &'p Expr) -> Valued {
        let key = self.eval(expr)?;
        self.operations().require_known(&key, "a key").map_err(|stop| stop.at(expr.span))?;
        key.check_weight()?;
        Ok(key)
    }

    /// An end that varies may be a fraction, and is then rounded into the range.
    #[inline]
    pub(super) fn range_ends(&mut self, ends: &'p [Expr; 2]) -> Valued<(Value, Value)> {
        let (first, last) = (self.eval(&ends[0])?, self.eval(&ends[1])?);
        if let (Value::Int(..), Value::Int(..)) = (&first, &last) {
            return Ok((first, last));
        }
        Ok((self.rounded(first, &ends[0], -1)?, self.rounded(last, &ends[1], 1)?))
    }

    /// Rounds down if `sign` is 1, and up if it is -1.
    fn rounded(&mut self, end: Value, expr: &Expr, sign: i64) -> Valued {
        if !end.is_number() || self.operations().is_whole(&end)? || !self.varies(expr) {
            return Ok(end);
        }
        let floor = self.operations().arithmetic(Arithmetic::FloorDivide, &end, &Value::int(sign))?;
        self.operations().arithmetic(Arithmetic::Multiply, &floor, &Value::int(sign))
    }

    fn binary(&mut self, operator: Arithmetic, [left, right]: &'p [Expr; 2]) -> Valued {
        let (a, b) = (self.eval(left)?, self.eval(right)?);
        match self.operations().arithmetic(operator, &a, &b) {
            Err(Stop::Undefined) if !b.is_open() && !self.varies(right) => {
                let fault =
                    Fault::new(Code::Undefined, right.span, "this divides by zero").label("this is 0");
                Err(fault.help("guard the division, as in `a / b if b != 0 else 0`").blame(b.place()).into())
            }
            result => result,
        }
    }

    /// A run of `+` and `-`.
    fn terms(&mut self, first: &'p Expr, rest: &'p [(Arithmetic, Expr)]) -> Valued {
        let mut total = self.eval(first)?;
        // Adding open numbers one by one would take quadratic time.
        let mut later = Vec::new();
        for (operator, term) in rest {
            let value = self.eval(term)?;
            if rest.len() > 2 && value.is_open() && value.is_number() && total.is_number() {
                later.push((value, if *operator == Arithmetic::Add { 1 } else { -1 }));
            } else {
                total = self.operations().arithmetic(*operator, &total, &value)?;
            }
        }
        if later.is_empty() {
            return Ok(total);
        }
        later.push((total, 1));
        self.operations().total(&later)
    }

    /// Comparisons in a row, such as `1 <= x < 9`.
    #[inline]
    pub(super) fn chain(&mut self, first: &'p Expr, rest: &'p [(Comparison, Expr)]) -> Valued<Fact> {
        let mut left = self.eval(first)?;
        let mut left_expr = first;
        let mut all = Fact::TRUE;
        for (comparison, expr) in rest {
            let right = self.eval(expr)?;
            let fact = match (comparison, &left, &right) {
                (Comparison::Equal, Value::Int(a, _), Value::Int(b, _)) => Fact::of(a == b),
                (Comparison::Equal, ..) => self.operations().equal(&left, &right)?,
                (Comparison::Unequal, ..) => self.operations().unequal(&left, &right)?,
                (Comparison::Less, ..) => self.operations().less(&left, &right)?,
                (Comparison::AtMost, ..) => !self.operations().less(&right, &left)?,
                (Comparison::Greater, ..) => self.operations().less(&right, &left)?,
                (Comparison::AtLeast, ..) => !self.operations().less(&left, &right)?,
                (Comparison::In, ..) => self.operations().member(&left, &right)?,
                (Comparison::NotIn, ..) => !self.operations().member(&left, &right)?,
            };
            if fact.constant().is_some() && left.is_open() != right.is_open()
                || matches!(left, Value::Open(_)) != matches!(right, Value::Open(_))
            {
                self.lints.watch_comparison(*comparison, [(left_expr, &left), (expr, &right)]);
            }
            if let (Value::Text(text, _), Value::Int(..)) | (Value::Int(..), Value::Text(text, _)) =
                (&left, &right)
                && text.string.starts_with(|first: char| first.is_ascii_digit())
            {
                lints::warn_of_digits(self, [(left_expr, &left), (expr, &right)]);
            }
            all = self.circuit.and(all, fact);
            if all == Fact::FALSE && !left.is_open() && !right.is_open() {
                break;
            }
            left = right;
            left_expr = expr;
        }
        Ok(all)
    }
}

fn written_together(ops: &mut Operations, values: impl Iterator<Item = Value>) -> Valued {
    let mut text = String::new();
    for value in values {
        value.append_to(&mut text)?;
    }
    ops.spend(text.len() / 16)?;
    Ok(Value::text(text))
}

pub(super) fn repeated_key(key: &Value) -> Box<Fault> {
    Fault::unplaced(Code::RepeatedKey, format!("the key {} comes twice", key.quoted()))
        .help("each key may come once; loop over `unique(...)` to drop repeats")
        .blame(key.place())
}
