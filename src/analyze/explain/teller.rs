//! Lets the reasoner go on, and tells what it settles.

use super::deduction::Deduction;
use super::reasoner::Reasoner;
use crate::eval::Valued;
use crate::model::{Domains, Var, Words};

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

    /// The next terms to be settled, simplest first; none if the puzzle is solved or too hard.
    fn next_terms(&mut self, only_targets: bool) -> Valued<Vec<Var>> {
        loop {
            let start = self.reasoner.trail.len();
            if self.reasoner.is_done() || !self.reasoner.advance()? {
                return Ok(Vec::new());
            }
            let Reasoner { trail, targets, eval, .. } = &self.reasoner;
            let only_targets = only_targets || self.reasoner.is_done();
            let is_wanted = |var: Var| {
                if only_targets { targets.binary_search(&var).is_ok() } else { !eval.circuit.is_helper(var) }
            };
            let found = trail.findings[start..].iter().map(|finding| finding.fact.var().owner());
            let mut settled: Vec<Var> =
                found.filter(|&var| trail.domains.is_fixed(var) && is_wanted(var)).collect();
            settled.sort_unstable();
            settled.dedup();
            if !settled.is_empty() {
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
        let terms = self.next_terms(false)?;
        (!terms.is_empty()).then(|| self.tell(&terms)).transpose()
    }

    /// One step that settles an unknown, since an answer has no place for anything less.
    pub fn hint(mut self, mut clues: Vec<Deduction>) -> Valued<Option<Deduction>> {
        let settles = |clue: &Deduction| clue.conclusions.iter().any(|fact| self.told.is_fixed(fact.var()));
        if let Some(at) = clues.iter().position(settles) {
            let var = clues[at].conclusions[0].var().owner();
            clues.retain(|clue| clue.conclusions.iter().any(|fact| fact.var().owner() == var));
            let whole = Deduction::joined(&clues, None);
            return Ok(Some(Deduction { conclusions: self.told.describe(var).collect(), ..whole }));
        }
        let terms = self.next_terms(true)?;
        let mut steps = self.tell(&terms[..terms.len().min(1)])?;
        Ok(if steps.len() > 1 {
            Some(Deduction { chain: steps.clone().into(), ..Deduction::joined(&steps, None) })
        } else {
            steps.pop()
        })
    }
}
