//! `sum`, `count`, `all`, `any`, `product`, `min`, `max` and `abs`.

use super::Visit;
use crate::diagnostic::{Code, Fault};
use crate::eval::{Eval, Stop, Valued};
use crate::lang::{Arithmetic, Builtin, Expr};
use crate::model::{Fact, Sum};
use crate::value::{Items, Value};

type Source<'s, 'p> = &'s mut dyn FnMut(&mut Eval<'p>, Visit<'_, 'p>) -> Valued<bool>;

impl<'p> Eval<'p> {
    pub(super) fn all_or_any(&mut self, is_all: bool, items: Source<'_, 'p>) -> Valued {
        // The items that would settle it: false ones for `all`, true ones for `any`.
        let (mut settled, mut open) = (false, Vec::new());
        items(self, &mut |eval, guard, value| {
            let fact = eval.fact(&value)?;
            match eval.circuit.and(guard, if is_all { !fact } else { fact }) {
                Fact::TRUE => settled = true,
                Fact::FALSE => {}
                fact => open.push(fact),
            }
            // `any` must go on, since a later undefined item would make it false.
            Ok(!(settled && is_all))
        })?;
        let any = if settled || open.is_empty() { Fact::of(settled) } else { self.circuit.any(open) };
        Ok(Value::truth(if is_all { !any } else { any }))
    }

    /// That a value is true or not zero.
    #[inline]
    pub(super) fn is_set(&mut self, value: &Value) -> Valued<Fact> {
        match value.as_fact() {
            Some(fact) => Ok(fact),
            None if value.is_number() => Ok(!self.equal(value, &Value::int(0))?),
            None => match self.alternatives(value)? {
                Some(cases) => self
                    .lift(&cases, |eval, value| eval.is_set(value).map(Value::truth))
                    .and_then(|value| self.fact(&value)),
                None => Err(value
                    .is_not("a condition or a number")
                    .help("compare each item, as in `x == 'red' for x in list`")
                    .into()),
            },
        }
    }

    /// The value as a number of one of the sorts that `fraction` takes.
    fn numeric(&mut self, value: Value) -> Valued {
        if value.is_number() {
            return Ok(value);
        }
        let cases = self.alternatives(&value)?.ok_or_else(|| value.is_not("a number"))?;
        self.lift(&cases, |eval, value| eval.numeric(value.clone()))
    }

    pub(super) fn sum(&mut self, is_count: bool, items: Source<'_, 'p>) -> Valued {
        let (mut known, mut open) = (Value::int(0), Vec::new());
        items(self, &mut |eval, guard, value| {
            let value = if is_count {
                let set = eval.is_set(&value)?;
                Value::truth(eval.circuit.and(guard, set))
            } else if guard == Fact::TRUE {
                eval.numeric(value)?
            } else {
                let value = eval.numeric(value)?;
                eval.merge(vec![(guard, value), (!guard, Value::int(0))])?
            };
            match value {
                Value::Open(_) => open.push((value, 1)),
                Value::Bool(truth, _) => {
                    known = eval.arithmetic(Arithmetic::Add, &known, &Value::int(truth.into()))?
                }
                _ => known = eval.arithmetic(Arithmetic::Add, &known, &value)?,
            }
            Ok(true)
        })?;
        if open.is_empty() {
            return Ok(known);
        }
        open.push((known, 1));
        self.total(&open)
    }

    pub(super) fn product(&mut self, items: Vec<(Fact, Value)>) -> Valued {
        items.into_iter().try_fold(Value::int(1), |product, (guard, value)| {
            let value = self.numeric(value)?;
            let factor = self.merge(vec![(guard, value), (!guard, Value::int(1))])?;
            self.arithmetic(Arithmetic::Multiply, &product, &factor)
        })
    }

    pub(super) fn extreme_of(&mut self, builtin: Builtin, arguments: &'p [Expr]) -> Valued {
        let is_max = builtin == Builtin::Max;
        let list = match arguments {
            [only] => self.eval(only)?,
            [first, second] => Value::pair(self.eval(first)?, self.eval(second)?),
            _ => Value::list(self.eval_all(arguments)?),
        };
        match self.extreme(is_max, &list) {
            Err(Stop::Undefined) if !self.varies(&arguments[0]) => {
                let fault = Fault::unplaced(
                    Code::Undefined,
                    format!("this is the `{}` of an empty list", builtin.name()),
                );
                Err(fault
                    .help(format!("add a value to fall back on, as in `{}(list ++ [0])`", builtin.name()))
                    .blame(list.place())
                    .into())
            }
            result => result,
        }
    }

    fn extreme(&mut self, is_max: bool, list: &Value) -> Valued {
        if let Value::Pair(a, b, _) = *list {
            return Ok(Value::int(if is_max { a.max(b) } else { a.min(b) }.into()));
        }
        if let Some(cases) = self.alternatives(list)? {
            return self.lift(&cases, |eval, list| eval.extreme(is_max, list));
        }
        let array = self.array(list, "`min` or `max`")?;
        if let (Items::Range { .. }, 1..) = (&array.items, array.len) {
            return Ok(array.item(if is_max { array.len - 1 } else { 0 }));
        }
        self.spend(array.size()?)?;
        if array.open && array.iter().all(|item| item.is_number()) {
            let fractions = array.iter().map(|item| self.fraction(&item)).collect::<Valued<Vec<_>>>()?;
            if let Some((nums, den)) = self.over_one_denominator(&fractions)? {
                let oriented = |sum: Sum| if is_max { sum } else { sum.negated() };
                let largest = self.circuit.maximum(nums.into_iter().map(oriented).collect());
                return self.number(oriented(largest), Sum::constant(den));
            }
        }
        let mut items = array.iter();
        let first = items.next().ok_or(Stop::Undefined)?;
        items.try_fold(first, |best, item| {
            match if is_max { self.less(&best, &item)? } else { self.less(&item, &best)? } {
                Fact::TRUE => Ok(item),
                Fact::FALSE => Ok(best),
                better => self.merge(vec![(better, item), (!better, best)]),
            }
        })
    }

    pub(super) fn absolute(&mut self, value: &Value) -> Valued {
        if let Some(number) = value.as_i64() {
            return Ok(Value::whole(i128::from(number).abs()));
        }
        let (num, den) = self.fraction(value)?;
        let num = self.circuit.absolute(&num);
        self.number(num, den)
    }
}
