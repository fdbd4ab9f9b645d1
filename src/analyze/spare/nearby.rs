//! Settles whether a clue is needed from the rules around it, with work that does not grow with the puzzle.
//!
//! A clue is spare if it follows from the clues near it. It is needed if some rival breaks it and nothing
//! else, and changing one value in such a rival often gives the next (recursive model rotation, from the
//! search for minimal unsatisfiable sets). Either look may find nothing, and then a full search decides.

use crate::analyze::assume::{ProofEffort, assume, learning_solver};
use crate::circuit::Circuit;
use crate::compile::Lowering;
use crate::engine::{SearchStatus, Solver};
use crate::eval::{Eval, Valued};
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Domains, Fact, Var};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// A rule with more variables and gates is too large to look at, and so is a variable in more rules.
const LARGEST_RULE: usize = 200;
const MOST_READERS: usize = 40;
/// How many clues count as near, and how many changes of one value are tried for a clue.
const NEAR_CLUES: usize = 24;
const MOST_CHANGES: usize = 64;

/// A clue or another rule.
struct SmallRule {
    fact: Fact,
    /// The unknowns that it reads. Empty if it is too large.
    scope: Vec<Var>,
}

/// A new value for an unknown.
#[derive(Clone, Copy)]
struct ValueChange {
    var: Var,
    value: i64,
}

pub struct Nearby {
    /// The clues come first.
    rules: Vec<SmallRule>,
    switches: Vec<Fact>,
    readers: FxHashMap<Var, Vec<usize>>,
    /// The unknowns that a large rule reads. What a change of them breaks cannot be told.
    frozen: FxHashSet<Var>,
    helpers: FxHashSet<Var>,
    /// It demands nothing, so it only works out the rules from the values that it is given.
    calculator: Solver,
    /// It has the rules, and the clues behind their switches.
    prover: Solver,
    solution: Domains,
}

impl Nearby {
    /// The clues are the `switched` facts of the lowering, and `solution` keeps them all.
    pub fn new(eval: &mut Eval, lowering: &Lowering, solution: &Domains) -> Valued<Self> {
        let clues = lowering.switched.iter().map(|&(_, fact)| fact);
        let mut rules = Vec::new();
        let mut readers = FxHashMap::<Var, Vec<usize>>::default();
        let mut frozen = FxHashSet::default();
        for &axiom in &eval.circuit.axioms {
            unknowns_of(&eval.circuit, axiom, &mut frozen, usize::MAX);
        }
        for fact in clues.chain(lowering.demands.iter().copied()) {
            eval.spend(LARGEST_RULE / 10)?;
            let mut seen = FxHashSet::default();
            let scope = unknowns_of(&eval.circuit, fact, &mut seen, LARGEST_RULE).unwrap_or_else(|| {
                unknowns_of(&eval.circuit, fact, &mut frozen, usize::MAX);
                Vec::new()
            });
            for &var in &scope {
                readers.entry(var).or_default().push(rules.len());
            }
            rules.push(SmallRule { fact, scope });
        }
        let small = |rules: &[SmallRule]| -> Vec<Fact> {
            rules.iter().filter(|rule| !rule.scope.is_empty()).map(|rule| rule.fact).collect()
        };
        let calculator =
            learning_solver(eval, &Lowering { observed: &small(&rules), ..Lowering::default() })?;
        let observed = &small(&rules[..lowering.switched.len()]);
        Ok(Nearby {
            prover: learning_solver(eval, &Lowering { observed, ..*lowering })?,
            switches: lowering.switched.iter().map(|&(switch, _)| switch).collect(),
            helpers: lowering.unknowns.iter().copied().filter(|&var| eval.circuit.is_helper(var)).collect(),
            solution: solution.clone(),
            rules,
            readers,
            frozen,
            calculator,
        })
    }

    /// Whether a clue is seen to follow from those near it that are on.
    pub fn is_implied(&mut self, clue: usize, is_on: &[bool], budget: &Budget) -> Result<bool, Halt> {
        if self.rules[clue].scope.is_empty() {
            return Ok(false);
        }
        let mut cube = vec![!self.rules[clue].fact];
        let mut reached = IndexSet::<usize, FxBuildHasher>::from_iter([clue]);
        let mut next = 0;
        while next < reached.len().min(4 * NEAR_CLUES) && cube.len() <= NEAR_CLUES {
            for var in &self.rules[reached[next]].scope {
                for &rule in self.readers[var].iter().take(MOST_READERS) {
                    if is_on.get(rule) != Some(&false) && reached.insert(rule) {
                        cube.extend(self.switches.get(rule));
                    }
                }
            }
            next += 1;
        }
        Ok(assume(&mut self.prover, &cube, ProofEffort::Propagation, budget)? == SearchStatus::Exhausted)
    }

    /// Marks the clues that changes of single values show to be needed. The changes begin in the scope of
    /// `clue`, from the solution or from a `rival` that breaks no other clue that is on.
    pub fn rotate(
        &mut self,
        clue: usize,
        rival: Option<&Domains>,
        is_on: &[bool],
        is_needed: &mut [bool],
        budget: &Budget,
    ) -> Result<(), Halt> {
        /// One assignment on the way, which breaks at most one clue and no other rule.
        struct RotationFrame {
            untried: Vec<ValueChange>,
            undo: Option<ValueChange>,
        }
        let mut values = TrialValues::new(self, rival);
        let mut stack = vec![RotationFrame { untried: self.changes(clue, &values), undo: None }];
        while let Some(frame) = stack.last_mut() {
            let Some(change) = frame.untried.pop() else {
                if let Some(undo) = stack.pop().and_then(|frame| frame.undo) {
                    values.set(self, undo);
                }
                continue;
            };
            // The clue that was broken reads this variable, so nothing that does not read it can be broken.
            let undo = values.set(self, change);
            match self.broken_rules(&[change.var], &values, is_on, budget)?.as_deref() {
                Some(&[broken]) if is_needed.get(broken) == Some(&false) && values.differences > 0 => {
                    is_needed[broken] = true;
                    stack.push(RotationFrame { untried: self.changes(broken, &values), undo: Some(undo) });
                }
                _ => _ = values.set(self, undo),
            }
        }
        Ok(())
    }

    /// Whether changing a few values of the solution gives a rival that breaks just this clue.
    pub fn has_rival(&mut self, clue: usize, is_on: &[bool], budget: &Budget) -> Result<bool, Halt> {
        // Breadth first. Each further change is to mend a rule that the earlier ones broke.
        let start = TrialValues::new(self, None);
        let mut queue =
            VecDeque::from_iter(self.changes(clue, &start).into_iter().map(|change| vec![change]));
        for _ in 0..MOST_CHANGES {
            let Some(changes) = queue.pop_front() else { break };
            let mut values = TrialValues::new(self, None);
            for &change in &changes {
                values.set(self, change);
            }
            let changed: Vec<Var> = changes.iter().map(|change| change.var).collect();
            let broken = self.broken_rules(&changed, &values, is_on, budget)?.unwrap_or_default();
            match broken.iter().find(|&&rule| rule != clue) {
                None if broken == [clue] && values.differences > 0 => return Ok(true),
                None => {}
                Some(&other) => {
                    let mends =
                        self.changes(other, &values).into_iter().filter(|mend| !changed.contains(&mend.var));
                    queue.extend(mends.map(|mend| [&changes[..], &[mend]].concat()));
                }
            }
        }
        Ok(false)
    }

    fn changes(&self, clue: usize, values: &TrialValues) -> Vec<ValueChange> {
        let mut changes = Vec::new();
        for &var in &self.rules[clue].scope {
            if self.frozen.contains(&var) || self.readers[&var].len() > MOST_READERS {
                continue;
            }
            let now = values.get(self, var);
            let others: Vec<i64> = if var.is_wide() {
                vec![self.solution.low(var), (now - 1).max(0), now + 1]
            } else {
                (0..var.size().into()).collect()
            };
            changes.extend(
                others.into_iter().filter(|&value| value != now).map(|value| ValueChange { var, value }),
            );
        }
        changes.truncate(MOST_CHANGES);
        changes
    }

    /// The rules that read one of `changed`, are on, and are not seen to hold. `None` if a value is out of range.
    fn broken_rules(
        &mut self,
        changed: &[Var],
        values: &TrialValues,
        is_on: &[bool],
        budget: &Budget,
    ) -> Result<Option<Vec<usize>>, Halt> {
        let mut rules: Vec<usize> = changed.iter().flat_map(|var| &self.readers[var]).copied().collect();
        rules.retain(|&rule| is_on.get(rule) != Some(&false));
        rules.sort_unstable();
        rules.dedup();
        let mut cube = Vec::new();
        for &read in rules.iter().flat_map(|&rule| &self.rules[rule].scope) {
            let value = values.get(self, read);
            if read.is_wide() {
                cube.extend([read.at_least(value), read.at_most(value)]);
            } else {
                cube.push(read.is(value as u32));
            }
        }
        if assume(&mut self.calculator, &cube, ProofEffort::Propagation, budget)? == SearchStatus::Exhausted {
            return Ok(None);
        }
        rules.retain(|&rule| !self.calculator.domains().holds(self.rules[rule].fact));
        Ok(Some(rules))
    }
}

/// A value for each unknown: that of the solution, but for some.
struct TrialValues {
    changed: FxHashMap<Var, i64>,
    /// How many unknowns other than helpers are not as in the solution, at least. With any, it is a rival.
    differences: usize,
}

impl TrialValues {
    fn new(nearby: &Nearby, rival: Option<&Domains>) -> Self {
        let mut values = TrialValues { changed: FxHashMap::default(), differences: 0 };
        if let Some(rival) = rival {
            for &var in nearby.readers.keys().filter(|&&var| rival.low(var) != nearby.solution.low(var)) {
                values.set(nearby, ValueChange { var, value: rival.low(var) });
            }
        }
        values
    }

    fn get(&self, nearby: &Nearby, var: Var) -> i64 {
        self.changed.get(&var).copied().unwrap_or_else(|| nearby.solution.low(var))
    }

    /// Gives the change that undoes it.
    fn set(&mut self, nearby: &Nearby, ValueChange { var, value }: ValueChange) -> ValueChange {
        let before = self.get(nearby, var);
        if !nearby.helpers.contains(&var) {
            self.differences += usize::from(value != nearby.solution.low(var));
            self.differences -= usize::from(before != nearby.solution.low(var));
        }
        self.changed.insert(var, value);
        ValueChange { var, value: before }
    }
}

/// The unknowns under a fact that are not yet in `seen`, unless that would grow past `most` variables.
fn unknowns_of(circuit: &Circuit, fact: Fact, seen: &mut FxHashSet<Var>, most: usize) -> Option<Vec<Var>> {
    let mut pending = vec![fact.var().owner()];
    let mut unknowns = Vec::new();
    while let Some(var) = pending.pop() {
        if var == Var::ONE || !seen.insert(var) {
            continue;
        }
        match circuit.gate_of(var) {
            Some((gate, _)) => gate.each_input(|input| pending.push(input.owner())),
            None => unknowns.push(var),
        }
        if seen.len() > most {
            return None;
        }
    }
    Some(unknowns)
}
