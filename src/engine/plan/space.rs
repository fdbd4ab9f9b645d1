//! What a search needs to know of a puzzle of moves.

use super::GroundSpace;
use crate::limits::Halt;
use crate::model::state::Packing;

/// Why a search gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abort {
    Halt(Halt),
    /// The space could not go on, and knows why.
    Space,
    /// A table would pass the memory limit.
    Full,
}

impl From<Halt> for Abort {
    fn from(halt: Halt) -> Self {
        Abort::Halt(halt)
    }
}

/// One move from one state.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// Tells the space which move this is. No two edges from one state have the same label.
    pub label: u32,
    pub cost: u64,
    /// Of the state that it leads to. May be negative.
    pub estimate: i64,
}

impl Edge {
    /// The least that a plan through this edge costs from its source on.
    #[inline]
    pub fn least_cost(self) -> u64 {
        self.cost.saturating_add(self.estimate.max(0) as u64)
    }
}

/// Edges, and the states that they lead to.
#[derive(Default)]
pub struct Successors {
    pub edges: Vec<Edge>,
    /// The states, one after another.
    pub words: Vec<u64>,
}

impl Successors {
    #[inline]
    pub fn clear(&mut self) {
        self.edges.clear();
        self.words.clear();
    }

    #[inline]
    pub fn truncate(&mut self, len: usize, width: usize) {
        self.edges.truncate(len);
        self.words.truncate(len * width);
    }

    /// Keeps the edges for which `keep` gives true. It may change them.
    #[inline]
    pub fn retain(&mut self, width: usize, mut keep: impl FnMut(&mut Edge, &[u64]) -> bool) {
        let mut kept = 0;
        for at in 0..self.edges.len() {
            if keep(&mut self.edges[at], &self.words[at * width..][..width]) {
                if kept < at {
                    self.edges[kept] = self.edges[at];
                    self.words.copy_within(at * width..(at + 1) * width, kept * width);
                }
                kept += 1;
            }
        }
        self.truncate(kept, width);
    }

    #[inline]
    pub fn state(&self, at: usize, width: usize) -> &[u64] {
        &self.words[at * width..][..width]
    }

    #[inline]
    pub fn iter(&self, width: usize) -> impl Iterator<Item = (Edge, &[u64])> {
        self.edges.iter().enumerate().map(move |(at, &edge)| (edge, self.state(at, width)))
    }
}

/// The states of a puzzle and the moves between them.
pub trait Space {
    fn packing(&self) -> &Packing;

    /// Appends the moves from `state`, whose estimate is given, that keep the rules.
    fn expand(&mut self, state: &[u64], estimate: i64, out: &mut Successors) -> Result<(), Abort>;

    fn is_goal(&mut self, state: &[u64]) -> Result<bool, Abort>;

    /// A lower bound on the cost from `state` to the goal; 0 if there is none.
    fn estimate(&mut self, state: &[u64]) -> Result<i64, Abort>;

    /// The ground form, which allows more methods.
    fn ground(&self) -> Option<&GroundSpace> {
        None
    }
}
