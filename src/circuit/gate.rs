//! The sorts of gate. A small variable has at most 64 values, and a wide one is known by its bounds.

use crate::model::{Fact, FactLists, Graph, GroupGraph, Sum, Var};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    And(Vec<Fact>),
    AtMostZero(Sum),
    Zero(Sum),
    /// Two variables of one sort have the same value.
    Same(Var, Var),
    /// For each value of `x`, the values of `y` that make it true.
    Relation {
        x: Var,
        y: Var,
        rows: Vec<u64>,
    },
    /// At most one fact of each list. `members` is how many of all the facts are certain to be true.
    /// `plain` has the variables, when the lists are just their values.
    Distinct {
        values: Rc<FactLists>,
        members: usize,
        plain: Vec<Var>,
    },
    Apart(Vec<Sum>),
    Runs {
        cells: Vec<Fact>,
        lengths: Vec<u32>,
    },
    Graph(Graph),
    /// Its result has no value. It only stands for the graph in the gates that ask about its groups.
    Groups(Rc<GroupGraph>),
    Group(Var, GroupQuestion),
    /// A small variable whose value is `table[x * y.size() + y]`.
    Table {
        x: Var,
        y: Var,
        table: Vec<u8>,
    },
    /// A small variable whose value is the position of the one true fact.
    Pick(Vec<Fact>),
    Window {
        wide: Var,
        first: i64,
    },
    Total(Sum),
    Product(Sum, Sum),
    /// Rounded down; the divisor is positive.
    Quotient(Sum, Sum),
    Maximum(Vec<Sum>),
    /// The sum beside the one true fact.
    Select(Vec<(Fact, Sum)>),
    /// The entry of one of the circuit's columns at a position. Only for tests on a state.
    Lookup(Sum, usize),
}

/// What a gate asks about the groups of a graph's nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GroupQuestion {
    Size(u32),
    Together(u32, u32),
    Alike(u32, u32),
}

impl Gate {
    pub fn each_input(&self, mut visit: impl FnMut(Var)) {
        match self {
            Gate::And(facts) | Gate::Pick(facts) | Gate::Runs { cells: facts, .. } => {
                visit_facts(facts.iter().copied(), &mut visit)
            }
            Gate::AtMostZero(sum) | Gate::Zero(sum) | Gate::Total(sum) | Gate::Lookup(sum, _) => {
                visit_sums([sum], &mut visit)
            }
            Gate::Same(x, y) | Gate::Relation { x, y, .. } | Gate::Table { x, y, .. } => {
                visit(*x);
                visit(*y);
            }
            Gate::Distinct { plain, .. } if !plain.is_empty() => {
                for &var in plain {
                    visit(var);
                }
            }
            Gate::Distinct { values, .. } => visit_facts(values.all_facts().iter().copied(), &mut visit),
            Gate::Apart(sums) | Gate::Maximum(sums) => visit_sums(sums, &mut visit),
            Gate::Graph(graph) => visit_facts(graph.facts(), &mut visit),
            Gate::Groups(graph) => {
                for var in graph.vars() {
                    visit(var);
                }
            }
            Gate::Group(graph, _) => visit(*graph),
            Gate::Window { wide, .. } => visit(*wide),
            Gate::Product(a, b) | Gate::Quotient(a, b) => visit_sums([a, b], &mut visit),
            Gate::Select(cases) => {
                for (fact, sum) in cases {
                    visit_sums([sum], &mut visit);
                    visit(fact.var().owner());
                }
            }
        }
    }
}

fn visit_facts(facts: impl Iterator<Item = Fact>, visit: &mut impl FnMut(Var)) {
    for fact in facts {
        visit(fact.var().owner());
    }
}

fn visit_sums<'a>(sums: impl IntoIterator<Item = &'a Sum>, visit: &mut impl FnMut(Var)) {
    for sum in sums {
        for var in sum.vars() {
            visit(var);
        }
    }
}
