//! Gathers `!=` between sums, written pair by pair, into the `all_different` that they amount to.

use super::cliques::{DifferenceGraph, number_of};
use super::lower::Lowerer;
use crate::circuit::Gate;
use crate::limits::Halt;
use crate::model::{ConstraintKind, DomainView, Fact, Sum};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// Fewer sums than this gain nothing from variables of their own.
const SMALLEST: usize = 4;

impl Lowerer<'_> {
    /// Gives the demanded facts that need no constraint of their own after this.
    pub fn gather_differing_sums(&mut self) -> Result<FxHashSet<Fact>, Halt> {
        let mut sums = IndexSet::<Sum, FxBuildHasher>::default();
        let mut pairs = Vec::new();
        let mut facts = Vec::new();
        for (same, sides) in self.circuit.compared.iter().filter(|(same, _)| self.model.domains.fails(*same))
        {
            let [a, b] = sides.each_ref().map(|sum| number_of(&mut sums, sum.clone()));
            pairs.push((a.min(b), a.max(b)));
            facts.push(!*same);
        }
        let mut covered = FxHashSet::default();
        let cliques = DifferenceGraph::new(sums.len(), &pairs).cover(|| self.poll())?;
        for clique in cliques.iter().filter(|clique| clique.len() >= SMALLEST) {
            for &a in clique {
                covered.extend(clique.iter().map(|&b| (a, b)));
                self.poll()?;
            }
            self.keep_apart(clique.iter().map(|&node| &sums[node as usize]).collect());
            self.poll()?;
        }
        Ok(pairs.iter().zip(facts).filter(|(pair, _)| covered.contains(pair)).map(|(_, fact)| fact).collect())
    }

    /// All sums differ, unless a guard holds.
    pub fn apart(&mut self, guards: &[Fact], sums: Vec<Sum>) {
        let mut bounds = sums.iter().map(|sum| self.circuit.bounds(sum));
        if bounds.all(|(low, high)| high.max(-low) < 1 << 60) {
            return self.post(guards, ConstraintKind::Apart(sums));
        }
        let pairwise = self.spell_out(&Gate::Apart(sums));
        self.require(guards, pairwise);
    }

    /// By one group for each value where the values are few, and by bounds otherwise.
    fn keep_apart(&mut self, sums: Vec<&Sum>) {
        let totals: Vec<Sum> = sums.into_iter().map(|sum| self.circuit.total(sum)).collect();
        let cases = totals.iter().map(|total| self.circuit.values(total, 64)).collect::<Option<Vec<_>>>();
        let Some(cases) = cases else { return self.apart(&[], totals) };
        self.sync();
        for var in totals.iter().flat_map(Sum::vars) {
            self.read(var);
        }
        let mut takers = cases.concat();
        takers.sort_by_key(|&(_, value)| value);
        for alike in takers.chunk_by(|(_, a), (_, b)| a == b) {
            self.group(alike.iter().map(|&(fact, _)| fact), false);
        }
    }
}
