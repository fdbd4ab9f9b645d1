//! What all the ways to keep one rule agree on.

use super::deduction::without_repeats;
use super::parts::PartSort;
use super::reasoner::Reasoner;
use super::rulebook::{CASES_EFFORT, Rulebook};
use super::score;
use super::trail::{Application, Justification};
use crate::analyze::assume::{ProofEffort, assume};
use crate::analyze::candidates::candidates;
use crate::engine::{SearchStatus, Solver};
use crate::eval::{Eval, Valued};
use crate::file::keys::Tactic;
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Domains, Fact, Var, bits_of};
use std::rc::Rc;

/// A rule with more open terms than this has too many cases for a person to go through.
const MOST_OPEN: usize = 60;
/// With up to 2 to this power ways to fill in its terms, a person goes through a rule's cases at first sight.
const FEW_BITS: f64 = 8.5;

impl Reasoner<'_, '_> {
    fn open_terms(&self, part: usize) -> Vec<Var> {
        let scope = self.rules.parts[part].scope.iter().copied();
        scope.filter(|&var| !self.trail.domains.is_fixed(var)).collect()
    }

    /// The logarithm of the number of ways to fill in the open terms of a part.
    fn bits(&self, part: usize) -> f64 {
        self.rules.parts[part].scope.iter().map(|&var| (self.trail.domains.count(var) as f64).log2()).sum()
    }

    /// The houses in which several of a part's open terms lie. Nobody lists a case that repeats a digit in a row.
    fn houses_across(&self, part: usize) -> Vec<usize> {
        let houses = &self.rules.houses;
        let mut met: Vec<usize> =
            self.open_terms(part).into_iter().flat_map(|var| houses.of_term(var)).collect();
        met.sort_unstable();
        let shared = met.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]);
        without_repeats(shared.filter(|&house| houses.all[house].part != part))
    }

    /// What the cases of a part, with some houses, add to what is known about some terms.
    fn agreed(&mut self, part: usize, houses: &[usize], terms: &[Var]) -> Valued<Vec<Fact>> {
        if terms.is_empty() || self.open_terms(part).len() > MOST_OPEN {
            return Ok(Vec::new());
        }
        let known = self.rules.knowledge(&self.rules.parts[part].scope, &self.trail.domains);
        let mut solver = self.rules.alone(self.eval, part, houses, &known)?;
        if assume(&mut solver, &[], CASES_EFFORT, self.eval.budget)? == SearchStatus::Exhausted {
            return Ok(vec![Fact::FALSE]);
        }
        let mut facts = candidates(&mut solver, terms, CASES_EFFORT, self.eval.budget)?;
        facts.retain(|&fact| !self.trail.domains.holds(fact) && !self.trail.domains.fails(fact));
        Ok(facts)
    }

    fn record_cases(&mut self, part: usize, houses: Vec<usize>, bits: f64, facts: &[Fact]) {
        let application = Application { part, tactic: Tactic::Cases, houses, effort: score::cases(bits) };
        self.record(facts, Justification::Applied(Rc::new(application)));
    }

    /// Takes a small rule about numbers in one go, if its cases tell more than it does directly.
    pub fn try_few_cases(&mut self, part: usize) -> Valued<bool> {
        let open = self.open_terms(part);
        if self.rules.parts[part].sort != PartSort::Local || open.iter().all(|var| var.size() <= 2) {
            return Ok(false);
        }
        let known = self.rules.knowledge(&self.rules.parts[part].scope, &self.trail.domains);
        let direct = self.rules.apply(part, &known, &self.trail.domains, self.eval.budget)?;
        let Some(direct) = direct.filter(|facts| !facts.is_empty()) else { return Ok(false) };
        let narrowed = |var: Var| direct.iter().find(|fact| fact.var() == var && !var.is_wide());
        let count = |&var: &Var| {
            narrowed(var).map_or(self.trail.domains.count(var), |it| it.bits().count_ones().into())
        };
        let bits: f64 = open.iter().map(|var| (count(var) as f64).log2()).sum();
        if bits > FEW_BITS || bits == 0.0 {
            return Ok(false);
        }
        let houses = self.houses_across(part);
        let facts = self.agreed(part, &houses, &open)?;
        let tells_more = facts.iter().any(|fact| !direct.contains(fact));
        if tells_more {
            self.record_cases(part, houses, bits, &facts);
        }
        Ok(tells_more)
    }

    /// The parts with the fewest cases first.
    fn by_ease(&self, parts: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut parts: Vec<usize> = parts.collect();
        parts.sort_by_cached_key(|&part| self.bits(part).to_bits());
        parts
    }

    pub fn try_cases(&mut self) -> Valued<()> {
        for part in self.by_ease(self.agenda.untried.iter().copied()) {
            self.agenda.untried.remove(&part);
            let houses = self.houses_across(part);
            let facts = self.agreed(part, &houses, &self.open_terms(part))?;
            if !facts.is_empty() {
                self.record_cases(part, houses, self.bits(part), &facts);
                break;
            }
        }
        Ok(())
    }

    /// Every case of a rule takes some value within a house, so the rest of that house cannot have it.
    pub fn try_claims(&mut self) -> Valued<()> {
        for part in self.by_ease(self.agenda.unclaimed.iter().copied()) {
            let mut houses = self.houses_across(part);
            for at in 0..houses.len() {
                let scope = &self.rules.parts[part].scope;
                let mut others = self.rules.houses.all[houses[at]].members.clone();
                others.retain(|var| !self.trail.domains.is_fixed(*var) && !scope.contains(var));
                let facts = self.agreed(part, &houses, &others)?;
                if !facts.is_empty() {
                    houses.swap(0, at);
                    let application =
                        Application { part, tactic: Tactic::Claim, houses, effort: score::CLAIM };
                    self.record(&facts, Justification::Applied(Rc::new(application)));
                    return Ok(());
                }
            }
            self.agenda.unclaimed.remove(&part);
        }
        Ok(())
    }
}

/// Up to `most` of the ways to keep a part, with the houses of some others, as values of some small terms.
pub fn ways(
    eval: &mut Eval,
    rules: &Rulebook,
    parts: &[usize],
    known: &[Fact],
    terms: &[Var],
    most: usize,
) -> Valued<Vec<Vec<Fact>>> {
    let is_across = |&house: &usize| parts[1..].contains(&rules.houses.all[house].part);
    let houses = without_repeats(terms.iter().flat_map(|&var| rules.houses.of_term(var)).filter(is_across));
    let solver = rules.alone(eval, parts[0], &houses, known)?;
    let mut lister = WayLister { solver, terms, most, budget: eval.budget, found: Vec::new() };
    lister.extend(&mut Vec::new())?;
    Ok(lister.found)
}

struct WayLister<'a> {
    solver: Solver,
    terms: &'a [Var],
    most: usize,
    budget: &'a Budget,
    found: Vec<Vec<Fact>>,
}

impl WayLister<'_> {
    fn extend(&mut self, chosen: &mut Vec<Fact>) -> Result<(), Halt> {
        if self.found.len() == self.most
            || assume(&mut self.solver, chosen, CASES_EFFORT, self.budget)? != SearchStatus::Solution
        {
            return Ok(());
        }
        assume(&mut self.solver, chosen, ProofEffort::Propagation, self.budget)?;
        let left: &Domains = self.solver.domains();
        let Some(&next) = self.terms.iter().find(|&&var| !left.is_fixed(var)) else {
            self.found.push(self.terms.iter().flat_map(|&var| left.describe(var)).collect());
            return Ok(());
        };
        for value in bits_of(left.word(next)) {
            chosen.push(next.is(value));
            self.extend(chosen)?;
            chosen.pop();
        }
        Ok(())
    }
}
