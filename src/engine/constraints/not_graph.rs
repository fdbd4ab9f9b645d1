//! A graph that must not have a shape.

use super::{Events, Propagator, Wake, any_change};
use crate::engine::store::{OrConflict, Past, Store};
use crate::model::{DomainView, Fact, Graph, Shape};

pub struct NotGraph(pub Graph);

impl NotGraph {
    /// Whether the true nodes are one group that every open node would join.
    fn is_surely_connected(&self, store: &Store) -> bool {
        let graph = &self.0;
        let mut attached: Vec<bool> =
            graph.nodes.iter().map(|&node| store.holds(node) || store.fails(node)).collect();
        for &(a, b, _) in graph.links.iter().filter(|link| store.holds(link.2)) {
            attached[a as usize] |= store.holds(graph.nodes[b as usize]);
            attached[b as usize] |= store.holds(graph.nodes[a as usize]);
        }
        attached.iter().all(|&attached| attached) && graph.holds(|fact| store.holds(fact))
    }
}

impl Propagator for NotGraph {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.0.facts().map(|fact| fact.var().owner()))
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        store.work += (self.0.nodes.len() + self.0.links.len()) as u64;
        if self.0.shape == Shape::Connected && self.is_surely_connected(store) {
            return store.fail(0);
        }
        let mut open = self.0.facts().filter(|&fact| !store.holds(fact) && !store.fails(fact));
        let last = match (open.next(), open.next()) {
            (last, None) => last.unwrap_or(Fact::TRUE),
            _ => return Ok(()),
        };
        let has_shape = [last, !last].map(|assumed| {
            assumed != Fact::FALSE && self.0.holds(|fact| fact == assumed || store.holds(fact))
        });
        match has_shape {
            [true, true] => store.fail(0),
            [true, false] => store.set(!last, 0).map(drop),
            [false, true] => store.set(last, 0).map(drop),
            [false, false] => Ok(()),
        }
    }

    fn explain(&mut self, past: &Past, _: Fact, _: u64, out: &mut Vec<Fact>) {
        out.extend(self.0.facts().flat_map(|fact| [fact, !fact]).filter(|&fact| past.holds(fact)));
    }

    fn priority(&self) -> usize {
        2
    }
}
