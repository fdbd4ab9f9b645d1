//! Finds the rest of a plan that has been begun.

use super::verify::Path;
use crate::compile::ground::ground;
use crate::engine::plan::{Abort, Planner, Question, Space, Successors};
use crate::eval::{Eval, MoveCall, Valued};
use crate::file::SolveKey;
use crate::limits::{Budget, Halt};
use crate::model::state::Packing;
use crate::solve::follow::read_call;
use crate::solve::interpret::{Interpreter, packing};
use crate::solve::plans::{Quest, limit};
use crate::solve::replay::{Played, Replay};
use crate::value::Ratio;

/// The moves from the end of `path` to the goal, within the limits and through no state of `path`.
pub fn finish_plan<'p>(
    eval: &mut Eval<'p>,
    grace: &'p Budget,
    path: &Path,
    cheapest: bool,
    threads: usize,
) -> Valued<Option<Vec<MoveCall>>> {
    let packing = packing(eval)?;
    let mut space = Interpreter::new(eval, &packing);
    space.load(&path.state);
    if space.has_reached_goal()? {
        return Ok(Some(Vec::new()));
    }
    let max_moves = limit(eval, SolveKey::MaxMoves)?.map(|most| most.floor() - path.steps.len() as i128);
    let max_cost = limit(eval, SolveKey::MaxCost)?.map(|most| most.plus(path.cost.negated())).transpose()?;
    if max_moves.is_some_and(|most| most < 0) || max_cost.is_some_and(|most| most.num < 0) {
        return Ok(None);
    }
    if let Some((steps, cost)) = followed(eval, &packing, path)?
        && max_moves.is_none_or(|most| steps.len() as i128 <= most)
        && max_cost.is_none_or(|most| cost <= most)
    {
        return Ok(Some(steps));
    }
    let question = Question {
        start: path.state.clone(),
        minimize: cheapest,
        max_moves: max_moves.map(|most| most.min(u64::MAX.into()) as u64),
        has_estimate: eval.program.setting(SolveKey::Estimate).is_some(),
        threads,
        ..Question::default()
    };
    eval.set_start();
    let grounded = ground(eval, &packing, question.has_estimate)?;
    let mut quest = Quest::new(question.clone(), max_cost, grace);
    quest.run(eval, &packing, grounded)?;
    let Some(steps) = quest.steps else { return Ok(None) };
    // The fast search knows nothing of the states behind it, and mostly has no reason to return to them.
    if eval.program.setting(SolveKey::Follow).is_some() || !returns(eval, &packing, path, &steps)? {
        return Ok(Some(steps));
    }
    search_onward(eval, &packing, path, question, max_cost)
}

/// The rest of the plan in `follow` and its cost, if `path` is the start of that plan and the rest reaches the goal.
fn followed(eval: &mut Eval, packing: &Packing, path: &Path) -> Valued<Option<(Vec<MoveCall>, Ratio)>> {
    let Some(follow) = eval.program.setting(SolveKey::Follow) else { return Ok(None) };
    let Some(calls) = eval.known_entry(follow)?.as_list() else { return Ok(None) };
    calls.size().map_err(|fault| fault.at(follow.item.span))?;
    let mut replay = Replay::new(eval);
    let mut rest = Vec::new();
    replay.records = false;
    for (at, call) in calls.iter().enumerate() {
        eval.spend(16)?;
        let Some(step) = read_call(eval, &call) else { return Ok(None) };
        let strays = |made: &MoveCall| (made.action, &made.parameters) != (step.action, &step.parameters);
        if path.steps.get(at).is_some_and(strays) || !matches!(replay.play(eval, &step)?, Played::Made) {
            return Ok(None);
        }
        rest.extend((at >= path.steps.len()).then_some(step));
    }
    let is_whole = !rest.is_empty() && Interpreter::new(eval, packing).has_reached_goal()?;
    Ok(is_whole.then_some((rest, replay.cost.plus(path.cost.negated())?)))
}

fn returns(eval: &mut Eval, packing: &Packing, path: &Path, steps: &[MoveCall]) -> Valued<bool> {
    let mut replay = Replay::new(eval);
    let mut state = path.state.clone();
    Interpreter::new(eval, packing).load(&state);
    for step in steps {
        replay.play(eval, step)?;
        for &(slot, at) in &replay.outcome.effects {
            packing.fields[slot].set(&mut state, at as u64);
        }
        if path.states.contains(&state) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The space of a puzzle, less the states of a path.
struct Onward<'a, 'e, 'p> {
    space: Interpreter<'e, 'p>,
    path: &'a Path,
}

impl Space for Onward<'_, '_, '_> {
    fn packing(&self) -> &Packing {
        self.space.packing
    }

    fn expand(&mut self, state: &[u64], estimate: i64, out: &mut Successors) -> Result<(), Abort> {
        let mut all = Successors::default();
        self.space.expand(state, estimate, &mut all)?;
        for (&edge, next) in all.edges.iter().zip(all.words.chunks(state.len())) {
            if !self.path.states.contains(next) {
                out.edges.push(edge);
                out.words.extend(next);
            }
        }
        Ok(())
    }

    fn is_goal(&mut self, state: &[u64]) -> Result<bool, Abort> {
        self.space.is_goal(state)
    }

    fn estimate(&mut self, state: &[u64]) -> Result<i64, Abort> {
        self.space.estimate(state)
    }
}

fn search_onward(
    eval: &mut Eval,
    packing: &Packing,
    path: &Path,
    question: Question,
    max_cost: Option<Ratio>,
) -> Valued<Option<Vec<MoveCall>>> {
    let budget = eval.budget;
    let estimate = eval.program.setting(SolveKey::Estimate);
    let mut space = Interpreter::new(eval, packing);
    space.estimate = estimate;
    space.scale = Some(1);
    loop {
        let scaled = max_cost.map(|most| most.times(Ratio::whole(space.scale.unwrap_or(1)))).transpose()?;
        let max_cost = scaled.map(|most| most.floor().min(u64::MAX.into()) as u64);
        let mut planner =
            Planner::new(Onward { space, path }, Question { max_cost, ..question.clone() }, budget);
        let result = planner.find();
        space = planner.space.space;
        match result {
            Ok(()) => return planner.survey.plan.map(|labels| space.steps(&path.state, &labels)).transpose(),
            Err(Abort::Halt(halt)) => return Err(halt.into()),
            Err(Abort::Full) => return Err(budget.halt(Halt::Memory).into()),
            // Without a reason, the scale of the costs has grown and the search starts again.
            Err(Abort::Space) => space.stop.take().map_or(Ok(()), Err)?,
        }
    }
}
