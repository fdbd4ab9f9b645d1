//! The space of a ground puzzle. A move is masks as far as it can be, and code for the rest. The estimate is
//! updated by difference where it is a sum of tables.

use super::packed::{Packed, with_packed};
use super::program::{Compiler, MoveProgram, Registers, Routine, Source};
use super::rank::Rank;
use super::selector::Selector;
use super::stepping::{GOAL, Stepping};
use super::{Abort, Edge, Space, Successors};
use crate::model::bits_of;
use crate::model::state::{
    BitsList, Entries, Field, GroundMove, GroundPuzzle, Number, Packing, Reads, Test, Write,
};
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// States of up to this many words have their masks written out in full.
const NARROW: usize = 3;

/// Past this many instructions, moves share the code for all rules, and get none for their own part of them.
const MOST_CODE: usize = 200_000;

/// A field with more values gets no list of weights.
const MOST_WEIGHTS: u64 = 4_096;

/// What a move asks of one word, and what it does to it.
#[derive(Clone, Copy, Default)]
struct Masks {
    tested: u64,
    wanted: u64,
    cleared: u64,
    set: u64,
}

/// The part of an estimate that one field decides.
struct Share {
    slot: usize,
    field: Field,
    weights: Weights,
}

enum Weights {
    Listed(Vec<i64>),
    /// A pattern database.
    Stored(Arc<Entries>),
}

impl Share {
    #[inline(always)]
    fn weight(&self, value: u64) -> i64 {
        match &self.weights {
            Weights::Listed(weights) => weights[value as usize],
            Weights::Stored(entries) => entries.get(value as usize).into(),
        }
    }

    #[inline(always)]
    fn change(&self, state: &[u64], next: &[u64]) -> i64 {
        self.weight(self.field.get(next)) - self.weight(self.field.get(state))
    }
}

/// What is left to do of a move after its masks.
#[derive(Clone, Copy)]
struct Rest {
    cost: u64,
    label: u32,
    /// Its conditions, its computed effects and the factor of its cost.
    code: Option<Routine>,
    /// The rules that it might break.
    rules: Option<Routine>,
    /// What it adds to the estimate, apart from the shares below.
    change: i64,
    /// The shares of the estimate that must be looked up, as a range in `GroundSpace::looked_up`.
    first_share: u32,
    share_count: u32,
}

pub struct GroundSpace {
    /// Its moves are in the selector's order.
    puzzle: GroundPuzzle,
    selector: Selector,
    /// For each move and each word of a narrow state.
    masks: Vec<Masks>,
    /// For each move.
    rests: Vec<Rest>,
    program: MoveProgram,
    /// Runs once for each state, before the code of its moves.
    prelude: Option<Routine>,
    /// The conditions of the goal.
    goal: Option<Routine>,
    /// The estimate, unless it is the sum of `shares` and a constant.
    estimate: Option<Routine>,
    shares: Vec<Share>,
    looked_up: Vec<u32>,
    /// Whether the moves need no code at all.
    is_plain: bool,
    /// If this is set, it stands in for the masks and the code of the moves, and for the goal.
    stepping: Option<Stepping>,
    rank: OnceLock<Option<Rank>>,
}

fn masks_of(each: &GroundMove, width: usize) -> impl Iterator<Item = Masks> {
    let mut masks = [Masks::default(); NARROW];
    for bits in &each.test.bits {
        masks[bits.word].tested = bits.mask;
        masks[bits.word].wanted = bits.value;
    }
    for bits in &each.effects {
        masks[bits.word].cleared = bits.mask;
        masks[bits.word].set = bits.value;
    }
    masks.into_iter().take(width)
}

/// The shares of an estimate in the order of their slots, if it is a sum of them.
fn shares_of(estimate: &Number, packing: &Packing) -> Option<Vec<Share>> {
    let Number::Sum(total) = estimate else { return None };
    let mut shares = Vec::new();
    for count in &total.counts {
        for slot in packing.slots_read(count) {
            shares.push(Share {
                slot,
                field: packing.fields[slot],
                weights: Weights::Listed(vec![0, count.scale]),
            });
        }
    }
    for addend in &total.addends {
        let [slot] = packing.slots_read(&addend.number)[..] else { return None };
        let field = packing.fields[slot];
        let weights = match &addend.number {
            Number::Lookup(at, entries)
                if **at == Number::Field(field) && addend.weights.is_empty() && addend.scale == 1 =>
            {
                Weights::Stored(entries.clone())
            }
            number if field.size <= MOST_WEIGHTS => {
                let mut weights = Vec::new();
                packing.each_choice(&[field], |state| weights.push(addend.weight(number.value(state))));
                Weights::Listed(weights)
            }
            _ => return None,
        };
        shares.push(Share { slot, field, weights });
    }
    shares.sort_by_key(|share| share.slot);
    Some(shares)
}

/// The bits of the state that a move may change.
fn changed_bits(each: &GroundMove, packing: &Packing) -> BitsList {
    let mut changed = each.effects.clone();
    for computed in &each.computed {
        packing.fields[computed.slot].is(0).join(&mut changed);
    }
    changed
}

/// Compiles, for each move, the rules that read what it changes. The others held before it, so they still do.
fn rule_routines(puzzle: &GroundPuzzle, compiler: &mut Compiler) -> Vec<Option<Routine>> {
    let GroundPuzzle { packing, moves, rules, .. } = puzzle;
    if rules.is_trivial() {
        return vec![None; moves.len()];
    }
    let all = compiler.routine(&Source { test: rules.clone(), ..Source::default() });
    let reads: Vec<BitsList> = rules.conditions.iter().map(|condition| condition.check.reads()).collect();
    let mut by_change = FxHashMap::default();
    let mut looks = 0;
    let routine = |each: &GroundMove| {
        let changed = changed_bits(each, packing);
        let key: Vec<(usize, u64)> = changed.iter().map(|bits| (bits.word, bits.mask)).collect();
        *by_change.entry(key).or_insert_with(|| {
            looks += reads.len();
            if compiler.size() > MOST_CODE || looks > 100 * MOST_CODE {
                return Some(all);
            }
            let mut test = Test { bits: rules.bits.clone(), conditions: Vec::new() };
            for (condition, read) in rules.conditions.iter().zip(&reads) {
                if read.iter().any(|a| changed.iter().any(|b| a.word == b.word && a.mask & b.mask != 0)) {
                    test.conditions.push(condition.clone());
                }
            }
            (!test.is_trivial()).then(|| compiler.routine(&Source { test, ..Source::default() }))
        })
    };
    moves.iter().map(routine).collect()
}

fn conditions_of(test: &Test) -> Test {
    Test { bits: BitsList::new(), conditions: test.conditions.clone() }
}

impl GroundSpace {
    /// The states that it is asked about must keep the rules.
    pub fn new(mut puzzle: GroundPuzzle) -> Self {
        let selector = Selector::new(&mut puzzle.moves, &puzzle.packing.fields);
        let GroundPuzzle { packing, moves, goal, .. } = &puzzle;
        let shares = puzzle.estimate.as_ref().and_then(|estimate| shares_of(estimate, packing));

        let mut compiler = Compiler::new(packing);
        let rules = rule_routines(&puzzle, &mut compiler);
        let goal = (!goal.conditions.is_empty())
            .then(|| compiler.routine(&Source { test: conditions_of(goal), ..Source::default() }));
        let estimate = (puzzle.estimate.is_some() && shares.is_none())
            .then(|| compiler.routine(&Source { result: puzzle.estimate.clone(), ..Source::default() }));
        let source = |each: &GroundMove| {
            (!each.test.conditions.is_empty() || !each.is_constant()).then(|| Source {
                test: conditions_of(&each.test),
                computed: each.computed.clone(),
                result: each.cost_factor.clone(),
            })
        };
        let sources: Vec<Option<Source>> = moves.iter().map(source).collect();
        let prelude = compiler.share(&sources.iter().flatten().collect::<Vec<_>>());

        let shares = shares.unwrap_or_default();
        let mut looked_up = Vec::new();
        let mut rests = Vec::new();
        for ((each, source), rules) in moves.iter().zip(&sources).zip(rules) {
            let first_share = looked_up.len() as u32;
            let change =
                if shares.is_empty() { 0 } else { known_change(each, packing, &shares, &mut looked_up) };
            rests.push(Rest {
                cost: each.cost,
                label: each.label,
                code: source.as_ref().map(|source| compiler.routine(source)),
                rules,
                change,
                first_share,
                share_count: looked_up.len() as u32 - first_share,
            });
        }
        let narrow_moves = moves.iter().filter(|_| packing.width <= NARROW);
        GroundSpace {
            masks: narrow_moves.flat_map(|each| masks_of(each, packing.width)).collect(),
            is_plain: estimate.is_none() && rests.iter().all(|rest| rest.code.or(rest.rules).is_none()),
            program: compiler.finish(),
            stepping: Stepping::new(&puzzle),
            puzzle,
            selector,
            rests,
            prelude,
            goal,
            estimate,
            shares,
            looked_up,
            rank: OnceLock::new(),
        }
    }

    pub(super) fn puzzle(&self) -> &GroundPuzzle {
        &self.puzzle
    }

    /// The least that any move can cost.
    pub(super) fn least_step(&self) -> u64 {
        let least = |each: &GroundMove| if each.cost_factor.is_some() { 0 } else { each.cost };
        self.puzzle.moves.iter().map(least).min().unwrap_or(1)
    }

    /// Whether a move may cost nothing.
    pub fn has_free_moves(&self) -> bool {
        self.least_step() == 0
    }

    /// What every move costs, if all cost the same, and not nothing.
    pub fn step_cost(&self) -> Option<u64> {
        let cost = self.least_step();
        (cost > 0 && self.puzzle.moves.iter().all(|each| each.cost == cost)).then_some(cost)
    }

    /// A measure that every move raises, if one can be found.
    pub(super) fn rank(&self) -> Option<&Rank> {
        self.rank.get_or_init(|| Rank::find(&self.puzzle)).as_ref()
    }

    #[inline(always)]
    pub(super) fn goal_holds(&self, state: &[u64]) -> bool {
        if let Some(stepping) = &self.stepping {
            return stepping.options(&self.puzzle, state[0]) & GOAL != 0;
        }
        self.puzzle.goal.bits.iter().all(|bits| bits.holds(state))
            && self.goal.is_none_or(|goal| self.program.evaluate(goal, state).is_some())
    }

    #[inline(always)]
    fn updated_estimate(&self, rest: &Rest, estimate: i64, state: &[u64], next: &[u64]) -> i64 {
        let mut estimate = estimate + rest.change;
        for at in rest.first_share..rest.first_share + rest.share_count {
            estimate += self.shares[self.looked_up[at as usize] as usize].change(state, next);
        }
        estimate
    }

    /// Registers that are ready for the code of the moves from `state`.
    #[inline(always)]
    fn registers_for(&self, state: &[u64]) -> Registers {
        let mut registers = Registers::new();
        if let Some(prelude) = self.prelude {
            self.program.run_apart(prelude, state, &mut registers);
        }
        registers
    }

    /// Does what the masks of a move leave undone, and gives its edge if it is possible after all.
    #[inline(always)]
    fn complete(
        &self,
        rest: &Rest,
        state: &[u64],
        estimate: i64,
        next: &mut [u64],
        registers: &mut Registers,
    ) -> Option<Edge> {
        let factor = match rest.code {
            Some(code) => self.program.run(code, state, next, registers)?,
            None => 1,
        };
        self.edge(rest, factor as u64, state, estimate, next)
    }

    /// The edge of a move that has been made, unless it breaks a rule.
    #[inline(always)]
    fn edge(
        &self,
        rest: &Rest,
        cost_factor: u64,
        state: &[u64],
        estimate: i64,
        next: &[u64],
    ) -> Option<Edge> {
        if let Some(rules) = rest.rules {
            self.program.evaluate(rules, next)?;
        }
        let estimate = match self.estimate {
            Some(routine) => self.program.evaluate(routine, next)?,
            None => self.updated_estimate(rest, estimate, state, next),
        };
        Some(Edge { label: rest.label, cost: rest.cost.saturating_mul(cost_factor), estimate })
    }

    /// Makes the move at position `at` in `puzzle().moves`, if it is possible. `next` must be a copy of `state`.
    /// The estimate of the edge means nothing.
    pub(super) fn try_move(&self, at: usize, state: &[u64], next: &mut [u64]) -> Option<Edge> {
        let each = &self.puzzle.moves[at];
        if !each.test.bits.iter().all(|bits| bits.holds(state)) {
            return None;
        }
        for effect in &each.effects {
            effect.apply(next);
        }
        self.complete(&self.rests[at], state, 0, next, &mut self.registers_for(state))
    }

    /// The state after the masks of a move, if they allow it.
    #[inline(always)]
    fn masked<const WIDTH: usize>(&self, at: usize, state: &[u64; WIDTH]) -> Option<[u64; WIDTH]> {
        let masks = &self.masks[at * WIDTH..][..WIDTH];
        let wrong =
            (0..WIDTH).fold(0, |wrong, word| wrong | state[word] & masks[word].tested ^ masks[word].wanted);
        (wrong == 0).then(|| std::array::from_fn(|word| state[word] & !masks[word].cleared | masks[word].set))
    }

    #[inline]
    pub(super) fn each_narrow_successor<const WIDTH: usize>(
        &self,
        state: &[u64; WIDTH],
        estimate: i64,
        mut visit: impl FnMut([u64; WIDTH], Edge),
    ) {
        if self.is_plain {
            return self.selector.each_candidate(state, &mut |at| {
                if let Some(next) = self.masked(at, state) {
                    let rest = &self.rests[at];
                    let estimate = self.updated_estimate(rest, estimate, state, &next);
                    visit(next, Edge { label: rest.label, cost: rest.cost, estimate });
                }
            });
        }
        let Some(stepping) = self.stepping.as_ref().filter(|_| WIDTH == 1) else {
            return self.each_coded_successor(state, estimate, &mut visit);
        };
        for at in bits_of((stepping.options(&self.puzzle, state[0]) & !GOAL).into()).map(|at| at as usize) {
            let next = [state[0].wrapping_add_signed(stepping.shifts[at]); WIDTH];
            if let Some(edge) = self.edge(&self.rests[at], 1, state, estimate, &next) {
                visit(next, edge);
            }
        }
    }

    /// The code of the moves takes far longer than a call of `visit`, so this is compiled only once for a width.
    #[inline(never)]
    fn each_coded_successor<const WIDTH: usize>(
        &self,
        state: &[u64; WIDTH],
        estimate: i64,
        visit: &mut dyn FnMut([u64; WIDTH], Edge),
    ) {
        let mut registers = self.registers_for(state);
        self.selector.each_candidate(state, &mut |at| {
            if let Some(mut next) = self.masked(at, state)
                && let Some(edge) = self.complete(&self.rests[at], state, estimate, &mut next, &mut registers)
            {
                visit(next, edge);
            }
        });
    }

    #[inline]
    fn expand_as<P: Packed>(&self, state: &[u64], estimate: i64, out: &mut Successors) -> Result<(), Abort> {
        if state.len() <= NARROW {
            let add = |next: P, edge| {
                out.words.extend(next.as_ref().iter().copied());
                out.edges.push(edge);
            };
            return P::of(state).each_successor(&mut &*self, estimate, &mut Successors::default(), add);
        }
        let mut registers = self.registers_for(state);
        self.selector.each_candidate(state, &mut |at| {
            let each = &self.puzzle.moves[at];
            if each.test.bits.iter().all(|bits| bits.holds(state)) {
                let start = out.words.len();
                out.words.extend_from_slice(state);
                let next = &mut out.words[start..];
                for effect in &each.effects {
                    effect.apply(next);
                }
                match self.complete(&self.rests[at], state, estimate, next, &mut registers) {
                    Some(edge) => out.edges.push(edge),
                    None => out.words.truncate(start),
                }
            }
        });
        Ok(())
    }
}

/// What a move adds to the shares whose old and new values it knows. Lists the others that it changes.
fn known_change(each: &GroundMove, packing: &Packing, shares: &[Share], looked_up: &mut Vec<u32>) -> i64 {
    let mut change = 0;
    for slot in packing.slots_read(&changed_bits(each, packing)) {
        let first = shares.partition_point(|share| share.slot < slot);
        for (share, at) in shares[first..].iter().take_while(|share| share.slot == slot).zip(first..) {
            match (each.test.demands(share.field), each.writes.iter().find(|write| write.slot == slot)) {
                (Some(old), Some(&Write { value, .. })) => change += share.weight(value) - share.weight(old),
                _ => looked_up.push(at as u32),
            }
        }
    }
    change
}

impl Space for &GroundSpace {
    fn packing(&self) -> &Packing {
        &self.puzzle.packing
    }

    #[inline]
    fn expand(&mut self, state: &[u64], estimate: i64, out: &mut Successors) -> Result<(), Abort> {
        with_packed!(self, P => self.expand_as::<P>(state, estimate, out))
    }

    #[inline]
    fn is_goal(&mut self, state: &[u64]) -> Result<bool, Abort> {
        Ok(self.goal_holds(state))
    }

    fn estimate(&mut self, state: &[u64]) -> Result<i64, Abort> {
        Ok(self.puzzle.estimate.as_ref().map_or(0, |estimate| estimate.value(state)))
    }

    fn ground(&self) -> Option<&GroundSpace> {
        Some(self)
    }
}
