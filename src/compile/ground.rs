//! Works moves out ahead of the search, as tests and masks on a packed state.
//!
//! A move is evaluated with the state left open. Where it needs a known value, it is *split*: evaluated again
//! for each value of the slot that it was waiting for. Where it only shuffles slots, or splitting would give too
//! many cases, its effects are left to be *computed* from the state. Whatever goes wrong here, including a
//! fault that may lie in a state that is never reached, only means that the evaluator runs the search.

use super::lookalikes;
use super::steps::{Labels, Template};
use super::tabulate::Tabulator;
use super::translate::{STACK_PER_LEVEL, Translator};
use crate::circuit::MOST_WINDOWED;
use crate::diagnostic::Code;
use crate::eval::{Eval, MoveCall, MoveOutcome, Stop, Valued};
use crate::file::SolveKey;
use crate::limits::Halt;
use crate::model::state::{
    Computed, Field, GroundMove, GroundPuzzle, Number, Packing, Slots, Test, Transfer, Write,
};
use crate::model::{Fact, Var};
use crate::value::number::lcm;
use crate::value::{Items, Ratio, Value};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A ground move whose cost is still a fraction, with its `say` if that needs no more of the state.
pub struct Variant {
    pub ground: GroundMove,
    pub cost: Ratio,
    pub say: Option<Value>,
}

pub struct Grounder<'e, 'p> {
    pub eval: &'e mut Eval<'p>,
    packing: &'e Packing,
    fields: FxHashMap<Var, Field>,
    slots: FxHashMap<Var, usize>,
    tabulator: Tabulator<'e>,
    /// The slots that splitting has given values.
    assumed: Vec<Write>,
    /// How many more evaluations are worth trying.
    pub tries: usize,
    /// Moves get their `say`, and are never computed.
    pub with_say: bool,
}

const GIVE_UP: Stop = Stop::Poisoned;
/// Past this many cases, a move is first tried with computed effects.
const FEW_CASES: u64 = 512;
const MOST_CASES: u64 = 70_000;
/// A condition or a value that reads more slots is likely to pick one of them by another, which splitting spares.
const FEW_READS: usize = 4;
/// Parameters that depend on the state are compared in pairs.
const MOST_OPEN_STEPS: usize = 200;
/// Beyond these, the evaluator starts the search sooner than grounding would end.
const MOST_SLOTS: usize = 20_000;
const MOST_TRIES: usize = 300_000;
const MOST_STEPS: u64 = 20_000_000;
/// The nodes of one test or number.
const MOST_NODES: usize = 100_000;
/// Its depth. Later passes look through a whole subtree at each level.
const MOST_LEVELS: usize = 500;

/// A move that has been evaluated.
struct Made {
    /// The fact that it is possible.
    possible: Fact,
    outcome: MoveOutcome,
    say: Option<Value>,
}

/// What `splitting` does with the result of its work. It gives false to decline one that is not final.
type Then<'t, 'e, 'p, T> = &'t mut dyn FnMut(&mut Grounder<'e, 'p>, T, Offer) -> Valued<bool>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Offer {
    Final,
    /// It has computed effects, and splitting would go on in its place.
    InPlaceOfSplit,
}

impl<'p> AsMut<Eval<'p>> for Grounder<'_, 'p> {
    fn as_mut(&mut self) -> &mut Eval<'p> {
        self.eval
    }
}

impl<'e, 'p> Grounder<'e, 'p> {
    pub fn new(eval: &'e mut Eval<'p>, packing: &'e Packing) -> Valued<Self> {
        if packing.fields.len() > MOST_SLOTS {
            return Err(GIVE_UP);
        }
        eval.open_all();
        let (mut fields, mut slots) = (FxHashMap::default(), FxHashMap::default());
        for (slot, &field) in packing.fields.iter().enumerate() {
            eval.open_value(slot)?;
            match eval.variables.position_sum(slot).map_or(&[][..], |sum| &sum.terms) {
                [] => {}
                [term] => {
                    fields.insert(term.var, field);
                    slots.insert(term.var, slot);
                }
                _ => return Err(GIVE_UP),
            }
        }
        let tabulator = Tabulator::new(packing);
        Ok(Grounder {
            eval,
            packing,
            fields,
            slots,
            tabulator,
            assumed: Vec::new(),
            tries: MOST_TRIES,
            with_say: false,
        })
    }

    fn translator(&self) -> Translator<'_> {
        let levels = MOST_LEVELS.min(self.eval.budget.stack_bytes() / STACK_PER_LEVEL);
        Translator { circuit: &self.eval.circuit, fields: &self.fields, fuel: MOST_NODES, levels }
    }

    pub fn test(&mut self, fact: Fact) -> Valued<Test> {
        let mut test = self.translator().test(fact).ok_or(GIVE_UP)?;
        self.tabulator.test(&mut test);
        Ok(test)
    }

    /// Runs `work`, and if it needs a known value, runs it once for each value of that slot instead.
    /// `most` says whether `then` has any use for results that are not final.
    fn splitting<T>(
        &mut self,
        work: &mut impl FnMut(&mut Eval<'p>) -> Valued<T>,
        most: Offer,
        then: Then<'_, 'e, 'p, T>,
    ) -> Valued<()> {
        self.tries = self.tries.checked_sub(1).ok_or(GIVE_UP)?;
        match work(self.eval) {
            Ok(result) => return then(self, result, Offer::Final).map(drop),
            Err(Stop::Fault(fault)) if fault.code == Code::NeedsKnown => {}
            Err(stop) => return Err(stop),
        }
        let slot = *self.eval.blocked_on().and_then(|var| self.slots.get(&var)).ok_or(GIVE_UP)?;
        let size = self.packing.fields[slot].size;
        let cases = self.cases(self.assumed.iter().map(|assumed| assumed.slot).chain([slot]));
        // An open value from such a list has a case for each item anyway.
        let is_listed = (65..=MOST_WINDOWED as u64 + 1).contains(&size)
            && !matches!(self.eval.variables.slots[slot].domain.items, Items::Range { .. });
        if !is_listed && !self.with_say && !self.eval.computes_effects() {
            if cases > FEW_CASES {
                return Eval::with_computed_effects(self, |grounder| grounder.splitting(work, most, then));
            }
            if most == Offer::InPlaceOfSplit {
                let offered = Eval::with_computed_effects(self, |grounder| {
                    work(grounder.eval).and_then(|result| then(grounder, result, Offer::InPlaceOfSplit))
                });
                if let Ok(true) | Err(Stop::Halt(_)) = offered {
                    return offered.map(drop);
                }
            }
        }
        if cases > MOST_CASES || self.eval.variables.known_value(slot).is_some() {
            return Err(GIVE_UP);
        }
        let result = (0..size).try_for_each(|value| {
            self.eval.set_position(slot, value.into());
            self.assumed.push(Write { slot, value });
            let result = self.splitting(work, most, then);
            self.assumed.pop();
            result
        });
        self.eval.set_slot(slot, None);
        result
    }

    /// The number of ways to give values to some slots.
    fn cases(&self, slots: impl Iterator<Item = usize>) -> u64 {
        slots.fold(1, |cases, slot| cases.saturating_mul(self.packing.fields[slot].size))
    }

    /// Adds the ground forms of one step, of which at most one fits any state.
    pub fn step(&mut self, step: &MoveCall, label: u32, out: &mut Vec<Variant>) -> Valued<()> {
        let with_say = self.with_say;
        let mut work = |eval: &mut Eval<'p>| {
            eval.with_parameters(step, |eval, offered| {
                let mut outcome = MoveOutcome::default();
                let possible = eval.try_move(step.action, &mut outcome)?;
                let say = if with_say && possible != Fact::FALSE { Some(eval.say(step)?) } else { None };
                Ok(Made { possible: eval.circuit.and(offered, possible), outcome, say })
            })
        };
        self.splitting(&mut work, Offer::InPlaceOfSplit, &mut |grounder, made, offer| {
            let Some(made) = made.filter(|made| made.possible != Fact::FALSE) else { return Ok(true) };
            let variant = grounder.variant(made, label)?;
            let is_taken = offer == Offer::Final || grounder.is_better_computed(&variant.ground);
            out.extend(is_taken.then_some(variant));
            Ok(is_taken)
        })
    }

    /// Whether a move with computed effects beats the constant ones that splitting would give. Those are the
    /// fastest to make, but hide that a move only shuffles slots, which other methods need to see.
    fn is_better_computed(&self, each: &GroundMove) -> bool {
        let packing = self.packing;
        let reads: Vec<Slots> =
            each.computed.iter().map(|computed| packing.slots_read(&computed.number)).collect();
        let tested = each.test.conditions.iter().map(|condition| packing.slots_read(&condition.check).len());
        if each.cost_factor.is_some()
            || tested.chain(reads.iter().map(Slots::len)).any(|slots| slots > FEW_READS)
        {
            return false;
        }
        let mut sources = reads.concat();
        sources.sort_unstable();
        let is_shuffle = reads.iter().all(|slots| slots.len() == 1)
            && each.computed.iter().map(|computed| computed.slot).eq(sources.iter().copied());
        sources.dedup();
        is_shuffle || self.cases(sources.into_iter()) > FEW_CASES
    }

    fn variant(&mut self, Made { possible, outcome, say }: Made, label: u32) -> Valued<Variant> {
        let packing = self.packing;
        let number = |sum| self.translator().clamped(sum).ok_or(GIVE_UP);
        let test = self.translator().test(possible).ok_or(GIVE_UP)?;
        let mut ground = GroundMove { test, label, ..GroundMove::default() };
        for &Write { slot, value } in &self.assumed {
            packing.fields[slot].is(value).join(&mut ground.test.bits);
        }
        for &(slot, position) in &outcome.effects {
            ground.write(packing, slot, position as u64);
        }
        for (slot, sum) in &outcome.computed {
            ground.computed.push(Computed { slot: *slot, number: number(sum)? });
        }
        ground.cost_factor = outcome.cost_factor.as_ref().map(number).transpose()?;
        self.tabulator.ground_move(&mut ground);
        settle_computed(&mut ground, packing);
        Ok(Variant { ground, cost: outcome.cost, say })
    }

    pub fn action(&mut self, action: usize, labels: &mut Labels, out: &mut Vec<Variant>) -> Valued<()> {
        self.splitting(&mut |eval| offers(eval, action), Offer::Final, &mut |grounder, offers, _| {
            match offers {
                Offers::Known(steps) => {
                    for step in &steps {
                        grounder.step(step, labels.known(step), out)?;
                    }
                }
                Offers::Open(moves) => {
                    for (parameters, made) in
                        moves.into_iter().filter(|(_, made)| made.possible != Fact::FALSE)
                    {
                        let template = |value| Template::new(value, &mut grounder.translator());
                        let templates =
                            parameters.iter().map(template).collect::<Option<_>>().ok_or(GIVE_UP)?;
                        out.push(grounder.variant(made, labels.open(action, templates))?);
                    }
                }
            }
            Ok(true)
        })
    }

    pub fn rules(&mut self) -> Valued<Test> {
        let mut facts = Vec::new();
        for rule in 0..self.eval.program.rules.len() {
            self.eval.each_pass(rule, &mut |_, fact| {
                facts.push(fact);
                true
            })?;
        }
        let all = self.eval.circuit.all(facts);
        self.test(all)
    }

    fn puzzle(&mut self, uses_estimate: bool) -> Valued<Grounded> {
        let program = self.eval.program;
        let goal = match program.setting(SolveKey::Until) {
            Some(until) => self.eval.within(until.document, &[], |eval| eval.condition(until.item))?,
            None => Fact::FALSE,
        };
        let (goal, rules) = (self.test(goal)?, self.rules()?);
        let (mut labels, mut variants) = (Labels::default(), Vec::new());
        (0..program.moves.len()).try_for_each(|action| self.action(action, &mut labels, &mut variants))?;
        let estimate = match program.setting(SolveKey::Estimate).filter(|_| uses_estimate) {
            Some(estimate) => match self
                .eval
                .within(estimate.document, &[], |eval| eval.attempt(|eval| eval.eval(estimate.item)))?
            {
                (Some(value), Fact::TRUE) => Some(self.eval.fraction(&value)?),
                _ => return Err(GIVE_UP),
            },
            None => None,
        };
        let estimate_den = estimate.as_ref().map_or(Some(1), |(_, den)| den.known()).ok_or(GIVE_UP)?;
        let scale = variants.iter().try_fold(estimate_den, |scale, variant| lcm(scale, variant.cost.den))?;
        let estimate =
            estimate.map(|(num, _)| self.eval.circuit.scaled(&num, scale / estimate_den)).transpose()?;
        let estimate = estimate.map(|sum| self.translator().total(&sum).ok_or(GIVE_UP)).transpose()?;
        let mut estimate = estimate.map(Number::from);
        if let Some(estimate) = &mut estimate {
            self.tabulator.inside_number(estimate);
        }
        let scaled = |variant: Variant| -> Valued<GroundMove> {
            let cost = u64::try_from(variant.cost.times(Ratio::whole(scale))?.num).map_err(|_| GIVE_UP)?;
            Ok(GroundMove { cost, ..variant.ground })
        };
        let moves = variants.into_iter().map(scaled).collect::<Valued<_>>()?;
        let families = lookalikes::families(self.eval);
        let puzzle = GroundPuzzle { packing: self.packing.clone(), moves, rules, goal, estimate, families };
        Ok(Grounded { puzzle, labels, scale })
    }
}

/// Drops the computed effects that change nothing, and turns those that the test decides into writes.
/// The others stay in the order of their slots.
fn settle_computed(each: &mut GroundMove, packing: &Packing) {
    let mut demanded = Vec::new();
    for computed in std::mem::take(&mut each.computed) {
        let field = packing.fields[computed.slot];
        let is_kept = |transfer: Transfer| {
            transfer.from == transfer.to
                && (0..field.size).all(|old| transfer.table[old as usize] == Some(old as u8))
        };
        if computed.number == Number::Field(field) || computed.as_transfer(packing).is_some_and(is_kept) {
            continue;
        }
        let reads = packing.slots_read(&computed.number);
        if reads.iter().all(|&slot| each.test.demands(packing.fields[slot]).is_some()) {
            demanded.resize(packing.width, 0);
            for bits in &each.test.bits {
                bits.apply(&mut demanded);
            }
            // A value out of range means that the test never holds.
            if let Some(value) =
                u64::try_from(computed.number.value(&demanded)).ok().filter(|&it| it < field.size)
            {
                each.write(packing, computed.slot, value);
                continue;
            }
        }
        each.computed.push(computed);
    }
}

enum Offers {
    Known(IndexSet<MoveCall, FxBuildHasher>),
    /// Parameters that depend on the state, each with its move.
    Open(Vec<(Vec<Value>, Made)>),
}

fn offers(eval: &mut Eval, action: usize) -> Valued<Offers> {
    match offered_steps(eval, action) {
        Err(Stop::Fault(fault)) if fault.code == Code::NeedsKnown && eval.computes_effects() => {}
        steps => return steps.map(Offers::Known),
    }
    let (mut moves, count) = (Vec::<(Vec<Value>, Made)>::new(), eval.program.moves[action].item.loops.len());
    eval.each_parameters(action, &mut |eval, offered| {
        let (parameters, mut outcome) = (eval.loop_elements(count).to_vec(), MoveOutcome::default());
        let mut facts = vec![offered, eval.try_move(action, &mut outcome)?];
        // Repeated parameters are one move.
        for (earlier, made) in &moves {
            let same = eval.equal(&Value::list(earlier.clone()), &Value::list(parameters.clone()))?;
            facts.push(!eval.circuit.and(made.possible, same));
        }
        moves.push((parameters, Made { possible: eval.circuit.all(facts), outcome, say: None }));
        if moves.len() > MOST_OPEN_STEPS { Err(GIVE_UP) } else { Ok(true) }
    })?;
    Ok(Offers::Open(moves))
}

/// Every set of parameters that a move's `for` may offer, once each.
pub fn offered_steps(eval: &mut Eval, action: usize) -> Valued<IndexSet<MoveCall, FxBuildHasher>> {
    let (mut steps, count) = (IndexSet::default(), eval.program.moves[action].item.loops.len());
    eval.each_parameters(action, &mut |eval, _| {
        let parameters = eval.loop_elements(count).to_vec();
        if let Some(open) = parameters.iter().find(|parameter| parameter.is_open()) {
            return Err(eval.needs_known(open, "a parameter"));
        }
        parameters.iter().try_for_each(Value::check_weight)?;
        steps.insert(MoveCall { action, parameters });
        Ok(true)
    })?;
    Ok(steps)
}

pub struct Grounded {
    pub puzzle: GroundPuzzle,
    pub labels: Labels,
    /// Costs and the estimate are multiplied by this, to make them whole.
    pub scale: i128,
}

/// Runs grounding work under a limit on its steps. `None` means that the evaluator has to do the job.
pub fn attempt<'p, T>(
    eval: &mut Eval<'p>,
    work: impl FnOnce(&mut Eval<'p>) -> Valued<T>,
) -> Result<Option<T>, Halt> {
    let result = eval.with_step_limit(MOST_STEPS, |eval| eval.attempt(work));
    match result {
        Ok((result, _)) => Ok(result),
        Err(Stop::Halt(halt)) => Err(halt),
        Err(_) => Ok(None),
    }
}

pub fn ground(eval: &mut Eval, packing: &Packing, uses_estimate: bool) -> Result<Option<Grounded>, Halt> {
    let grounded = attempt(eval, |eval| Grounder::new(eval, packing)?.puzzle(uses_estimate));
    eval.report_lints();
    grounded
}
