//! What a node's group has for certain (its core), and what it may still get (its reach).
//!
//! The same search runs on the domains of the past to explain a deduction. Domains only narrow, so it finds a reach
//! that is no larger than the one from which the deduction was made.

use super::super::Stamps;
use super::NodeIndex;
use crate::model::{DomainView, Fact, Neighbour, Var};

/// That a group has at least `size` nodes, given the variable of its size.
pub fn size_at_least(var: Var, size: usize) -> Fact {
    let value = size.saturating_sub(1);
    if var.is_wide() {
        var.at_least(value as i64)
    } else {
        var.among(u64::MAX.checked_shl(value as u32).unwrap_or(0)).normal()
    }
}

pub fn size_at_most(var: Var, size: usize) -> Fact {
    !size_at_least(var, size + 1)
}

/// A node or a link that the group is supposed to do without.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Without {
    Nothing,
    Node(u32),
    Link(u32),
}

impl Without {
    #[inline]
    pub fn forbids(self, next: Neighbour) -> bool {
        self == Without::Node(next.node) || self == Without::Link(next.link)
    }
}

/// Why a node cannot be in the group.
#[derive(Clone, Copy)]
pub enum Barrier {
    Colour,
    Apart,
    TooSmall(Var),
    TooLarge(Var),
}

pub struct Reach {
    pub root: u32,
    without: Without,
    /// The core, then the other nodes by their distance from it.
    pub nodes: Vec<u32>,
    /// How many of `nodes` are the core.
    pub core: usize,
    /// How many of `nodes` have had their neighbours looked at, or are too far out for that.
    pub expanded: usize,
    /// The bounds on the size of the group, and the colours that it may have.
    pub least: usize,
    pub most: usize,
    pub colours: u64,
    seen: Stamps,
    /// For a node that has been seen: how many nodes must be added to the core to get there.
    distance: Vec<u32>,
    /// For a node of the core: the way back toward the root.
    back: Vec<Neighbour>,
    /// For a partner of the root: the fact that it is in the group.
    is_partner: Stamps,
    membership: Vec<Fact>,
}

impl Reach {
    pub fn new(count: usize) -> Self {
        Reach {
            root: 0,
            without: Without::Nothing,
            nodes: Vec::new(),
            core: 0,
            expanded: 0,
            least: 1,
            most: count,
            colours: u64::MAX,
            seen: Stamps::new(count),
            distance: vec![0; count],
            back: vec![Neighbour { node: 0, link: 0 }; count],
            is_partner: Stamps::new(count),
            membership: vec![Fact::TRUE; count],
        }
    }

    #[inline]
    pub fn has(&self, node: u32) -> bool {
        self.seen.has(node)
    }

    #[inline]
    pub fn is_in_core(&self, node: u32) -> bool {
        self.has(node) && self.distance[node as usize] == 0
    }

    pub fn is_complete(&self) -> bool {
        self.expanded == self.nodes.len()
    }

    /// How many nodes the group may still gain.
    pub fn room(&self) -> usize {
        self.most.saturating_sub(self.core)
    }

    /// The fact that a node is in the group, if the model has one.
    #[inline]
    pub fn membership(&self, node: u32) -> Option<Fact> {
        self.is_partner.has(node).then(|| self.membership[node as usize])
    }

    /// Reads what is known of the root's group, and finds its core, or enough of it to see that it is too large.
    pub fn start(&mut self, index: &NodeIndex, words: &impl DomainView, root: u32, without: Without) {
        let size = index.size_of[root as usize];
        self.least = size.map_or(1, |var| words.low(var) as usize + 1);
        self.most = size.map_or(index.graph.count, |var| words.high(var) as usize + 1);
        self.colours = index.graph.colours.get(root as usize).map_or(u64::MAX, |colour| colour.mask(words));
        self.is_partner.clear();
        for partner in &index.partners[root as usize] {
            self.is_partner.add(partner.b);
            self.membership[partner.b as usize] = partner.fact;
        }
        self.find_core(index, words, root, without, self.most + 1);
    }

    /// Follows true links from `root`, until it has `enough` nodes. It leaves the bounds and the partners as they were.
    pub fn find_core(
        &mut self,
        index: &NodeIndex,
        words: &impl DomainView,
        root: u32,
        without: Without,
        enough: usize,
    ) {
        self.root = root;
        self.without = without;
        self.seen.clear();
        self.seen.add(root);
        self.distance[root as usize] = 0;
        self.nodes.clear();
        self.nodes.push(root);
        let mut at = 0;
        while at < self.nodes.len() && self.nodes.len() < enough {
            let node = self.nodes[at];
            for &next in &index.neighbours[node as usize] {
                if !self.has(next.node) && words.holds(index.link(next)) && !without.forbids(next) {
                    self.seen.add(next.node);
                    self.distance[next.node as usize] = 0;
                    self.back[next.node as usize] = Neighbour { node, link: next.link };
                    self.nodes.push(next.node);
                }
            }
            at += 1;
        }
        self.core = self.nodes.len();
        self.expanded = 0;
    }

    #[inline]
    pub fn barrier(&self, index: &NodeIndex, words: &impl DomainView, node: u32) -> Option<Barrier> {
        if index.graph.colours.get(node as usize).is_some_and(|colour| colour.mask(words) & self.colours == 0)
        {
            return Some(Barrier::Colour);
        }
        if self.membership(node).is_some_and(|fact| words.fails(fact)) {
            return Some(Barrier::Apart);
        }
        let var = index.size_of[node as usize]?;
        if words.high(var) as usize + 1 < self.least {
            Some(Barrier::TooSmall(var))
        } else {
            (words.low(var) as usize + 1 > self.most).then_some(Barrier::TooLarge(var))
        }
    }

    /// Goes on from the core, until the reach is complete, or has `enough` nodes and `partners` more live partners.
    pub fn spread(&mut self, index: &NodeIndex, words: &impl DomainView, enough: usize, mut partners: usize) {
        let room = self.room();
        while self.expanded < self.nodes.len() && (self.nodes.len() < enough || partners > 0) {
            let node = self.nodes[self.expanded];
            let distance = self.distance[node as usize];
            if distance as usize >= room {
                self.expanded = self.nodes.len();
                return;
            }
            for &next in &index.neighbours[node as usize] {
                if self.has(next.node)
                    || words.fails(index.link(next))
                    || self.without.forbids(next)
                    || self.barrier(index, words, next.node).is_some()
                {
                    continue;
                }
                self.seen.add(next.node);
                self.distance[next.node as usize] = distance + 1;
                self.nodes.push(next.node);
                partners = partners.saturating_sub(self.is_partner.has(next.node).into());
            }
            self.expanded += 1;
        }
    }

    pub fn complete(&mut self, index: &NodeIndex, words: &impl DomainView) {
        self.spread(index, words, usize::MAX, 0);
    }

    /// Adds the true links that give the core `size` nodes.
    pub fn explain_core(&self, index: &NodeIndex, size: usize, out: &mut Vec<Fact>) {
        for &node in &self.nodes[1..size.min(self.core)] {
            out.push(index.link(self.back[node as usize]));
        }
    }

    /// Adds the true links from the root to a node of the core.
    pub fn explain_way(&self, index: &NodeIndex, mut node: u32, out: &mut Vec<Fact>) {
        debug_assert!(self.is_in_core(node));
        while node != self.root {
            let back = self.back[node as usize];
            out.push(index.link(back));
            node = back.node;
        }
    }

    /// Adds the facts that leave the group no more room than it has.
    pub fn explain_room(&self, index: &NodeIndex, out: &mut Vec<Fact>) {
        self.explain_core(index, self.most + 1, out);
        out.extend(index.size_of[self.root as usize].map(|var| size_at_most(var, self.most)));
    }

    pub fn explain_barrier(&self, index: &NodeIndex, node: u32, barrier: Barrier, out: &mut Vec<Fact>) {
        let own_size = index.size_of[self.root as usize];
        match barrier {
            Barrier::Colour => {
                out.push(index.graph.colours[self.root as usize].among(self.colours));
                out.push(index.graph.colours[node as usize].among(!self.colours));
            }
            Barrier::Apart => out.push(!self.membership[node as usize]),
            Barrier::TooSmall(var) => {
                out.extend(own_size.map(|own| size_at_least(own, self.least)));
                out.push(size_at_most(var, self.least - 1));
            }
            Barrier::TooLarge(var) => {
                out.extend(own_size.map(|own| size_at_most(own, self.most)));
                out.push(size_at_least(var, self.most + 1));
            }
        }
    }

    /// Adds the facts that keep the group within its complete reach. A way out of the reach needs no reason if
    /// `beyond`, the number of further steps from its node to the node in question, is more than the group can take.
    pub fn explain_walls(
        &self,
        index: &NodeIndex,
        words: &impl DomainView,
        beyond: impl Fn(u32) -> usize,
        out: &mut Vec<Fact>,
    ) {
        debug_assert!(self.is_complete());
        let mut rests_on_room = false;
        for &node in &self.nodes {
            for &next in &index.neighbours[node as usize] {
                if self.has(next.node) && !self.is_shortcut(node, next.node) || self.without.forbids(next) {
                    continue;
                }
                let steps = self.distance[node as usize] as usize + 1 + beyond(next.node);
                if steps > self.room() {
                    rests_on_room = true;
                } else if let Some(barrier) = self.barrier(index, words, next.node)
                    && (matches!(barrier, Barrier::Colour) || !words.fails(index.link(next)))
                {
                    self.explain_barrier(index, next.node, barrier, out);
                } else {
                    debug_assert!(words.fails(index.link(next)));
                    out.push(!index.link(next));
                }
            }
        }
        if rests_on_room {
            self.explain_room(index, out);
        }
    }

    /// Whether a link between two nodes of the reach would bring the second nearer to the core, and so must be false.
    fn is_shortcut(&self, from: u32, to: u32) -> bool {
        self.distance[to as usize] > self.distance[from as usize] + 1 && self.nodes.len() >= self.most
    }
}
