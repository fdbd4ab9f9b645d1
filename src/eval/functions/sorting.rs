//! `sorted`, of known values and of unknowns.

use super::arrays::spend_on_visit;
use super::numbers::{Extreme, extreme};
use crate::eval::Valued;
use crate::eval::meter::Metered;
use crate::eval::operations::Operations;
use crate::value::{Array, Value};

pub fn sorted(array: &Array, ops: &mut Operations) -> Valued {
    if array.open { sorting_network(array, ops) } else { merge_sort(array, &mut ops.work) }
}

/// A merge sort, since comparing can fail and must look at the limits.
fn merge_sort(array: &Array, work: &mut Metered) -> Valued {
    spend_on_visit(array, work)?;
    work.make_room(2 * array.len)?;
    let mut items = array.to_vec()?;
    let mut width = 1;
    while width < items.len() {
        let mut merged = Vec::with_capacity(items.len());
        for pair in items.chunks(2 * width) {
            let (mut left, mut right) = pair.split_at(width.min(pair.len()));
            while let (Some(a), Some(b)) = (left.first(), right.first()) {
                work.spend(1)?;
                let side = if b.order(a)?.is_lt() { &mut right } else { &mut left };
                merged.extend(side.split_off_first().cloned());
            }
            merged.extend(left.iter().chain(right).cloned());
        }
        items = merged;
        width *= 2;
    }
    Ok(Value::list(items))
}

/// Batcher's odd-even merge sort, whose comparisons do not depend on the values.
fn sorting_network(array: &Array, ops: &mut Operations) -> Valued {
    spend_on_visit(array, &mut ops.work)?;
    let mut items = array.to_vec()?;
    let mut width = 1;
    while width < items.len() {
        let mut gap = width;
        while gap > 0 {
            for start in (gap % width..items.len() - gap).step_by(2 * gap) {
                for low in start..(start + gap).min(items.len() - gap) {
                    if low / (2 * width) == (low + gap) / (2 * width) {
                        let [least, greatest] = in_order(ops, &items[low], &items[low + gap])?;
                        items[low] = least;
                        items[low + gap] = greatest;
                    }
                }
            }
            gap /= 2;
        }
        width *= 2;
    }
    Ok(Value::list(items))
}

fn in_order(ops: &mut Operations, a: &Value, b: &Value) -> Valued<[Value; 2]> {
    ops.spend(8)?;
    // Booleans must stay booleans, which the maximum of numbers would not give.
    if [a, b].iter().all(|value| value.is_number() && value.as_fact().is_none()) {
        let both = Value::list(vec![a.clone(), b.clone()]);
        return Ok([extreme(ops, Extreme::Least, &both)?, extreme(ops, Extreme::Greatest, &both)?]);
    }
    let swaps = ops.less(b, a)?;
    Ok([
        ops.merge(vec![(swaps, b.clone()), (!swaps, a.clone())])?,
        ops.merge(vec![(swaps, a.clone()), (!swaps, b.clone())])?,
    ])
}
