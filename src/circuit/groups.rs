//! Gates that ask about the groups of a graph.

use super::{Circuit, Gate, GroupQuestion};
use crate::model::{Fact, GroupGraph, NodeColour, Sum, Var};
use std::rc::Rc;

impl Circuit {
    /// The variable that stands for a graph.
    pub fn groups(&mut self, graph: Rc<GroupGraph>) -> Var {
        self.small_gate(Gate::Groups(graph), 2)
    }

    /// `count` is the number of nodes in the graph.
    pub fn group_size(&mut self, graph: Var, count: usize, node: u32) -> Sum {
        self.number_gate(Gate::Group(graph, GroupQuestion::Size(node)), (1, count as i128))
    }

    pub fn together(&mut self, graph: Var, a: u32, b: u32) -> Fact {
        if a == b {
            return Fact::TRUE;
        }
        self.test(Gate::Group(graph, GroupQuestion::Together(a.min(b), a.max(b))))
    }

    pub fn alike(&mut self, graph: Var, a: u32, b: u32) -> Fact {
        if a == b {
            return Fact::TRUE;
        }
        self.test(Gate::Group(graph, GroupQuestion::Alike(a.min(b), a.max(b))))
    }

    /// The colour that is the position of the one true fact.
    pub fn colour(&mut self, mut facts: Vec<Fact>) -> NodeColour {
        if let Some(known) = facts.iter().position(|&fact| fact == Fact::TRUE) {
            return NodeColour::Known(known as u32);
        }
        while facts.last() == Some(&Fact::FALSE) {
            facts.pop();
        }
        let (var, size) = (facts[0].var(), facts.len() as u32);
        if var.size() == size && facts.iter().zip(0..).all(|(&fact, value)| fact == var.is(value)) {
            return NodeColour::Open(var);
        }
        NodeColour::Open(self.small_gate(Gate::Pick(facts), size))
    }
}
