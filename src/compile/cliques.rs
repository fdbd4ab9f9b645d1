//! Finds the cliques among `!=` constraints, and breaks the symmetry of values that nothing tells apart.

use super::lower::Lowerer;
use crate::limits::Halt;
use crate::model::{DomainView, Fact, UnionFind, Var, bits_of};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A wide variable with more values left than this is kept apart from others by its bounds only.
const MOST_VALUES: u64 = 256;
/// How many variables must bring in new values in order. Later ones hardly ever get the chance.
const ORDERED: usize = 48;

/// Nodes that must differ.
pub(super) struct Graph {
    /// Sorted.
    near: Vec<Vec<u32>>,
}

struct Differences {
    vars: IndexSet<Var, FxBuildHasher>,
    graph: Graph,
}

impl Differences {
    fn new(pairs: &[(Var, Var)]) -> Self {
        let mut vars = IndexSet::default();
        let mut node = |var| vars.insert_full(var).0 as u32;
        let pairs: Vec<(u32, u32)> = pairs.iter().map(|&(x, y)| (node(x), node(y))).collect();
        Differences { graph: Graph::new(vars.len(), &pairs), vars }
    }

    fn near(&self, node: usize) -> &[u32] {
        &self.graph.near[node]
    }
}

impl Graph {
    pub fn new(count: usize, pairs: &[(u32, u32)]) -> Self {
        let mut near = vec![Vec::new(); count];
        for &(a, b) in pairs.iter().filter(|(a, b)| a != b) {
            near[a as usize].push(b);
            near[b as usize].push(a);
        }
        for list in &mut near {
            list.sort_unstable();
            list.dedup();
        }
        Graph { near }
    }

    /// Large cliques that together have every edge.
    pub fn cover(&self, mut poll: impl FnMut() -> Result<(), Halt>) -> Result<Vec<Vec<u32>>, Halt> {
        let (mut covered, mut found) = (FxHashSet::default(), Vec::new());
        for (near, a) in self.near.iter().zip(0..) {
            for &b in near.iter().filter(|&&b| a < b) {
                if !covered.contains(&(a, b)) {
                    let clique = self.grow(a, b);
                    let edges = clique.iter().flat_map(|&a| clique.iter().map(move |&b| (a, b)));
                    covered.extend(edges.filter(|(a, b)| a < b));
                    found.push(clique);
                    poll()?;
                }
            }
        }
        Ok(found)
    }

    fn shared(&self, candidates: &[u32], node: u32) -> impl Iterator<Item = u32> {
        candidates.iter().copied().filter(move |other| self.near[node as usize].binary_search(other).is_ok())
    }

    /// A large clique around an edge: it takes in the candidate that keeps the most others possible.
    fn grow(&self, a: u32, b: u32) -> Vec<u32> {
        let (a, b) = if self.near[a as usize].len() <= self.near[b as usize].len() { (a, b) } else { (b, a) };
        let (mut clique, mut candidates): (_, Vec<u32>) =
            (vec![a, b], self.shared(&self.near[a as usize], b).collect());
        while let Some(&best) =
            candidates.iter().take(24).max_by_key(|&&node| self.shared(&candidates, node).count())
        {
            clique.push(best);
            candidates = self.shared(&candidates, best).collect();
        }
        clique
    }
}

impl Lowerer<'_> {
    fn live_values(&self, var: Var) -> Vec<i64> {
        let domains = &self.model.domains;
        if var.is_wide() {
            (domains.low(var)..=domains.high(var)).collect()
        } else {
            bits_of(domains.word(var)).map(i64::from).collect()
        }
    }

    pub fn add_cliques(&mut self, break_symmetry: bool) -> Result<(), Halt> {
        let (pairs, wide): (Vec<_>, Vec<_>) = std::mem::take(&mut self.differing)
            .into_iter()
            .partition(|&(x, y)| [x, y].iter().all(|&var| self.model.domains.count(var) <= MOST_VALUES));
        wide.into_iter().for_each(|(x, y)| self.same(&[], x, y, false));
        if pairs.is_empty() {
            return Ok(());
        }
        let graph = Differences::new(&pairs);
        graph.vars.iter().for_each(|&var| self.include(var));
        let vars_of = |clique: &Vec<u32>| clique.iter().map(|&node| graph.vars[node as usize]).collect();
        let found: Vec<Vec<Var>> = graph.graph.cover(|| self.poll())?.iter().map(vars_of).collect();
        if break_symmetry {
            self.break_value_symmetry(&graph, &found);
        }
        for clique in found {
            let mut takers: std::collections::BTreeMap<i64, Vec<Fact>> = Default::default();
            for (var, value) in clique
                .iter()
                .flat_map(|&var| self.live_values(var).into_iter().map(move |value| (var, value)))
                .collect::<Vec<_>>()
            {
                takers.entry(value).or_default().push(self.circuit.has_value(var, value));
            }
            self.model.impossible |= takers.len() < clique.len();
            let exact = takers.len() == clique.len();
            takers.into_values().for_each(|facts| self.group(facts, exact));
            self.cliques.push(clique);
            self.poll()?;
        }
        Ok(())
    }

    /// In a group of variables that only have to differ, and have the same values left, any renaming of
    /// the values gives another solution. So one clique is pinned, and further values must come in order.
    fn break_value_symmetry(&mut self, graph: &Differences, found: &[Vec<Var>]) {
        let mut groups = UnionFind::new(self.status.len());
        let all = || found.iter().chain(&self.cliques);
        all()
            .flat_map(|clique| clique.windows(2))
            .for_each(|pair| groups.join(pair[0].index(), pair[1].index()));
        let mut largest: FxHashMap<usize, Option<Vec<Var>>> = FxHashMap::default();
        for clique in all() {
            let domains = &self.model.domains;
            let is_free = |&var: &Var| {
                !self.status[var.index()].tied
                    && self.circuit.gate_of(var).is_none()
                    && domains.describe(var).map(Fact::bits).eq(domains.describe(clique[0]).map(Fact::bits))
            };
            let best = largest.entry(groups.root(clique[0].index())).or_insert(Some(Vec::new()));
            let weight = |clique: &[Var]| {
                (
                    clique.len(),
                    clique
                        .iter()
                        .filter_map(|var| graph.vars.get_index_of(var))
                        .map(|node| graph.near(node).len())
                        .sum::<usize>(),
                )
            };
            *best = best
                .take()
                .filter(|_| clique.iter().all(is_free))
                .map(|best| if weight(clique) > weight(&best) { clique.clone() } else { best });
        }
        largest.into_values().flatten().for_each(|clique| self.order_values(graph, &clique));
    }

    /// A clause that comes down to one fact narrows its domain instead, which every search then obeys.
    fn symmetry_clause(&mut self, facts: &[Fact]) {
        std::mem::swap(&mut self.model.clauses, &mut self.model.symmetry);
        self.clause(&[], facts);
        std::mem::swap(&mut self.model.clauses, &mut self.model.symmetry);
    }

    fn order_values(&mut self, graph: &Differences, clique: &[Var]) {
        let values = self.live_values(clique[0]);
        for (&var, &value) in clique.iter().zip(&values) {
            let pinned = self.circuit.has_value(var, value);
            self.clause(&[], &[pinned]);
        }
        // Next come the variables of this group with the most neighbours.
        let mut group: IndexSet<u32, FxBuildHasher> =
            clique.iter().filter_map(|var| Some(graph.vars.get_index_of(var)? as u32)).collect();
        let (pinned, mut at) = (group.len(), 0);
        while let Some(&node) = group.get_index(at) {
            group.extend(graph.near(node as usize));
            at += 1;
        }
        let mut others: Vec<u32> = group.into_iter().skip(pinned).collect();
        others.sort_by_key(|&node| std::cmp::Reverse(graph.near(node as usize).len()));
        let later: Vec<Var> = others.iter().take(ORDERED).map(|&node| graph.vars[node as usize]).collect();
        for pair in values.get(clique.len()..).unwrap_or(&[]).windows(2) {
            let mut clause = Vec::new();
            for &var in &later {
                let too_early = !self.circuit.has_value(var, pair[1]);
                self.symmetry_clause(&[&clause[..], &[too_early]].concat());
                clause.push(self.circuit.has_value(var, pair[0]));
            }
        }
    }
}
