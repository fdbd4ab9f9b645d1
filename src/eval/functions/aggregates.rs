//! The functions that take their items one by one, so that a loop's filter may depend on unknowns.
//! Each item comes with its guard: the fact that the filter keeps it.

use super::{constraints, numbers};
use crate::eval::operations::{Cases, Operations};
use crate::eval::{Eval, Looping, Valued};
use crate::lang::{Arithmetic, Expr, Form};
use crate::model::Fact;
use crate::value::{Items, ListUse, Value, within_limit};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aggregate {
    All,
    Any,
    Sum,
    Count,
    Product,
    AllDifferent,
    CountDistinct,
}

#[inline(never)]
pub fn call<'p>(eval: &mut Eval<'p>, aggregate: Aggregate, usage: ListUse, arguments: &'p [Expr]) -> Valued {
    let array = match arguments {
        [Expr { form: Form::Loop { key: None, item, loops }, .. }] => {
            let mut gathered = Gathered::new(aggregate);
            eval.each(loops, Looping::Guarded, Fact::TRUE, &mut |eval, guard| {
                let value = eval.eval(item)?;
                gathered.add(&mut eval.operations(), guard, value).map_err(|stop| stop.at(item.span))
            })?;
            return gathered.finish(&mut eval.operations());
        }
        [only] => eval.eval(only)?,
        _ => Value::list(eval.eval_all(arguments)?),
    };
    over_array(&mut eval.operations(), aggregate, usage, &array)
}

fn over_array(ops: &mut Operations, aggregate: Aggregate, usage: ListUse, value: &Value) -> Valued {
    if let Some(cases) = ops.alternatives(value)? {
        return ops.lift(&cases, |ops, value| over_array(ops, aggregate, usage, value));
    }
    let array = ops.array(value, usage)?;
    ops.spend(array.size()?)?;
    if aggregate == Aggregate::AllDifferent
        && let Items::Stored(items) = &array.items
        && let Some(count) = constraints::distinct_small_numbers(items.iter())
    {
        return Ok(Value::bool(count == items.len()));
    }
    let mut gathered = Gathered::new(aggregate);
    for item in array.iter() {
        if !gathered.add(ops, Fact::TRUE, item)? {
            break;
        }
    }
    gathered.finish(ops)
}

/// What an aggregate has made of its items so far.
enum Gathered {
    /// For `all` and `any`. An item settles the matter if it is false for `all`, or true for `any`.
    Truths { is_all: bool, is_settled: bool, may_settle: Vec<Fact> },
    /// For `sum` and `count`: the total of the known items, and the others with their signs.
    Total { is_count: bool, known: Value, open: Vec<(Value, i128)> },
    /// For the rest: every item with its guard.
    Items { aggregate: Aggregate, items: Cases },
}

impl Gathered {
    #[inline]
    fn new(aggregate: Aggregate) -> Self {
        match aggregate {
            Aggregate::All | Aggregate::Any => Gathered::Truths {
                is_all: aggregate == Aggregate::All,
                is_settled: false,
                may_settle: Vec::new(),
            },
            Aggregate::Sum | Aggregate::Count => Gathered::Total {
                is_count: aggregate == Aggregate::Count,
                known: Value::int(0),
                open: Vec::new(),
            },
            Aggregate::Product | Aggregate::AllDifferent | Aggregate::CountDistinct => {
                Gathered::Items { aggregate, items: Vec::with_capacity(16) }
            }
        }
    }

    /// Gives whether further items can still matter.
    #[inline]
    fn add(&mut self, ops: &mut Operations, guard: Fact, value: Value) -> Valued<bool> {
        match self {
            Gathered::Truths { is_all, is_settled, may_settle } => {
                let fact = ops.fact(&value)?;
                match ops.circuit.and(guard, if *is_all { !fact } else { fact }) {
                    Fact::TRUE => *is_settled = true,
                    Fact::FALSE => {}
                    fact => may_settle.push(fact),
                }
                // `any` must go on, since a later undefined item would make it false.
                return Ok(!(*is_settled && *is_all));
            }
            Gathered::Total { is_count, known, open } => match addend(ops, *is_count, guard, value)? {
                value @ Value::Open(_) => open.push((value, 1)),
                Value::Bool(truth, _) => {
                    *known = ops.arithmetic(Arithmetic::Add, known, &Value::int(truth.into()))?
                }
                value => *known = ops.arithmetic(Arithmetic::Add, known, &value)?,
            },
            Gathered::Items { items, .. } => {
                items.push((guard, value));
                within_limit(items.len() as u128)?;
            }
        }
        Ok(true)
    }

    fn finish(self, ops: &mut Operations) -> Valued {
        match self {
            Gathered::Truths { is_all, is_settled, may_settle } => {
                let settled = if is_settled || may_settle.is_empty() {
                    Fact::of(is_settled)
                } else {
                    ops.circuit.any(may_settle)
                };
                Ok(Value::truth(if is_all { !settled } else { settled }))
            }
            Gathered::Total { known, open, .. } if open.is_empty() => Ok(known),
            Gathered::Total { known, mut open, .. } => {
                open.push((known, 1));
                ops.total(&open)
            }
            Gathered::Items { aggregate: Aggregate::Product, items } => product(ops, items),
            Gathered::Items { aggregate: Aggregate::CountDistinct, items } => {
                constraints::count_distinct(ops, &items)
            }
            Gathered::Items { items, .. } => constraints::all_different(ops, &items).map(Value::truth),
        }
    }
}

/// What one item adds to a `sum` or a `count`.
#[inline]
fn addend(ops: &mut Operations, is_count: bool, guard: Fact, value: Value) -> Valued {
    if is_count {
        let set = numbers::is_set(ops, &value)?;
        return Ok(Value::truth(ops.circuit.and(guard, set)));
    }
    let value = numbers::numeric(ops, value)?;
    if guard == Fact::TRUE { Ok(value) } else { ops.merge(vec![(guard, value), (!guard, Value::int(0))]) }
}

fn product(ops: &mut Operations, items: Cases) -> Valued {
    let mut product = Value::int(1);
    for (guard, value) in items {
        let value = numbers::numeric(ops, value)?;
        let factor = ops.merge(vec![(guard, value), (!guard, Value::int(1))])?;
        product = ops.arithmetic(Arithmetic::Multiply, &product, &factor)?;
    }
    Ok(product)
}
