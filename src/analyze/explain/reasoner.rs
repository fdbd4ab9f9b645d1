//! Finds out more and more, each time by the simplest technique that gives anything.

use super::deduction::{Deduction, Grade, Technique};
use super::rulebook::Rulebook;
use super::trail::{Justification, Trail};
use crate::analyze::assume::solutions;
use crate::analyze::posed::differs;
use crate::engine::Engine;
use crate::eval::{Eval, Valued};
use crate::model::{DomainView, Domains, Fact, Var};
use std::collections::BTreeSet;
use std::rc::Rc;

type ReasoningAttempt<T> = fn(&mut T) -> Valued<()>;

pub struct Reasoner<'e, 'p> {
    pub eval: &'e mut Eval<'p>,
    pub(super) rules: Rulebook,
    pub(super) trail: Trail,
    /// The solution that the reasoning leads to.
    pub(super) solution: Domains,
    /// The unknowns that are not helpers, in rising order.
    pub(super) targets: Vec<Var>,
    /// The rules that have not been applied to the latest findings, and those whose cases have not been tried.
    unapplied: BTreeSet<usize>,
    untried: BTreeSet<usize>,
    has_chosen: bool,
    /// Whether the solution is known to be the only one left.
    pub(super) is_unique: bool,
    /// The hardest technique to try.
    pub(super) most: Grade,
}

impl<'e, 'p> Reasoner<'e, 'p> {
    pub fn new(
        eval: &'e mut Eval<'p>,
        (rules, start): (Rulebook, Domains),
        unknowns: &[Var],
        solution: Domains,
    ) -> Self {
        let all: BTreeSet<usize> = (0..rules.facts().count()).collect();
        let mut targets: Vec<Var> =
            unknowns.iter().copied().filter(|&var| !eval.circuit.is_helper(var)).collect();
        targets.sort_unstable();
        Reasoner {
            targets,
            eval,
            rules,
            trail: Trail::new(start),
            solution,
            unapplied: all.clone(),
            untried: all,
            has_chosen: false,
            is_unique: false,
            most: Grade::Extreme,
        }
    }

    pub fn is_done(&self) -> bool {
        self.targets.iter().all(|&var| self.trail.domains.is_fixed(var))
    }

    /// Applies the rules that speak of single unknowns, and gives a step for each.
    pub fn read_clues(&mut self) -> Valued<Vec<Deduction>> {
        let root = self.rules.root.clone();
        let mut steps = Vec::new();
        for (rule, fact) in Vec::from_iter(self.rules.facts().enumerate()) {
            if self.eval.circuit.is_plain(fact) {
                let mut found = self.rules.apply(rule, &root, self.eval.budget)?.unwrap_or_default();
                found.retain(|&fact| !self.trail.domains.holds(fact));
                let step = Deduction::new(Technique::Clue, vec![rule], Vec::new(), found);
                self.accept(step.clone());
                steps.extend(Some(step).filter(|step| !step.conclusions.is_empty()));
            }
        }
        Ok(steps)
    }

    pub(super) fn accept(&mut self, deduction: Deduction) {
        let deduction = Rc::new(deduction);
        for &fact in &deduction.conclusions {
            self.trail.push(fact, Justification::Argued(deduction.clone()));
        }
    }

    /// The rules that read what has been found from a position of the trail on.
    pub(super) fn readers_since(&self, start: usize) -> BTreeSet<usize> {
        self.trail.findings[start..]
            .iter()
            .flat_map(|finding| self.rules.readers(finding.fact))
            .copied()
            .collect()
    }

    /// Applies some rules, all to the same knowledge, so that short reasons are found before long ones.
    /// Gives false if one breaks.
    pub(super) fn round(&mut self, rules: &BTreeSet<usize>) -> Valued<bool> {
        let seen = self.trail.len();
        let mut found = Vec::new();
        for &rule in rules {
            match self.rules.apply(rule, &self.trail.domains, self.eval.budget)? {
                Some(facts) => found.extend(facts.into_iter().map(|fact| (rule, fact))),
                None => {
                    found = vec![(rule, Fact::FALSE)];
                    break;
                }
            }
        }
        for (rule, fact) in found {
            if self.trail.domains.fails(fact) {
                self.trail
                    .push(Fact::FALSE, Justification::Rule { rule, seen: self.trail.len(), by_cases: false });
                return Ok(false);
            }
            self.trail.push(fact, Justification::Rule { rule, seen, by_cases: false });
        }
        Ok(true)
    }

    /// Finds out something. Gives false if that would take more than the hardest technique allowed.
    pub fn advance(&mut self) -> Valued<bool> {
        let start = self.trail.len();
        let rules = std::mem::take(&mut self.unapplied);
        self.round(&rules)?;
        // Where there are several solutions, a hard step would only put off the choice between them.
        let techniques: [(Grade, ReasoningAttempt<Self>); 6] = [
            (Grade::Easy, |this| if this.has_chosen { this.choose() } else { Ok(()) }),
            (Grade::Medium, Self::try_cases),
            (Grade::Easy, Self::choose),
            (Grade::Medium, Self::suppose),
            (Grade::Extreme, Self::suppose_in_depth),
            (Grade::Extreme, Self::search),
        ];
        for (grade, technique) in techniques {
            if self.trail.len() == start && grade <= self.most {
                technique(self)?;
            }
        }
        self.unapplied = self.readers_since(start);
        self.untried.extend(&self.unapplied);
        Ok(self.trail.len() > start)
    }

    fn try_cases(&mut self) -> Valued<()> {
        let seen = self.trail.len();
        let mut found = Vec::new();
        for rule in std::mem::take(&mut self.untried) {
            found.extend(
                self.rules
                    .try_cases(self.eval, rule, &self.trail.domains)?
                    .into_iter()
                    .map(|fact| (rule, fact)),
            );
        }
        for (rule, fact) in found {
            self.trail.push(fact, Justification::Rule { rule, seen, by_cases: true });
        }
        Ok(())
    }

    fn narrowest(&self, is_wanted: impl Fn(Var) -> bool) -> Option<Var> {
        let open =
            self.targets.iter().copied().filter(|&var| !self.trail.domains.is_fixed(var) && is_wanted(var));
        open.min_by_key(|&var| self.trail.domains.count(var))
    }

    /// Settles an unknown on which two solutions differ, if there is one.
    fn choose(&mut self) -> Valued<()> {
        if self.is_unique {
            return Ok(());
        }
        let mut demands = self.rules.knowledge(&self.targets, &self.trail.domains);
        demands.extend(self.rules.facts().chain([differs(self.eval, &self.targets, &self.solution)]));
        let mut engine = Engine::new(self.eval.budget, 1);
        let rival = solutions(self.eval, &mut engine, &self.targets, &demands, 1)?.pop();
        match rival.and_then(|rival| self.narrowest(|var| rival.low(var) != self.solution.low(var))) {
            Some(var) => {
                self.has_chosen = true;
                let value = self.solution.describe(var).collect();
                self.accept(Deduction::new(Technique::Choice, Vec::new(), Vec::new(), value));
            }
            None => self.is_unique = true,
        }
        Ok(())
    }

    /// The last resort, when the solution is known to be the only one left.
    fn search(&mut self) -> Valued<()> {
        let Some(var) = self.narrowest(|_| true) else { return Ok(()) };
        for goal in Vec::from_iter(self.solution.describe(var)) {
            if !self.trail.domains.holds(goal) {
                let proof = self.rules.prove(self.eval, goal, &self.trail.domains)?;
                self.accept(proof);
            }
        }
        Ok(())
    }
}
