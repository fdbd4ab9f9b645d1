//! Gathers `!=` between sums, written pair by pair, into the `all_different` that they amount to.

use super::cliques::Graph;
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
        let (mut sums, mut pairs, mut facts) =
            (IndexSet::<Sum, FxBuildHasher>::default(), Vec::new(), Vec::new());
        for (same, sides) in self.circuit.compared.iter().filter(|it| self.model.domains.fails(it.0)) {
            let [a, b] = sides.each_ref().map(|sum| sums.insert_full(sum.clone()).0 as u32);
            pairs.push((a.min(b), a.max(b)));
            facts.push(!*same);
        }
        let mut covered = FxHashSet::default();
        let cliques = Graph::new(sums.len(), &pairs).cover(|| self.poll())?;
        for clique in cliques.iter().filter(|clique| clique.len() >= SMALLEST) {
            covered.extend(clique.iter().flat_map(|&a| clique.iter().map(move |&b| (a, b))));
            self.keep_apart(clique.iter().map(|&node| &sums[node as usize]).collect());
            self.poll()?;
        }
        Ok(pairs.iter().zip(facts).filter(|it| covered.contains(it.0)).map(|it| it.1).collect())
    }

    pub fn apart(&mut self, guards: &[Fact], sums: Vec<Sum>) {
        let mut bounds = sums.iter().map(|sum| self.circuit.bounds(sum));
        if bounds.all(|(low, high)| high.max(-low) < 1 << 60) {
            return self.post(guards, ConstraintKind::Apart(sums));
        }
        let pairwise = self.spell_out(&Gate::Apart(sums));
        self.require(guards, pairwise);
    }

    fn keep_apart(&mut self, sums: Vec<&Sum>) {
        let totals: Vec<Sum> = sums.into_iter().map(|sum| self.circuit.total(sum)).collect();
        let cases = totals.iter().map(|total| self.circuit.values(total, 64)).collect::<Option<Vec<_>>>();
        let Some(cases) = cases else { return self.apart(&[], totals) };
        self.sync();
        totals.iter().flat_map(Sum::vars).for_each(|var| self.read(var));
        let mut takers = cases.concat();
        takers.sort_by_key(|taker| taker.1);
        for alike in takers.chunk_by(|a, b| a.1 == b.1) {
            self.group(alike.iter().map(|taker| taker.0), false);
        }
    }
}
