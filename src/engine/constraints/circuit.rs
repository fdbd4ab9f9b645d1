//! The true links form one directed cycle through every node. Groups see to the degrees; this keeps
//! the two ends of each path, so that none closes too soon.

use super::{Events, Propagator, Wake};
use crate::engine::store::{OrConflict, Past, Store};
use crate::model::{DomainView, Fact, Graph, Link, Neighbour};
use std::cmp::Reverse;
use std::collections::VecDeque;

pub struct Tour {
    links: Vec<Link>,
    leaving: Vec<Vec<Neighbour>>,
    /// The first of the cells, `PER_NODE` for each node.
    cells: usize,
    /// Worked out when first needed.
    guide: Option<TourGuide>,
}

/// What suggestions go by.
struct TourGuide {
    /// The node with the most ways in.
    start: u32,
    /// For each node, the sum of its squared distances from a few far-flung nodes.
    remoteness: Vec<u64>,
}

/// The cells of a node: the far end of its path, that path's nodes, and the links out of it and into it, each plus one.
/// The first two are kept up only at the ends of a path.
const END: usize = 0;
const LENGTH: usize = 1;
const OUT: usize = 2;
const IN: usize = 3;
const PER_NODE: usize = 4;

/// How many far-flung nodes remoteness is measured from.
const LANDMARKS: usize = 4;

impl Tour {
    pub fn new(graph: &Graph, store: &mut Store) -> Self {
        let mut leaving = vec![Vec::new(); graph.nodes.len()];
        for (&Link { from, to, .. }, link) in graph.links.iter().zip(0..) {
            leaving[from as usize].push(Neighbour { node: to, link });
        }
        let cells = store.add_cells((0..graph.nodes.len() as u32).flat_map(|node| [node, 1, 0, 0]));
        Tour { links: graph.links.clone(), leaving, cells, guide: None }
    }

    #[inline]
    fn at(&self, node: u32, field: usize) -> usize {
        self.cells + PER_NODE * node as usize + field
    }

    /// Joins the path that ends where a true link starts to the path that starts where it ends.
    fn take_in(&self, store: &mut Store, link: u32) -> OrConflict {
        let Link { from, to, fact } = self.links[link as usize];
        match store.cell(self.at(from, OUT)).max(store.cell(self.at(to, IN))).checked_sub(1) {
            None => {}
            Some(same) if same == link => return Ok(()),
            Some(rival) => {
                return store.imply(!fact, |_, out| out.push(self.links[rival as usize].fact)).map(drop);
            }
        }
        let first = store.cell(self.at(from, END));
        let last = store.cell(self.at(to, END));
        let closes = first == to;
        let length =
            store.cell(self.at(from, LENGTH)) + if closes { 0 } else { store.cell(self.at(to, LENGTH)) };
        let is_short = (length as usize) < self.leaving.len();
        if closes && is_short {
            return store.set(!fact, link.into()).map(drop);
        }
        store.set_cell(self.at(from, OUT), link + 1);
        store.set_cell(self.at(to, IN), link + 1);
        for (end, other) in [(first, last), (last, first)] {
            store.set_cell(self.at(end, END), other);
            store.set_cell(self.at(end, LENGTH), length);
        }
        if is_short && let Some(closing) = self.leaving[last as usize].iter().find(|next| next.node == first)
        {
            store.set(!self.links[closing.link as usize].fact, closing.link.into())?;
        }
        Ok(())
    }

    fn make_guide(&self) -> TourGuide {
        let count = self.leaving.len();
        let mut arrivals = vec![0; count];
        for link in &self.links {
            arrivals[link.to as usize] += 1;
        }
        let start = (0..count).rev().max_by_key(|&node| arrivals[node]).unwrap_or(0);
        let mut remoteness = vec![0; count];
        // Each landmark is the node farthest from those before it.
        let mut nearest_landmark = vec![u64::MAX; count];
        let mut landmark = start;
        for _ in 0..LANDMARKS {
            let mut is_reached = vec![false; count];
            let mut queue = VecDeque::from([(landmark, 0)]);
            while let Some((node, steps)) = queue.pop_front() {
                if std::mem::replace(&mut is_reached[node], true) {
                    continue;
                }
                remoteness[node] += steps * steps;
                nearest_landmark[node] = nearest_landmark[node].min(steps);
                let onward = self.leaving[node].iter().map(|next| next.node as usize);
                queue.extend(onward.filter(|&next| next != start).map(|next| (next, steps + 1)));
            }
            landmark = (0..count).max_by_key(|&node| nearest_landmark[node]).unwrap_or(0);
        }
        TourGuide { start: start as u32, remoteness }
    }

    /// The node at which the path that goes on from `start` ends.
    fn end_of_path(&self, store: &mut Store, start: u32) -> u32 {
        let mut last = start;
        while let Some(link) = store.cell(self.at(last, OUT)).checked_sub(1)
            && self.links[link as usize].to != start
        {
            let is_first = store.cell(self.at(last, IN)) == 0;
            last = if is_first { store.cell(self.at(last, END)) } else { self.links[link as usize].to };
            store.work += 1;
        }
        last
    }
}

impl Propagator for Tour {
    fn wakes(&self) -> Vec<Wake> {
        self.links.iter().zip(0..).map(|(link, tag)| Wake::When(link.fact, tag)).collect()
    }

    fn propagate(&mut self, store: &mut Store, events: &Events) -> OrConflict {
        // A run that only probes must leave the cells as they were, or what it saw would never be acted on.
        let before = store.mark();
        for link in events.tags_among(self.links.len()) {
            store.work += 4;
            if store.holds(self.links[link as usize].fact) {
                self.take_in(store, link)?;
            }
        }
        if store.probing {
            store.undo(before);
        }
        Ok(())
    }

    /// The hint is the link that would close the path.
    fn explain(&mut self, past: &Past, _: Fact, hint: u64, out: &mut Vec<Fact>) {
        let Link { from: last, to: mut node, .. } = self.links[hint as usize];
        while node != last {
            let Link { to: next, fact, .. } = self.links[past.store.cell(self.at(node, OUT)) as usize - 1];
            out.push(fact);
            node = next;
        }
    }

    fn priority(&self) -> usize {
        0
    }

    fn is_guide(&self) -> bool {
        true
    }

    /// Warnsdorff's rule: lengthen the path toward the node with the fewest ways on, the most remote of equals.
    fn suggest(&mut self, store: &mut Store) -> Option<Fact> {
        let guide = self.guide.take().unwrap_or_else(|| self.make_guide());
        let last = self.end_of_path(store, guide.start);
        let fact_of = |next: &Neighbour| self.links[next.link as usize].fact;
        let open = |node: u32| self.leaving[node as usize].iter().filter(|next| !store.fails(fact_of(next)));
        let ways_on =
            |node: u32| open(store.cell(self.at(node, END))).filter(|next| next.node != guide.start).count();
        let best =
            open(last).min_by_key(|next| (ways_on(next.node), Reverse(guide.remoteness[next.node as usize])));
        let fact = best.map(fact_of).filter(|&fact| !store.holds(fact));
        self.guide = Some(guide);
        fact
    }
}
