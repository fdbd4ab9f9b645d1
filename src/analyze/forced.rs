//! What all solutions agree on, and which values remain for the other unknowns.

use super::assume::{FULL_SEARCH, assume, learning_solver};
use super::candidates::candidates;
use super::posed::{needs_unknowns, pose, slot_var};
use crate::compile::{Lowering, compile};
use crate::engine::{SearchStatus, Solver};
use crate::eval::{Eval, Valued};
use crate::file::Loaded;
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Domains, Var, bits_of};
use crate::picture::{self, Picture};
use crate::solve::{Verdict, stop_on_errors, with_puzzle};
use crate::value::{Keys, Value};
use indexmap::IndexMap;
use std::collections::BTreeSet;

/// Of a longer range, only the ends are found.
const MOST_LISTED: u64 = 1_000;

pub enum Possible {
    Values(Vec<Value>),
    /// The first and the last.
    Between(Value, Value),
}

impl Possible {
    pub fn only(&self) -> Option<&Value> {
        match self {
            Possible::Values(values) if values.len() == 1 => values.first(),
            _ => None,
        }
    }
}

/// One entry of `[find]`.
pub struct Unknown {
    pub name: String,
    /// If it is a grid.
    pub width: Option<usize>,
    pub slots: Vec<(String, Possible)>,
}

#[derive(Default)]
pub struct Forced {
    pub unknowns: Vec<Unknown>,
    /// With the values that all solutions agree on.
    pub board: Option<Picture>,
}

pub fn forced(loaded: &Loaded, with_objective: bool, threads: usize, budget: &Budget) -> (Verdict, Forced) {
    let mut forced = Forced::default();
    let verdict = with_puzzle(loaded, &[], budget, |eval, grace, verdict| {
        needs_unknowns(eval, "--forced")?;
        let compiled = compile(eval, with_objective)?;
        stop_on_errors(eval)?;
        let Some(posed) = pose(eval, &compiled, &[], threads, grace, verdict)? else { return Ok(()) };
        let unknowns = &compiled.unknowns;
        let demands = &[compiled.demands(), posed.best].concat();
        let solver = learning_solver(eval, &Lowering { unknowns, demands, ..Lowering::default() })?;
        let vars: Vec<Var> = unknowns.iter().copied().filter(|&var| !eval.circuit.is_helper(var)).collect();
        let mut finder = ValueFinder::new(solver, &vars, eval)?;
        let unknowns = eval.program.public_variables().into_iter().map(|at| finder.unknown(eval, at));
        forced = Forced { unknowns: unknowns.collect::<Valued<_>>()?, board: picture::partial(eval)? };
        Ok(())
    });
    (verdict, forced)
}

/// Finds the values that remain for each slot.
struct ValueFinder {
    solver: Solver,
    /// The values of the small variables, and the bounds of the wide ones.
    domains: Domains,
    /// The wide variables whose values are few enough to list, each with those that no solution has shown yet.
    unseen: IndexMap<Var, BTreeSet<i64>>,
}

impl ValueFinder {
    fn new(mut solver: Solver, vars: &[Var], eval: &Eval) -> Result<Self, Halt> {
        let mut domains = eval.circuit.domains.clone();
        for fact in candidates(&mut solver, vars, FULL_SEARCH, eval.budget)? {
            let _ = domains.restrict(fact);
        }
        let mut unseen = IndexMap::new();
        for &var in vars.iter().filter(|&&var| var.is_wide() && domains.count(var) <= MOST_LISTED) {
            eval.budget.poll()?;
            // Each bound has been found in a solution.
            unseen.insert(var, (domains.low(var) + 1..domains.high(var)).collect());
        }
        Ok(ValueFinder { solver, domains, unseen })
    }

    /// Also gives the evaluator the values that are forced.
    fn unknown(&mut self, eval: &mut Eval, variable: usize) -> Valued<Unknown> {
        let (range, shape) = eval.variables.layout(variable);
        let width = match shape.map(|shape| &shape.keys) {
            Some(&Keys::Grid { width, .. }) => Some(width as usize),
            _ => None,
        };
        let mut slots = Vec::new();
        for slot in range {
            let possible = self.possible(eval, slot)?;
            eval.set_slot(slot, possible.only().cloned());
            slots.push((eval.slot_name(slot), possible));
        }
        Ok(Unknown { name: eval.program.variables[variable].name.into(), width, slots })
    }

    fn possible(&mut self, eval: &Eval, slot: usize) -> Valued<Possible> {
        let item = |at: i64| eval.variables.slots[slot].domain.item(at as u128);
        let Some(var) = slot_var(eval, slot)? else { return Ok(Possible::Values(vec![item(0)])) };
        let low = self.domains.low(var);
        let high = self.domains.high(var);
        if !var.is_wide() {
            return Ok(Possible::Values(bits_of(self.domains.word(var)).map(|at| item(at.into())).collect()));
        } else if !self.unseen.contains_key(&var) {
            return Ok(Possible::Between(item(low), item(high)));
        }
        let mut values = Vec::new();
        for value in low..=high {
            if !self.unseen[&var].contains(&value) || self.allows(var, value, eval.budget)? {
                values.push(item(value));
            }
        }
        Ok(Possible::Values(values))
    }

    /// Whether some solution gives a wide variable this value. The next search is steered toward unseen values.
    fn allows(&mut self, var: Var, value: i64, budget: &Budget) -> Result<bool, Halt> {
        let cube = [var.at_least(value), var.at_most(value)];
        if assume(&mut self.solver, &cube, FULL_SEARCH, budget)? != SearchStatus::Solution {
            return Ok(false);
        }
        let mut wanted = Vec::new();
        for (&var, unseen) in &mut self.unseen {
            let shown = self.solver.domains().low(var);
            unseen.remove(&shown);
            wanted.extend(unseen.range(shown..).chain(unseen.first()).next().map(|&next| (var, next)));
        }
        self.solver.prefer(&wanted);
        Ok(true)
    }
}
