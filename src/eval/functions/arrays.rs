//! Functions that rearrange arrays.

use crate::diagnostic::{Code, Fault, Faulty};
use crate::eval::meter::Metered;
use crate::eval::operations::Operations;
use crate::eval::{Stop, Valued};
use crate::limits;
use crate::model::Fact;
use crate::value::number::bounded;
use crate::value::{Array, BySharedText, ListUse, Value, Wanted, within_limit};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

pub fn size_argument(value: &Value, least: i64) -> Faulty<usize> {
    let size = value.as_whole().filter(|&size| size >= least.into());
    let size = size.ok_or_else(|| value.is_not(Wanted::Number(&format!("a whole number from {least}"))))?;
    Ok(size.min(u32::MAX.into()) as usize)
}

/// For an argument that `known_from` has made sure is known.
pub fn known_array(value: &Value, function: &'static str) -> Faulty<Rc<Array>> {
    debug_assert!(!value.is_open());
    value.as_array().ok_or_else(|| value.is_no_list(ListUse::Other(function)))
}

pub fn len(ops: &mut Operations, value: &Value) -> Valued {
    Ok(match value {
        Value::Text(text, _) => text.char_count().into(),
        Value::Pair(..) => Value::int(2),
        _ => Value::whole(bounded(ops.array(value, ListUse::Other("len"))?.len.try_into().ok())?),
    })
}

pub fn get(ops: &mut Operations, array: &Value, key: &Value, default: &Value) -> Valued {
    match ops.attempt(|ops| ops.lookup(array, key))? {
        (Some(item), Fact::TRUE) => Ok(item),
        (Some(item), found) => ops.merge(vec![(found, item), (!found, default.clone())]),
        (None, _) => Ok(default.clone()),
    }
}

pub fn reverse(ops: &mut Operations, value: &Value) -> Valued {
    if let Some(text) = value.as_str() {
        ops.spend(text.len() / 16)?;
        return Ok(Value::text(text.chars().rev().collect::<String>()));
    }
    let array = ops.array(value, ListUse::Other("reverse"))?;
    ops.make_room(array.len)?;
    Ok(Value::list(array.to_vec()?.into_iter().rev().collect()))
}

pub fn zip(left: &Array, right: &Value, ops: &mut Operations) -> Valued {
    ops.make_room(left.len)?;
    let other = ops.array(right, ListUse::Other("`zip`"))?;
    if left.len != other.len {
        let message = format!("`zip` needs equal lengths, but these are {} and {}", left.len, other.len);
        let fault = Fault::unplaced(Code::WrongType, message);
        return Err(fault.help("make the two lists equally long").blame(right.place()).into());
    }
    ops.make_room(left.len * 4)?;
    Ok(Value::list(left.iter().zip(other.iter()).map(|(a, b)| Value::pair(a, b)).collect()))
}

pub fn flatten(array: &Array, ops: &mut Operations) -> Valued {
    ops.make_room(array.len)?;
    let mut items = Vec::new();
    for item in array.iter() {
        if item.sort().is_array() {
            let inner = ops.array(&item, ListUse::Other("`flatten`"))?;
            within_limit(inner.len.saturating_add(items.len() as u128))?;
            ops.make_room(inner.len)?;
            items.extend(inner.iter());
        } else {
            items.push(item);
        }
    }
    Ok(Value::list(items))
}

pub fn group(pairs: &Array, ops: &mut Operations) -> Valued {
    ops.make_room(pairs.len)?;
    let mut groups: IndexMap<Value, Vec<Value>, FxBuildHasher> = IndexMap::default();
    for item in pairs.iter() {
        ops.spend(1)?;
        let pair = item.as_list().filter(|list| list.len == 2);
        let pair = pair.ok_or_else(|| item.is_not("a pair of a key and a value"))?;
        let key = pair.item(0);
        ops.require_known(&key, "a key")?;
        key.check_weight()?;
        groups.entry(key).or_default().push(pair.item(1));
    }
    Ok(Value::map(groups.into_iter().map(|(key, items)| (key, Value::list(items)))))
}

pub fn subsets(array: &Array, size: &Value, work: &mut Metered) -> Valued {
    work.make_room(array.len)?;
    let (size, items) = (size_argument(size, 0)?, array.to_vec()?);
    let Some(spare) = items.len().checked_sub(size) else { return Ok(Value::list(Vec::new())) };
    let count = (0..size.min(spare) as u128)
        .try_fold(1u128, |count, at| Some(count.checked_mul(array.len - at)? / (at + 1)));
    let count = within_limit(count.unwrap_or(u128::MAX))?;
    let are_small =
        size == 2 && items.iter().all(|item| matches!(item, Value::Int(_, place) if place.is_none()));
    work.make_room(count as u128 * if are_small { 1 } else { size as u128 + 8 })?;
    let mut chosen: Vec<usize> = (0..size).collect();
    let mut subsets = Vec::with_capacity(count);
    loop {
        work.spend(1)?;
        subsets.push(match chosen[..] {
            [a, b] => Value::pair(items[a].clone(), items[b].clone()),
            _ => Value::list(chosen.iter().map(|&at| items[at].clone()).collect()),
        });
        // The last position that can still move on does so, and those after it line up behind it.
        let Some(last) = (0..size).rfind(|&at| chosen[at] < at + spare) else {
            return Ok(Value::list(subsets));
        };
        chosen[last] += 1;
        for at in last + 1..size {
            chosen[at] = chosen[at - 1] + 1;
        }
    }
}

pub fn windows(array: &Array, size: &Value, work: &mut Metered) -> Valued {
    work.make_room(array.len)?;
    let size = size_argument(size, 1)?;
    work.make_room((array.len + 1).saturating_sub(size as u128) * (size as u128 + 6))?;
    Ok(Value::list(array.to_vec()?.windows(size).map(|window| Value::list(window.to_vec())).collect()))
}

/// Counts a visit of every value in the array, however deep.
pub fn spend_on_visit(array: &Array, work: &mut Metered) -> Valued<()> {
    work.spend(within_limit(array.weight.into())?)
}

pub fn unique(array: &Array, work: &mut Metered) -> Valued {
    spend_on_visit(array, work)?;
    let mut seen: IndexSet<Value, FxBuildHasher> = IndexSet::default();
    let mut result = Ok(());
    let mut noted = BySharedText::default();
    array.each_item(|_, item| {
        noted.answer(item, || {
            // A board has few symbols, and comparing with them is faster than hashing.
            if result.is_ok() && !seen.iter().take(4).any(|other| other == item) {
                seen.insert(item.clone());
                result = work.spend(4);
            }
        });
    });
    result?;
    Ok(Value::list(seen.into_iter().collect()))
}

pub fn unique_of_open(array: &Array, ops: &mut Operations) -> Valued {
    ops.make_room(array.len)?;
    let items = array.to_vec()?;
    ops.circuit.grow(items.len().saturating_pow(2))?;
    let mut offers = Vec::new();
    for (at, item) in items.iter().enumerate() {
        let is_repeat = ops.member(item, &Value::list(items[..at].to_vec()))?;
        offers.push((!is_repeat, item.clone()));
    }
    ops.kept_items(&offers)
}

pub fn keys_of_open(array: &Array, value: &Value, ops: &mut Operations) -> Valued {
    ops.make_room(array.len)?;
    let offers = array.entries().map(|(key, item)| Ok((ops.equal(&item, value)?, key)));
    let offers = offers.collect::<Valued<Vec<_>>>()?;
    ops.kept_items(&offers)
}

/// `where(array, value)`.
pub fn keys_of(array: &Array, value: &Value, work: &mut Metered) -> Valued {
    spend_on_visit(array, work)?;
    let mut keys = Vec::new();
    let mut compared = BySharedText::default();
    array.each_item(|at, item| {
        if compared.answer(item, || item == value) {
            keys.push(array.key(at));
        }
    });
    Ok(Value::list(keys))
}

/// The first key whose value is `value`. It is undefined where there is none.
pub fn position(array: &Array, value: &Value, ops: &mut Operations) -> Valued {
    value.check_weight()?;
    if !array.open && !value.is_open() {
        ops.spend(array.search_cost(limits::ITEMS) as usize)?;
        return array.position(value).map(|at| array.key(at)).ok_or(Stop::Undefined);
    }
    if !array.open
        && let Some(cases) = ops.known_cases(value, array.len.min(4_096) as usize)?
    {
        return ops.lift(&cases, |ops, value| position(array, value, ops));
    }
    ops.make_room(array.len)?;
    let mut cases = Vec::new();
    let mut is_found = Fact::FALSE;
    for (key, item) in array.entries() {
        let is_here = ops.equal(&item, value)?;
        let is_first = ops.circuit.and(is_here, !is_found);
        if is_first != Fact::FALSE {
            cases.push((is_first, key));
            is_found = ops.circuit.or(is_found, is_here);
        }
    }
    ops.need(is_found)?;
    // Where the value is missing, any key will do.
    let (first, _) = &mut cases[0];
    *first = ops.circuit.or(*first, !is_found);
    ops.merge(cases)
}
