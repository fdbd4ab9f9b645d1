//! A model as a graph with labels on its nodes and edges. There is a node for each open variable, for each value of
//! a small one, and for each constraint. Invariant: a renaming of nodes that keeps the graph keeps the solutions.

use crate::engine::packed_lists::{Listed, PackedLists};
use crate::model::{
    Constraint, ConstraintKind, DomainView, Fact, Graph, Model, Role, Shape, Sum, Var, bits_of,
};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// A larger graph would take longer than it is likely to save.
const MOST_EDGES: usize = 4_000_000;
/// Stands for the value of every fixed variable.
const TRUTH: u32 = 0;

/// What a node or an edge means.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum GraphLabel {
    /// For what must stay where it is.
    Unique(u32),
    Small(Role),
    Wide {
        role: Role,
        low: i64,
        high: i64,
    },
    Value,
    Clause,
    SymmetryClause,
    AtMostOne,
    ExactlyOne,
    /// Its weights add up to at most this.
    AtMost(i128),
    /// This number plus its weights.
    Sum(i128),
    NonZero,
    Product,
    Maximum,
    Hull,
    Apart,
    /// If all its members hold, so does its result.
    Entry,
    Channel(i64),
    Graph(Shape),
    GraphNode,
    GraphLink,
    Member,
    Result,
    Guard,
    From,
    Weight(i128),
    Position(u32),
    Bound {
        is_lower: bool,
        bound: i64,
        is_guard: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LabelledEdge {
    pub node: u32,
    pub label: u32,
}

/// The nodes of an open variable: its own, and then one for each of `values`.
#[derive(Clone, Copy)]
pub struct VarNodes {
    pub var: Var,
    pub role: Role,
    pub node: u32,
    pub values: u64,
}

impl VarNodes {
    pub fn value_node(&self, value: u32) -> u32 {
        self.node + 1 + (self.values & ((1 << value) - 1)).count_ones()
    }

    pub fn all(&self) -> std::ops::RangeInclusive<u32> {
        self.node..=self.node + self.values.count_ones()
    }
}

pub struct ModelGraph {
    /// For each node.
    pub labels: Vec<u32>,
    pub edges: PackedLists<LabelledEdge>,
    /// By rising node.
    pub vars: Vec<VarNodes>,
}

struct GraphBuilder<'m> {
    model: &'m Model,
    names: IndexSet<GraphLabel, FxBuildHasher>,
    labels: Vec<u32>,
    edges: Vec<Listed<LabelledEdge>>,
    /// For each word of an open variable.
    nodes: Vec<Option<VarNodes>>,
}

impl ModelGraph {
    /// `None` if it would be too large.
    pub fn new(model: &Model) -> Option<Self> {
        let nodes = vec![None; model.domains.words.len()];
        let mut drawing =
            GraphBuilder { model, names: IndexSet::default(), labels: Vec::new(), edges: Vec::new(), nodes };
        drawing.node(GraphLabel::Unique(TRUTH));
        let vars = model.open_vars().map(|(var, role)| drawing.variable(var, role)).collect();
        for (lists, label) in [
            (&model.clauses, GraphLabel::Clause),
            (&model.symmetry, GraphLabel::SymmetryClause),
            (&model.at_most_one, GraphLabel::AtMostOne),
            (&model.exactly_one, GraphLabel::ExactlyOne),
        ] {
            for facts in lists.iter() {
                let node = drawing.node(label);
                for &fact in facts {
                    drawing.fact(node, fact, GraphLabel::Member);
                }
                drawing.has_room()?;
            }
        }
        for constraint in model.constraints.iter().filter(|constraint| !constraint.implied) {
            drawing.constraint(constraint);
            drawing.has_room()?;
        }
        if let Some(objective) = model.objective {
            let sum = drawing.sum(&model.objective_sum);
            drawing.pin(sum);
            drawing.pin_variable(objective);
        }
        Some(ModelGraph {
            edges: PackedLists::new(drawing.labels.len(), &drawing.edges),
            labels: drawing.labels,
            vars,
        })
    }

    /// Whether a renaming of the nodes keeps the graph. It must be one to one.
    pub fn is_kept_by(&self, image: &[u32], work: &mut u64) -> bool {
        let mut mapped = Vec::new();
        let mut target = Vec::new();
        for (node, &to) in image.iter().enumerate().filter(|&(node, &to)| node != to as usize) {
            mapped.clear();
            mapped.extend(
                self.edges
                    .get(node)
                    .iter()
                    .map(|edge| LabelledEdge { node: image[edge.node as usize], ..*edge }),
            );
            target.clear();
            target.extend_from_slice(self.edges.get(to as usize));
            mapped.sort_unstable();
            target.sort_unstable();
            *work += 4 + 4 * mapped.len() as u64;
            if self.labels[node] != self.labels[to as usize] || mapped != target {
                return false;
            }
        }
        true
    }
}

impl GraphBuilder<'_> {
    fn has_room(&self) -> Option<()> {
        (self.edges.len() <= 2 * MOST_EDGES).then_some(())
    }

    fn name(&mut self, label: GraphLabel) -> u32 {
        let (name, _) = self.names.insert_full(label);
        name as u32
    }

    fn node(&mut self, label: GraphLabel) -> u32 {
        let name = self.name(label);
        self.labels.push(name);
        self.labels.len() as u32 - 1
    }

    /// The two ends of an edge have different labels for it, so that it keeps its direction.
    fn join(&mut self, from: u32, to: u32, label: GraphLabel) {
        let label = 2 * self.name(label);
        self.edges.push(Listed { list: from, item: LabelledEdge { node: to, label } });
        self.edges.push(Listed { list: to, item: LabelledEdge { node: from, label: label + 1 } });
    }

    fn pin(&mut self, node: u32) {
        self.labels[node as usize] = self.name(GraphLabel::Unique(node));
    }

    fn pin_variable(&mut self, var: Var) {
        for node in self.nodes[var.index()].iter().flat_map(VarNodes::all).collect::<Vec<_>>() {
            self.pin(node);
        }
    }

    fn variable(&mut self, var: Var, role: Role) -> VarNodes {
        let domains = &self.model.domains;
        let values = if var.is_wide() { 0 } else { domains.word(var) };
        let wide = GraphLabel::Wide { role, low: domains.low(var), high: domains.high(var) };
        let node = self.node(if var.is_wide() { wide } else { GraphLabel::Small(role) });
        for _ in bits_of(values) {
            let value = self.node(GraphLabel::Value);
            self.join(node, value, GraphLabel::Value);
        }
        let nodes = VarNodes { var, role, node, values };
        self.nodes[var.index()] = Some(nodes);
        nodes
    }

    /// Joins a node to each value that makes a fact hold.
    fn fact(&mut self, node: u32, fact: Fact, label: GraphLabel) {
        let var = fact.var();
        match self.nodes[var.owner().index()] {
            None if self.model.domains.holds(fact) => self.join(node, TRUTH, label),
            None => {}
            Some(own) if var.is_wide() => {
                let is_guard = label == GraphLabel::Guard;
                self.join(
                    node,
                    own.node,
                    GraphLabel::Bound { is_lower: var == own.var, bound: fact.bound(), is_guard },
                );
            }
            Some(own) => {
                for value in bits_of(fact.bits() & own.values) {
                    self.join(node, own.value_node(value), label);
                }
            }
        }
    }

    /// A node for a sum. Each small variable's least weight is moved into the constant, which `label` is given.
    fn weighted(&mut self, sum: &Sum, label: impl Fn(i128) -> GraphLabel) -> u32 {
        let Model { tables, domains, .. } = self.model;
        let node = self.node(GraphLabel::Value);
        let mut constant = sum.constant;
        for term in &sum.terms {
            let (least, _) = tables.term_bounds(term, domains);
            match self.nodes[term.var.index()] {
                None => constant += least,
                Some(own) if term.var.is_wide() => self.join(node, own.node, GraphLabel::Weight(term.scale)),
                Some(own) => {
                    constant += least;
                    for value in bits_of(own.values) {
                        let weight = tables.weight(term, value.into()) - least;
                        if weight != 0 {
                            self.join(node, own.value_node(value), GraphLabel::Weight(weight));
                        }
                    }
                }
            }
        }
        self.labels[node as usize] = self.name(label(constant));
        node
    }

    fn sum(&mut self, sum: &Sum) -> u32 {
        self.weighted(sum, GraphLabel::Sum)
    }

    /// A node whose members may come in any order.
    fn of_sums<'s>(
        &mut self,
        label: GraphLabel,
        members: impl IntoIterator<Item = &'s Sum>,
        result: Option<&Sum>,
    ) -> u32 {
        let node = self.node(label);
        for member in members {
            let member = self.sum(member);
            self.join(node, member, GraphLabel::Member);
        }
        if let Some(result) = result {
            let result = self.sum(result);
            self.join(node, result, GraphLabel::Result);
        }
        node
    }

    fn constraint(&mut self, constraint: &Constraint) {
        for node in self.unguarded(&constraint.kind) {
            for &guard in &constraint.guards {
                self.fact(node, guard, GraphLabel::Guard);
            }
        }
    }

    /// Nodes that together say what a constraint does.
    fn unguarded(&mut self, kind: &ConstraintKind) -> Vec<u32> {
        let domains = &self.model.domains;
        let node = match kind {
            // Each bound by itself, so that it does not matter which way round the sum was written.
            ConstraintKind::Between { sum, low, high } => {
                let (least, most) = self.model.tables.bounds(sum, domains);
                let upper = (*high < most).then(|| sum.clone().plus(-high));
                let lower = (*low > least).then(|| sum.clone().negated().plus(*low));
                let sides = upper.into_iter().chain(lower);
                return sides
                    .map(|side| self.weighted(&side, |constant| GraphLabel::AtMost(-constant)))
                    .collect();
            }
            ConstraintKind::Table { x, y, out, table } => {
                let mut entries = Vec::new();
                for u in bits_of(domains.word(*x)) {
                    for v in bits_of(domains.word(*y)) {
                        let node = self.node(GraphLabel::Entry);
                        self.fact(node, x.is(u), GraphLabel::Member);
                        self.fact(node, y.is(v), GraphLabel::Member);
                        self.fact(
                            node,
                            out.is(table[(u * y.size() + v) as usize].into()),
                            GraphLabel::Result,
                        );
                        entries.push(node);
                    }
                }
                return entries;
            }
            ConstraintKind::NonZero(sum) => {
                self.of_sums(GraphLabel::NonZero, [sum, &sum.clone().negated()], None)
            }
            ConstraintKind::Product([a, b, product]) => {
                self.of_sums(GraphLabel::Product, [a, b], Some(product))
            }
            ConstraintKind::Maximum { result, parts } => {
                self.of_sums(GraphLabel::Maximum, parts, Some(result))
            }
            ConstraintKind::Apart(sums) => self.of_sums(GraphLabel::Apart, sums, None),
            ConstraintKind::Hull { result, cases } => {
                let node = self.of_sums(GraphLabel::Hull, [], Some(result));
                for (fact, sum) in cases {
                    let case = self.sum(sum);
                    self.fact(case, *fact, GraphLabel::Guard);
                    self.join(node, case, GraphLabel::Member);
                }
                node
            }
            ConstraintKind::Channel { wide, window, first } => {
                let node = self.of_sums(
                    GraphLabel::Channel(*first),
                    [&Sum::of(*wide, crate::model::IDENTITY, 0)],
                    None,
                );
                for value in 0..window.size() {
                    // The last value stands for all others, so the number of values matters too.
                    let position = if value + 1 == window.size() { 64 + value } else { value };
                    self.fact(node, window.is(value), GraphLabel::Position(position));
                }
                self.join(node, TRUTH, GraphLabel::Weight(window.size().into()));
                node
            }
            ConstraintKind::Graph(graph) => self.graph(graph),
            // What has no drawing keeps all that it reads in place.
            other => {
                for var in other.scope() {
                    self.pin_variable(var);
                }
                let node = self.node(GraphLabel::Value);
                self.pin(node);
                node
            }
        };
        vec![node]
    }

    fn graph(&mut self, graph: &Graph) -> u32 {
        let whole = self.node(GraphLabel::Graph(graph.shape));
        let first = self.labels.len() as u32;
        for &fact in &graph.nodes {
            let node = self.node(GraphLabel::GraphNode);
            self.join(whole, node, GraphLabel::Member);
            self.fact(node, fact, GraphLabel::Result);
        }
        for link in graph.links.iter().filter(|link| !self.model.domains.fails(link.fact)) {
            let node = self.node(GraphLabel::GraphLink);
            self.join(
                node,
                first + link.from,
                if graph.shape == Shape::Circuit { GraphLabel::From } else { GraphLabel::Member },
            );
            self.join(node, first + link.to, GraphLabel::Member);
            self.fact(node, link.fact, GraphLabel::Result);
        }
        whole
    }
}
