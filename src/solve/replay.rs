//! Plays moves with the plain evaluator: to check a plan, and to gather what `[show]` may ask about it.

use super::internal;
use super::interpret::{estimate_now, goal_holds};
use crate::diagnostic::{Code, Fault};
use crate::eval::{Eval, MoveCall, MoveOutcome, Pass, PlanValues, Valued};
use crate::file::SolveKey;
use crate::model::Fact;
use crate::value::{Ratio, Value};

pub enum Played {
    Made,
    /// Why the move is not possible.
    Refused(String),
    Broke(Pass),
}

/// A move as an item of `moves`.
pub fn call_value(eval: &Eval, step: &MoveCall) -> Value {
    let name = Value::text(eval.program.moves[step.action].name);
    Value::list([name].into_iter().chain(step.parameters.iter().cloned()).collect())
}

/// A plan in the making. The evaluator holds its latest state.
#[derive(Clone)]
pub struct Replay {
    start: Vec<Value>,
    says: Vec<Value>,
    calls: Vec<Value>,
    changes: Vec<Vec<(usize, Value)>>,
    pub cost: Ratio,
    pub outcome: MoveOutcome,
    /// The text of the last move.
    pub say: Value,
    /// Whether the moves are kept, and not just made.
    pub records: bool,
}

impl Replay {
    pub fn new(eval: &mut Eval) -> Self {
        eval.set_start();
        let start = (0..eval.variables.slots.len())
            .map(|slot| eval.variables.known_value(slot).cloned().unwrap_or_default())
            .collect();
        let (says, calls, changes, outcome, say) = Default::default();
        Replay { start, says, calls, changes, cost: Ratio::ZERO, outcome, say, records: true }
    }

    pub fn play(&mut self, eval: &mut Eval, step: &MoveCall) -> Valued<Played> {
        eval.renew_steps();
        self.outcome = MoveOutcome::default();
        let made =
            eval.with_parameters(step, |eval, _| match eval.try_move(step.action, &mut self.outcome)? {
                Fact::TRUE => eval.say(step).map(Some),
                _ => Ok(None),
            })?;
        let Some(say) = made.flatten() else {
            return Ok(Played::Refused(eval.explain_refusal(&self.outcome.refusal)));
        };
        self.cost = self.cost.plus(self.outcome.cost)?;
        self.say = say;
        for &(slot, position) in &self.outcome.effects {
            eval.set_position(slot, position);
        }
        if self.records {
            eval.spend(16)?;
            self.says.push(self.say.clone());
            self.calls.push(call_value(eval, step));
            self.changes.push(
                self.outcome
                    .effects
                    .iter()
                    .map(|&(slot, position)| (slot, eval.variables.slots[slot].domain.item(position)))
                    .collect(),
            );
        }
        Ok(eval.broken_rule()?.map_or(Played::Made, Played::Broke))
    }

    /// Lets `[show]` see the plan.
    pub fn finish(self, eval: &mut Eval) {
        let Replay { start, says, calls, changes, cost, .. } = self;
        eval.set_plan(PlanValues {
            plan: Value::list(says),
            moves: Value::list(calls),
            cost: cost.into(),
            start,
            changes,
        });
    }
}

/// Holds a plan that the search found to the puzzle as it is written, and gives its cost.
pub fn check_plan(eval: &mut Eval, steps: &[MoveCall], uses_estimate: bool) -> Valued<Ratio> {
    let replay = eval.checking(|eval| replay_plan(eval, steps, uses_estimate))?;
    let cost = replay.cost;
    replay.finish(eval);
    Ok(cost)
}

fn replay_plan(eval: &mut Eval, steps: &[MoveCall], uses_estimate: bool) -> Valued<Replay> {
    let (program, mut replay) = (eval.program, Replay::new(eval));
    let until = program.setting(SolveKey::Until).ok_or_else(|| internal("the goal is missing"))?;
    let estimate = program.setting(SolveKey::Estimate).filter(|_| uses_estimate);
    // The highest total that the estimate ever promised, and when.
    let mut boldest = (Ratio::ZERO, Ratio::ZERO, 0);
    for made in 0..=steps.len() {
        if let Some(estimate) = estimate {
            let promised = estimate_now(eval, estimate)?;
            boldest = boldest.max((replay.cost.plus(promised)?, promised, made));
        }
        let is_right = match steps.get(made) {
            Some(step) => !goal_holds(eval, until)? && matches!(replay.play(eval, step)?, Played::Made),
            None => goal_holds(eval, until)?,
        };
        if !is_right {
            return Err(internal(&format!("the plan that was found fails after {made} moves")));
        }
    }
    let ((total, promised, made), cost) = (boldest, replay.cost);
    if let Some(estimate) = estimate.filter(|_| total > cost) {
        let left = cost.plus(promised)?.plus(total.negated())?;
        let when = if made == 0 {
            "at the start".into()
        } else {
            format!("after {}", crate::diagnostic::plural(made, "move"))
        };
        let fault = Fault::new(
            Code::BadEstimate,
            estimate.item.span,
            format!("the estimate is too high: {when} it is {promised}, but the goal is only {left} away"),
        );
        return Err(fault
            .help("it must never be more than the cost still to pay, or the cheapest plan can be missed")
            .into());
    }
    Ok(replay)
}

/// Makes moves that the search found, which need not lead to the goal, and lets `[show]` see them.
pub fn play_all(eval: &mut Eval, steps: &[MoveCall]) -> Valued<()> {
    let mut replay = Replay::new(eval);
    for (made, step) in steps.iter().enumerate() {
        if !matches!(replay.play(eval, step)?, Played::Made) {
            return Err(internal(&format!("the way that was found fails after {made} moves")));
        }
    }
    replay.finish(eval);
    Ok(())
}
