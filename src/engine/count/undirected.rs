//! Restates a circuit whose links go both ways as a loop. A sweep then need not remember which way each piece of
//! path runs, which halves its states for every piece.
//!
//! One node, the anchor, is split into one that the circuit leaves and one at which it arrives, with a certain link
//! between them. That gives every loop its direction, so the count stays the same, and the anchor's own links need
//! not go both ways. This covers paths through every node, which are circuits through one extra node.

use crate::model::{
    Constraint, ConstraintKind, DomainView, Fact, Graph, IDENTITY, Link, Model, Role, Shape, Sum, Term, Var,
    bits_of,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The links that may be true, by their two nodes.
type Arcs = BTreeMap<(u32, u32), Fact>;

/// A model with as many solutions, if this one is a circuit and nothing else.
pub fn undirected(model: &Model) -> Option<Model> {
    let [Constraint { guards, kind: ConstraintKind::Graph(graph), .. }] = &model.constraints[..] else {
        return None;
    };
    if model.impossible || !guards.is_empty() || graph.shape != Shape::Circuit || graph.nodes.len() < 3 {
        return None;
    }
    let mut arcs = Arcs::new();
    for link in graph.links.iter().filter(|link| !model.domains.fails(link.fact)) {
        if link.from == link.to || arcs.insert((link.from, link.to), link.fact).is_some() {
            return None;
        }
    }
    let count = graph.nodes.len() as u32;
    is_only_a_circuit(model, &arcs, count).then_some(())?;
    Some(loop_model(&arcs, count, anchor(&arcs)?))
}

/// Whether each circuit through the arcs is exactly one solution of the model.
fn is_only_a_circuit(model: &Model, arcs: &Arcs, count: u32) -> bool {
    let domains = &model.domains;
    // The open variables must be the successors of different nodes, with one value for each arc.
    let mut arc_of: FxHashMap<Fact, (u32, u32)> = FxHashMap::default();
    let mut node_of: FxHashMap<Var, u32> = FxHashMap::default();
    let mut leaving = vec![0; count as usize];
    let mut arriving = vec![0; count as usize];
    for (&(from, to), &fact) in arcs {
        leaving[from as usize] += 1;
        arriving[to as usize] += 1;
        if domains.holds(fact) {
            continue;
        }
        let value = Fact::new(fact.var(), fact.bits() & domains.word(fact.var()));
        let is_new = value.single().is_some() && arc_of.insert(value, (from, to)).is_none();
        if !is_new || *node_of.entry(fact.var()).or_insert(from) != from {
            return false;
        }
    }
    let has_own_arcs = |var: Var| {
        node_of.get(&var).is_some_and(|&node| leaving[node as usize] == domains.count(var))
            && bits_of(domains.word(var)).all(|value| arc_of.contains_key(&var.is(value)))
    };
    let is_alone =
        |(&(from, _), &fact): (&(u32, u32), &Fact)| !domains.holds(fact) || leaving[from as usize] == 1;
    // The groups and the clauses must only say that each node is reached once.
    let target = |facts: &[Fact]| {
        let target_of = |fact: &Fact| arc_of.get(fact).map(|&(_, to)| to);
        let first = target_of(facts.first()?)?;
        facts.iter().all(|fact| target_of(fact) == Some(first)).then_some(first)
    };
    let is_whole = |facts: &[Fact]| {
        facts.is_sorted_by(|a, b| a < b)
            && target(facts).is_some_and(|node| arriving[node as usize] == facts.len())
    };
    model.open_vars().all(|(var, role)| role != Role::Helper && has_own_arcs(var))
        && arcs.iter().all(is_alone)
        && model.at_most_one.iter().all(|facts| target(facts).is_some())
        && model.exactly_one.iter().chain(model.clauses.iter()).all(is_whole)
}

/// A node that every one-way arc touches.
fn anchor(arcs: &Arcs) -> Option<u32> {
    let mut one_way = arcs.keys().copied().filter(|&(from, to)| !arcs.contains_key(&(to, from)));
    let Some((from, to)) = one_way.next() else { return Some(0) };
    [from, to].into_iter().find(|&node| one_way.clone().all(|(from, to)| node == from || node == to))
}

fn loop_model(arcs: &Arcs, count: u32, anchor: u32) -> Model {
    let mut model = Model::default();
    let arrival = count;
    let mut links = vec![Link { from: anchor, to: arrival, fact: Fact::TRUE }];
    let mut degrees = vec![Sum::default(); count as usize + 1];
    degrees[anchor as usize].constant = 1;
    degrees[arrival as usize].constant = 1;
    for &(from, to) in arcs.keys().filter(|&&(from, to)| from < to || from == anchor || to == anchor) {
        let to = if to == anchor { arrival } else { to };
        let var = model.domains.add_small(2);
        model.vars.push((var, Role::Shown));
        links.push(Link { from, to, fact: var.is(1) });
        for node in [from, to] {
            degrees[node as usize].terms.push(Term { var, table: IDENTITY, scale: 1 });
        }
    }
    let graph = Graph { shape: Shape::Loop, nodes: vec![Fact::TRUE; degrees.len()], links };
    let kinds = degrees.into_iter().map(|sum| ConstraintKind::Between { sum, low: 2, high: 2 });
    for kind in kinds.chain([ConstraintKind::Graph(graph)]) {
        model.constraints.push(Constraint { guards: Vec::new(), kind, implied: false });
    }
    model
}
