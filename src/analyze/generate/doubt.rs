//! Holds a solution to a puzzle as it is written, and measures how much room the clues leave for others.

use super::givens::cells_of;
use super::symmetry::BoardCell;
use crate::analyze::assume::{FULL_SEARCH, ProofEffort, assume, learning_solver};
use crate::analyze::posed::slot_var;
use crate::compile::{Lowering, compile};
use crate::engine::{Enumerator, SearchStatus, Solver};
use crate::eval::{Eval, Pass, Valued};
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Domains, Fact, Var};
use crate::solve::stop_on_errors;
use crate::value::Value;
use rustc_hash::FxHashMap;

/// Names an unknown in a way that holds for puzzles with different clues.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SlotName {
    variable: usize,
    key: Value,
}

impl SlotName {
    pub fn of(eval: &Eval, slot: usize) -> Self {
        let key = eval.variables.key_of(slot).unwrap_or_default();
        SlotName { variable: eval.variables.slots[slot].variable, key }
    }

    pub fn cells(&self) -> Vec<BoardCell> {
        cells_of(&self.key)
    }
}

/// The values of the unknowns, apart from any one compiling of the puzzle.
#[derive(Clone, Default)]
pub struct SlotValues(FxHashMap<SlotName, Value>);

impl SlotValues {
    /// Those that the evaluator has now.
    pub fn of(eval: &Eval) -> Self {
        let entry = |slot| Some((SlotName::of(eval, slot), eval.variables.known_value(slot)?.clone()));
        SlotValues((0..eval.variables.slots.len()).filter_map(entry).collect())
    }

    fn position(&self, eval: &Eval, slot: usize) -> Option<u128> {
        eval.variables.slots[slot].domain.position(self.0.get(&SlotName::of(eval, slot))?)
    }

    /// Gives the evaluator these values. Gives whether each of its slots could get one.
    pub fn restore(&self, eval: &mut Eval) -> bool {
        for slot in 0..eval.variables.slots.len() {
            let Some(position) = self.position(eval, slot) else { return false };
            eval.set_position(slot, position);
        }
        true
    }
}

/// An unknown that is no helper, and has a choice of values.
pub struct ShownSlot {
    pub slot: usize,
    pub var: Var,
}

pub fn shown_slots(eval: &Eval) -> Valued<Vec<ShownSlot>> {
    let mut shown = Vec::new();
    for slot in 0..eval.variables.slots.len() {
        let var = slot_var(eval, slot)?.filter(|&var| !eval.circuit.is_helper(var));
        shown.extend(var.map(|var| ShownSlot { slot, var }));
    }
    Ok(shown)
}

/// An unknown on which another solution differs.
#[derive(Clone)]
pub struct OpenSpot {
    pub name: SlotName,
    /// Whether it has the first of its values in the intended solution, which is `false` for a boolean.
    pub is_empty: bool,
}

#[derive(Clone, Default)]
pub struct Doubt {
    /// How many values other than the intended ones the unknowns can have. It is 0 for a unique solution.
    pub amount: u32,
    pub spots: Vec<OpenSpot>,
}

pub enum Examined {
    /// The intended values are no solution. If it can be told, they break this pass.
    Unfit(Option<Pass>),
    TooDoubtful,
    Fits(Doubt),
}

/// `most` is the greatest doubt that is of interest. A search that runs out of `effort` counts as doubt.
pub fn examine(eval: &mut Eval, intended: &SlotValues, most: u32, effort: ProofEffort) -> Valued<Examined> {
    let compiled = compile(eval, false)?;
    stop_on_errors(eval)?;
    if compiled.empty_slot.is_some() {
        return Ok(Examined::Unfit(None));
    }
    let shown = shown_slots(eval)?;
    let mut cube = Vec::new();
    for &ShownSlot { slot, var } in &shown {
        cube.extend(intended.position(eval, slot).into_iter().flat_map(|at| var.fixed_at(at as i64)));
    }
    let lowering =
        Lowering { unknowns: &compiled.unknowns, demands: &compiled.demands(), ..Lowering::default() };
    let mut solver = learning_solver(eval, &lowering)?;
    if assume(&mut solver, &cube, FULL_SEARCH, eval.budget)? != SearchStatus::Solution {
        return Ok(Examined::Unfit(if intended.restore(eval) { eval.broken_rule()? } else { None }));
    }
    let solution = solver.domains().clone();
    let Some(others) = other_values(&mut solver, &shown, &solution, most, effort, eval.budget)? else {
        return Ok(Examined::TooDoubtful);
    };
    let mut doubt = Doubt::default();
    for (&ShownSlot { slot, var }, count) in shown.iter().zip(others).filter(|&(_, count)| count > 0) {
        doubt.amount += count;
        doubt.spots.push(OpenSpot { name: SlotName::of(eval, slot), is_empty: solution.low(var) == 0 });
    }
    Ok(Examined::Fits(doubt))
}

/// For each slot, how many values it has in other solutions; a wide one counts only "less" and "more".
/// `None` as soon as they are more than `most` in all.
fn other_values(
    solver: &mut Solver,
    shown: &[ShownSlot],
    solution: &Domains,
    most: u32,
    effort: ProofEffort,
    budget: &Budget,
) -> Result<Option<Vec<u32>>, Halt> {
    // A bit for each value of a small variable. For a wide one: less, the same, and more.
    let bit = |var: Var, found: &Domains| match var.is_wide() {
        true => 1 << (1 + (found.low(var) - solution.low(var)).signum()),
        false => found.word(var),
    };
    let mut seen: Vec<u64> = shown.iter().map(|it| bit(it.var, solution)).collect();
    for (at, &ShownSlot { var, .. }) in shown.iter().enumerate() {
        let mut refuted = 0;
        loop {
            let settled = seen[at] | refuted;
            let (news, bits) = match var.is_wide() {
                false if settled != var.all() => (var.among(!settled), var.all() & !settled),
                true if settled & 1 == 0 => (var.at_most(solution.low(var) - 1), 1),
                true if settled & 4 == 0 => (var.at_least(solution.low(var) + 1), 4),
                _ => break,
            };
            match assume(solver, &[news], effort, budget)? {
                SearchStatus::Solution => {
                    for (bits, other) in seen.iter_mut().zip(shown) {
                        *bits |= bit(other.var, solver.domains());
                    }
                }
                SearchStatus::Paused => seen[at] |= bits,
                SearchStatus::Exhausted => {
                    refuted |= bits;
                    rule_out(solver, news, budget)?;
                }
            }
            if seen.iter().map(|bits| bits.count_ones() - 1).sum::<u32>() > most {
                return Ok(None);
            }
        }
    }
    Ok(Some(seen.iter().map(|bits| bits.count_ones() - 1).collect()))
}

fn rule_out(solver: &mut Solver, fact: Fact, budget: &Budget) -> Result<(), Halt> {
    solver.tighten(!fact);
    assume(solver, &[], ProofEffort::Propagation, budget).map(drop)
}
