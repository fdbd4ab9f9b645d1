//! Finds the cliques among `!=` constraints, and breaks the symmetry of values that nothing tells apart.

use super::lower::{Lowerer, Purpose};
use crate::limits::Halt;
use crate::model::{DomainView, Fact, Model, UnionFind, Var, bits_of};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::hash::Hash;

/// A wide variable with more values left than this is kept apart from others by its bounds only.
const MOST_VALUES: u64 = 256;
/// How many variables must bring in new values in order. Later ones hardly ever get the chance.
const ORDERED: usize = 48;
/// How many candidates are compared before a clique takes one in.
const CANDIDATES: usize = 24;

/// A colouring is searched alone if at most one in so many of its variables has a rule of its own.
const ODD_ONE_IN: usize = 4;

/// The position of an item in a set, which gains it if it is new.
pub(super) fn number_of<T: Hash + Eq>(items: &mut IndexSet<T, FxBuildHasher>, item: T) -> u32 {
    let (position, _) = items.insert_full(item);
    position as u32
}

/// Has an edge between each two nodes that must differ.
pub(super) struct DifferenceGraph {
    /// Sorted.
    neighbours: Vec<Vec<u32>>,
}

/// Variables that must differ, as the nodes of a graph.
struct DifferingVars {
    vars: IndexSet<Var, FxBuildHasher>,
    graph: DifferenceGraph,
}

impl DifferingVars {
    fn new(pairs: &[(Var, Var)]) -> Self {
        let mut vars = IndexSet::default();
        let mut node = |var| number_of(&mut vars, var);
        let pairs: Vec<(u32, u32)> = pairs.iter().map(|&(x, y)| (node(x), node(y))).collect();
        DifferingVars { graph: DifferenceGraph::new(vars.len(), &pairs), vars }
    }

    fn neighbours(&self, node: usize) -> &[u32] {
        &self.graph.neighbours[node]
    }

    /// Pinning a clique does more the larger it is, and then the more neighbours it has.
    fn worth(&self, clique: &[Var]) -> (usize, usize) {
        let nodes = clique.iter().filter_map(|var| self.vars.get_index_of(var));
        (clique.len(), nodes.map(|node| self.neighbours(node).len()).sum())
    }
}

impl DifferenceGraph {
    pub fn new(count: usize, pairs: &[(u32, u32)]) -> Self {
        let mut neighbours = vec![Vec::new(); count];
        for &(a, b) in pairs.iter().filter(|(a, b)| a != b) {
            neighbours[a as usize].push(b);
            neighbours[b as usize].push(a);
        }
        for list in &mut neighbours {
            list.sort_unstable();
            list.dedup();
        }
        DifferenceGraph { neighbours }
    }

    /// Large cliques that together have every edge.
    pub fn cover(&self, mut poll: impl FnMut() -> Result<(), Halt>) -> Result<Vec<Vec<u32>>, Halt> {
        let mut covered = FxHashSet::default();
        let mut cliques = Vec::new();
        for (neighbours, a) in self.neighbours.iter().zip(0..) {
            for &b in neighbours.iter().filter(|&&b| a < b) {
                if covered.contains(&(a, b)) {
                    continue;
                }
                let clique = self.grow(a, b, &mut poll)?;
                for &low in &clique {
                    covered.extend(clique.iter().filter(|&&high| low < high).map(|&high| (low, high)));
                    poll()?;
                }
                cliques.push(clique);
            }
        }
        Ok(cliques)
    }

    /// The candidates that are neighbours of `node`.
    fn shared(&self, candidates: &[u32], node: u32) -> impl Iterator<Item = u32> {
        let neighbours = &self.neighbours[node as usize];
        candidates.iter().copied().filter(move |other| neighbours.binary_search(other).is_ok())
    }

    /// A large clique around an edge: it takes in the candidate that keeps the most others possible.
    fn grow(&self, a: u32, b: u32, mut poll: impl FnMut() -> Result<(), Halt>) -> Result<Vec<u32>, Halt> {
        let degree = |node: u32| self.neighbours[node as usize].len();
        let (a, b) = if degree(a) <= degree(b) { (a, b) } else { (b, a) };
        let mut clique = vec![a, b];
        let mut candidates: Vec<u32> = self.shared(&self.neighbours[a as usize], b).collect();
        while let Some(&best) =
            candidates.iter().take(CANDIDATES).max_by_key(|&&node| self.shared(&candidates, node).count())
        {
            clique.push(best);
            candidates = self.shared(&candidates, best).collect();
            poll()?;
        }
        Ok(clique)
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

    /// The model for `Model::colouring`. Every variable may take there any value that one of them has left here.
    pub fn colouring_alone(&mut self) -> Result<Option<Model>, Halt> {
        let is_plain = |var: Var| self.circuit.gate_of(var).is_none();
        let pairs: Vec<(Var, Var)> =
            self.differing.iter().copied().filter(|&(x, y)| is_plain(x) && is_plain(y)).collect();
        let vars: Vec<Var> = DifferingVars::new(&pairs).vars.into_iter().collect();
        let domains = &self.model.domains;
        let Some(first) = vars.first().filter(|first| vars.iter().all(|var| var.size() == first.size()))
        else {
            return Ok(None);
        };
        let colours = vars.iter().fold(0, |colours, &var| colours | domains.word(var));
        let odd =
            vars.iter().filter(|var| self.usage[var.index()].tied || domains.word(**var) != colours).count();
        if first.is_wide() || odd == 0 || odd * ODD_ONE_IN > vars.len() {
            return Ok(None);
        }
        let mut alone = Lowerer::new(self.circuit, self.budget);
        for var in &vars {
            alone.model.restrict(var.among(colours));
        }
        alone.differing = pairs;
        alone.add_cliques(true)?;
        Ok(Some(alone.finish(&vars)))
    }

    /// Lowers the pairs that must differ, with one group for each value in each clique of them.
    pub fn add_cliques(&mut self, break_symmetry: bool) -> Result<(), Halt> {
        let (pairs, wide): (Vec<_>, Vec<_>) = std::mem::take(&mut self.differing)
            .into_iter()
            .partition(|&(x, y)| [x, y].iter().all(|&var| self.model.domains.count(var) <= MOST_VALUES));
        for (x, y) in wide {
            self.same(&[], x, y, false);
            self.poll()?;
        }
        if pairs.is_empty() {
            return Ok(());
        }
        let graph = DifferingVars::new(&pairs);
        for &var in &graph.vars {
            self.include(var);
        }
        let vars_of = |clique: &Vec<u32>| clique.iter().map(|&node| graph.vars[node as usize]).collect();
        let found: Vec<Vec<Var>> = graph.graph.cover(|| self.poll())?.iter().map(vars_of).collect();
        if break_symmetry {
            self.break_value_symmetry(&graph, &found)?;
        }
        for clique in found {
            let mut takers: BTreeMap<i64, Vec<Fact>> = BTreeMap::new();
            for &var in &clique {
                for value in self.live_values(var) {
                    takers.entry(value).or_default().push(self.circuit.has_value(var, value));
                }
            }
            self.model.impossible |= takers.len() < clique.len();
            let exact = takers.len() == clique.len();
            for facts in takers.into_values() {
                self.group(facts, exact);
            }
            self.cliques.push(clique);
            self.poll()?;
        }
        Ok(())
    }

    /// In a group of variables that only have to differ, and have the same values left, any renaming of
    /// the values gives another solution. So one clique is pinned, and further values must come in order.
    fn break_value_symmetry(&mut self, graph: &DifferingVars, found: &[Vec<Var>]) -> Result<(), Halt> {
        let cliques = || found.iter().chain(&self.cliques);
        let mut groups = UnionFind::new(self.usage.len());
        for pair in cliques().flat_map(|clique| clique.windows(2)) {
            groups.join(pair[0].index(), pair[1].index());
        }
        // For each group its best clique, or `None` once something is seen to tell its values apart.
        let mut best_cliques: FxHashMap<usize, Option<Vec<Var>>> = FxHashMap::default();
        for clique in cliques() {
            let entry = best_cliques.entry(groups.root(clique[0].index())).or_insert(Some(Vec::new()));
            if !self.only_differ(clique) {
                *entry = None;
            } else if let Some(best) = entry
                && graph.worth(clique) > graph.worth(best)
            {
                best.clone_from(clique);
            }
        }
        for clique in best_cliques.into_values().flatten() {
            self.order_values(graph, &clique);
            self.poll()?;
        }
        Ok(())
    }

    /// Whether these are unknowns with the same values left, which nothing but `!=` reads.
    fn only_differ(&self, clique: &[Var]) -> bool {
        let values = |var: Var| self.model.domains.describe(var).map(Fact::bits);
        clique.iter().all(|&var| {
            !self.usage[var.index()].tied
                && self.circuit.gate_of(var).is_none()
                && values(var).eq(values(clique[0]))
        })
    }

    /// Pins a clique to the first values. After that, a value may be used only if the one before it has been.
    fn order_values(&mut self, graph: &DifferingVars, clique: &[Var]) {
        let values = self.live_values(clique[0]);
        for (&var, &value) in clique.iter().zip(&values) {
            let pinned = self.circuit.has_value(var, value);
            self.clause(&[], &[pinned]);
        }
        // Next come the variables of this group with the most neighbours.
        let mut group: IndexSet<u32, FxBuildHasher> =
            clique.iter().filter_map(|var| Some(graph.vars.get_index_of(var)? as u32)).collect();
        let pinned = group.len();
        let mut at = 0;
        while let Some(&node) = group.get_index(at) {
            group.extend(graph.neighbours(node as usize));
            at += 1;
        }
        let mut others: Vec<u32> = group.into_iter().skip(pinned).collect();
        others.sort_by_key(|&node| std::cmp::Reverse(graph.neighbours(node as usize).len()));
        let later: Vec<Var> = others.iter().take(ORDERED).map(|&node| graph.vars[node as usize]).collect();
        for pair in values.get(clique.len()..).unwrap_or(&[]).windows(2) {
            let mut clause = Vec::new();
            for &var in &later {
                let too_early = !self.circuit.has_value(var, pair[1]);
                self.clause_for(Purpose::Symmetry, &clause, &[too_early]);
                clause.push(self.circuit.has_value(var, pair[0]));
            }
        }
    }
}
