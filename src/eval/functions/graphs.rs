//! The links at a node, and walks through known graphs.

use super::arrays::known_array;
use super::constraints::{WrittenGraph, read_links};
use super::numbers::is_set;
use super::sorting::sorted;
use crate::diagnostic::{Code, Fault};
use crate::eval::meter::Metered;
use crate::eval::operations::Operations;
use crate::eval::{Stop, Valued};
use crate::model::Fact;
use crate::value::{Array, Keys, ListUse, Value};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::BTreeSet;

/// How many true links end at `node`. A pair written both ways is one link.
pub fn degree(ops: &mut Operations, links: &Value, node: &Value) -> Valued {
    let links = ops.array(links, ListUse::Other("the links"))?;
    node.check_weight()?;
    let ends = ops.link_ends(&links)?;
    let mut facts = Vec::new();
    for positions in ends.get(node).into_iter().flat_map(IndexMap::values) {
        ops.spend(1)?;
        let mut is_linked = Fact::FALSE;
        for &at in positions {
            let fact = is_set(ops, &links.item(at.into()))?;
            is_linked = ops.circuit.or(is_linked, fact);
        }
        facts.push(is_linked);
    }
    if facts.iter().all(|fact| fact.constant().is_some()) {
        return Ok(facts.iter().filter(|&&fact| fact == Fact::TRUE).count().into());
    }
    let count = ops.circuit.count(facts);
    ops.whole_number(count)
}

pub fn orbit(work: &mut Metered, next: &Value, start: &Value) -> Valued {
    let array = known_array(next, "`orbit`")?;
    let mut met: IndexSet<Value, FxBuildHasher> = IndexSet::default();
    let mut key = start.clone();
    key.check_weight()?;
    while met.insert(key.clone()) {
        work.spend(1)?;
        crate::value::within_limit(met.len() as u128)?;
        key = array.get(&key).ok_or_else(|| {
            let fault = Fault::unplaced(
                Code::NoSuchItem,
                format!("`orbit` comes to {}, which is not a key", key.quoted()),
            );
            fault.help("every value that is met must be a key of the first argument").blame(key.place())
        })?;
    }
    Ok(Value::list(met.into_iter().collect()))
}

pub fn distances(work: &mut Metered, pairs: &Value, starts: &Value) -> Valued {
    let mut onward: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    for list in [pairs, starts] {
        work.make_room(list.weight().into())?;
    }
    for pair in known_array(pairs, "`distances`")?.iter() {
        work.spend(1)?;
        let ends =
            pair.as_list().filter(|list| list.len == 2).ok_or_else(|| pair.is_not("a pair [from, to]"))?;
        onward.entry(ends.item(0)).or_default().push(ends.item(1));
    }
    let mut steps: IndexMap<Value, usize, FxBuildHasher> =
        known_array(starts, "`distances`")?.iter().map(|start| (start, 0)).collect();
    let mut at = 0;
    while let Some((node, &distance)) = steps.get_index(at) {
        for next in onward.remove(node).unwrap_or_default() {
            steps.entry(next).or_insert(distance + 1);
        }
        at += 1;
    }
    Ok(Value::map(steps.into_iter().map(|(node, distance)| (node, distance.into()))))
}

/// The paths of true links, each from its lesser end, and then the cycles, each from its least node toward the lesser
/// neighbour. `None` if the links branch.
fn trails(ops: &mut Operations, value: &Value) -> Valued<Option<Vec<Value>>> {
    let WrittenGraph { nodes, links } = read_links(ops, value, IndexSet::default())?;
    let mut near = vec![Vec::new(); nodes.len()];
    for &(a, b, _) in &links {
        near[a as usize].push(b as usize);
        near[b as usize].push(a as usize);
    }
    if near.iter().any(|near| near.len() > 2) {
        return Ok(None);
    }
    let (mut trails, mut seen) = (Vec::new(), vec![false; nodes.len()]);
    for degree in [1, 2] {
        let starts = (0..nodes.len()).filter(|&node| near[node].len() == degree && !seen[node]);
        let starts = Array::stored(Keys::List, starts.map(|node| nodes[node].clone()).collect());
        for start in known_array(&sorted(&starts, ops)?, "`walk`")?.iter() {
            let mut next = nodes.get_index_of(&start).filter(|&node| !seen[node]);
            let mut trail = Vec::new();
            while let Some(node) = next {
                seen[node] = true;
                trail.push(nodes[node].clone());
                next = match near[node][..] {
                    [a, b] if !seen[a] && !seen[b] && nodes[b].order(&nodes[a])?.is_lt() => Some(b),
                    _ => near[node].iter().copied().find(|&other| !seen[other]),
                };
            }
            trails.extend((!trail.is_empty()).then(|| Value::list(trail)));
        }
    }
    Ok(Some(trails))
}

pub fn walk(ops: &mut Operations, value: &Value) -> Valued {
    let Some(mut trails) = trails(ops, value)?.filter(|trails| trails.len() <= 1) else {
        let fault = Fault::unplaced(Code::WrongType, "the true links do not form one cycle or one path");
        return Err(Stop::Fault(fault.help("add a rule such as `loop(links)`")));
    };
    Ok(trails.pop().unwrap_or_else(|| Value::list(Vec::new())))
}

pub fn walks(ops: &mut Operations, value: &Value) -> Valued {
    let Some(trails) = trails(ops, value)? else {
        let fault = Fault::unplaced(Code::WrongType, "the true links branch, so they do not form paths");
        return Err(Stop::Fault(fault.help("add a rule such as `paths(links, ends)`")));
    };
    Ok(Value::list(trails))
}

/// The true links as paths that end at stops, and wherever the links end or branch. A cycle repeats its first node.
pub fn walks_between(ops: &mut Operations, value: &Value, stops: &Value) -> Valued {
    let stops = known_array(stops, "`walks`")?;
    let WrittenGraph { nodes, links } = read_links(ops, value, IndexSet::default())?;
    let unsorted = Array::stored(Keys::List, nodes.iter().cloned().collect());
    let in_order: IndexSet<Value, FxBuildHasher> =
        known_array(&sorted(&unsorted, ops)?, "`walks`")?.iter().collect();
    let mut near = vec![BTreeSet::new(); nodes.len()];
    for &(a, b, _) in &links {
        let [a, b] = [a, b].map(|end| in_order.get_index_of(&nodes[end as usize]).unwrap_or_default());
        near[a].insert(b);
        near[b].insert(a);
    }
    let mut is_stop: Vec<bool> = near.iter().map(|near| near.len() != 2).collect();
    ops.make_room(stops.len)?;
    for stop in stops.iter().filter_map(|stop| in_order.get_index_of(&stop)) {
        is_stop[stop] = true;
    }
    let mut paths = Vec::new();
    for start in (0..nodes.len()).filter(|&node| is_stop[node]).chain(0..nodes.len()) {
        while !near[start].is_empty() {
            let mut path = vec![in_order[start].clone()];
            let mut node = start;
            while let Some(next) = near[node].pop_first() {
                near[next].remove(&node);
                path.push(in_order[next].clone());
                node = next;
                if is_stop[node] {
                    break;
                }
            }
            paths.push(Value::list(path));
        }
    }
    Ok(Value::list(paths))
}
