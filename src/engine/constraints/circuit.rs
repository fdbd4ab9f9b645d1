//! The true links form one directed cycle through every node. Groups see to the degrees; this keeps
//! the two ends of each path, so that none closes too soon.

use super::{Events, Propagator, Wake};
use crate::engine::store::{OrConflict, Past, Store};
use crate::model::{DomainView, Fact, Graph};

pub struct Circuit {
    links: Vec<(u32, u32, Fact)>,
    leaving: Vec<Vec<(u32, u32)>>,
    cells: usize,
    /// Where suggested paths start, and for each node how far out it lies. Worked out when first needed.
    guide: Option<(u32, Vec<u64>)>,
}

/// The cells of a node: the far end of its path, that path's nodes, and the links out of it and into it, each plus one.
const END: usize = 0;
const LENGTH: usize = 1;
const OUT: usize = 2;
const IN: usize = 3;

impl Circuit {
    pub fn new(graph: &Graph, store: &mut Store) -> Self {
        let mut leaving = vec![Vec::new(); graph.nodes.len()];
        graph
            .links
            .iter()
            .zip(0..)
            .for_each(|(&(from, to, _), link)| leaving[from as usize].push((to, link)));
        let cells = store.add_cells((0..graph.nodes.len() as u32).flat_map(|node| [node, 1, 0, 0]));
        Circuit { links: graph.links.clone(), leaving, cells, guide: None }
    }

    #[inline]
    fn at(&self, node: u32, field: usize) -> usize {
        self.cells + 4 * node as usize + field
    }

    fn take_in(&self, store: &mut Store, link: u32) -> OrConflict {
        let (from, to, fact) = self.links[link as usize];
        match store.cell(self.at(from, OUT)).max(store.cell(self.at(to, IN))) {
            0 => {}
            same if same == link + 1 => return Ok(()),
            other => {
                return store.imply(!fact, |_, out| out.push(self.links[other as usize - 1].2)).map(drop);
            }
        }
        let (first, last) = (store.cell(self.at(from, END)), store.cell(self.at(to, END)));
        let length =
            store.cell(self.at(from, LENGTH)) + if first == to { 0 } else { store.cell(self.at(to, LENGTH)) };
        let is_short = (length as usize) < self.leaving.len();
        if first == to && is_short {
            return store.set(!fact, link.into()).map(drop);
        }
        for (node, field, value) in [
            (from, OUT, link + 1),
            (to, IN, link + 1),
            (first, END, last),
            (last, END, first),
            (first, LENGTH, length),
            (last, LENGTH, length),
        ] {
            store.set_cell(self.at(node, field), value);
        }
        let closing = self.leaving[last as usize].iter().find(|near| near.0 == first).filter(|_| is_short);
        closing.map_or(Ok(()), |&(_, closing)| {
            store.set(!self.links[closing as usize].2, closing.into()).map(drop)
        })
    }

    /// Paths start at the node with the most ways in. Remoteness is the sum of squared distances from a few far-flung nodes.
    fn make_guide(&self) -> (u32, Vec<u64>) {
        let count = self.leaving.len();
        let mut arrivals = vec![0; count];
        self.links.iter().for_each(|link| arrivals[link.1 as usize] += 1);
        let start = (0..count).rev().max_by_key(|&node| arrivals[node]).unwrap_or(0);
        let (mut remoteness, mut nearest, mut landmark) = (vec![0; count], vec![u64::MAX; count], start);
        for _ in 0..4 {
            let (mut distance, mut queue) =
                (vec![u64::MAX; count], std::collections::VecDeque::from([(landmark, 0)]));
            while let Some((node, steps)) = queue.pop_front() {
                if distance[node] == u64::MAX {
                    distance[node] = steps;
                    (remoteness[node], nearest[node]) =
                        (remoteness[node] + steps * steps, nearest[node].min(steps));
                    queue.extend(
                        self.leaving[node]
                            .iter()
                            .map(|near| (near.0 as usize, steps + 1))
                            .filter(|next| next.0 != start),
                    );
                }
            }
            landmark = (0..count).max_by_key(|&node| nearest[node]).unwrap_or(0);
        }
        (start as u32, remoteness)
    }
}

impl Propagator for Circuit {
    fn wakes(&self) -> Vec<Wake> {
        self.links.iter().zip(0..).map(|(link, tag)| Wake::When(link.2, tag)).collect()
    }

    fn propagate(&mut self, store: &mut Store, events: &Events) -> OrConflict {
        // A run that only probes must leave the cells as they were, or what it saw would never be acted on.
        let before = store.mark();
        let all = 0..if events.afresh { self.links.len() as u32 } else { 0 };
        for link in all.chain(events.tags.iter().copied()) {
            store.work += 4;
            if store.holds(self.links[link as usize].2) {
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
        let (last, mut node, _) = self.links[hint as usize];
        while node != last {
            let (_, next, fact) = self.links[past.store.cell(self.at(node, OUT)) as usize - 1];
            out.push(fact);
            node = next;
        }
    }

    fn priority(&self) -> usize {
        0
    }

    /// Warnsdorff's rule: lengthen the path toward the node with the fewest ways on, the most remote of equals.
    fn suggest(&mut self, store: &mut Store) -> Option<Fact> {
        let (start, remoteness) = self.guide.take().unwrap_or_else(|| self.make_guide());
        let mut last = start;
        while let Some(link) =
            store.cell(self.at(last, OUT)).checked_sub(1).filter(|&link| self.links[link as usize].1 != start)
        {
            last = if store.cell(self.at(last, IN)) == 0 {
                store.cell(self.at(last, END))
            } else {
                self.links[link as usize].1
            };
            store.work += 1;
        }
        let open = |node: u32| {
            self.leaving[node as usize].iter().filter(|near| !store.fails(self.links[near.1 as usize].2))
        };
        let ways_on = |node: u32| open(store.cell(self.at(node, END))).filter(|near| near.0 != start).count();
        let best =
            open(last).min_by_key(|near| (ways_on(near.0), std::cmp::Reverse(remoteness[near.0 as usize])));
        let fact = best.map(|near| self.links[near.1 as usize].2).filter(|&fact| !store.holds(fact));
        self.guide = Some((start, remoteness));
        fact
    }
}
