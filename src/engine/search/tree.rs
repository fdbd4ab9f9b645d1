//! A record of the nodes that a depth-first search visits.

use crate::model::Model;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeVerdict {
    Open,
    DeadEnd,
    Solution,
}

#[derive(Clone, Debug)]
pub struct TreeNode<T> {
    /// The root's children have depth 1.
    pub depth: usize,
    pub choice: T,
    pub verdict: NodeVerdict,
}

/// The nodes below the root, in the order visited.
#[derive(Clone, Debug)]
pub struct Tree<T> {
    pub nodes: Vec<TreeNode<T>>,
    pub root: NodeVerdict,
    pub is_cut_short: bool,
    /// For decisions: the model that they were made in, so that they can be played again.
    pub model: Option<Model>,
}

impl<T> Default for Tree<T> {
    fn default() -> Self {
        Tree { nodes: Vec::new(), root: NodeVerdict::Open, is_cut_short: false, model: None }
    }
}

impl<T> Tree<T> {
    pub const MOST_NODES: usize = 100_000;

    pub fn branch(&mut self, depth: usize, choice: T) {
        self.is_cut_short |= self.nodes.len() >= Self::MOST_NODES;
        if !self.is_cut_short {
            self.nodes.push(TreeNode { depth, choice, verdict: NodeVerdict::Open });
        }
    }

    /// Judges the latest node.
    pub fn judge(&mut self, verdict: NodeVerdict) {
        let latest = self.nodes.last_mut().map_or(&mut self.root, |node| &mut node.verdict);
        if !self.is_cut_short && *latest == NodeVerdict::Open {
            *latest = verdict;
        }
    }
}
