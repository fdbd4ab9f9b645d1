//! Reads an answer back through `groups`, whose labels may be any, and through `walks`.

use super::answer::is_gap;
use super::claims::Claims;
use super::inverse::{Scoped, argument_values, resolved};
use super::items::{ItemShape, items_of};
use super::parts::parts_of;
use crate::eval::{Eval, Valued};
use crate::file::In;
use crate::lang::{Builtin, Expr};
use crate::model::Fact;
use crate::value::{Array, Keys, Value};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

/// The fact that two nodes are linked, under the pair as it was first written.
type LinkFacts = IndexMap<[Value; 2], Fact>;

/// `None` unless every key is a pair of nodes.
fn link_facts(eval: &mut Eval, links: &Array) -> Valued<Option<LinkFacts>> {
    let mut facts = LinkFacts::new();
    for (key, link) in links.entries() {
        let Some(ends) = key.as_list().filter(|ends| ends.len == 2) else { return Ok(None) };
        let is_on = !eval.equal(&link, &Value::int(0))?;
        let back = [ends.item(1), ends.item(0)];
        let pair = if facts.contains_key(&back) { back } else { [ends.item(0), ends.item(1)] };
        let fact = facts.entry(pair).or_insert(Fact::FALSE);
        *fact = eval.circuit.or(*fact, is_on);
    }
    Ok(Some(facts))
}

/// Cells of a grid are linked if they lie side by side and are equal.
fn grid_facts(eval: &mut Eval, grid: &Array) -> Valued<LinkFacts> {
    let mut facts = LinkFacts::new();
    for (cell, value) in grid.entries() {
        let Some((row, column)) = cell.as_cell() else { continue };
        for near in [Value::cell(row, column + 1), Value::cell(row + 1, column)] {
            if let Some(other) = grid.get(&near) {
                facts.insert([cell.clone(), near], eval.equal(&value, &other)?);
            }
        }
    }
    Ok(facts)
}

impl<'p> Claims<'p> {
    /// Gives false if the shown value is no call of `groups` or `walks`.
    pub(super) fn network(
        &mut self,
        eval: &mut Eval<'p>,
        shown: In<'p, Expr>,
        written: &Value,
    ) -> Valued<bool> {
        let scoped = resolved(eval.program, Scoped::of(shown));
        let Some((builtin @ (Builtin::Groups | Builtin::Walks), arguments)) = scoped.call(eval.program)
        else {
            return Ok(false);
        };
        match argument_values(eval, scoped, arguments)?.filter(|_| !is_gap(written)) {
            Some(values) if builtin == Builtin::Walks => self.walks(eval, shown.name, &values, written),
            Some(values) => self.groups(eval, shown.name, &values[0], written),
            None => Ok(false),
        }
    }

    /// Only neighbours' labels are compared, so a label may be used again for a group elsewhere.
    fn groups(&mut self, eval: &mut Eval, name: &str, source: &Value, written: &Value) -> Valued<bool> {
        let Some(array) = source.as_array() else { return Ok(false) };
        let is_grid = matches!(array.keys, Keys::Grid { .. });
        let facts = if is_grid { Some(grid_facts(eval, &array)?) } else { link_facts(eval, &array)? };
        let Some(facts) = facts.filter(|facts| !facts.is_empty()) else { return Ok(false) };
        let mut nodes = Vec::from_iter(facts.keys().flatten().cloned().collect::<IndexSet<_>>());
        nodes.sort_by_key(Value::as_cell);
        let layout = Value::map(nodes.into_iter().map(|node| (node, Value::int(1))));
        let Some(layout) = layout.as_array() else { return Ok(false) };
        let mut labels: FxHashMap<Value, Value> =
            parts_of(eval, name, &layout, written)?.into_iter().collect();
        for (node, label) in labels.iter().filter(|(node, _)| layout.get(node).is_none()) {
            self.impossible(
                format!("{name} has {node}"),
                label,
                format!("{name} labels only places that exist"),
            );
        }
        labels.retain(|_, label| !is_gap(label));
        self.has_gaps |= (labels.len() as u128) < layout.len;
        for ([a, b], link) in facts {
            let Some((one, other)) = labels.get(&a).zip(labels.get(&b)) else { continue };
            let is_joined = one.to_string() == other.to_string();
            let fact = match is_joined {
                false => !link,
                true if is_grid => link,
                true => eval.same_group(source, &a, &b)?,
            };
            let text = if is_joined {
                format!("{name} joins {a} and {b}")
            } else {
                format!("{name} parts {a} from {b}")
            };
            if fact == Fact::FALSE {
                let how = if is_joined { "apart" } else { "together" };
                self.impossible(text, other, format!("the givens keep {a} and {b} {how}"));
            } else {
                self.claim(text, other, fact);
            }
        }
        Ok(true)
    }

    /// The paths may come in any order and from either end. Without stops, a cycle need not repeat its first node.
    fn walks(&mut self, eval: &mut Eval, name: &str, arguments: &[Value], written: &Value) -> Valued<bool> {
        let Some(links) = arguments[0].as_array() else { return Ok(false) };
        let Some(facts) = link_facts(eval, &links)? else { return Ok(false) };
        let shape = ItemShape::of(facts.keys().take(1).map(|pair| Value::list(pair.to_vec())));
        let node_shape = ItemShape::of(facts.keys().flatten().cloned());
        let position = |a: &Value, b: &Value| {
            facts
                .get_index_of(&[a.clone(), b.clone()])
                .or_else(|| facts.get_index_of(&[b.clone(), a.clone()]))
        };
        let mut is_open = self.is_unfinished;
        let mut is_mentioned = vec![false; facts.len()];
        for path in items_of(name, written, &shape)? {
            let nodes = if is_gap(&path) { vec![path] } else { items_of(name, &path, &node_shape)? };
            eval.spend(nodes.len())?;
            is_open |= nodes.iter().any(is_gap);
            for step in nodes.windows(2).filter(|step| !step.iter().any(is_gap)) {
                let [from, to] = step else { continue };
                let text = format!("{name} goes from {from} to {to}");
                match position(from, to) {
                    Some(at) => {
                        is_mentioned[at] = true;
                        self.claim(text, to, facts[at]);
                    }
                    None => self.impossible(text, to, format!("there is no step from {from} to {to}")),
                }
            }
            if let ([first, .., last], [_]) = (&nodes[..], arguments)
                && let Some(closing) = position(first, last)
            {
                is_mentioned[closing] = true;
            }
        }
        self.has_gaps |= is_open;
        for (([a, b], &fact), is_mentioned) in facts.iter().zip(is_mentioned) {
            if !is_mentioned && !is_open {
                self.claim(format!("{name} lacks the link [{a}, {b}]"), written, !fact);
            }
        }
        Ok(true)
    }
}
