//! "Suppose this; then that rule breaks."

use super::deduction::{Deduction, Technique};
use super::reasoner::Reasoner;
use super::trail::Justification;
use crate::analyze::assume::{ProofEffort, assume};
use crate::engine::SearchStatus;
use crate::eval::Valued;
use crate::model::{DomainView, Fact, Var, bits_of};

/// The lengths, in rounds, of the suppositions to look for, one after the other.
const ROUNDS: [usize; 3] = [2, 5, LONGEST];
const LONGEST: usize = 60;
/// The work to spend on a shorter supposition, once one has been found.
const PATIENCE: u64 = 400_000;
/// How many suppositions one step may have inside it, and how many such steps are tried.
const MOST_INNER: usize = 40;
const TRIES_IN_DEPTH: usize = 3;

/// What comes of assuming a fact, with all rules at once.
struct Supposition {
    fact: Fact,
    breaks: bool,
    /// How much followed.
    reach: usize,
    /// How many values its term has left.
    width: u64,
}

impl Reasoner<'_, '_> {
    fn alternatives(&self, var: Var) -> Vec<Fact> {
        let known = &self.trail.domains;
        if !var.is_wide() {
            return bits_of(known.word(var)).map(|value| var.is(value)).collect();
        }
        let low = known.low(var);
        let high = known.high(var);
        let middle = low + (high - low) / 2;
        // Ruling out the values of a long range one by one would never end.
        let ends =
            [var.at_most(low), var.at_least(high)].into_iter().filter(|_| (2..100).contains(&(high - low)));
        ends.chain([var.at_most(middle), var.at_least(middle + 1)]).collect()
    }

    fn probe(&mut self) -> Valued<Vec<Supposition>> {
        let mut solver = self.rules.together(self.eval, &self.trail.domains)?;
        let mut probes = Vec::new();
        for &var in self.rules.terms.iter().filter(|&&var| !self.trail.domains.is_fixed(var)) {
            for fact in self.alternatives(var) {
                let breaks = assume(&mut solver, &[fact], ProofEffort::Propagation, self.eval.budget)?
                    == SearchStatus::Exhausted;
                let reach = solver.consequences().count();
                let width = self.trail.domains.count(var);
                probes.push(Supposition { fact, breaks, reach, width });
            }
        }
        Ok(probes)
    }

    /// Accepts the supposition that breaks with the fewest rules.
    pub(super) fn suppose(&mut self) -> Valued<()> {
        let mut probes = self.probe()?;
        let most = self.most;
        probes.retain(|probe| probe.breaks);
        probes.sort_by_key(|probe| probe.reach);
        let mut found = Vec::new();
        let mut deadline = u64::MAX;
        for rounds in ROUNDS {
            for probe in &probes {
                if self.rules.work() < deadline
                    && let Some(step) = self.refute(probe.fact, rounds, &mut 0)?
                {
                    deadline = deadline.min(self.rules.work() + PATIENCE);
                    found.push(((step.rules.len(), probe.width, step.chain.len()), step));
                }
            }
            if !found.is_empty() {
                break;
            }
        }
        let shortest = found.into_iter().min_by_key(|&(size, _)| size).map(|(_, step)| step);
        for step in shortest.into_iter().filter(|step| step.grade() <= most) {
            self.accept(step);
        }
        Ok(())
    }

    /// Looks for a supposition that breaks with the help of further ones inside it.
    pub(super) fn suppose_in_depth(&mut self) -> Valued<()> {
        let mut probes = self.probe()?;
        probes.retain(|probe| {
            self.targets.contains(&probe.fact.var().owner()) && self.solution.fails(probe.fact)
        });
        probes.sort_by_key(|probe| std::cmp::Reverse(probe.reach));
        for probe in probes.iter().take(TRIES_IN_DEPTH) {
            if let Some(refutation) = self.refute(probe.fact, LONGEST, &mut { MOST_INNER })? {
                self.accept(refutation);
                break;
            }
        }
        Ok(())
    }

    /// Shows that `supposed` cannot hold, with no more than `inner` further suppositions.
    fn refute(&mut self, supposed: Fact, rounds: usize, inner: &mut usize) -> Valued<Option<Deduction>> {
        let start = self.trail.len();
        self.trail.push(supposed, Justification::Supposed);
        let mut told = self.trail.domains.clone();
        let mut chain = Vec::new();
        if self.comes_to_grief(rounds, inner)? {
            self.tell(Fact::FALSE, &mut told, &mut chain)?;
        }
        self.trail.undo(start);
        Ok((!chain.is_empty()).then(|| {
            let whole = Deduction::joined(&chain, Some(supposed));
            Deduction {
                technique: Technique::Supposition,
                chain: chain.into(),
                conclusions: vec![!supposed],
                ..whole
            }
        }))
    }

    /// Follows the last finding up until a rule breaks, if one does.
    fn comes_to_grief(&mut self, rounds: usize, inner: &mut usize) -> Valued<bool> {
        let mut applied = self.trail.len() - 1;
        for _ in 0..rounds {
            let rules = self.readers_since(applied);
            applied = self.trail.len();
            if !self.round(&rules)? {
                return Ok(true);
            }
            if self.trail.len() > applied {
                continue;
            }
            let Some(fewer) = inner.checked_sub(1) else { break };
            *inner = fewer;
            // Ruling out one of two values settles a term, and so gets furthest.
            let promise = |probe: &Supposition| match probe.breaks {
                true => (probe.width, 0, probe.reach),
                false => (probe.width, 1, usize::MAX - probe.reach),
            };
            let Some(next) = self.probe()?.into_iter().min_by_key(promise) else { break };
            let Some(refutation) = self.refute(next.fact, rounds, inner)? else { break };
            self.accept(refutation);
        }
        Ok(false)
    }
}
