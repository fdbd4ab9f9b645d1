//! The nodes of a search for a plan.

use super::{LONGEST_VALUE, LabelledNode, LabelledTree, NodeEnd};
use crate::diagnostic::{listing, shortened};
use crate::engine::plan::TreeStep;
use crate::engine::{NodeVerdict, Tree};
use crate::eval::{Eval, Valued};
use crate::solve::follow::read_call;
use crate::solve::internal;
use crate::solve::interpret::{Interpreter, PossibleMove};
use crate::value::Array;
use indexmap::IndexSet;

fn state_text(eval: &mut Eval) -> Valued<String> {
    let program = eval.program;
    let public = Some(program.public_variables())
        .filter(|public| !public.is_empty())
        .unwrap_or((0..program.variables.len()).collect());
    let mut parts = Vec::new();
    for at in public {
        let value = shortened(&eval.variable(at)?.to_string(), LONGEST_VALUE);
        parts.push(format!("{} = {value}", program.variables[at].name));
    }
    Ok(parts.join(", "))
}

/// Leaves the evaluator in `state`.
fn state_node(
    space: &mut Interpreter,
    tree: &mut LabelledTree,
    before: Option<&[u64]>,
    state: &[u64],
) -> Valued<LabelledNode> {
    space.load(state);
    let mut node = LabelledNode { state: state_text(space.eval)?, ..LabelledNode::default() };
    for (slot, field) in space.packing.fields.iter().enumerate() {
        if before.is_none_or(|before| field.get(before) != field.get(state)) {
            node.sets.push(tree.assignment(space.eval, slot, field.get(state).into()));
        }
    }
    Ok(node)
}

pub fn first_state_node(space: &mut Interpreter, tree: &mut LabelledTree) -> Valued<LabelledNode> {
    state_node(space, tree, None, &space.packing.start)
}

/// Leaves the evaluator in the state after the move.
pub fn move_node(
    space: &mut Interpreter,
    tree: &mut LabelledTree,
    before: &[u64],
    made: &PossibleMove,
    depth: usize,
) -> Valued<LabelledNode> {
    let edge = space.say_at(before, &made.step)?.to_string();
    Ok(LabelledNode { depth, edge, offer: made.offer, ..state_node(space, tree, Some(before), &made.state)? })
}

/// The engine records only the moves that it follows up. This says why the last state of `path` has none.
fn judge_leaf(space: &mut Interpreter, path: &[Vec<u64>], node: &mut LabelledNode) -> Valued<()> {
    let mut obstacles = IndexSet::new();
    for possible in space.possible_moves(&path[node.depth])? {
        space.load(&possible.state);
        if let Some(pass) = space.eval.broken_rule()? {
            let (rule, _) = space.eval.name_and_place(&pass)?;
            obstacles.insert(format!("breaks \"{rule}\""));
        } else if path.contains(&possible.state) {
            obstacles.insert("leads back to an earlier state".into());
        } else {
            node.ends(NodeEnd::CutOff, "it has a move, but no plan through it is short or cheap enough");
            return Ok(());
        }
    }
    let reason = match obstacles.is_empty() {
        true => "no move is possible".into(),
        false => format!("each move {}", listing(obstacles, "or")),
    };
    node.ends(NodeEnd::DeadEnd, reason);
    Ok(())
}

pub fn label_moves(space: &mut Interpreter, tree: &Tree<TreeStep>) -> Valued<LabelledTree> {
    let mut labelled = LabelledTree::default();
    let mut path = vec![space.packing.start.clone()];
    let mut node = first_state_node(space, &mut labelled)?;
    let mut verdict = tree.root;
    let mut onward = tree.nodes.iter();
    loop {
        match verdict {
            NodeVerdict::Open => {}
            NodeVerdict::DeadEnd => judge_leaf(space, &path, &mut node)?,
            NodeVerdict::Solution => node.solves(None),
        }
        labelled.add(node);
        let Some(next) = onward.next() else { break };
        let (state, offer) = &next.choice;
        path.truncate(next.depth);
        let before = &path[next.depth - 1];
        let made =
            space.possible_move_at(before, *offer)?.ok_or_else(|| internal("a move is not possible"))?;
        node = move_node(space, &mut labelled, before, &made, next.depth)?;
        path.push(state.clone());
        verdict = next.verdict;
    }
    labelled.is_cut_short |= tree.is_cut_short;
    Ok(labelled)
}

/// The plan in `follow` as a tree of one branch. It ends early at a move that cannot be made.
pub fn label_followed(space: &mut Interpreter, calls: &Array) -> Valued<LabelledTree> {
    let mut tree = LabelledTree::default();
    let root = first_state_node(space, &mut tree)?;
    tree.add(root);
    let mut state = space.packing.start.clone();
    for (call, depth) in calls.iter().zip(1..) {
        let step = read_call(space.eval, &call);
        let made = space.possible_moves(&state)?.into_iter().find(|made| Some(&made.step) == step.as_ref());
        let Some(made) = made.filter(|_| !tree.is_cut_short) else { return Ok(tree) };
        let node = move_node(space, &mut tree, &state, &made, depth)?;
        tree.add(node);
        state = made.state;
    }
    if let Some(last) = tree.latest() {
        last.solves(None);
    }
    Ok(tree)
}
