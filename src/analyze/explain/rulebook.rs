//! The rules, each of which can be asked by itself what follows from it, and why.

use super::deduction::{Deduction, Technique, both};
use super::terms::Terms;
use super::trail::Trail;
use crate::analyze::assume::{FULL_SEARCH, ProofEffort, Switches, assume, learning_solver, pare_down};
use crate::analyze::candidates::candidates;
use crate::compile::Lowering;
use crate::engine::{Enumerator, SearchStatus, Solver, SolverConfig};
use crate::eval::{Eval, Valued};
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Domains, Fact, Var};
use crate::solve::find::model;
use rustc_hash::{FxHashMap, FxHashSet};

/// A rule with more open terms than this has too many cases for a person to go through.
const MOST_OPEN: usize = 40;
const CASES_EFFORT: ProofEffort = ProofEffort::Search(100_000);
/// More reasons than this are not tried one by one for whether they can be spared.
const MOST_PARED: usize = 60;

pub struct Rulebook {
    /// Each rule with its switch.
    rules: Switches,
    scopes: Vec<Vec<Var>>,
    readers: FxHashMap<Var, Vec<usize>>,
    /// The unknowns, and the other terms that are in some scope.
    pub terms: Vec<Var>,
    /// It only ever propagates, so it learns nothing that would mix the rules.
    solver: Solver,
    /// What holds without any rule.
    pub root: Domains,
}

/// A fact about each variable, as `Lowering::observed` wants.
fn observing(vars: &[Var]) -> Vec<Fact> {
    vars.iter().map(|&var| Fact::new(var, 1)).collect()
}

impl Rulebook {
    /// Also gives what `claims` say about the terms.
    pub fn new(
        eval: &mut Eval,
        terms: &Terms,
        unknowns: &[Var],
        rules: &[Fact],
        claims: &[Fact],
    ) -> Valued<(Self, Domains)> {
        let scopes = terms.scopes(eval, rules)?;
        let rules = Switches::new(eval, rules.iter().copied());
        let mut readers = FxHashMap::<Var, Vec<usize>>::default();
        for (rule, scope) in scopes.iter().enumerate() {
            for &var in scope {
                readers.entry(var).or_default().push(rule);
            }
        }
        let mut terms: Vec<Var> = readers.keys().chain(unknowns).copied().collect();
        terms.sort_unstable();
        terms.dedup();
        let observed = &[&observing(&terms), claims].concat();
        let mut solver =
            learning_solver(eval, &Lowering { switched: &rules.pairs, observed, ..Lowering::default() })?;
        assume(&mut solver, &[], ProofEffort::Propagation, eval.budget)?;
        let root = solver.domains().clone();
        assume(&mut solver, claims, ProofEffort::Propagation, eval.budget)?;
        let start = solver.domains().clone();
        Ok((Rulebook { rules, scopes, readers, terms, solver, root }, start))
    }

    pub fn facts(&self) -> impl Iterator<Item = Fact> + '_ {
        self.rules.pairs.iter().map(|&(_, fact)| fact)
    }

    pub fn work(&self) -> u64 {
        self.solver.work()
    }

    pub fn readers(&self, fact: Fact) -> &[usize] {
        self.readers.get(&fact.var().owner()).map_or(&[], Vec::as_slice)
    }

    /// What has been found out about some terms.
    pub fn knowledge(&self, terms: &[Var], domains: &Domains) -> Vec<Fact> {
        terms.iter().flat_map(|&var| domains.describe(var)).filter(|&fact| !self.root.holds(fact)).collect()
    }

    /// What one rule adds to what is known, or `None` if it breaks.
    pub fn apply(
        &mut self,
        rule: usize,
        known: &Domains,
        budget: &Budget,
    ) -> Result<Option<Vec<Fact>>, Halt> {
        let mut cube = self.knowledge(&self.scopes[rule], known);
        cube.push(self.rules.on(rule));
        if assume(&mut self.solver, &cube, ProofEffort::Propagation, budget)? == SearchStatus::Exhausted {
            return Ok(None);
        }
        let after = self.scopes[rule].iter().flat_map(|&var| self.solver.domains().describe(var));
        Ok(Some(after.filter(|&fact| !known.holds(fact)).collect()))
    }

    fn alone(&self, eval: &mut Eval, rule: usize, known: &[Fact]) -> Valued<Solver> {
        let demands = &[known, &[self.rules.fact(rule)]].concat();
        let observed = &observing(&self.scopes[rule]);
        learning_solver(eval, &Lowering { demands, observed, ..Lowering::default() })
    }

    /// What all the ways to keep one rule agree on.
    pub fn try_cases(&self, eval: &mut Eval, rule: usize, known: &Domains) -> Valued<Vec<Fact>> {
        let open: Vec<Var> = self.scopes[rule].iter().copied().filter(|&var| !known.is_fixed(var)).collect();
        if !(1..=MOST_OPEN).contains(&open.len()) {
            return Ok(Vec::new());
        }
        let mut solver = self.alone(eval, rule, &self.knowledge(&self.scopes[rule], known))?;
        let mut facts = candidates(&mut solver, &open, CASES_EFFORT, eval.budget)?;
        facts.retain(|&fact| !known.holds(fact));
        Ok(facts)
    }

    /// Why a rule gives `goal`, which came to hold at a position of the trail when the rule had `seen` findings.
    pub fn justify(
        &mut self,
        eval: &mut Eval,
        (rule, by_cases): (usize, bool),
        goal: Fact,
        trail: &Trail,
        (seen, position): (usize, usize),
    ) -> Valued<Deduction> {
        let words = self.scopes[rule].iter().flat_map(|&var| self.root.describe(var)).map(Fact::var);
        let known = words.map(|word| trail.as_of(word, if word == goal.var() { position } else { seen }));
        let mut known: Vec<Fact> = known.filter(|&fact| !self.root.holds(fact)).collect();
        // Later facts are dropped first, and the plainest reasons are whole values of other terms.
        known.sort_by_key(|fact| (fact.var() == goal.var(), fact.single().is_none()));
        let (technique, known) = if by_cases {
            let solver = &mut self.alone(eval, rule, &[])?;
            (Technique::Cases, needed(solver, &[], known, goal, CASES_EFFORT, eval.budget)?)
        } else {
            let switch = &[self.rules.on(rule)];
            (
                Technique::Direct,
                needed(&mut self.solver, switch, known, goal, ProofEffort::Propagation, eval.budget)?,
            )
        };
        Ok(Deduction::new(technique, vec![rule], known, vec![goal]))
    }

    /// A solver that has all the rules and all that is known, for trying out values quickly.
    pub fn together(&self, eval: &mut Eval, known: &Domains) -> Valued<Solver> {
        let demands: Vec<Fact> = self.knowledge(&self.terms, known).into_iter().chain(self.facts()).collect();
        let lowering =
            Lowering { demands: &demands, observed: &observing(&self.terms), ..Lowering::default() };
        Ok(Solver::new(&*model(eval, &lowering)?, SolverConfig::default()))
    }

    /// The rules and facts from which the search proves `goal`, which must follow from them all.
    pub fn prove(&self, eval: &mut Eval, goal: Fact, known: &Domains) -> Valued<Deduction> {
        let lowering = Lowering {
            switched: &self.rules.pairs,
            observed: &observing(&self.terms),
            ..Lowering::default()
        };
        let mut solver = learning_solver(eval, &lowering)?;
        let mut all = self.knowledge(&self.terms, known);
        all.extend(self.rules.pairs.iter().map(|&(switch, _)| switch));
        // What this learns makes the further questions quick.
        assume(&mut solver, &[&[!goal], &all[..]].concat(), FULL_SEARCH, eval.budget)?;
        let mut used = needed(&mut solver, &[], all, goal, CASES_EFFORT, eval.budget)?;
        let rules = self.rules.among(&used);
        used.retain(|fact| self.terms.binary_search(&fact.var().owner()).is_ok());
        Ok(Deduction::new(Technique::Search, rules, used, vec![goal]))
    }
}

/// As few and as weak of the `known` facts as it takes, together with `always`, for `goal` to follow.
fn needed(
    solver: &mut Solver,
    always: &[Fact],
    mut known: Vec<Fact>,
    goal: Fact,
    effort: ProofEffort,
    budget: &Budget,
) -> Result<Vec<Fact>, Halt> {
    let follows = |solver: &mut Solver, known: &[Fact]| {
        assume(solver, &[&[!goal], known, always].concat(), effort, budget)
            .map(|step| step == SearchStatus::Exhausted)
    };
    // What is known of the goal's own term tends to get the blame even where it is not needed.
    if let [others @ .., own] = &known[..]
        && own.var() == goal.var()
        && follows(solver, others)?
    {
        known.pop();
    } else if !follows(solver, &known)? {
        return Ok(known);
    }
    let blamed: FxHashSet<Var> = solver.core().into_iter().map(Fact::var).collect();
    known.retain(|fact| blamed.contains(&fact.var()));
    if known.len() <= MOST_PARED {
        pare_down(&mut known, |others| follows(solver, others))?;
    }
    if !follows(solver, &known)? {
        return Ok(known);
    }
    let core = solver.core();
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
