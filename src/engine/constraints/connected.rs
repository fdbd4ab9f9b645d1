//! The true nodes of a graph form one group.
//!
//! Once some node is true (the anchor), every node that can still be true must be within its reach.
//! A removal that has a short way round it changes nothing, so most cost no full search. A full search
//! also finds the nodes and links that some true node cannot do without (Tarjan's cut vertices).
//!
//! Nodes and links are numbered together as elements, nodes first.

use super::{Events, Propagator, Stamps, Wake};
use crate::engine::store::{OrConflict, Past, Store};
use crate::model::{DomainView, Fact, Graph, Link, Neighbour};
use smallvec::SmallVec;

pub struct Connected {
    graph: Graph,
    neighbours: Vec<Vec<Neighbour>>,
    /// The cell that holds one more than the anchor, or 0.
    anchor: usize,
    /// The nodes that the search in hand has reached.
    seen: Stamps,
    /// The elements that this run was told are gone, and those of them that are in a patch already.
    removed: Stamps,
    visited: Stamps,
    queue: Vec<u32>,
    marks: Vec<NodeMark>,
}

/// What the depth-first search knows of a node.
#[derive(Clone, Copy, Default)]
struct NodeMark {
    /// How many nodes were reached before it.
    order: u32,
    /// The earliest node that its subtree has a link to.
    low: u32,
    /// A true node in its subtree.
    witness: u32,
}

/// A node on the path of the depth-first search.
struct PathNode {
    node: u32,
    /// The link that led to it.
    via: u32,
    /// How many of its neighbours have been tried.
    tried: usize,
}

/// Says that `node` is cut off from the anchor without the element `needed`, or with `NONE` that it just is.
fn hint(node: u32, needed: u32) -> u64 {
    u64::from(node) << 32 | u64::from(needed)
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
            neighbours: graph.adjacency(),
            anchor: store.add_cells([0]),
            seen: Stamps::new(count),
            removed: Stamps::new(count + graph.links.len()),
            visited: Stamps::new(count + graph.links.len()),
            queue: Vec::new(),
            marks: vec![NodeMark::default(); count],
            graph: graph.clone(),
        }
    }

    #[inline]
    fn fact(&self, element: u32) -> Fact {
        match (element as usize).checked_sub(self.graph.nodes.len()) {
            None => self.graph.nodes[element as usize],
            Some(link) => self.graph.links[link].fact,
        }
    }

    /// Whether both the neighbour and the link to it can still be true.
    #[inline]
    fn is_passable(&self, store: &Store, next: Neighbour) -> bool {
        !store.fails(self.graph.nodes[next.node as usize])
            && !store.fails(self.graph.links[next.link as usize].fact)
    }

    /// Whether the live nodes round each patch of fresh removals still reach each other close by.
    fn has_detours(&mut self, store: &mut Store, tags: &[u32]) -> bool {
        self.removed.clear();
        self.visited.clear();
        let removals = || tags.iter().copied().filter(|&tag| tag % 2 == 0).map(|tag| tag / 2);
        for element in removals() {
            self.removed.add(element);
        }
        removals().all(|element| {
            let shore = self.shore(store, element);
            self.are_close(store, &shore)
        })
    }

    /// The live nodes round the patch of fresh removals that has `first`; none if that patch has been seen to.
    fn shore(&mut self, store: &Store, first: u32) -> SmallVec<[u32; 16]> {
        let mut shore = SmallVec::new();
        let mut patch = SmallVec::<[u32; 16]>::new();
        patch.extend(self.visited.add(first).then_some(first));
        while let Some(element) = patch.pop() {
            let mut reach = |node: u32| {
                if !store.fails(self.graph.nodes[node as usize]) {
                    shore.push(node);
                } else if self.removed.has(node) && self.visited.add(node) {
                    patch.push(node);
                }
            };
            if let Some(link) = (element as usize).checked_sub(self.graph.nodes.len()) {
                let Link { from, to, .. } = self.graph.links[link];
                reach(from);
                reach(to);
            } else {
                for next in &self.neighbours[element as usize] {
                    reach(next.node);
                }
            }
        }
        shore
    }

    /// Whether a short breadth-first search from one of the nodes finds them all.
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
            for &next in &self.neighbours[node as usize] {
                if self.is_passable(store, next) && self.seen.add(next.node) {
                    self.queue.push(next.node);
                }
            }
        }
        found == nodes.len()
    }

    /// Marks as seen all that the anchor can reach. Gives the elements that a true node cannot do without,
    /// each after such a node.
    fn find_cuts(&mut self, store: &mut Store, anchor: u32) -> Vec<(u32, u32)> {
        let count = self.graph.nodes.len() as u32;
        let mut cuts = Vec::new();
        self.seen.clear();
        self.seen.add(anchor);
        self.marks[anchor as usize] = NodeMark { order: 0, low: 0, witness: anchor };
        let mut path = vec![PathNode { node: anchor, via: NONE, tried: 0 }];
        let mut order = 0;
        while let Some(top) = path.last_mut() {
            let PathNode { node, via, tried } = *top;
            if let Some(&next) = self.neighbours[node as usize].get(tried) {
                top.tried += 1;
                if next.link == via || !self.is_passable(store, next) {
                    continue;
                }
                if self.seen.add(next.node) {
                    order += 1;
                    let witness =
                        if store.holds(self.graph.nodes[next.node as usize]) { next.node } else { NONE };
                    self.marks[next.node as usize] = NodeMark { order, low: order, witness };
                    path.push(PathNode { node: next.node, via: next.link, tried: 0 });
                } else {
                    let reached = self.marks[next.node as usize].order;
                    let mark = &mut self.marks[node as usize];
                    mark.low = mark.low.min(reached);
                }
                continue;
            }
            path.pop();
            let Some(&PathNode { node: parent, .. }) = path.last() else { break };
            let child = self.marks[node as usize];
            let above = &mut self.marks[parent as usize];
            if child.witness != NONE && child.low >= above.order {
                cuts.push((child.witness, parent));
                if child.low > above.order {
                    cuts.push((child.witness, count + via));
                }
            }
            above.low = above.low.min(child.low);
            if above.witness == NONE {
                above.witness = child.witness;
            }
        }
        store.work += 6 * u64::from(order) + u64::from(count) / 2;
        cuts
    }

    /// Rules out the nodes that the anchor cannot reach, and makes the cuts true.
    fn search(&mut self, store: &mut Store, anchor: u32) -> OrConflict {
        let count = self.graph.nodes.len() as u32;
        let cuts = self.find_cuts(store, anchor);
        // A true node out of reach is the shortest way to the conflict, so those come first.
        for only_true in [true, false] {
            for node in (0..count).filter(|&node| !self.seen.has(node)) {
                if !only_true || store.holds(self.fact(node)) {
                    store.set(!self.fact(node), hint(node, NONE))?;
                }
            }
        }
        for (witness, element) in cuts {
            store.set(self.fact(element), hint(witness, element))?;
        }
        Ok(())
    }

    /// Adds the false nodes and links round all that `start` can reach without `avoided`, unless that is more than `most` nodes.
    fn enclose(&mut self, past: &Past, start: u32, avoided: u32, most: usize, out: &mut Vec<Fact>) -> bool {
        let (count, before) = (self.graph.nodes.len() as u32, out.len());
        self.seen.clear();
        self.seen.add(start);
        self.queue.clear();
        self.queue.push(start);
        // The false links that were met, with the nodes behind them.
        let mut shut = Vec::new();
        for at in 0..=most {
            let Some(&node) = self.queue.get(at) else {
                for (behind, link_fact) in shut {
                    if !self.seen.has(behind) {
                        out.push(link_fact);
                    }
                }
                return true;
            };
            for next in &self.neighbours[node as usize] {
                if next.node == avoided || count + next.link == avoided {
                    continue;
                }
                let node_fact = self.graph.nodes[next.node as usize];
                let link_fact = self.graph.links[next.link as usize].fact;
                if past.fails(link_fact) {
                    shut.push((next.node, !link_fact));
                } else if self.seen.add(next.node) {
                    if past.fails(node_fact) { out.push(!node_fact) } else { self.queue.push(next.node) }
                }
            }
        }
        out.truncate(before);
        false
    }
}

impl Propagator for Connected {
    /// An even tag is the removal of an element; an odd one says that a node is true.
    fn wakes(&self) -> Vec<Wake> {
        let removals = self.graph.facts().zip(0..).map(|(fact, element)| Wake::When(!fact, 2 * element));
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
        let (node, needed) = ((hint >> 32) as u32, hint as u32);
        let anchor = past.store.cell(self.anchor) - 1;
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
