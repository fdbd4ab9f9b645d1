//! The links at a node, and walks through known graphs.

use super::arrays::known_array;
use super::constraints::{WrittenGraph, read_links};
use super::numbers::is_set;
use crate::diagnostic::{Code, Fault};
use crate::eval::meter::Metered;
use crate::eval::operations::Operations;
use crate::eval::{Stop, Valued};
use crate::model::Fact;
use crate::value::{ListUse, Value};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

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

pub fn walk(ops: &mut Operations, value: &Value) -> Valued {
    let WrittenGraph { nodes, links } = read_links(ops, value, IndexSet::default())?;
    let mut near = vec![Vec::new(); nodes.len()];
    for &(a, b, _) in &links {
        near[a as usize].push(b as usize);
        near[b as usize].push(a as usize);
    }
    let least = |candidates: &mut dyn Iterator<Item = usize>| -> Valued<Option<usize>> {
        let mut best: Option<usize> = None;
        for node in candidates {
            best = Some(match best {
                Some(best) if nodes[best].order(&nodes[node])?.is_lt() => best,
                _ => node,
            });
        }
        Ok(best)
    };
    let with_degree = |degree: usize| {
        let near = &near;
        (0..nodes.len()).filter(move |&node| near[node].len() == degree)
    };
    // A path is walked from an end, and a cycle from any node.
    let mut next =
        least(&mut with_degree(1))?.map_or_else(|| least(&mut with_degree(2)), |end| Ok(Some(end)))?;
    let (mut path, mut seen) = (Vec::new(), vec![false; nodes.len()]);
    while let Some(node) = next {
        seen[node] = true;
        path.push(nodes[node].clone());
        next = least(&mut near[node].iter().copied().filter(|&other| !seen[other]))?;
    }
    if near.iter().zip(seen).any(|(near, seen)| near.len() > 2 || !near.is_empty() && !seen) {
        let fault = Fault::unplaced(Code::WrongType, "the true links do not form one cycle or one path");
        return Err(Stop::Fault(fault.help("add a rule such as `loop(links)`")));
    }
    Ok(Value::list(path))
}
