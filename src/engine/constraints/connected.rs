//! The true nodes of a graph form one group.
//!
//! Once some node is true (the anchor), every node that can still be true must be within its reach.
//! A removal that has a short way round it changes nothing, so most cost no full search. A full search
//! also finds the nodes and links that some true node cannot do without (Tarjan's cut vertices).

use super::{Events, Propagator, Stamps, Wake};
use crate::engine::store::{OrConflict, Past, Store};
use crate::model::{DomainView, Fact, Graph};

pub struct Connected {
    graph: Graph,
    near: Vec<Vec<(u32, u32)>>,
    /// The cell that holds one more than the anchor, or 0.
    anchor: usize,
    seen: Stamps,
    removed: Stamps,
    visited: Stamps,
    queue: Vec<u32>,
    marks: Vec<Visit>,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    order: u32,
    /// The earliest node that its subtree has a link to.
    low: u32,
    /// A true node in its subtree.
    witness: u32,
}

const NONE: u32 = u32::MAX;
/// Graphs up to this size are searched in full on every change.
const SMALL: usize = 40;
/// How many nodes the search for a way round may visit.
const DETOUR: usize = 80;

impl Connected {
    pub fn new(graph: &Graph, store: &mut Store) -> Self {
        let count = graph.nodes.len();
        Connected {
            near: graph.adjacency(),
            anchor: store.add_cells([0]),
            seen: Stamps::new(count),
            removed: Stamps::new(count + graph.links.len()),
            visited: Stamps::new(count + graph.links.len()),
            queue: Vec::new(),
            marks: vec![Visit::default(); count],
            graph: graph.clone(),
        }
    }

    /// Nodes and links are numbered together, nodes first.
    #[inline]
    fn fact(&self, part: u32) -> Fact {
        let count = self.graph.nodes.len();
        if (part as usize) < count {
            self.graph.nodes[part as usize]
        } else {
            self.graph.links[part as usize - count].2
        }
    }

    /// Whether the live nodes round each patch of fresh removals still reach each other close by.
    fn has_detours(&mut self, store: &mut Store, tags: &[u32]) -> bool {
        let count = self.graph.nodes.len() as u32;
        self.removed.clear();
        self.visited.clear();
        let removals = || tags.iter().copied().filter(|&tag| tag % 2 == 0).map(|tag| tag / 2);
        removals().for_each(|part| _ = self.removed.add(part));
        removals().all(|first| {
            let (mut patch, mut shore) =
                (smallvec::SmallVec::<[u32; 16]>::new(), smallvec::SmallVec::<[u32; 16]>::new());
            patch.extend(self.visited.add(first).then_some(first));
            while let Some(part) = patch.pop() {
                let mut reach = |node: u32| match store.fails(self.graph.nodes[node as usize]) {
                    false => shore.push(node),
                    true => patch.extend((self.removed.has(node) && self.visited.add(node)).then_some(node)),
                };
                match part.checked_sub(count).map(|link| self.graph.links[link as usize]) {
                    Some((a, b, _)) => [a, b].into_iter().for_each(reach),
                    None => self.near[part as usize].iter().for_each(|&(node, _)| reach(node)),
                }
            }
            self.are_close(store, &shore)
        })
    }

    fn are_close(&mut self, store: &mut Store, nodes: &[u32]) -> bool {
        let Some(&first) = nodes.first() else { return true };
        self.seen.clear();
        self.seen.add(first);
        self.queue.clear();
        self.queue.push(first);
        let mut found = 0;
        for at in 0..DETOUR + 4 * nodes.len() {
            found += nodes[found..].iter().take_while(|&&node| self.seen.has(node)).count();
            let Some(&node) = self.queue.get(at).filter(|_| found < nodes.len()) else { break };
            store.work += 3;
            for &(other, link) in &self.near[node as usize] {
                if !store.fails(self.graph.nodes[other as usize])
                    && !store.fails(self.graph.links[link as usize].2)
                    && self.seen.add(other)
                {
                    self.queue.push(other);
                }
            }
        }
        found == nodes.len()
    }

    fn search(&mut self, store: &mut Store, anchor: u32) -> OrConflict {
        let count = self.graph.nodes.len() as u32;
        let hint = |node: u32, needed: u32| u64::from(node) << 32 | u64::from(needed);
        let mut needed = Vec::new();
        self.seen.clear();
        self.seen.add(anchor);
        self.marks[anchor as usize] = Visit { order: 0, low: 0, witness: anchor };
        // Each step has a node, the link that led to it, and how many of its neighbours have been tried.
        let (mut path, mut order) = (vec![(anchor, NONE, 0)], 0);
        while let Some((node, via, tried)) = path.last_mut() {
            let (node, via) = (*node, *via);
            if let Some(&(other, link)) = self.near[node as usize].get(*tried) {
                *tried += 1;
                let fact = self.graph.nodes[other as usize];
                if link == via || store.fails(fact) || store.fails(self.graph.links[link as usize].2) {
                } else if self.seen.add(other) {
                    order += 1;
                    self.marks[other as usize] =
                        Visit { order, low: order, witness: if store.holds(fact) { other } else { NONE } };
                    path.push((other, link, 0));
                } else {
                    self.marks[node as usize].low =
                        self.marks[node as usize].low.min(self.marks[other as usize].order);
                }
                continue;
            }
            path.pop();
            let Some(&(parent, ..)) = path.last() else { break };
            let (child, above) = (self.marks[node as usize], &mut self.marks[parent as usize]);
            if child.witness != NONE && child.low >= above.order {
                let parts = [Some(parent), (child.low > above.order).then_some(count + via)];
                needed.extend(parts.into_iter().flatten().map(|part| (child.witness, part)));
            }
            (above.low, above.witness) =
                (above.low.min(child.low), if above.witness == NONE { child.witness } else { above.witness });
        }
        store.work += 6 * u64::from(order) + u64::from(count) / 2;
        // A true node out of reach is the shortest way to the conflict, so those come first.
        for only_true in [true, false] {
            for node in (0..count).filter(|&node| !self.seen.has(node)) {
                if !only_true || store.holds(self.fact(node)) {
                    store.set(!self.fact(node), hint(node, NONE))?;
                }
            }
        }
        needed
            .into_iter()
            .try_for_each(|(witness, part)| store.set(self.fact(part), hint(witness, part)).map(drop))
    }

    /// Adds the false nodes and links round all that `start` can reach without `avoided`, unless that is more than `most` nodes.
    fn enclose(&mut self, past: &Past, start: u32, avoided: u32, most: usize, out: &mut Vec<Fact>) -> bool {
        let (count, before) = (self.graph.nodes.len() as u32, out.len());
        self.seen.clear();
        self.seen.add(start);
        self.queue.clear();
        self.queue.push(start);
        let mut shut = Vec::new();
        for at in 0..=most {
            let Some(&node) = self.queue.get(at) else {
                out.extend(
                    shut.into_iter()
                        .filter(|&(other, _)| !self.seen.has(other))
                        .map(|(_, link): (u32, Fact)| !link),
                );
                return true;
            };
            for &(other, link) in self.near[node as usize]
                .iter()
                .filter(|&&(other, link)| other != avoided && count + link != avoided)
            {
                let (node_fact, link_fact) =
                    (self.graph.nodes[other as usize], self.graph.links[link as usize].2);
                if past.fails(link_fact) {
                    shut.push((other, link_fact));
                } else if self.seen.add(other) {
                    if past.fails(node_fact) { out.push(!node_fact) } else { self.queue.push(other) }
                }
            }
        }
        out.truncate(before);
        false
    }
}

impl Propagator for Connected {
    /// An even tag is the removal of a part; an odd one says that a node is true.
    fn wakes(&self) -> Vec<Wake> {
        let removals = self.graph.facts().zip(0..).map(|(fact, part)| Wake::When(!fact, 2 * part));
        removals
            .chain(self.graph.nodes.iter().zip(0..).map(|(&fact, node)| Wake::When(fact, 2 * node + 1)))
            .collect()
    }

    fn propagate(&mut self, store: &mut Store, events: &Events) -> OrConflict {
        if let Some(anchor) = store.cell(self.anchor).checked_sub(1) {
            let is_settled =
                !events.afresh && self.graph.nodes.len() > SMALL && self.has_detours(store, &events.tags);
            return if is_settled { Ok(()) } else { self.search(store, anchor) };
        }
        let all = 0..if events.afresh { self.graph.nodes.len() as u32 } else { 0 };
        let fresh = events.tags.iter().filter(|&tag| tag % 2 == 1).map(|tag| tag / 2);
        let Some(anchor) = all.chain(fresh).find(|&node| store.holds(self.fact(node))) else { return Ok(()) };
        store.set_cell(self.anchor, anchor + 1);
        self.search(store, anchor)
    }

    fn explain(&mut self, past: &Past, _: Fact, hint: u64, out: &mut Vec<Fact>) {
        let (node, needed, anchor) = ((hint >> 32) as u32, hint as u32, past.store.cell(self.anchor) - 1);
        out.push(self.fact(anchor));
        out.extend((needed != NONE).then(|| self.fact(node)));
        // The wall round the smaller side is the shorter reason.
        let mut most = 32;
        while !self.enclose(past, node, needed, most, out) && !self.enclose(past, anchor, needed, most, out) {
            most *= 4;
        }
    }

    fn priority(&self) -> usize {
        2
    }
}
