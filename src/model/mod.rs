//! What the engine solves: variables, clauses and constraints. Nothing here knows of files or values.

mod congruence;
mod fact;
mod graph;
mod groups;
mod integer;
mod meaning;
mod parity;
mod parts;
mod simplify;
pub mod state;
mod sum;

pub use congruence::{Congruence, Echelon};
pub use fact::{DomainView, Domains, Fact, Var, bits_of};
pub use graph::{Graph, Link, Neighbour, Shape, UnionFind};
pub use groups::{
    GroupGraph, GroupSize, Grouping, KnownGroups, NodeColour, NodePair, OTHER_COLOUR, Square, is_exact_colour,
};
pub use integer::{ceil_div, floor_div, gcd};
pub use meaning::window_value;
pub use parity::ParitySystem;
pub use parts::{Component, Member};
pub use sum::{IDENTITY, Sum, Tables, Term};

use std::sync::Arc;

/// What a variable means for the identity of solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    /// Solutions differ when one of these does.
    Shown,
    /// Its value follows from the shown ones.
    Derived,
    /// Any value that fits will do.
    Helper,
}

/// Many short lists in one allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FactLists {
    facts: Vec<Fact>,
    ends: Vec<u32>,
}

impl FactLists {
    pub fn push(&mut self, facts: &[Fact]) {
        self.facts.extend_from_slice(facts);
        self.ends.push(self.facts.len() as u32);
    }

    /// Leaves it empty, with room for as much again.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, FactLists::with_capacity(self.len(), self.facts.len()))
    }

    pub fn with_capacity(lists: usize, facts: usize) -> Self {
        FactLists { facts: Vec::with_capacity(facts), ends: Vec::with_capacity(lists) }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn get(&self, at: usize) -> &[Fact] {
        let start = if at == 0 { 0 } else { self.ends[at - 1] };
        &self.facts[start as usize..self.ends[at] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Fact]> + Clone {
        (0..self.len()).map(|at| self.get(at))
    }

    pub fn all_facts(&self) -> &[Fact] {
        &self.facts
    }
}

#[derive(Clone, Debug)]
pub enum ConstraintKind {
    /// `low <= sum <= high`
    Between {
        sum: Sum,
        low: i128,
        high: i128,
    },
    /// `sum != 0`
    NonZero(Sum),
    /// `out = table[x * y.size() + y]`
    Table {
        x: Var,
        y: Var,
        out: Var,
        table: Vec<u8>,
    },
    /// `[a, b, a * b]`
    Product([Sum; 3]),
    /// `result = max(parts)`
    Maximum {
        result: Sum,
        parts: Vec<Sum>,
    },
    /// The result lies within the bounds of one of the cases that are still possible.
    Hull {
        result: Sum,
        cases: Vec<(Fact, Sum)>,
    },
    /// `window` has one value for each of `wide` from `first` on, and a last one for all others.
    Channel {
        wide: Var,
        window: Var,
        first: i64,
    },
    /// At most one fact of each list. Used under a guard, where `Model::at_most_one` cannot be.
    Exclusive(FactLists),
    /// All differ, reasoning on bounds, which must lie within 2 ** 60 of zero.
    Apart(Vec<Sum>),
    /// The graph has its shape. Clauses and groups beside it must see to the degrees of a loop or a circuit.
    Graph(Graph),
    /// The graph does not have its shape.
    NotGraph(Graph),
    /// Defines the variables that describe the groups of a graph, so it takes no guards.
    Groups(Box<Grouping>),
    Parity(Box<ParitySystem>),
}

/// A constraint that must hold unless one of its guards does.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub guards: Vec<Fact>,
    pub kind: ConstraintKind,
    /// It only defines the objective variable, or follows from the rest.
    pub implied: bool,
}

impl ConstraintKind {
    pub fn sums(&self) -> Vec<&Sum> {
        match self {
            ConstraintKind::Between { sum, .. } | ConstraintKind::NonZero(sum) => vec![sum],
            ConstraintKind::Product(sums) => sums.iter().collect(),
            ConstraintKind::Maximum { result, parts } => parts.iter().chain([result]).collect(),
            ConstraintKind::Hull { result, cases } => {
                cases.iter().map(|(_, sum)| sum).chain([result]).collect()
            }
            ConstraintKind::Apart(sums) => sums.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// The variables that it reads, each once.
    pub fn scope(&self) -> Vec<Var> {
        let owner = |fact: &Fact| fact.var().owner();
        let mut vars: Vec<Var> = self.sums().into_iter().flat_map(Sum::vars).collect();
        match self {
            ConstraintKind::Table { x, y, out, .. } => vars.extend([x, y, out]),
            ConstraintKind::Hull { cases, .. } => vars.extend(cases.iter().map(|(fact, _)| owner(fact))),
            ConstraintKind::Channel { wide, window, .. } => vars.extend([wide, window]),
            ConstraintKind::Groups(grouping) => vars.extend(grouping.vars()),
            ConstraintKind::Parity(system) => vars.extend(system.facts().map(Fact::var)),
            ConstraintKind::Exclusive(lists) => vars.extend(lists.all_facts().iter().map(owner)),
            ConstraintKind::Graph(graph) | ConstraintKind::NotGraph(graph) => {
                vars.extend(graph.facts().map(|fact| owner(&fact)))
            }
            _ => {}
        }
        vars.sort_unstable();
        vars.dedup();
        vars
    }
}

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub domains: Domains,
    /// The variables in use, in the order of their making.
    pub vars: Vec<(Var, Role)>,
    pub tables: Tables,
    /// Each has at most one fact about any variable.
    pub clauses: FactLists,
    /// Clauses that only choose among solutions that are alike. A search may ignore them.
    pub symmetry: FactLists,
    /// Each fact in these two says that a small variable has one particular value.
    pub at_most_one: FactLists,
    pub exactly_one: FactLists,
    pub constraints: Vec<Constraint>,
    /// A wide variable to make as small as can be.
    pub objective: Option<Var>,
    /// What the objective variable equals.
    pub objective_sum: Sum,
    /// Only the variables that must differ, if other rules tell apart the values of a few of them. It has the
    /// symmetry that the whole has lost, and if it has no solution, nor has the whole.
    pub colouring: Option<Arc<Model>>,
    /// It is already known to have no solution.
    pub impossible: bool,
    /// Numbers grew too large while lowering, so the model must not be solved.
    pub overflowed: bool,
}

impl Model {
    /// A rough count of what a search has to set up.
    pub fn size(&self) -> usize {
        let lists = [&self.clauses, &self.at_most_one, &self.exactly_one];
        self.vars.len()
            + lists.iter().map(|lists| lists.facts.len()).sum::<usize>()
            + 8 * self.constraints.len()
    }

    /// A variable that is not in use counts as derived.
    pub fn role(&self, var: Var) -> Role {
        let Ok(at) = self.vars.binary_search_by_key(&var, |&(var, _)| var) else { return Role::Derived };
        let (_, role) = self.vars[at];
        role
    }

    pub fn open_vars(&self) -> impl Iterator<Item = (Var, Role)> + '_ {
        self.vars.iter().copied().filter(|&(var, _)| !self.domains.is_fixed(var))
    }
}
