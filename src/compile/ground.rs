//! Works moves out ahead of the search, as tests and masks on a packed state.
//!
//! A move is evaluated with the state left open. Where it needs a known value, it is evaluated again
//! for each value of the slot that it was waiting for; where that would be too many, its effects are
//! left to be computed from the state. Whatever goes wrong here, including a fault that may lie in a
//! state that is never reached, only means that the evaluator runs the search.

use super::steps::{Labels, Template};
use super::translate::{STACK_PER_LEVEL, Translator};
use crate::circuit::MOST_WINDOWED;
use crate::diagnostic::Code;
use crate::eval::{Eval, MoveCall, MoveOutcome, Stop, Valued};
use crate::file::SolveKey;
use crate::limits::Halt;
use crate::model::state::{Computed, Field, GroundMove, GroundPuzzle, Number, Packing, Test};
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
    /// The slots that have been given values, and their positions.
    assumed: Vec<(usize, u64)>,
    /// How many more evaluations are worth trying.
    pub tries: usize,
    /// Moves get their `say`, and are never computed.
    pub with_say: bool,
}

const GIVE_UP: Stop = Stop::Poisoned;
/// Past this many cases, a move is first tried with computed effects.
const FEW_CASES: u64 = 512;
const MOST_CASES: u64 = 70_000;
/// Parameters that depend on the state are compared in pairs.
const MOST_OPEN_STEPS: usize = 200;

/// A move that has been evaluated: the fact that it is possible, what it does, and its `say`.
type Made = (Fact, MoveOutcome, Option<Value>);

impl<'p> AsMut<Eval<'p>> for Grounder<'_, 'p> {
    fn as_mut(&mut self) -> &mut Eval<'p> {
        self.eval
    }
}

impl<'e, 'p> Grounder<'e, 'p> {
    pub fn new(eval: &'e mut Eval<'p>, packing: &'e Packing) -> Valued<Self> {
        if packing.fields.len() > 20_000 {
            return Err(GIVE_UP);
        }
        eval.open_all();
        let (mut fields, mut slots) = (FxHashMap::default(), FxHashMap::default());
        for (slot, &field) in packing.fields.iter().enumerate() {
            eval.open_value(slot)?;
            match eval.variables.position_sum(slot).map_or(&[][..], |sum| &sum.terms) {
                [] => {}
                [term] => _ = (fields.insert(term.var, field), slots.insert(term.var, slot)),
                _ => return Err(GIVE_UP),
            }
        }
        Ok(Grounder { eval, packing, fields, slots, assumed: Vec::new(), tries: 300_000, with_say: false })
    }

    fn translator(&self) -> Translator<'_> {
        let levels = self.eval.budget.stack_bytes() / STACK_PER_LEVEL;
        Translator { circuit: &self.eval.circuit, fields: &self.fields, fuel: 100_000, levels }
    }

    /// Runs `work`, and if it needs a known value, runs it once for each value of that slot instead.
    fn splitting<T>(
        &mut self,
        work: &mut impl FnMut(&mut Eval<'p>) -> Valued<T>,
        then: &mut dyn FnMut(&mut Self, T) -> Valued<()>,
    ) -> Valued<()> {
        self.tries = self.tries.checked_sub(1).ok_or(GIVE_UP)?;
        match work(self.eval) {
            Ok(result) => then(self, result),
            Err(Stop::Fault(fault)) if fault.code == Code::NeedsKnown => {
                let slot = *self.eval.blocked_on().and_then(|var| self.slots.get(&var)).ok_or(GIVE_UP)?;
                let size = self.packing.fields[slot].size;
                let cases = self
                    .assumed
                    .iter()
                    .fold(size, |cases, &(slot, _)| cases.saturating_mul(self.packing.fields[slot].size));
                let domain = &self.eval.variables.slots[slot].domain;
                let is_listed = (65..=MOST_WINDOWED as u64 + 1).contains(&size)
                    && !matches!(domain.items, Items::Range { .. });
                if cases > FEW_CASES && !is_listed && !self.with_say && !self.eval.computes_effects() {
                    return Eval::with_computed_effects(self, |grounder| grounder.splitting(work, then));
                }
                if cases > MOST_CASES || self.eval.variables.known_value(slot).is_some() {
                    return Err(GIVE_UP);
                }
                let result = (0..size).try_for_each(|position| {
                    self.eval.set_position(slot, position.into());
                    self.assumed.push((slot, position));
                    let result = self.splitting(work, then);
                    self.assumed.pop();
                    result
                });
                self.eval.set_slot(slot, None);
                result
            }
            Err(stop) => Err(stop),
        }
    }

    /// Adds the ground forms of one step, of which at most one fits any state.
    pub fn step(&mut self, step: &MoveCall, label: u32, out: &mut Vec<Variant>) -> Valued<()> {
        let with_say = self.with_say;
        let mut work = |eval: &mut Eval<'p>| {
            eval.with_parameters(step, |eval, offered| {
                let mut outcome = MoveOutcome::default();
                let possible = eval.try_move(step.action, &mut outcome)?;
                let say = if with_say && possible != Fact::FALSE { Some(eval.say(step)?) } else { None };
                Ok((eval.circuit.and(offered, possible), outcome, say))
            })
        };
        self.splitting(&mut work, &mut |grounder, made| {
            made.map_or(Ok(()), |made| grounder.add(made, label, out))
        })
    }

    fn add(&self, (fact, outcome, say): Made, label: u32, out: &mut Vec<Variant>) -> Valued<()> {
        if fact == Fact::FALSE {
            return Ok(());
        }
        let number = |sum| self.translator().number(sum).ok_or(GIVE_UP);
        let test = self.translator().test(fact).ok_or(GIVE_UP)?;
        let mut ground = GroundMove { test, label, ..GroundMove::default() };
        for &(slot, position) in &self.assumed {
            self.packing.fields[slot].is(position).join(&mut ground.test.bits);
        }
        for &(slot, position) in &outcome.effects {
            ground.write(self.packing, slot, position as u64);
        }
        for (slot, sum) in &outcome.computed {
            ground.computed.push(Computed { slot: *slot, number: number(sum)? });
        }
        ground.cost_factor = outcome.cost_factor.as_ref().map(number).transpose()?;
        out.push(Variant { ground, cost: outcome.cost, say });
        Ok(())
    }

    fn action(&mut self, action: usize, labels: &mut Labels, out: &mut Vec<Variant>) -> Valued<()> {
        self.splitting(&mut |eval| offers(eval, action), &mut |grounder, offers| match offers {
            Offers::Known(steps) => {
                steps.iter().try_for_each(|step| grounder.step(step, labels.known(step), out))
            }
            Offers::Open(moves) => moves.into_iter().try_for_each(|(parameters, made)| {
                let template = |value| Template::new(value, &mut grounder.translator());
                let templates = parameters.iter().map(template).collect::<Option<_>>().ok_or(GIVE_UP)?;
                grounder.add(made, labels.open(action, templates), out)
            }),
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
        self.translator().test(all).ok_or(GIVE_UP)
    }

    fn puzzle(&mut self, uses_estimate: bool) -> Valued<Grounded> {
        let program = self.eval.program;
        let until = program.setting(SolveKey::Until).ok_or(GIVE_UP)?;
        let goal = self.eval.within(until.document, &[], |eval| eval.condition(until.item))?;
        let (goal, rules) = (self.translator().test(goal).ok_or(GIVE_UP)?, self.rules()?);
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
        let estimate = estimate.map(Number::from);
        let scaled = |variant: Variant| -> Valued<GroundMove> {
            let cost = u64::try_from(variant.cost.times(Ratio::whole(scale))?.num).map_err(|_| GIVE_UP)?;
            Ok(GroundMove { cost, ..variant.ground })
        };
        let moves = variants.into_iter().map(scaled).collect::<Valued<_>>()?;
        Ok(Grounded {
            puzzle: GroundPuzzle { packing: self.packing.clone(), moves, rules, goal, estimate },
            labels,
            scale,
        })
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
            facts.push(!eval.circuit.and(made.0, same));
        }
        moves.push((parameters, (eval.circuit.all(facts), outcome, None)));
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
    let result = eval.with_step_limit(20_000_000, |eval| eval.attempt(work));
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
