//! A record of the nodes that a depth-first search visits.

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
}

impl<T> Default for Tree<T> {
    fn default() -> Self {
        Tree { nodes: Vec::new(), root: NodeVerdict::Open, is_cut_short: false }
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

    pub fn map<U>(&self, mut convert: impl FnMut(usize, &T) -> U) -> Tree<U> {
        let node = |node: &TreeNode<T>| TreeNode {
            depth: node.depth,
            choice: convert(node.depth, &node.choice),
            verdict: node.verdict,
        };
        Tree {
            nodes: self.nodes.iter().map(node).collect(),
            root: self.root,
            is_cut_short: self.is_cut_short,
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
