//! Finds the moves worth trying in a state, through a tree that switches on the fields they demand.

use crate::model::state::{Field, GroundMove};
use std::ops::Range;

/// The moves to try here, and the switches that lead to more.
#[derive(Clone, Default)]
struct Node {
    moves: Range<u32>,
    switches: Range<u32>,
}

/// The node for each value of the field follows from `first` on.
#[derive(Clone, Copy)]
struct Switch {
    field: Field,
    first: u32,
}

pub struct Selector {
    nodes: Vec<Node>,
    switches: Vec<Switch>,
}

/// Trying this many moves is no slower than a switch.
const FEW: usize = 4;

impl Selector {
    /// Puts the moves in the order of the tree's nodes.
    pub fn new(moves: &mut Vec<GroundMove>, fields: &[Field]) -> Self {
        let is_switchable = |field: &Field| (3..=(4 * moves.len() as u64).max(64)).contains(&field.size);
        let fields: Vec<Field> = fields.iter().copied().filter(is_switchable).take(256).collect();
        let mut selector = Selector { nodes: vec![Node::default()], switches: Vec::new() };
        selector.nodes[0] = selector.arrange(std::mem::take(moves), fields, moves);
        selector
    }

    fn arrange(
        &mut self,
        mut moves: Vec<GroundMove>,
        mut fields: Vec<Field>,
        out: &mut Vec<GroundMove>,
    ) -> Node {
        let mut switches = Vec::new();
        while moves.len() > FEW {
            let demanding =
                |field: &Field| moves.iter().filter(|each| each.test.demands(*field).is_some()).count();
            let counts: Vec<usize> = fields.iter().map(demanding).collect();
            let useful = || (0..fields.len()).filter(|&at| counts[at] >= FEW);
            let Some(best) = useful().rev().max_by_key(|&at| counts[at]) else { break };
            let (field, first) = (fields[best], self.nodes.len());
            fields = useful().filter(|&at| at != best).map(|at| fields[at]).collect();
            let mut cases = vec![Vec::new(); field.size as usize];
            for each in std::mem::take(&mut moves) {
                each.test.demands(field).map_or(&mut moves, |value| &mut cases[value as usize]).push(each);
            }
            self.nodes.resize(first + cases.len(), Node::default());
            for (case, at) in cases.into_iter().zip(first..) {
                self.nodes[at] = self.arrange(case, fields.clone(), out);
            }
            switches.push(Switch { field, first: first as u32 });
        }
        let first_move = out.len() as u32;
        let first_switch = self.switches.len() as u32;
        out.extend(moves);
        self.switches.extend(switches);
        Node { moves: first_move..out.len() as u32, switches: first_switch..self.switches.len() as u32 }
    }

    #[inline]
    pub fn each_candidate(&self, state: &[u64], visit: &mut impl FnMut(usize)) {
        self.descend(&self.nodes[0], state, visit);
    }

    #[inline]
    fn descend(&self, node: &Node, state: &[u64], visit: &mut impl FnMut(usize)) {
        // The node's own moves take the last turn of this loop, so that `visit` is inlined just once.
        for at in node.switches.start..node.switches.end + 1 {
            let mut next = node;
            if at < node.switches.end {
                let Switch { field, first } = self.switches[at as usize];
                next = &self.nodes[first as usize + field.get(state) as usize];
                if !next.switches.is_empty() {
                    self.descend(next, state, visit);
                    continue;
                }
            }
            for at in next.moves.clone() {
                visit(at as usize);
            }
        }
    }
}
