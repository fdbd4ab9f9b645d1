//! The nodes and links without which a group would be too small, or would miss a node that it must have. They are
//! Tarjan's cut vertices and bridges in its reach, with the whole core taken as the first node.

use super::super::Stamps;
use super::NodeIndex;
use super::reach::{Reach, Without};
use crate::model::{DomainView, Neighbour};

/// Some nodes of the reach, counted.
#[derive(Clone, Copy, Default)]
struct Subtotal {
    nodes: u32,
    /// Those beyond which the search has not looked.
    unexpanded: u32,
    /// Those that must be in the group.
    required: u32,
}

impl Subtotal {
    fn add(&mut self, other: Subtotal) {
        self.nodes += other.nodes;
        self.unexpanded += other.unexpanded;
        self.required += other.required;
    }
}

/// A node on the path of the depth-first search.
struct Descent {
    step: Neighbour,
    /// How many of its neighbours have been tried.
    tried: usize,
    /// The earliest node that its subtree has a link to.
    low: u32,
    subtree: Subtotal,
    /// Itself, and what can be reached only through it.
    behind: Subtotal,
}

pub struct CutFinder {
    visited: Stamps,
    is_unexpanded: Stamps,
    /// How many nodes were visited before this one, with the core as 0.
    order: Vec<u32>,
    visits: u32,
    path: Vec<Descent>,
    pub found: Vec<Without>,
}

impl CutFinder {
    pub fn new(count: usize) -> Self {
        CutFinder {
            visited: Stamps::new(count),
            is_unexpanded: Stamps::new(count),
            order: vec![0; count],
            visits: 0,
            path: Vec::new(),
            found: Vec::new(),
        }
    }

    /// Leaves in `found` what the group cannot do without.
    pub fn search(&mut self, index: &NodeIndex, words: &impl DomainView, reach: &Reach) {
        self.found.clear();
        self.visited.clear();
        self.is_unexpanded.clear();
        self.visits = 0;
        if reach.expanded < reach.core {
            return;
        }
        for &node in &reach.nodes[reach.expanded..] {
            self.is_unexpanded.add(node);
        }
        for &node in &reach.nodes[..reach.core] {
            self.visited.add(node);
            self.order[node as usize] = 0;
        }
        for &node in &reach.nodes[..reach.core] {
            for &next in &index.neighbours[node as usize] {
                if reach.has(next.node) && !self.visited.has(next.node) && !words.fails(index.link(next)) {
                    self.descend(index, words, reach, next);
                }
            }
        }
    }

    fn enter(&mut self, words: &impl DomainView, reach: &Reach, step: Neighbour) {
        self.visits += 1;
        self.visited.add(step.node);
        self.order[step.node as usize] = self.visits;
        let itself = Subtotal {
            nodes: 1,
            unexpanded: self.is_unexpanded.has(step.node).into(),
            required: reach.membership(step.node).is_some_and(|fact| words.holds(fact)).into(),
        };
        self.path.push(Descent { step, tried: 0, low: self.visits, subtree: itself, behind: itself });
    }

    fn descend(&mut self, index: &NodeIndex, words: &impl DomainView, reach: &Reach, first: Neighbour) {
        let unexpanded = (reach.nodes.len() - reach.expanded) as u32;
        let is_needed = |lost: Subtotal| {
            let is_rest_closed = lost.unexpanded == unexpanded;
            is_rest_closed && (lost.required > 0 || reach.nodes.len() - (lost.nodes as usize) < reach.least)
        };
        self.enter(words, reach, first);
        while let Some(top) = self.path.last_mut() {
            if let Some(&next) = index.neighbours[top.step.node as usize].get(top.tried) {
                top.tried += 1;
                if next.link == top.step.link || !reach.has(next.node) || words.fails(index.link(next)) {
                    continue;
                }
                if self.visited.has(next.node) {
                    top.low = top.low.min(self.order[next.node as usize]);
                } else {
                    self.enter(words, reach, next);
                }
                continue;
            }
            let Some(done) = self.path.pop() else { break };
            if is_needed(done.behind) {
                self.found.push(Without::Node(done.step.node));
            }
            let parent = self.path.last_mut();
            let parent_order = parent.as_ref().map_or(0, |parent| self.order[parent.step.node as usize]);
            if done.low > parent_order && is_needed(done.subtree) {
                self.found.push(Without::Link(done.step.link));
            }
            if let Some(parent) = parent {
                parent.low = parent.low.min(done.low);
                parent.subtree.add(done.subtree);
                if done.low >= parent_order {
                    parent.behind.add(done.subtree);
                }
            }
        }
    }
}
