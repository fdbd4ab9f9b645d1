//! The space of a puzzle of moves, run by the evaluator itself. It works for every puzzle.

use super::internal;
use crate::diagnostic::{Code, Fault};
use crate::engine::plan::{Abort, Edge, Space, Successors};
use crate::eval::{Eval, MoveCall, MoveOutcome, Stop, Valued};
use crate::file::{In, SolveKey};
use crate::lang::Expr;

use crate::model::Fact;
use crate::model::state::Packing;
use crate::value::number::{lcm, too_large};
use crate::value::{Exact, Ratio, Value, Wanted};

pub fn packing(eval: &Eval) -> Valued<Packing> {
    let slots = &eval.variables.slots;
    if let Some(slot) = slots.iter().position(|slot| slot.domain.len > u64::MAX.into()) {
        let fault = Fault::new(
            Code::SizeLimit,
            eval.slot_span(slot),
            "a state variable is past the limit of 2 ** 64 - 1 values",
        );
        return Err(fault.help("give it a smaller range").into());
    }
    Ok(Packing::new(slots.iter().map(|slot| (slot.domain.len as u64, slot.start as u64))))
}

/// A move that its `for` and its `when` allow. The state after it may still break a rule.
pub struct PossibleMove {
    pub step: MoveCall,
    /// Its label, as `Interpreter::step_at` takes it.
    pub offer: u32,
    pub state: Vec<u64>,
    pub cost: Ratio,
}

impl PossibleMove {
    fn new(step: MoveCall, offer: u32, before: &[u64], outcome: &MoveOutcome, packing: &Packing) -> Self {
        let mut state = before.to_vec();
        for &(slot, position) in &outcome.effects {
            packing.fields[slot].set(&mut state, position as u64);
        }
        PossibleMove { step, offer, state, cost: outcome.cost }
    }
}

pub struct Interpreter<'e, 'p> {
    pub eval: &'e mut Eval<'p>,
    pub packing: &'e Packing,
    /// The state that the evaluator has now; empty if it has none.
    loaded: Vec<u64>,
    until: Option<In<'p, Expr>>,
    pub estimate: Option<In<'p, Expr>>,
    /// Costs are multiplied by this. `None` when they do not matter to the search.
    pub scale: Option<i128>,
    /// Set with `Abort::Space`, unless it is the scale that had to grow.
    pub stop: Option<Stop>,
    /// Whether repeated parameters must be made one move, which matters only for listing and counting.
    pub drops_repeats: bool,
    outcome: MoveOutcome,
}

impl<'e, 'p> Interpreter<'e, 'p> {
    pub fn new(eval: &'e mut Eval<'p>, packing: &'e Packing) -> Self {
        let until = eval.program.setting(SolveKey::Until);
        Interpreter {
            eval,
            packing,
            loaded: Vec::new(),
            until,
            estimate: None,
            scale: None,
            stop: None,
            drops_repeats: true,
            outcome: MoveOutcome::default(),
        }
    }

    /// To be called when something else has set the evaluator's slots.
    pub fn forget_state(&mut self) {
        self.loaded.clear();
    }

    #[inline]
    pub fn load(&mut self, state: &[u64]) {
        self.eval.renew_steps();
        for (slot, field) in self.packing.fields.iter().enumerate() {
            if self.loaded.is_empty() || field.get(&self.loaded) != field.get(state) {
                self.eval.set_position(slot, field.get(state).into());
            }
        }
        self.loaded.clear();
        for &word in state {
            self.loaded.push(word);
        }
    }

    /// The evaluator, for work that may leave it in any state.
    pub fn lend(&mut self) -> &mut Eval<'p> {
        self.loaded.clear();
        self.eval
    }

    /// The step that a label stands for in a state. Labels number the sets of parameters that are offered.
    pub fn step_at(&mut self, state: &[u64], label: u32) -> Valued<MoveCall> {
        self.load(state);
        let (mut left, mut step) = (label, None);
        for action in 0..self.eval.program.moves.len() {
            let count = self.eval.program.moves[action].item.loops.len();
            let mut visit = |eval: &mut Eval<'p>, _| {
                step =
                    (left == 0).then(|| MoveCall { action, parameters: eval.loop_elements(count).to_vec() });
                left = left.wrapping_sub(1);
                Ok(step.is_none())
            };
            if !self.eval.each_parameters(action, &mut visit)? {
                break;
            }
        }
        step.ok_or_else(|| internal("a move of the plan is not on offer"))
    }

    /// In the order in which they are written, and each once.
    pub fn possible_moves(&mut self, state: &[u64]) -> Valued<Vec<PossibleMove>> {
        self.load(state);
        let Interpreter { eval, packing, outcome, .. } = self;
        let mut found = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        let mut offer = 0;
        for action in 0..eval.program.moves.len() {
            let count = eval.program.moves[action].item.loops.len();
            eval.each_parameters(action, &mut |eval, _| {
                if eval.try_move(action, outcome)? == Fact::TRUE {
                    let step = MoveCall { action, parameters: eval.loop_elements(count).to_vec() };
                    if seen.insert(step.clone()) {
                        found.push(PossibleMove::new(step, offer, state, outcome, packing));
                    }
                }
                offer += 1;
                Ok(true)
            })?;
        }
        Ok(found)
    }

    pub fn possible_move_at(&mut self, state: &[u64], offer: u32) -> Valued<Option<PossibleMove>> {
        let step = self.step_at(state, offer)?;
        let Interpreter { eval, packing, outcome, .. } = self;
        let possible = eval.with_parameters(&step, |eval, _| eval.try_move(step.action, outcome))?;
        Ok((possible == Some(Fact::TRUE)).then(|| PossibleMove::new(step, offer, state, outcome, packing)))
    }

    /// The line that a move from this state has in a plan.
    pub fn say_at(&mut self, state: &[u64], step: &MoveCall) -> Valued {
        self.load(state);
        Ok(self.eval.with_parameters(step, |eval, _| eval.say(step))?.unwrap_or_default())
    }

    pub fn steps(&mut self, start: &[u64], labels: &[u32]) -> Valued<Vec<MoveCall>> {
        let (mut state, mut outcome) = (start.to_vec(), MoveOutcome::default());
        let step = |&label: &u32| {
            let step = self.step_at(&state, label)?;
            self.eval.with_parameters(&step, |eval, _| eval.try_move(step.action, &mut outcome))?;
            for &(slot, position) in &outcome.effects {
                self.packing.fields[slot].set(&mut state, position as u64);
            }
            Ok(step)
        };
        labels.iter().map(step).collect()
    }

    #[inline]
    fn successors(&mut self, state: &[u64], out: &mut Successors) -> Valued<()> {
        self.load(state);
        let Interpreter { eval, packing, scale, drops_repeats, outcome, .. } = self;
        let (first, mut label) = (out.edges.len(), 0u32);
        for action in 0..eval.program.moves.len() {
            let (count, mut seen) = (
                eval.program.moves[action].item.loops.len(),
                rustc_hash::FxHashSet::<Exact<Vec<Value>>>::default(),
            );
            eval.each_parameters(action, &mut |eval, _| {
                label += 1;
                if eval.try_move(action, outcome)? == Fact::TRUE
                    && (!*drops_repeats || seen.insert(Exact(eval.loop_elements(count).to_vec())))
                {
                    let start = out.words.len();
                    for &word in state {
                        out.words.push(word);
                    }
                    for &(slot, position) in &outcome.effects {
                        packing.fields[slot].set(&mut out.words[start..], position as u64);
                    }
                    out.edges.push(Edge {
                        label: label - 1,
                        cost: scaled_cost(outcome.cost, scale)?,
                        estimate: 0,
                    });
                }
                Ok(true)
            })?;
        }
        if self.eval.program.rules.is_empty() && self.estimate.is_none() {
            Ok(())
        } else {
            self.judge_successors(first, out)
        }
    }

    fn judge_successors(&mut self, first: usize, out: &mut Successors) -> Valued<()> {
        let (width, mut kept) = (self.packing.width, first);
        for at in first..out.edges.len() {
            self.load(out.state(at, width));
            if self.eval.broken_rule()?.is_none() {
                out.edges[kept] = Edge { estimate: self.scaled_estimate()?, ..out.edges[at] };
                out.words.copy_within(at * width..(at + 1) * width, kept * width);
                kept += 1;
            }
        }
        out.truncate(kept, width);
        Ok(())
    }

    fn scaled_estimate(&mut self) -> Valued<i64> {
        let Some(entry) = self.estimate else { return Ok(0) };
        let scaled = estimate_now(self.eval, entry)?
            .times(Ratio::whole(self.scale.unwrap_or(1)))
            .map_err(|fault| fault.at(entry.item.span))?;
        Ok(scaled.floor().clamp(0, i64::MAX.into()) as i64)
    }

    #[inline]
    pub fn has_reached_goal(&mut self) -> Valued<bool> {
        self.until.map_or(Err(Stop::Poisoned), |until| goal_holds(self.eval, until))
    }

    #[inline]
    fn aborting<T>(&mut self, result: Valued<T>) -> Result<T, Abort> {
        result.map_err(|stop| match stop {
            Stop::Halt(halt) => Abort::Halt(halt),
            Stop::Undefined => Abort::Space,
            stop => {
                self.stop = Some(stop);
                Abort::Space
            }
        })
    }
}

#[inline]
pub fn goal_holds<'p>(eval: &mut Eval<'p>, until: In<'p, Expr>) -> Valued<bool> {
    eval.within(until.document, &[], |eval| eval.condition(until.item)).map(|fact| fact == Fact::TRUE)
}

pub fn estimate_now<'p>(eval: &mut Eval<'p>, entry: In<'p, Expr>) -> Valued<Ratio> {
    let value = eval.known_entry(entry)?;
    Ok(value.as_ratio().ok_or_else(|| value.is_not(Wanted::AnyNumber).at(entry.item.span))?)
}

/// A cost with a new denominator makes the scale grow, and is then undefined: the search must start again.
#[inline]
fn scaled_cost(cost: Ratio, scale: &mut Option<i128>) -> Valued<u64> {
    let whole = match *scale {
        None => 1,
        Some(1) if cost.den == 1 => cost.num,
        Some(old) if old % cost.den != 0 => {
            *scale = Some(lcm(old, cost.den)?);
            return Err(Stop::Undefined);
        }
        Some(scale) => cost.times(Ratio::whole(scale))?.num,
    };
    Ok(u64::try_from(whole).map_err(|_| too_costly())?)
}

pub fn too_costly() -> Box<Fault> {
    too_large().help("the cost of a plan, times the common denominator of all costs, must stay below 2 ** 64")
}

impl Space for Interpreter<'_, '_> {
    fn packing(&self) -> &Packing {
        self.packing
    }

    fn expand(&mut self, state: &[u64], _: i64, out: &mut Successors) -> Result<(), Abort> {
        let scale = self.scale;
        let result = self.successors(state, out);
        if scale == self.scale { self.aborting(result) } else { Err(Abort::Space) }
    }

    fn is_goal(&mut self, state: &[u64]) -> Result<bool, Abort> {
        self.load(state);
        let result = self.has_reached_goal();
        self.aborting(result)
    }

    fn estimate(&mut self, state: &[u64]) -> Result<i64, Abort> {
        self.load(state);
        let result = self.scaled_estimate();
        self.aborting(result)
    }
}
