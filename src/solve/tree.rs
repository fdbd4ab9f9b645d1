//! Puts the puzzle's own words on the nodes of a search tree.

use super::interpret::Interpreter;
use crate::diagnostic::{listing, shortened};
use crate::engine::{NodeVerdict, Tree, TreeNode};
use crate::eval::{Eval, Valued};
use crate::model::{Fact, Var, bits_of};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, Default)]
pub struct LabelledNode {
    /// The decision or the move.
    pub edge: String,
    /// For a plan, the state.
    pub state: String,
}

#[derive(Clone, Debug)]
pub struct LabelledTree {
    pub root: String,
    pub tree: Tree<LabelledNode>,
}

/// A node as it is shown.
#[derive(Clone, Copy)]
pub struct NodeView<'a> {
    /// The root's is 0.
    pub depth: usize,
    pub edge: &'a str,
    pub state: &'a str,
    pub verdict: NodeVerdict,
}

impl LabelledTree {
    /// Every node, depth first.
    pub fn nodes(&self) -> impl Iterator<Item = NodeView<'_>> + Clone {
        let root = NodeView { depth: 0, edge: "", state: &self.root, verdict: self.tree.root };
        let below = self.tree.nodes.iter().map(|node| NodeView {
            depth: node.depth,
            edge: &node.choice.edge,
            state: &node.choice.state,
            verdict: node.verdict,
        });
        [root].into_iter().chain(below)
    }
}

/// The search asks "is it 1, or not?", and then "is it 2, or not?". A reader expects one branch for
/// each value, so a node that only leads to more questions about its own variable gives way to its children.
fn with_values_side_by_side(tree: &Tree<Fact>) -> Tree<Fact> {
    let mut flat = Tree { nodes: Vec::new(), root: tree.root, is_cut_short: tree.is_cut_short };
    // For each depth on the way to the current node, how many nodes are kept down to there.
    let mut kept = vec![0];
    for (at, node) in tree.nodes.iter().enumerate() {
        kept.truncate(node.depth);
        let above = kept.last().copied().unwrap_or(0);
        let child = tree.nodes.get(at + 1).filter(|next| next.depth > node.depth);
        let gives_way = !node.choice.var().is_wide()
            && child.is_some_and(|child| child.choice.var() == node.choice.var());
        kept.push(above + usize::from(!gives_way));
        if !gives_way {
            flat.nodes.push(TreeNode { depth: above + 1, ..*node });
        }
    }
    flat
}

pub fn label_decisions(eval: &Eval, tree: &Tree<Fact>) -> LabelledTree {
    let with_vars = (0..eval.variables.slots.len()).filter_map(|slot| {
        Some((eval.variables.position_sum(slot).filter(|sum| sum.terms.len() == 1)?.terms[0].var, slot))
    });
    let slots: FxHashMap<Var, usize> = with_vars.collect();
    let label = |fact: &Fact| {
        let Some(&slot) = slots.get(&fact.var().owner()) else { return "a choice inside a rule".to_string() };
        let (name, value) = (eval.slot_name(slot), |position: i64| {
            eval.variables.slots[slot].domain.item(position as u128).to_string()
        });
        match (fact.var().is_wide(), fact.single()) {
            (true, _) if fact.var() == fact.var().owner() => format!("{name} from {}", value(fact.bound())),
            (true, _) => format!("{name} up to {}", value(-fact.bound())),
            (_, Some(position)) => format!("{name} = {}", value(position.into())),
            _ => format!(
                "{name} is {}",
                listing(bits_of(fact.bits()).map(|position| value(position.into())), "or")
            ),
        }
    };
    LabelledTree {
        root: "start".into(),
        tree: with_values_side_by_side(tree)
            .map(|_, fact| LabelledNode { edge: label(fact), state: String::new() }),
    }
}

fn state_text(eval: &mut Eval) -> Valued<String> {
    let program = eval.program;
    let public = Some(program.public_variables())
        .filter(|public| !public.is_empty())
        .unwrap_or((0..program.variables.len()).collect());
    let parts = public.into_iter().map(|at| {
        Ok(format!("{} = {}", program.variables[at].name, shortened(&eval.variable(at)?.to_string(), 200)))
    });
    Ok(parts.collect::<Valued<Vec<_>>>()?.join(", "))
}

pub fn label_moves(space: &mut Interpreter, tree: &Tree<(Vec<u64>, u32)>) -> Valued<LabelledTree> {
    let mut path = vec![space.packing.start.clone()];
    space.load(&path[0]);
    let root = state_text(space.eval)?;
    let mut label = |depth: usize, (state, label): &(Vec<u64>, u32)| -> Valued<LabelledNode> {
        path.truncate(depth);
        let step = space.step_at(&path[depth - 1], *label)?;
        let edge =
            space.eval.with_parameters(&step, |eval, _| eval.say(&step))?.unwrap_or_default().to_string();
        space.load(state);
        path.push(state.clone());
        Ok(LabelledNode { edge, state: state_text(space.eval)? })
    };
    let mut failure = Ok(());
    let tree = tree
        .map(|depth, choice| label(depth, choice).map_err(|stop| failure = Err(stop)).unwrap_or_default());
    failure.map(|()| LabelledTree { root, tree })
}
