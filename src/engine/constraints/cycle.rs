//! The true links form one undirected cycle. Clauses see to the degrees; this keeps the two ends of
//! each path, so that no path closes while a true link lies outside it.

use super::{Events, Propagator, Stamps, Wake};
use crate::engine::store::{OrConflict, Past, Store};
use crate::model::{DomainView, Fact, Graph, Link, Neighbour};

pub struct Cycle {
    links: Vec<Link>,
    neighbours: Vec<Vec<Neighbour>>,
    /// The first of the cells: `PER_NODE` for each node, then the number of links taken in, and the first of those.
    cells: usize,
    on_path: Stamps,
}

/// The cells of a node: the far end of its path, that path's length, and its two links, each plus one.
/// The first two are kept up only at the ends of a path.
const END: usize = 0;
const LENGTH: usize = 1;
const LINKS: usize = 2;
const PER_NODE: usize = 4;

/// The hint for a link that would close a cycle too soon.
fn refused(link: u32) -> u64 {
    u64::from(link) << 1 | 1
}

/// The hint for the links outside the cycle that this one has closed.
fn closed_by(link: u32) -> u64 {
    u64::from(link) << 1
}

impl Cycle {
    pub fn new(graph: &Graph, store: &mut Store) -> Self {
        let node_cells = (0..graph.nodes.len() as u32).flat_map(|node| [node, 0, 0, 0]);
        Cycle {
            links: graph.links.clone(),
            neighbours: graph.adjacency(),
            cells: store.add_cells(node_cells.chain([0, 0])),
            on_path: Stamps::new(graph.links.len()),
        }
    }

    fn at(&self, node: u32, field: usize) -> usize {
        self.cells + PER_NODE * node as usize + field
    }

    fn total_cell(&self) -> usize {
        self.at(self.neighbours.len() as u32, 0)
    }

    fn first_link_cell(&self) -> usize {
        self.total_cell() + 1
    }

    /// The links at a node that have been taken in. The first place is filled first.
    fn taken_at(&self, store: &Store, node: u32) -> [Option<u32>; 2] {
        [0, 1].map(|slot| store.cell(self.at(node, LINKS + slot)).checked_sub(1))
    }

    /// Marks the links that have been taken in from one end of `link` round to its other end.
    fn mark_path(&mut self, store: &Store, link: u32, mut visit: impl FnMut(Fact)) {
        self.on_path.clear();
        self.on_path.add(link);
        let Link { from: mut node, to: goal, .. } = self.links[link as usize];
        while node != goal {
            let taken = self.taken_at(store, node);
            let Some(next) = taken.into_iter().flatten().find(|&next| self.on_path.add(next)) else { return };
            let Link { from, to, fact } = self.links[next as usize];
            visit(fact);
            node = if node == from { to } else { from };
        }
    }

    /// Joins the paths at the two ends of a true link.
    fn take_in(&mut self, store: &mut Store, link: u32) -> OrConflict {
        let Link { from, to, fact } = self.links[link as usize];
        if self.taken_at(store, from).contains(&Some(link)) {
            return Ok(());
        }
        for node in [from, to] {
            if let [Some(first), Some(second)] = self.taken_at(store, node) {
                let others = [first, second].map(|other| self.links[other as usize].fact);
                return store.imply(!fact, |_, out| out.extend(others)).map(drop);
            }
        }
        let far_from = store.cell(self.at(from, END));
        let far_to = store.cell(self.at(to, END));
        let length = store.cell(self.at(from, LENGTH)) + store.cell(self.at(to, LENGTH)) + 1;
        for node in [from, to] {
            let slot = usize::from(self.taken_at(store, node)[0].is_some());
            store.set_cell(self.at(node, LINKS + slot), link + 1);
        }
        let total = store.cell(self.total_cell()) + 1;
        store.set_cell(self.total_cell(), total);
        if total == 1 {
            store.set_cell(self.first_link_cell(), link);
        }
        if far_from == to {
            let has_all_links = store.cell(self.at(from, LENGTH)) + 1 >= total;
            return if has_all_links {
                self.close(store, link)
            } else {
                store.set(!fact, refused(link)).map(drop)
            };
        }
        for (end, other) in [(far_from, far_to), (far_to, far_from)] {
            store.set_cell(self.at(end, END), other);
            store.set_cell(self.at(end, LENGTH), length);
        }
        // A path may close only while it has every true link.
        if length > 1
            && length < total
            && let Some(closing) = self.neighbours[far_from as usize].iter().find(|next| next.node == far_to)
        {
            store.set(!self.links[closing.link as usize].fact, refused(closing.link))?;
        }
        Ok(())
    }

    /// Rules out every link outside the cycle that `link` has closed.
    fn close(&mut self, store: &mut Store, link: u32) -> OrConflict {
        self.mark_path(store, link, drop);
        store.work += self.links.len() as u64;
        for (other, at) in self.links.iter().zip(0..) {
            if !self.on_path.has(at) {
                store.set(!other.fact, closed_by(link))?;
            }
        }
        Ok(())
    }
}

impl Propagator for Cycle {
    fn wakes(&self) -> Vec<Wake> {
        self.links.iter().zip(0..).map(|(link, tag)| Wake::When(link.fact, tag)).collect()
    }

    fn propagate(&mut self, store: &mut Store, events: &Events) -> OrConflict {
        // Links are only ever added, so looking afresh means taking in those that were missed. A run that
        // only probes must leave the cells as they were, or what it saw would never be acted on.
        let before = store.mark();
        for link in events.tags_among(self.links.len()) {
            store.work += 3;
            if store.holds(self.links[link as usize].fact) {
                self.take_in(store, link)?;
            }
        }
        if store.probing {
            store.undo(before);
        }
        Ok(())
    }

    /// The reason is the path round the hint's link, and either that link or a true one outside the path.
    fn explain(&mut self, past: &Past, _: Fact, hint: u64, out: &mut Vec<Fact>) {
        let link = (hint >> 1) as u32;
        self.mark_path(past.store, link, |fact| out.push(fact));
        let first = past.store.cell(self.first_link_cell());
        let mut others =
            [first].into_iter().chain(0..self.links.len() as u32).filter(|&other| !self.on_path.has(other));
        let cause = if hint == closed_by(link) {
            Some(link)
        } else {
            others.find(|&other| past.holds(self.links[other as usize].fact))
        };
        out.extend(cause.map(|cause| self.links[cause as usize].fact));
    }

    fn priority(&self) -> usize {
        0
    }
}
