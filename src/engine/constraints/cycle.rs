//! The true links form one undirected cycle. Clauses see to the degrees; this keeps the two ends of
//! each path, so that no path closes while a true link lies outside it.

use super::{Events, Propagator, Stamps, Wake};
use crate::engine::store::{OrConflict, Past, Store};
use crate::model::{DomainView, Fact, Graph};

pub struct Cycle {
    links: Vec<(u32, u32, Fact)>,
    near: Vec<Vec<(u32, u32)>>,
    /// The first of the cells: `NODE` for each node, then the number of links taken in, and the first of those.
    cells: usize,
    on_path: Stamps,
}

/// The cells of a node: the far end of its path, that path's length, and its two links, each plus one.
const END: usize = 0;
const LENGTH: usize = 1;
const LINKS: usize = 2;
const NODE: usize = 4;

impl Cycle {
    pub fn new(graph: &Graph, store: &mut Store) -> Self {
        let cells = store.add_cells(Self::blank(graph.nodes.len()));
        Cycle {
            links: graph.links.clone(),
            near: graph.adjacency(),
            cells,
            on_path: Stamps::new(graph.links.len()),
        }
    }

    fn blank(nodes: usize) -> impl Iterator<Item = u32> {
        (0..nodes as u32).flat_map(|node| [node, 0, 0, 0]).chain([0, 0])
    }

    fn at(&self, node: u32, field: usize) -> usize {
        self.cells + NODE * node as usize + field
    }

    fn total(&self) -> usize {
        self.at(self.near.len() as u32, 0)
    }

    /// Marks the links that have been taken in from one end of `link` round to its other end.
    fn mark_path(&mut self, store: &Store, link: u32, mut visit: impl FnMut(Fact)) {
        self.on_path.clear();
        self.on_path.add(link);
        let (mut node, goal, _) = self.links[link as usize];
        while node != goal {
            let own = [0, 1].map(|slot| store.cell(self.at(node, LINKS + slot)).wrapping_sub(1));
            let Some(next) = own.into_iter().find(|&next| next != u32::MAX && self.on_path.add(next)) else {
                return;
            };
            let (a, b, fact) = self.links[next as usize];
            visit(fact);
            node ^= a ^ b;
        }
    }

    fn take_in(&mut self, store: &mut Store, link: u32) -> OrConflict {
        let (a, b, fact) = self.links[link as usize];
        let own = |store: &Store, node| [0, 1].map(|slot| store.cell(self.at(node, LINKS + slot)));
        if own(store, a).contains(&(link + 1)) {
            return Ok(());
        }
        if let Some(full) = [a, b].map(|node| own(store, node)).into_iter().find(|own| own[1] != 0) {
            return store
                .imply(!fact, |_, out| out.extend(full.map(|other| self.links[other as usize - 1].2)))
                .map(drop);
        }
        let (far_a, far_b) = (store.cell(self.at(a, END)), store.cell(self.at(b, END)));
        let length = store.cell(self.at(a, LENGTH)) + store.cell(self.at(b, LENGTH)) + 1;
        for node in [a, b] {
            store.set_cell(self.at(node, LINKS + usize::from(own(store, node)[0] != 0)), link + 1);
        }
        if store.cell(self.total()) == 0 {
            store.set_cell(self.total() + 1, link);
        }
        store.set_cell(self.total(), store.cell(self.total()) + 1);
        if far_a == b && store.cell(self.at(a, LENGTH)) + 1 < store.cell(self.total()) {
            return store.set(!fact, u64::from(link) << 1 | 1).map(drop);
        }
        if far_a == b {
            self.mark_path(store, link, drop);
            store.work += self.links.len() as u64;
            let mut outside = self.links.iter().zip(0..).filter(|other| !self.on_path.has(other.1));
            return outside.try_for_each(|(other, _)| store.set(!other.2, u64::from(link) << 1).map(drop));
        }
        for (end, other) in [(far_a, far_b), (far_b, far_a)] {
            store.set_cell(self.at(end, END), other);
            store.set_cell(self.at(end, LENGTH), length);
        }
        if length == 1 || length == store.cell(self.total()) {
            return Ok(());
        }
        let closing = self.near[far_a as usize].iter().find(|near| near.0 == far_b);
        closing.map_or(Ok(()), |&(_, closing)| {
            store.set(!self.links[closing as usize].2, u64::from(closing) << 1 | 1).map(drop)
        })
    }
}

impl Propagator for Cycle {
    fn wakes(&self) -> Vec<Wake> {
        self.links.iter().zip(0..).map(|(link, tag)| Wake::When(link.2, tag)).collect()
    }

    fn propagate(&mut self, store: &mut Store, events: &Events) -> OrConflict {
        // Links are only ever added, so looking afresh means taking in those that were missed. A run that
        // only probes must leave the cells as they were, or what it saw would never be acted on.
        let before = store.mark();
        let all = 0..if events.afresh { self.links.len() as u32 } else { 0 };
        for link in all.chain(events.tags.iter().copied()) {
            store.work += 3;
            if store.holds(self.links[link as usize].2) {
                self.take_in(store, link)?;
            }
        }
        if store.probing {
            store.undo(before);
        }
        Ok(())
    }

    /// The hint has a link, and in its lowest bit whether that link was refused (or else closed the cycle).
    fn explain(&mut self, past: &Past, _: Fact, hint: u64, out: &mut Vec<Fact>) {
        let link = (hint >> 1) as u32;
        self.mark_path(past.store, link, |fact| out.push(fact));
        let first = past.store.cell(self.total() + 1);
        let mut others =
            [first].into_iter().chain(0..self.links.len() as u32).filter(|&other| !self.on_path.has(other));
        let cause = if hint & 1 == 0 {
            Some(link)
        } else {
            others.find(|&other| past.holds(self.links[other as usize].2))
        };
        out.extend(cause.map(|cause| self.links[cause as usize].2));
    }

    fn priority(&self) -> usize {
        0
    }
}
