//! Lets the reasoner go on, and tells what it settles.

use super::deduction::Deduction;
use super::reasoner::Reasoner;
use crate::eval::Valued;
use crate::model::{DomainView, Domains, Var};

pub struct Teller<'e, 'p> {
    pub reasoner: Reasoner<'e, 'p>,
    told: Domains,
}

impl<'e, 'p> Teller<'e, 'p> {
    pub fn new(reasoner: Reasoner<'e, 'p>) -> Self {
        Teller { told: reasoner.trail.domains.clone(), reasoner }
    }

    pub fn clues(&mut self) -> Valued<Vec<Deduction>> {
        let clues = self.reasoner.read_clues()?;
        self.told = self.reasoner.trail.domains.clone();
        Ok(clues)
    }

    /// The wanted terms that have been settled from a position of the trail on, simplest first.
    /// It reasons until there are some, and gives none if the puzzle is solved or too hard.
    fn settled(&mut self, mut start: usize, is_wanted: impl Fn(&Reasoner, Var) -> bool) -> Valued<Vec<Var>> {
        loop {
            let trail = &self.reasoner.trail;
            let found = trail.findings[start..].iter().map(|finding| finding.fact.var().owner());
            let mut settled: Vec<Var> =
                found.filter(|&var| trail.domains.is_fixed(var) && is_wanted(&self.reasoner, var)).collect();
            settled.sort_unstable();
            settled.dedup();
            start = trail.len();
            if !settled.is_empty() || self.reasoner.is_done() || !self.reasoner.advance()? {
                return self.reasoner.by_simplicity(settled, &self.told);
            }
        }
    }

    fn tell(&mut self, terms: &[Var]) -> Valued<Vec<Deduction>> {
        let mut steps = Vec::new();
        for fact in Vec::from_iter(terms.iter().flat_map(|&var| self.reasoner.trail.domains.describe(var))) {
            self.reasoner.tell(fact, &mut self.told, &mut steps)?;
        }
        Ok(steps)
    }

    pub fn next_steps(&mut self) -> Valued<Option<Vec<Deduction>>> {
        let terms = self.settled(self.reasoner.trail.len(), |reasoner, var| {
            let is_named = !reasoner.eval.circuit.is_helper(var);
            reasoner.targets.binary_search(&var).is_ok() || is_named && !reasoner.is_done()
        })?;
        (!terms.is_empty()).then(|| self.tell(&terms)).transpose()
    }

    /// One step from what is `known` to a whole value, since an answer has no place for anything less.
    /// `wanted` is in rising order.
    pub fn hint(&mut self, known: &Domains, wanted: &[Var]) -> Valued<Option<Deduction>> {
        self.told.clone_from(known);
        let terms = self.settled(0, |_, var| wanted.binary_search(&var).is_ok())?;
        let mut steps = self.tell(&terms[..terms.len().min(1)])?;
        Ok(match steps.len() {
            0 | 1 => steps.pop(),
            _ => Some(Deduction { chain: steps.clone().into(), ..Deduction::joined(&steps, None) }),
        })
    }
}
