//! A graph that must not have a shape.

use super::{Events, Propagator, Wake, any_change};
use crate::engine::store::{OrConflict, Past, Store};
use crate::model::{DomainView, Fact, Graph, Link, Shape};

pub struct NotGraph {
    pub graph: Graph,
}

impl NotGraph {
    /// Whether the true nodes are one group that every open node would join.
    fn is_surely_connected(&self, store: &Store) -> bool {
        let graph = &self.graph;
        let mut attached: Vec<bool> =
            graph.nodes.iter().map(|&node| store.holds(node) || store.fails(node)).collect();
        for &Link { from, to, .. } in graph.links.iter().filter(|link| store.holds(link.fact)) {
            attached[from as usize] |= store.holds(graph.nodes[to as usize]);
            attached[to as usize] |= store.holds(graph.nodes[from as usize]);
        }
        attached.iter().all(|&attached| attached) && graph.holds(|fact| store.holds(fact))
    }
}

impl Propagator for NotGraph {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.graph.facts().map(|fact| fact.var().owner()))
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        store.work += (self.graph.nodes.len() + self.graph.links.len()) as u64;
        if self.graph.shape == Shape::Connected && self.is_surely_connected(store) {
            return store.fail(0);
        }
        // Otherwise nothing is known until at most one fact is open.
        let mut open = self.graph.facts().filter(|&fact| !store.holds(fact) && !store.fails(fact));
        let last = match (open.next(), open.next()) {
            (last, None) => last.unwrap_or(Fact::TRUE),
            _ => return Ok(()),
        };
        let has_shape = [last, !last].map(|assumed| {
            assumed != Fact::FALSE && self.graph.holds(|fact| fact == assumed || store.holds(fact))
        });
        match has_shape {
            [true, true] => store.fail(0),
            [true, false] => store.set(!last, 0).map(drop),
            [false, true] => store.set(last, 0).map(drop),
            [false, false] => Ok(()),
        }
    }

    fn explain(&mut self, past: &Past, _: Fact, _: u64, out: &mut Vec<Fact>) {
        out.extend(self.graph.facts().flat_map(|fact| [fact, !fact]).filter(|&fact| past.holds(fact)));
    }

    fn priority(&self) -> usize {
        2
    }
}
