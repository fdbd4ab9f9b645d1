//! Gathers all that is asked about the groups of one graph into one constraint.

use super::lower::Lowerer;
use crate::circuit::{Gate, GroupQuestion};
use crate::model::{
    ConstraintKind, DomainView, Fact, GroupSize, Grouping, IDENTITY, NodePair, Sum, Var, is_exact_colour,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// With fewer partners than this, a node gains nothing from clauses and counts about them.
const MANY_PARTNERS: usize = 5;

/// Turns each pair so that it starts from the node that is asked about more, which leaves few nodes to search from.
fn start_from_hubs(grouping: &mut Grouping) {
    let mut mentions = vec![0; grouping.graph.count];
    for pair in &grouping.together {
        mentions[pair.a as usize] += 1;
        mentions[pair.b as usize] += 1;
    }
    let mut has_size = vec![false; grouping.graph.count];
    for size in &grouping.sizes {
        has_size[size.node as usize] = true;
    }
    let rank = |node: u32| (has_size[node as usize], mentions[node as usize]);
    for pair in grouping.together.iter_mut().filter(|pair| rank(pair.b) > rank(pair.a)) {
        std::mem::swap(&mut pair.a, &mut pair.b);
    }
}

/// The pairs that start from each node which has many.
fn hubs(grouping: &Grouping) -> BTreeMap<u32, Vec<NodePair>> {
    let mut hubs: BTreeMap<u32, Vec<NodePair>> = BTreeMap::new();
    for pair in &grouping.together {
        hubs.entry(pair.a).or_default().push(*pair);
    }
    hubs.retain(|_, pairs| pairs.len() >= MANY_PARTNERS);
    hubs
}

impl Lowerer<'_> {
    /// Defines `answer`, the result of a gate about the graph that `graph_var` stands for.
    pub fn ask_of_groups(&mut self, graph_var: Var, question: GroupQuestion, answer: Var) {
        if !self.groupings.contains_key(&graph_var)
            && let Some((Gate::Groups(graph), _)) = self.circuit.gate_of(graph_var)
        {
            let graph = graph.as_ref().clone();
            for var in graph.vars() {
                self.read(var);
            }
            let grouping = Grouping { graph, sizes: Vec::new(), together: Vec::new(), alike: Vec::new() };
            self.groupings.insert(graph_var, grouping);
        }
        self.read(answer);
        let Some(grouping) = self.groupings.get_mut(&graph_var) else {
            unreachable!("it stands for a graph")
        };
        match question {
            GroupQuestion::Size(node) => grouping.sizes.push(GroupSize { node, var: answer }),
            GroupQuestion::Together(a, b) => grouping.together.push(NodePair { a, b, fact: answer.is(1) }),
            GroupQuestion::Alike(a, b) => grouping.alike.push(NodePair { a, b, fact: answer.is(1) }),
        }
    }

    /// A group is at least as large as the number of nodes that are said to be in it.
    pub fn add_group_counts(&mut self) {
        let mut counts = Vec::new();
        for grouping in self.groupings.values_mut() {
            start_from_hubs(grouping);
            let mut hubs = hubs(grouping);
            counts
                .extend(grouping.sizes.iter().filter_map(|size| Some((size.var, hubs.remove(&size.node)?))));
        }
        for (size, pairs) in counts {
            let others = self.circuit.count(pairs.iter().map(|pair| pair.fact));
            let excess = self.minus(&others, &Sum::of(size, IDENTITY, 0));
            self.between(&[], &excess, None, Some(0));
        }
    }

    /// Comes last, when no more can be asked. It brings in no variable that is not defined yet.
    pub fn post_groupings(&mut self) {
        for grouping in std::mem::take(&mut self.groupings).into_values() {
            self.add_membership_clauses(&grouping);
            self.post(&[], ConstraintKind::Groups(Box::new(grouping)));
        }
    }

    /// A node that is joined to a member of a group is a member. The propagator sees that only once the member is
    /// joined to the rest.
    fn add_membership_clauses(&mut self, grouping: &Grouping) {
        let graph = &grouping.graph;
        let neighbours = graph.adjacency();
        for (hub, pairs) in hubs(grouping) {
            let mut membership: FxHashMap<u32, Fact> = pairs.iter().map(|pair| (pair.b, pair.fact)).collect();
            membership.insert(hub, Fact::TRUE);
            let mask = graph.colours.get(hub as usize).map(|colour| colour.mask(&self.model.domains));
            let colour = mask.filter(|&mask| is_exact_colour(mask));
            for pair in pairs {
                if self.must_stop() {
                    return;
                }
                if self.model.domains.fails(pair.fact) {
                    continue;
                }
                let has_colour = |node: u32| colour.map(|colour| graph.colours[node as usize].among(colour));
                if let Some(suits) = has_colour(pair.b) {
                    self.clause(&[], &[!pair.fact, suits]);
                }
                for next in &neighbours[pair.b as usize] {
                    let Some(&is_member) = membership.get(&next.node) else { continue };
                    let is_joined = has_colour(next.node).unwrap_or(graph.links[next.link as usize].fact);
                    self.clause(&[], &[!pair.fact, !is_joined, is_member]);
                }
            }
        }
    }
}
