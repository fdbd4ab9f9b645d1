//! `min`, `max`, `abs` and `sqrt`, and values taken as numbers.

use crate::diagnostic::{Code, Fault};
use crate::eval::operations::Operations;
use crate::eval::{Eval, Stop, Valued};
use crate::lang::{Arithmetic, Expr};
use crate::model::{Fact, Sum};
use crate::value::{Items, ListUse, Value, Wanted};

/// That a value is true or not zero.
#[inline]
pub fn is_set(ops: &mut Operations, value: &Value) -> Valued<Fact> {
    value.as_fact().map_or_else(|| is_not_zero(ops, value), Ok)
}

fn is_not_zero(ops: &mut Operations, value: &Value) -> Valued<Fact> {
    if value.is_number() {
        return Ok(!ops.equal(value, &Value::int(0))?);
    }
    let cases = ops.alternatives(value)?.ok_or_else(|| {
        value.is_not("a condition or a number").help("compare each item, as in `x == 'red' for x in list`")
    })?;
    let value = ops.lift(&cases, |ops, value| is_set(ops, value).map(Value::truth))?;
    ops.fact(&value)
}

/// The value as a number of one of the sorts that `Operations::fraction` takes.
pub fn numeric(ops: &mut Operations, value: Value) -> Valued {
    if value.is_number() {
        return Ok(value);
    }
    let cases = ops.alternatives(&value)?.ok_or_else(|| value.is_not(Wanted::AnyNumber))?;
    ops.lift(&cases, |ops, value| numeric(ops, value.clone()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extreme {
    Least,
    Greatest,
}

#[inline(never)]
pub fn extreme_of<'p>(eval: &mut Eval<'p>, which: Extreme, arguments: &'p [Expr]) -> Valued {
    let list = eval.one_or_list(arguments)?;
    match extreme(&mut eval.operations(), which, &list) {
        Err(Stop::Undefined) if !eval.varies(&arguments[0]) => {
            let name = if which == Extreme::Greatest { "max" } else { "min" };
            let fault = Fault::unplaced(Code::Undefined, format!("this is the `{name}` of an empty list"));
            let help = format!("add a value to fall back on, as in `{name}(list ++ [0])`");
            Err(fault.help(help).blame(list.place()).into())
        }
        result => result,
    }
}

pub fn extreme(ops: &mut Operations, which: Extreme, list: &Value) -> Valued {
    let is_max = which == Extreme::Greatest;
    if let Value::Pair(a, b, _) = *list {
        return Ok(Value::int(if is_max { a.max(b) } else { a.min(b) }.into()));
    }
    if let Some(cases) = ops.alternatives(list)? {
        return ops.lift(&cases, |ops, list| extreme(ops, which, list));
    }
    let array = ops.array(list, ListUse::Other("`min` or `max`"))?;
    if let (Items::Range { .. }, 1..) = (&array.items, array.len) {
        return Ok(array.item(if is_max { array.len - 1 } else { 0 }));
    }
    ops.spend(array.size()?)?;
    if array.open && array.iter().all(|item| item.is_number()) {
        let fractions = array.iter().map(|item| ops.fraction(&item)).collect::<Valued<Vec<_>>>()?;
        if let Some((nums, den)) = ops.over_one_denominator(&fractions)? {
            // The circuit has only maxima; a minimum is the opposite of the maximum of the opposites.
            let oriented = |sum: Sum| if is_max { sum } else { sum.negated() };
            let largest = ops.circuit.maximum(nums.into_iter().map(oriented).collect());
            return ops.number(oriented(largest), Sum::constant(den));
        }
    }
    let mut items = array.iter();
    let mut best = items.next().ok_or(Stop::Undefined)?;
    for item in items {
        best = match if is_max { ops.less(&best, &item)? } else { ops.less(&item, &best)? } {
            Fact::TRUE => item,
            Fact::FALSE => best,
            is_better => ops.merge(vec![(is_better, item), (!is_better, best)])?,
        };
    }
    Ok(best)
}

pub fn absolute(ops: &mut Operations, value: &Value) -> Valued {
    if let Some(number) = value.as_i64() {
        return Ok(Value::whole(i128::from(number).abs()));
    }
    let (num, den) = ops.fraction(value)?;
    let num = ops.circuit.absolute(&num);
    ops.number(num, den)
}

/// Up to this many possible roots get a comparison each, which prunes better than one for each binary digit.
const MOST_LISTED_ROOTS: i128 = 2_048;

/// The whole number nearest to the root of `quadruple / 4`. A root reaches `k` where `quadruple` reaches
/// the square of `2k - 1`.
fn nearest_root(quadruple: i128) -> i128 {
    (quadruple.max(0).isqrt() + 1) / 2
}

/// The square root, rounded to the nearest whole number. It is undefined below zero.
pub fn square_root(ops: &mut Operations, value: &Value) -> Valued {
    let (num, den) = ops.fraction(value)?;
    let is_defined = ops.circuit.at_most_zero(num.clone().negated());
    ops.need(is_defined)?;
    if let Some((num, den)) = num.known().zip(den.known()) {
        return Ok(Value::whole(nearest_root(4 * num / den)));
    }
    let quadruple = ops.circuit.scaled(&num, 4)?;
    let quadruple = ops.circuit.quotient(&quadruple, &den)?;
    if let Some(root) = ops.circuit.tabulate(&[&quadruple], |values| Some(nearest_root(values[0]))) {
        return ops.whole_number(root);
    }
    let (low, high) = ops.circuit.bounds(&quadruple);
    let (least, most) = (nearest_root(low), nearest_root(high));
    let quadruple = ops.circuit.total(&quadruple);
    if most - least <= MOST_LISTED_ROOTS {
        ops.spend((most - least) as usize)?;
        let reaches =
            |root: i128| ops.circuit.at_most_zero(quadruple.clone().negated().plus((2 * root - 1).pow(2)));
        let reached: Vec<Fact> = (least + 1..=most).map(reaches).collect();
        let count = ops.circuit.count(reached);
        return ops.whole_number(count.plus(least));
    }
    let quadruple = ops.whole_number(quadruple)?;
    let mut root = Value::int(0);
    for digit in (0..=most.ilog2()).rev().map(|place| 1i128 << place) {
        let odd = ops.total(&[(root.clone(), 2), (Value::whole(2 * digit - 1), 1)])?;
        let square = ops.arithmetic(Arithmetic::Multiply, &odd, &odd)?;
        let fits = !ops.less(&quadruple, &square)?;
        root = ops.total(&[(root, 1), (Value::truth(fits), digit)])?;
    }
    Ok(root)
}
