//! A search tree in the puzzle's own words. It holds plain data, so that a report can keep it.

mod boards;
mod decisions;
mod moves;
mod sketch;

pub use boards::{board_of, draw_boards};
pub use decisions::label_decisions;
pub use moves::{first_state_node, label_followed, label_moves, move_node};

use crate::diagnostic::shortened;
use crate::engine::Tree;
use crate::eval::{Eval, Pass, Valued};
use crate::model::Var;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The nodes of a tree may set and blame this many values in all.
const MOST_VALUES: usize = 10_000_000;
const LONGEST_VALUE: usize = 200;

/// Whether and why a branch ends at a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NodeEnd {
    #[default]
    Open,
    DeadEnd,
    /// By a bound or a limit. There may be solutions below it, but none that is wanted.
    CutOff,
    /// It is a state of its own path, or a solution that has been found before.
    Repeat,
    Solution,
}

/// A slot with the position of a value in its domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SlotValue {
    pub slot: usize,
    pub position: u128,
}

#[derive(Clone, Debug, Default)]
pub struct LabelledNode {
    /// The root's is 0.
    pub depth: usize,
    /// The decision or the move.
    pub edge: String,
    /// For a plan the state, and otherwise what the rules have forced.
    pub state: String,
    pub end: NodeEnd,
    /// Why it ends, or the objective of a solution.
    pub reason: String,
    /// The values that it has and its parent has not, as positions in the tree's `assignments`.
    pub sets: Vec<usize>,
    /// The slots whose values are to blame for a dead end.
    pub culprits: Vec<usize>,
    /// For a move, its number among those that the state before it offers.
    pub offer: u32,
    /// A plain search has tried it and taken it back at once, and does not count it as a node.
    pub is_refused: bool,
}

impl LabelledNode {
    pub fn ends(&mut self, end: NodeEnd, reason: impl Into<String>) {
        self.end = end;
        self.reason = reason.into();
    }

    pub fn solves(&mut self, objective: Option<String>) {
        self.ends(NodeEnd::Solution, objective.unwrap_or_default());
    }

    pub fn breaks(&mut self, eval: &mut Eval, pass: &Pass) -> Valued<()> {
        let (rule, _) = eval.name_and_place(pass)?;
        self.ends(NodeEnd::DeadEnd, format!("it breaks \"{rule}\""));
        Ok(())
    }
}

#[derive(Clone, Debug, Default)]
pub struct LabelledTree {
    /// Depth first, from the root.
    pub nodes: Vec<LabelledNode>,
    /// Each with its text, such as `column[2] = 4`.
    pub assignments: IndexMap<SlotValue, String, FxBuildHasher>,
    pub is_cut_short: bool,
    /// Whether it is that of `--plain`.
    pub is_plain: bool,
    values: usize,
}

impl LabelledTree {
    pub fn plain() -> Self {
        LabelledTree { is_plain: true, ..LabelledTree::default() }
    }

    /// The tree of a puzzle that came to its end before any search.
    pub fn unsearched() -> Self {
        let root = LabelledNode { state: "start (no search was needed)".into(), ..LabelledNode::default() };
        LabelledTree { nodes: vec![root], ..LabelledTree::default() }
    }

    /// Once it is full, it is cut short instead.
    pub fn add(&mut self, node: LabelledNode) {
        self.is_cut_short |= self.nodes.len() > Tree::<()>::MOST_NODES || self.values > MOST_VALUES;
        if !self.is_cut_short {
            self.values += node.sets.len() + node.culprits.len();
            self.nodes.push(node);
        }
    }

    /// The node that was given to `add` last, if it was kept.
    pub fn latest(&mut self) -> Option<&mut LabelledNode> {
        self.nodes.last_mut().filter(|_| !self.is_cut_short)
    }

    /// Its position in `assignments`.
    pub fn assignment(&mut self, eval: &Eval, slot: usize, position: u128) -> usize {
        let entry = self.assignments.entry(SlotValue { slot, position });
        let at = entry.index();
        entry.or_insert_with(|| {
            let value = eval.variables.slots[slot].domain.item(position).to_string();
            format!("{} = {}", eval.slot_name(slot), shortened(&value, LONGEST_VALUE))
        });
        at
    }

    pub fn slot_of(&self, assignment: usize) -> usize {
        self.assignments.keys()[assignment].slot
    }

    /// The number of each node's parent. The root is its own.
    pub fn parents(&self) -> Vec<usize> {
        let mut parents = Vec::new();
        let mut ancestors = Vec::new();
        for (at, node) in self.nodes.iter().enumerate() {
            ancestors.truncate(node.depth);
            parents.push(ancestors.last().copied().unwrap_or(0));
            ancestors.push(at);
        }
        parents
    }
}

/// The slot of each variable that holds the position of one.
pub struct SlotsByVar(FxHashMap<Var, usize>);

impl SlotsByVar {
    pub fn new(eval: &Eval) -> Self {
        let mut slots = FxHashMap::default();
        for slot in 0..eval.variables.slots.len() {
            slots.extend(
                eval.variables.position_sum(slot).iter().flat_map(|sum| sum.vars()).map(|var| (var, slot)),
            );
        }
        SlotsByVar(slots)
    }

    /// In rising order, and each once.
    pub fn of(&self, vars: impl IntoIterator<Item = Var>) -> Vec<usize> {
        let SlotsByVar(slots) = self;
        let mut found: Vec<usize> =
            vars.into_iter().filter_map(|var| slots.get(&var.owner()).copied()).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}
