//! `all_different`, `count_distinct`, `runs`, `circuit`, `connected` and `loop`.

use super::boards::{side_by_side, values_by_cell};
use super::numbers::is_set;
use crate::circuit::{Gate, MOST_WINDOWED};
use crate::diagnostic::{Code, Fault};
use crate::eval::Valued;
use crate::eval::operations::Operations;
use crate::model::{Fact, FactLists, Graph, IDENTITY, Shape, Var};
use crate::value::{ListUse, Open, Value};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

/// Values, each beside the fact that the filter of its loop keeps it.
type GuardedItems = [(Fact, Value)];

/// A graph that was written as a map from pairs of nodes to booleans.
pub struct WrittenGraph {
    pub nodes: IndexSet<Value, FxBuildHasher>,
    /// Both ends by their positions in `nodes`, the lesser first, and the fact that the link is there.
    pub links: Vec<(u32, u32, Fact)>,
}

/// For each value that some item can take, the facts that one does. `None` if they are too many to list.
fn takers(ops: &mut Operations, items: &GuardedItems) -> Valued<Option<FactLists>> {
    let is_listable = |value: &Value| match value {
        Value::Array(array, _) => !array.open || array.len <= 3,
        _ => {
            !matches!(value.as_open(), Some(Open::Number(sum, _)) if sum.terms.len() != 2 && !ops.circuit.is_listable(sum))
        }
    };
    if !items.iter().all(|(_, value)| is_listable(value)) {
        return Ok(None);
    }
    let mut takers: IndexMap<Value, Vec<Fact>, FxBuildHasher> = IndexMap::default();
    for (guard, value) in items {
        value.check_weight()?;
        let is_sum = matches!(value.as_open(), Some(Open::Number(sum, _)) if sum.terms.len() > 1);
        let Some(cases) = ops.known_cases(value, if is_sum { 64 } else { MOST_WINDOWED as usize })? else {
            return Ok(None);
        };
        ops.circuit.grow(cases.len())?;
        for (fact, value) in cases {
            takers.entry(value).or_default().push(ops.circuit.and(*guard, fact));
        }
    }
    let mut lists = FactLists::default();
    for facts in takers.values() {
        lists.push(facts);
    }
    Ok(Some(lists))
}

/// The variables, if the items are nothing but small variables over the same range.
fn plain_vars(items: &GuardedItems) -> Option<Vec<Var>> {
    let mut shape = None;
    let var = |(guard, value): &(Fact, Value)| {
        let Some(Open::Number(sum, den)) = value.as_open().filter(|_| *guard == Fact::TRUE) else {
            return None;
        };
        let [term] = sum.terms[..] else { return None };
        let own = (term.var.size(), term.scale, sum.constant, *den);
        (term.table == IDENTITY && !term.var.is_wide() && *shape.get_or_insert(own) == own)
            .then_some(term.var)
    };
    items.iter().map(var).collect()
}

/// For each item, the fact that it counts and equals one before it that counts.
fn repeats(ops: &mut Operations, items: &GuardedItems) -> Valued<Vec<Vec<Fact>>> {
    ops.circuit.grow(items.len().saturating_pow(2))?;
    let mut rows = Vec::with_capacity(items.len());
    for (at, (guard, value)) in items.iter().enumerate() {
        ops.spend(at)?;
        let mut clashes = Vec::with_capacity(at);
        for (other_guard, other) in &items[..at] {
            let same = ops.equal(value, other)?;
            clashes.push(ops.circuit.all([*guard, *other_guard, same]));
        }
        rows.push(clashes);
    }
    Ok(rows)
}

/// How many different values there are, if all are known numbers from 0 to 127.
pub fn distinct_small_numbers<'v>(values: impl Iterator<Item = &'v Value>) -> Option<usize> {
    let mut seen = 0u128;
    for value in values {
        seen |= 1u128.checked_shl(value.as_i64()?.try_into().ok()?)?;
    }
    Some(seen.count_ones() as usize)
}

/// How many different values there are, if all is known.
fn known_distinct(items: &GuardedItems) -> Valued<Option<usize>> {
    if items.iter().any(|(guard, value)| *guard != Fact::TRUE || value.is_open()) {
        return Ok(None);
    }
    if let Some(count) = distinct_small_numbers(items.iter().map(|(_, value)| value)) {
        return Ok(Some(count));
    }
    for (_, value) in items {
        value.check_weight()?;
    }
    Ok(Some(items.iter().map(|(_, value)| value).collect::<rustc_hash::FxHashSet<_>>().len()))
}

pub fn all_different(ops: &mut Operations, items: &GuardedItems) -> Valued<Fact> {
    if let Some(count) = known_distinct(items)? {
        return Ok(Fact::of(count == items.len()));
    }
    let members = items.iter().filter(|(guard, _)| *guard == Fact::TRUE).count();
    if items.len() > 2 {
        if let Some(vars) = plain_vars(items) {
            let size = vars[0].size() as usize;
            ops.circuit.grow(size * vars.len())?;
            let mut values = FactLists::with_capacity(size, size * vars.len());
            let mut facts = Vec::with_capacity(vars.len());
            for value in 0..vars[0].size() {
                facts.clear();
                facts.extend(vars.iter().map(|var| var.is(value)));
                values.push(&facts);
            }
            return Ok(ops.circuit.distinct(values, members, vars));
        }
        if let Some(values) = takers(ops, items)? {
            return Ok(ops.circuit.distinct(values, members, Vec::new()));
        }
        if members == items.len() && items.iter().all(|(_, value)| value.is_number()) {
            let fractions = items.iter().map(|(_, value)| ops.fraction(value)).collect::<Valued<Vec<_>>>()?;
            if let Some((nums, _)) = ops.over_one_denominator(&fractions)? {
                let totals = nums.iter().map(|num| ops.circuit.total(num)).collect();
                return Ok(ops.circuit.test(Gate::Apart(totals)));
            }
        }
    }
    let clashes = repeats(ops, items)?;
    Ok(!ops.circuit.any(clashes.into_iter().flatten()))
}

pub fn count_distinct(ops: &mut Operations, items: &GuardedItems) -> Valued {
    if let Some(count) = known_distinct(items)? {
        return Ok(count.into());
    }
    let firsts: Vec<Fact> = match takers(ops, items)? {
        Some(values) => values.iter().map(|facts| ops.circuit.any(facts.iter().copied())).collect(),
        None => {
            let clashes = repeats(ops, items)?;
            let first = |(clashes, (guard, _)): (Vec<Fact>, &(Fact, Value))| {
                ops.circuit.all(clashes.into_iter().map(|fact| !fact).chain([*guard]))
            };
            clashes.into_iter().zip(items).map(first).collect()
        }
    };
    let count = ops.circuit.count(firsts);
    ops.whole_number(count)
}

fn set_facts(ops: &mut Operations, value: &Value, what: &'static str) -> Valued<Vec<Fact>> {
    let array = ops.array(value, ListUse::Other(what))?;
    ops.make_room(array.len)?;
    array.iter().map(|item| is_set(ops, &item)).collect()
}

pub fn runs(ops: &mut Operations, value: &Value) -> Valued {
    let cells = set_facts(ops, value, "`runs`")?;
    if cells.iter().any(|cell| cell.constant().is_none()) {
        return Ok(Open::Runs(cells).into());
    }
    Ok(Value::list(
        cells
            .split(|&cell| cell == Fact::FALSE)
            .filter(|run| !run.is_empty())
            .map(|run| run.len().into())
            .collect(),
    ))
}

pub fn is_circuit(ops: &mut Operations, value: &Value) -> Valued<Fact> {
    let next = ops.array(value, ListUse::Other("`circuit`"))?;
    let count = ops.make_room(next.len)?;
    let mut links = Vec::new();
    for (item, from) in next.iter().zip(0..) {
        item.check_weight()?;
        let cases = match ops.known_cases(&item, MOST_WINDOWED as usize)? {
            Some(cases) => cases,
            None => {
                next.key_list().iter().map(|key| Ok((ops.equal(&item, &key)?, key))).collect::<Valued<_>>()?
            }
        };
        ops.circuit.grow(cases.len())?;
        // Two cases may name one key, as `true` and 1 do.
        let mut targets: IndexMap<u32, Fact, FxBuildHasher> = IndexMap::default();
        for (fact, key) in &cases {
            if let Some(to) = next.locate(key) {
                let link = targets.entry(to as u32).or_insert(Fact::FALSE);
                *link = ops.circuit.or(*link, *fact);
            }
        }
        links.extend(targets.into_iter().map(|(to, fact)| (from, to, fact)));
    }
    Ok(ops.circuit.graph(Graph::new(Shape::Circuit, vec![Fact::TRUE; count], links)))
}

/// Reads a map from pairs of nodes to booleans. A pair written both ways is one link.
pub fn read_links(
    ops: &mut Operations,
    value: &Value,
    mut nodes: IndexSet<Value, FxBuildHasher>,
) -> Valued<WrittenGraph> {
    let facts = set_facts(ops, value, "the links")?;
    let mut links: IndexMap<(u32, u32), Fact, FxBuildHasher> = IndexMap::default();
    for (key, fact) in ops.array(value, ListUse::Other("the links"))?.key_list().iter().zip(facts) {
        let pair = key.as_list().filter(|pair| pair.len == 2);
        let pair = pair.ok_or_else(|| {
            key.is_not("a pair of nodes as the key of a link")
                .help("write the links as `{(a, b): condition for ...}`")
        })?;
        let [a, b] = [0, 1].map(|end| {
            let (position, _) = nodes.insert_full(pair.item(end));
            position as u32
        });
        let link = links.entry((a.min(b), a.max(b))).or_insert(Fact::FALSE);
        *link = ops.circuit.or(*link, fact);
    }
    let links = links.into_iter().filter(|(_, fact)| *fact != Fact::FALSE);
    Ok(WrittenGraph { nodes, links: links.map(|((a, b), fact)| (a, b, fact)).collect() })
}

pub fn connected(ops: &mut Operations, value: &Value, links: Option<&Value>) -> Valued<Fact> {
    let (nodes, mut links) = match links {
        None => {
            let board = values_by_cell(ops, value)?;
            let links = side_by_side(ops, &board)?.into_iter().map(|(a, b)| (a.min(b), a.max(b), Fact::TRUE));
            (set_facts(ops, &board.into(), "`connected`")?, links.collect())
        }
        Some(links) => {
            let facts = set_facts(ops, value, "`connected`")?;
            let names = ops.array(value, ListUse::Other("`connected`"))?.key_list().iter().collect();
            let WrittenGraph { nodes: names, links } = read_links(ops, links, names)?;
            if let Some(stranger) = names.get_index(facts.len()) {
                let fault = Fault::unplaced(
                    Code::NoSuchItem,
                    format!("a link ends at {}, which is not a node", stranger.quoted()),
                );
                return Err(fault
                    .help("both ends of each link must be keys of the first argument")
                    .blame(stranger.place())
                    .into());
            }
            (facts, links)
        }
    };
    links.retain(|&(a, b, _)| a != b && nodes[a as usize] != Fact::FALSE && nodes[b as usize] != Fact::FALSE);
    Ok(ops.circuit.graph(Graph::new(Shape::Connected, nodes, links)))
}

pub fn is_loop(ops: &mut Operations, value: &Value) -> Valued<Fact> {
    let WrittenGraph { nodes, links } = read_links(ops, value, IndexSet::default())?;
    let (own, links): (Vec<_>, Vec<_>) = links.into_iter().partition(|(a, b, _)| a == b);
    let shape = ops.circuit.graph(Graph::new(Shape::Loop, vec![Fact::TRUE; nodes.len()], links));
    Ok(ops.circuit.all(own.into_iter().map(|(_, _, fact)| !fact).chain([shape])))
}
