//! The sizes of groups, whether two nodes are in one group, and whether two groups have the same shape.
//!
//! Each group lies between its core, which true links hold together, and its reach, which is as far as the links
//! that are not false and the bound on its size let it get. Every deduction compares one of those two with what is
//! asked of the group. A run ends at the first group that changes something, so that cheaper propagators go first.

mod colours;
mod cuts;
mod reach;
mod reasons;
mod ruler;
mod shapes;
mod watch;

use super::{Events, Propagator, Wake};
use crate::engine::store::{OrConflict, Past, Store};
use crate::model::{DomainView, Fact, GroupGraph, Grouping, Model, Neighbour, NodeColour, NodePair, Var};
use cuts::CutFinder;
use reach::{Reach, Without, size_at_least, size_at_most};
use reasons::{GroupReason, GroupRule};
use ruler::Ruler;
use shapes::{GroupEvidence, ShapeMatcher};
use watch::Watchlist;

/// So much of the core behind an open link is looked at.
const LARGEST_NEIGHBOUR: usize = 64;
/// The search for a reach may stop at twice the least size of the group and so many nodes more.
const SPARE_NODES: usize = 8;
/// Two cores with fewer nodes between them fit almost anywhere.
const SMALLEST_MISFIT: usize = 4;
/// The work of looking at one node.
const NODE_WORK: u64 = 6;

/// The constraint, arranged by node.
pub struct NodeIndex {
    graph: GroupGraph,
    neighbours: Vec<Vec<Neighbour>>,
    size_of: Vec<Option<Var>>,
    /// For each node, the pairs in `Grouping::together` that start from it.
    partners: Vec<Vec<NodePair>>,
    alike: Vec<NodePair>,
}

impl NodeIndex {
    #[inline]
    fn link(&self, next: Neighbour) -> Fact {
        self.graph.links[next.link as usize].fact
    }

    /// The question of a node's group has the node's number, and those of shapes come after.
    fn shape_question(&self, pair: usize) -> u32 {
        (self.graph.count + pair) as u32
    }
}

pub struct Groups {
    index: NodeIndex,
    watchlist: Watchlist,
    /// The group in hand, and one that it is compared with.
    reach: Reach,
    other: Reach,
    cuts: CutFinder,
    ruler: Ruler,
    shapes: ShapeMatcher,
}

/// The tag for a change at a node.
fn node_tag(node: u32) -> u32 {
    2 * node
}

/// The tag for a change to a fact that only one question reads.
fn question_tag(question: u32) -> u32 {
    2 * question + 1
}

impl Groups {
    pub fn new(grouping: &Grouping, model: &Model, store: &mut Store) -> Self {
        let count = grouping.graph.count;
        let mut index = NodeIndex {
            graph: grouping.graph.clone(),
            neighbours: grouping.graph.adjacency(),
            size_of: vec![None; count],
            partners: vec![Vec::new(); count],
            alike: grouping.alike.clone(),
        };
        for size in &grouping.sizes {
            index.size_of[size.node as usize] = Some(size.var);
        }
        for pair in &grouping.together {
            index.partners[pair.a as usize].push(*pair);
        }
        let roots =
            (0..count).filter(|&node| index.size_of[node].is_some() || !index.partners[node].is_empty());
        let shapes = (0..index.alike.len()).map(|pair| index.shape_question(pair));
        Groups {
            watchlist: Watchlist::new(count, roots.map(|node| node as u32).chain(shapes).collect(), store),
            reach: Reach::new(count),
            other: Reach::new(count),
            cuts: CutFinder::new(count),
            ruler: Ruler::new(count),
            shapes: ShapeMatcher::new(&index.graph, &model.domains),
            index,
        }
    }

    fn deduce(&self, store: &mut Store, fact: Fact, rule: GroupRule, detail: u32) -> OrConflict<bool> {
        store.set(fact, GroupReason { rule, root: self.reach.root, detail }.hint())
    }

    fn hear(&mut self, store: &mut Store, events: &Events) -> OrConflict {
        let graph = &self.index.graph;
        if events.afresh || self.watchlist.is_full() {
            self.watchlist.wake_all();
        }
        if events.afresh && !graph.colours.is_empty() {
            for &link in &graph.links {
                colours::match_link(store, link, &graph.colours)?;
            }
        }
        for &tag in &events.tags {
            let subject = tag / 2;
            store.work += 2;
            if tag == question_tag(subject) {
                self.watchlist.wake(subject);
                continue;
            }
            self.watchlist.wake_watchers(subject, store);
            if !graph.colours.is_empty() {
                for next in &self.index.neighbours[subject as usize] {
                    colours::match_link(store, graph.links[next.link as usize], &graph.colours)?;
                }
            }
        }
        Ok(())
    }

    /// Each stage that changes something ends the look, since what the later ones would read is then out of date.
    fn examine_group(&mut self, store: &mut Store, root: u32) -> OrConflict {
        self.reach.start(&self.index, store, root, Without::Nothing);
        let before = store.trail.len();
        self.settle_core(store)?;
        if store.trail.len() == before {
            self.bar_links(store)?;
        }
        if store.trail.len() == before {
            self.settle_reach(store)?;
        }
        let partners = self.index.partners[root as usize].len();
        store.work += NODE_WORK * self.reach.nodes.len() as u64 + partners as u64;
        self.watchlist.watch(root, &self.reach.nodes);
        if store.trail.len() > before {
            self.watchlist.wake(root);
        } else if self.index.size_of[root as usize].is_some() {
            for &member in &self.reach.nodes[1..self.reach.core] {
                if self.index.partners[member as usize].is_empty() {
                    self.watchlist.excuse(member, store);
                }
            }
        }
        Ok(())
    }

    /// What follows from the nodes that the group has.
    fn settle_core(&mut self, store: &mut Store) -> OrConflict {
        let reach = &self.reach;
        let own_size = self.index.size_of[reach.root as usize];
        if let Some(var) = own_size {
            let size = reach.core.min(reach.most + 1);
            self.deduce(store, size_at_least(var, size), GroupRule::CoreSize, size as u32)?;
        }
        for &member in &reach.nodes[1..reach.core] {
            if let Some(fact) = reach.membership(member) {
                self.deduce(store, fact, GroupRule::Joined, member)?;
            }
            let (Some(own), Some(theirs)) = (own_size, self.index.size_of[member as usize]) else {
                continue;
            };
            let back = GroupReason { rule: GroupRule::SharedSize, root: member, detail: reach.root };
            for (own, theirs) in own.words().zip(theirs.words()) {
                store.set(Fact::new(own, store.word(theirs)), back.hint())?;
                self.deduce(store, Fact::new(theirs, store.word(own)), GroupRule::SharedSize, member)?;
            }
        }
        Ok(())
    }

    /// Rules out each link that would bring in too many nodes, or one that cannot be in the group.
    fn bar_links(&mut self, store: &mut Store) -> OrConflict {
        let (index, reach) = (&self.index, &self.reach);
        let enough = LARGEST_NEIGHBOUR.min(reach.room() + 1);
        for &member in &reach.nodes[..reach.core] {
            for &next in &index.neighbours[member as usize] {
                if reach.has(next.node) || store.fails(index.link(next)) {
                    continue;
                }
                self.other.find_core(index, store, next.node, Without::Link(next.link), enough);
                store.work += NODE_WORK * self.other.core as u64;
                self.watchlist.watch(reach.root, &self.other.nodes);
                let is_barred = self.other.core > reach.room()
                    || self.other.nodes.iter().any(|&node| reach.barrier(index, store, node).is_some());
                // One link at a time: two facts may be about one variable, and then the cores are out of date.
                if is_barred && self.deduce(store, !index.link(next), GroupRule::Barred, next.link)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// What follows from the nodes that the group can still get.
    fn settle_reach(&mut self, store: &mut Store) -> OrConflict {
        let index = &self.index;
        let root = self.reach.root;
        let partners = &index.partners[root as usize];
        let (mut live, mut must_grow) = (0, false);
        for pair in partners.iter().filter(|pair| !self.reach.has(pair.b) && !store.fails(pair.fact)) {
            live += 1;
            must_grow |= store.holds(pair.fact);
        }
        let enough =
            if must_grow { usize::MAX } else { (2 * self.reach.least).max(self.reach.core) + SPARE_NODES };
        self.reach.spread(index, store, enough, live);
        let reach = &self.reach;
        if reach.is_complete() {
            let before = store.trail.len();
            if let Some(var) = index.size_of[root as usize] {
                self.deduce(store, size_at_most(var, reach.nodes.len()), GroupRule::ReachSize, 0)?;
            }
            for pair in partners.iter().filter(|pair| !reach.has(pair.b)) {
                self.deduce(store, !pair.fact, GroupRule::OutOfReach, pair.b)?;
            }
            if store.trail.len() > before {
                return Ok(());
            }
        }
        if must_grow || reach.core < reach.least {
            self.take_cuts(store)?;
        }
        Ok(())
    }

    fn take_cuts(&mut self, store: &mut Store) -> OrConflict {
        let (index, reach) = (&self.index, &self.reach);
        self.cuts.search(index, store, reach);
        store.work += NODE_WORK * reach.nodes.len() as u64;
        // The search gives the farthest first, but the nearest have the shortest reasons.
        for &cut in self.cuts.found.iter().rev() {
            match cut {
                Without::Node(node) => {
                    let colour =
                        index.graph.colours.get(node as usize).map(|colour| colour.among(reach.colours));
                    for fact in reach.membership(node).into_iter().chain(colour) {
                        self.deduce(store, fact, GroupRule::NeedsNode, node)?;
                    }
                }
                Without::Link(link) => {
                    self.deduce(store, index.graph.links[link as usize].fact, GroupRule::NeedsLink, link)?;
                }
                Without::Nothing => {}
            }
        }
        Ok(())
    }

    fn examine_shapes(&mut self, store: &mut Store, at: usize) -> OrConflict {
        let index = &self.index;
        let NodePair { a, b, fact } = index.alike[at];
        let mut are_closed = true;
        for (reach, root) in [(&mut self.reach, a), (&mut self.other, b)] {
            reach.start(index, store, root, Without::Nothing);
            reach.spread(index, store, reach.core + 1, 0);
            are_closed &= reach.nodes.len() == reach.core;
        }
        let is_worth_trying =
            store.holds(fact) || !store.fails(fact) && self.reach.core + self.other.core >= SMALLEST_MISFIT;
        // A core that is too large has not been followed to its end, and its own question will fail.
        let are_whole = self.reach.core <= self.reach.most && self.other.core <= self.other.most;
        let mut can_match = true;
        if are_whole && (are_closed || is_worth_trying) {
            self.reach.complete(index, store);
            self.other.complete(index, store);
            let [first, second] = [&self.reach, &self.other].map(GroupEvidence::all);
            can_match = self.shapes.can_match(&index.graph.squares, first, second);
        }
        store.work += std::mem::take(&mut self.shapes.work);
        for reach in [&self.reach, &self.other] {
            store.work += NODE_WORK * reach.nodes.len() as u64;
            self.watchlist.watch(index.shape_question(at), &reach.nodes);
        }
        if !can_match {
            self.deduce(store, !fact, GroupRule::Unlike, at as u32)?;
        } else if are_whole && are_closed {
            self.deduce(store, fact, GroupRule::Alike, at as u32)?;
        }
        Ok(())
    }
}

impl Propagator for Groups {
    fn wakes(&self) -> Vec<Wake> {
        let index = &self.index;
        let mut wakes = Vec::new();
        let mut when_settled =
            |fact: Fact, tag: u32| wakes.extend([Wake::When(fact, tag), Wake::When(!fact, tag)]);
        for link in &index.graph.links {
            when_settled(link.fact, node_tag(link.from));
            when_settled(link.fact, node_tag(link.to));
        }
        for pair in index.partners.iter().flatten() {
            when_settled(pair.fact, question_tag(pair.a));
        }
        for (at, pair) in index.alike.iter().enumerate() {
            when_settled(pair.fact, question_tag(index.shape_question(at)));
        }
        for node in 0..index.graph.count as u32 {
            if let Some(&NodeColour::Open(var)) = index.graph.colours.get(node as usize) {
                wakes.push(Wake::Changes(var, node_tag(node)));
            }
            for word in index.size_of[node as usize].into_iter().flat_map(Var::words) {
                wakes.extend([Wake::Changes(word, node_tag(node)), Wake::Changes(word, question_tag(node))]);
            }
        }
        wakes
    }

    /// Whatever it changes wakes it again, so the questions that are left over are not forgotten.
    fn propagate(&mut self, store: &mut Store, events: &Events) -> OrConflict {
        debug_assert!(!store.probing, "it defines its variables, so it has no guards");
        let before = store.trail.len();
        self.hear(store, events)?;
        while store.trail.len() == before
            && let Some(question) = self.watchlist.next_due(store)
        {
            match (question as usize).checked_sub(self.index.graph.count) {
                None => self.examine_group(store, question)?,
                Some(pair) => self.examine_shapes(store, pair)?,
            }
        }
        Ok(())
    }

    fn explain(&mut self, past: &Past, goal: Fact, hint: u64, out: &mut Vec<Fact>) {
        self.give_reason(past, goal, GroupReason::of_hint(hint), out);
    }

    fn priority(&self) -> usize {
        2
    }
}
