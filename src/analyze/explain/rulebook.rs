//! The parts of the rules, each of which can be asked by itself what follows from it, and why.

use super::deduction::{Deduction, both};
use super::houses::Houses;
use super::parts::{PartSort, RulePart, RuleParts, cut};
use super::trail::{Application, Trail};
use super::vocabulary::Vocabulary;
use crate::analyze::assume::{FULL_SEARCH, ProofEffort, Switches, assume, learning_solver, pare_down};
use crate::compile::Lowering;
use crate::engine::{Enumerator, SearchStatus, Solver, SolverConfig};
use crate::eval::{Eval, Valued};
use crate::file::keys::Tactic;
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Domains, Fact, Var};
use crate::solve::find::model;
use rustc_hash::{FxHashMap, FxHashSet};

/// The work for one question about the cases of a rule.
pub const CASES_EFFORT: ProofEffort = ProofEffort::Search(100_000);
/// The work for finding that a proof by search can do without one of its rules or facts.
const PARING_EFFORT: ProofEffort = ProofEffort::Search(30_000);
/// More reasons than this are not tried one by one for whether they can be spared.
const MOST_PARED: usize = 60;

pub struct Rulebook {
    pub parts: Vec<RulePart>,
    pub houses: Houses,
    /// In rising order.
    pub terms: Vec<Var>,
    /// What holds without any rule.
    pub root: Domains,
    /// One for each part.
    switches: Switches,
    readers: FxHashMap<Var, Vec<usize>>,
    /// It only ever propagates, so it learns nothing that would mix the rules.
    solver: Solver,
}

/// A fact about each variable, as `Lowering::observed` wants.
fn observing(vars: &[Var]) -> Vec<Fact> {
    vars.iter().map(|&var| Fact::new(var, 1)).collect()
}

impl Rulebook {
    /// `claims` are the facts that `consequences` may be asked about.
    pub fn new(eval: &mut Eval, vocabulary: &Vocabulary, rules: &[Fact], claims: &[Fact]) -> Valued<Self> {
        let RuleParts { parts, houses } = cut(eval, vocabulary, rules)?;
        let mut readers = FxHashMap::<Var, Vec<usize>>::default();
        for (at, part) in parts.iter().enumerate().filter(|(_, part)| part.sort != PartSort::House) {
            for &var in &part.scope {
                readers.entry(var).or_default().push(at);
            }
        }
        let terms: Vec<Var> = vocabulary.terms().collect();
        let switches = Switches::new(eval, parts.iter().map(|part| part.fact));
        let observed = &[&observing(&terms), claims].concat();
        let lowering = Lowering { switched: &switches.pairs, observed, ..Lowering::default() };
        let mut solver = learning_solver(eval, &lowering)?;
        assume(&mut solver, &[], ProofEffort::Propagation, eval.budget)?;
        let root = solver.domains().clone();
        Ok(Rulebook { parts, houses: Houses::new(houses), terms, root, switches, readers, solver })
    }

    /// What some facts say about the terms by their meaning alone, without any rule.
    pub fn consequences(&mut self, facts: &[Fact], budget: &Budget) -> Result<Domains, Halt> {
        let meanings = (0..self.parts.len()).filter(|&at| self.parts[at].rule.is_none());
        let cube: Vec<Fact> = meanings.map(|at| self.switches.on(at)).chain(facts.iter().copied()).collect();
        assume(&mut self.solver, &cube, ProofEffort::Propagation, budget)?;
        Ok(self.solver.domains().clone())
    }

    pub fn work(&self) -> u64 {
        self.solver.work()
    }

    /// The parts that read a term, houses apart.
    pub fn readers(&self, var: Var) -> &[usize] {
        self.readers.get(&var.owner()).map_or(&[], Vec::as_slice)
    }

    /// What has been found out about some terms.
    pub fn knowledge(&self, terms: &[Var], known: &Domains) -> Vec<Fact> {
        terms.iter().flat_map(|&var| known.describe(var)).filter(|&fact| !self.root.holds(fact)).collect()
    }

    /// Whether some parts and some facts contradict each other plainly.
    pub fn breaks(&mut self, parts: &[usize], facts: &[Fact], budget: &Budget) -> Result<bool, Halt> {
        let switches = parts.iter().map(|&part| self.switches.on(part));
        let cube: Vec<Fact> = facts.iter().copied().chain(switches).collect();
        Ok(assume(&mut self.solver, &cube, ProofEffort::Propagation, budget)? == SearchStatus::Exhausted)
    }

    /// After `breaks` has said yes: the parts that are to blame.
    pub fn culprits(&mut self) -> Vec<usize> {
        self.switches.among(&self.solver.core())
    }

    /// What a part and some facts add to what is `known`, or `None` if they contradict each other.
    pub fn apply(
        &mut self,
        part: usize,
        facts: &[Fact],
        known: &Domains,
        budget: &Budget,
    ) -> Result<Option<Vec<Fact>>, Halt> {
        if self.breaks(&[part], facts, budget)? {
            return Ok(None);
        }
        let after = self.parts[part].scope.iter().flat_map(|&var| self.solver.domains().describe(var));
        Ok(Some(after.filter(|&fact| !known.holds(fact)).collect()))
    }

    /// After `apply` or `breaks`: what it found beyond what is `known`, each before any that rests on it.
    pub fn findings(&self, known: &Domains) -> impl Iterator<Item = Fact> {
        let is_term = |fact: &Fact| self.terms.binary_search(&fact.var().owner()).is_ok();
        self.solver.consequences().filter(move |fact| is_term(fact) && !known.holds(*fact))
    }

    /// A solver for one part with some houses, which may search.
    pub fn alone(&self, eval: &mut Eval, part: usize, houses: &[usize], known: &[Fact]) -> Valued<Solver> {
        let houses = houses.iter().map(|&house| &self.houses.all[house]);
        let mut demands = [known, &[self.parts[part].fact]].concat();
        demands.extend(houses.clone().map(|house| house.fact));
        let mut observed = observing(&self.parts[part].scope);
        observed.extend(houses.flat_map(|house| observing(&house.members)));
        learning_solver(eval, &Lowering { demands: &demands, observed: &observed, ..Lowering::default() })
    }

    /// What an application needed of the first `seen` findings, to come to some of its own.
    pub fn justify(
        &mut self,
        eval: &mut Eval,
        application: &Application,
        goals: &[Fact],
        trail: &Trail,
        seen: usize,
    ) -> Valued<Deduction> {
        let &Application { part, tactic, ref houses, effort } = application;
        let words = self.parts[part].scope.iter().flat_map(|&var| var.words());
        let mut known: Vec<Fact> =
            words.map(|word| trail.as_of(word, seen)).filter(|&fact| !self.root.holds(fact)).collect();
        let mut searcher = match tactic {
            Tactic::Cases | Tactic::Claim => Some(self.alone(eval, part, houses, &[])?),
            _ => None,
        };
        let switch = [self.switches.on(part)];
        let mut prover = match &mut searcher {
            Some(solver) => PremiseFinder { solver, always: &[], effort: CASES_EFFORT, budget: eval.budget },
            None => PremiseFinder {
                solver: &mut self.solver,
                always: &switch,
                effort: ProofEffort::Propagation,
                budget: eval.budget,
            },
        };
        let mut premises: Vec<Fact> = Vec::new();
        for &goal in goals {
            if !premises.is_empty() && prover.follows(&premises, goal)? {
                continue;
            }
            // Later facts are dropped first, and the plainest reasons are whole values of other terms.
            known.sort_by_key(|fact| (fact.var() == goal.var(), fact.single().is_none()));
            premises.extend(prover.needed(known.clone(), goal)?);
        }
        let mut deduction = Deduction::new(tactic, vec![part], premises, goals.to_vec());
        deduction.folded = houses.iter().map(|&house| self.houses.all[house].part).collect();
        if tactic == Tactic::Claim {
            deduction.parts.push(deduction.folded.remove(0));
        }
        Ok(Deduction { effort, ..deduction })
    }

    /// A solver that has some parts and all that is known, for trying out values quickly.
    pub fn together(&self, eval: &mut Eval, parts: &[usize], known: &Domains) -> Valued<Solver> {
        let mut demands = self.knowledge(&self.terms, known);
        demands.extend(parts.iter().map(|&part| self.parts[part].fact));
        let lowering =
            Lowering { demands: &demands, observed: &observing(&self.terms), ..Lowering::default() };
        Ok(Solver::new(&*model(eval, &lowering)?, SolverConfig::default()))
    }

    /// The parts and facts from which the search proves `goal`, which must follow from them all.
    pub fn prove(&self, eval: &mut Eval, goal: Fact, known: &Domains) -> Valued<Deduction> {
        let observed = &observing(&self.terms);
        let lowering = Lowering { switched: &self.switches.pairs, observed, ..Lowering::default() };
        let solver = &mut learning_solver(eval, &lowering)?;
        let mut all = self.knowledge(&self.terms, known);
        all.extend((0..self.parts.len()).map(|part| self.switches.on(part)));
        // What this learns makes the further questions quick.
        assume(solver, &[&[!goal], &all[..]].concat(), FULL_SEARCH, eval.budget)?;
        let mut used = PremiseFinder { solver, always: &[], effort: PARING_EFFORT, budget: eval.budget }
            .needed(all, goal)?;
        let parts = self.switches.among(&used);
        used.retain(|fact| self.terms.binary_search(&fact.var().owner()).is_ok());
        Ok(Deduction::new(Tactic::Search, parts, used, vec![goal]))
    }
}

struct PremiseFinder<'a> {
    solver: &'a mut Solver,
    /// Assumed in every question.
    always: &'a [Fact],
    effort: ProofEffort,
    budget: &'a Budget,
}

impl PremiseFinder<'_> {
    fn follows(&mut self, known: &[Fact], goal: Fact) -> Result<bool, Halt> {
        let cube = [&[!goal], known, self.always].concat();
        Ok(assume(self.solver, &cube, self.effort, self.budget)? == SearchStatus::Exhausted)
    }

    /// As few and as weak of the `known` facts as it takes for `goal` to follow, which it does from them all.
    fn needed(&mut self, mut known: Vec<Fact>, goal: Fact) -> Result<Vec<Fact>, Halt> {
        // What is known of the goal's own term tends to get the blame even where it is not needed.
        if let [others @ .., own] = &known[..]
            && own.var() == goal.var()
            && self.follows(others, goal)?
        {
            known.pop();
        } else if !self.follows(&known, goal)? {
            return Ok(known);
        }
        let blamed: FxHashSet<Var> = self.solver.core().into_iter().map(Fact::var).collect();
        known.retain(|fact| blamed.contains(&fact.var()));
        if known.len() <= MOST_PARED {
            pare_down(&mut known, |others| self.follows(others, goal))?;
        }
        if known.iter().all(|fact| fact.var().size() <= 2) || !self.follows(&known, goal)? {
            return Ok(known);
        }
        let core = self.solver.core();
        let weakened = |fact: Fact| {
            let used = core.iter().copied().filter(|part| part.var() == fact.var()).reduce(both)?;
            Some(match fact.var() {
                word if word.is_wide() => fact,
                word if word == goal.var() => used.or(goal).normal(),
                _ => used,
            })
        };
        Ok(known.into_iter().filter_map(weakened).filter(|&fact| fact != Fact::TRUE).collect())
    }
}
