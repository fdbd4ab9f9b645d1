//! Solves puzzles of moves.

use super::interpret::{Interpreter, packing, too_costly};
use super::replay::check_plan;
use super::{
    Impasse, PlanBound, Request, Solving, Want, distinct::Classes, emit::Emitter, internal, stop_on_errors,
    tree,
};
use crate::compile::ground::{Grounded, ground};
use crate::compile::steps::Labels;
use crate::engine::Method;
use crate::engine::plan::{Abort, GroundSpace, Planner, Question, Space, Successors, Survey, TreeStep};
use crate::engine::{Stats, Strategy, Tree};
use crate::eval::{Eval, MoveCall, Stop, Valued};
use crate::file::SolveKey;
use crate::limits::{Budget, Halt};
use crate::model::state::Packing;
use crate::picture;
use crate::value::{Ratio, Value, Wanted};
use num_bigint::BigUint;

/// `max_moves` or `max_cost`.
pub fn limit(eval: &mut Eval, key: SolveKey) -> Valued<Option<Ratio>> {
    let Some(entry) = eval.program.setting(key) else { return Ok(None) };
    match eval.known_entry(entry)? {
        Value::None => Ok(None),
        value => Ok(Some(
            value
                .as_ratio()
                .ok_or_else(|| value.is_not(Wanted::Number("a number or `none`")).at(entry.item.span))?,
        )),
    }
}

/// A space that can turn its labels back into moves, and lend the evaluator.
trait Playable<'p>: Space {
    fn steps(&mut self, start: &[u64], labels: &[u32]) -> Valued<Vec<MoveCall>>;

    fn eval(&mut self) -> &mut Eval<'p>;

    /// Why it gave `Abort::Space`; `None` if the search only has to start again.
    fn take_stop(&mut self) -> Option<Stop> {
        None
    }
}

impl<'p> Playable<'p> for Interpreter<'_, 'p> {
    fn steps(&mut self, start: &[u64], labels: &[u32]) -> Valued<Vec<MoveCall>> {
        Interpreter::steps(self, start, labels)
    }

    fn eval(&mut self) -> &mut Eval<'p> {
        self.forget_state();
        self.eval
    }

    fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }
}

struct LabelledSpace<'g, 'p> {
    space: &'g GroundSpace,
    labels: &'g Labels,
    eval: &'g mut Eval<'p>,
}

impl Space for LabelledSpace<'_, '_> {
    fn packing(&self) -> &Packing {
        self.space.packing()
    }

    #[inline]
    fn expand(&mut self, state: &[u64], estimate: i64, out: &mut Successors) -> Result<(), Abort> {
        self.space.expand(state, estimate, out)
    }

    #[inline]
    fn is_goal(&mut self, state: &[u64]) -> Result<bool, Abort> {
        self.space.is_goal(state)
    }

    fn estimate(&mut self, state: &[u64]) -> Result<i64, Abort> {
        self.space.estimate(state)
    }

    fn ground(&self) -> Option<&GroundSpace> {
        Some(self.space)
    }
}

impl<'p> Playable<'p> for LabelledSpace<'_, 'p> {
    fn steps(&mut self, start: &[u64], labels: &[u32]) -> Valued<Vec<MoveCall>> {
        let (mut state, mut successors) = (start.to_vec(), Successors::default());
        let step = |&label: &u32| {
            let step = self.labels.step(label, &state);
            if self.labels.read_state() {
                successors.truncate(0, state.len());
                let expanded = self.space.expand(&state, 0, &mut successors).ok();
                let at = expanded.and_then(|()| successors.edges.iter().position(|edge| edge.label == label));
                let at = at.ok_or_else(|| internal("a move of the plan is not on offer"))?;
                state.copy_from_slice(successors.state(at, start.len()));
            }
            Ok(step)
        };
        labels.iter().map(step).collect()
    }

    fn eval(&mut self) -> &mut Eval<'p> {
        self.eval
    }
}

#[derive(PartialEq, Eq)]
enum Ending {
    Answered,
    /// A cost has shown a new denominator, so the search must start again.
    ScaleHasGrown,
}

/// A search for plans, and what it has found.
pub struct Quest<'q, 'p, 's> {
    pub question: Question,
    pub max_cost: Option<Ratio>,
    /// Without one, it only finds out whether there is a plan.
    pub emitter: Option<&'q mut Emitter<'s>>,
    pub grace: &'p Budget,
    /// If so, it looks for a farthest state, and not for the goal.
    pub takes_census: bool,
    pub survey: Survey,
    /// What a cost in `survey` must be divided by; `None` if the search took no account of costs.
    pub scale: Option<i128>,
    /// The plan that was found, if there is no emitter to take it.
    pub steps: Option<Vec<MoveCall>>,
    pub cost: Option<Ratio>,
    pub is_cheapest: bool,
    pub count: Option<BigUint>,
    pub log_estimate: Option<f64>,
    pub stats: Stats,
    pub tree: Option<Tree<TreeStep>>,
}

impl<'q, 'p, 's> Quest<'q, 'p, 's> {
    pub fn new(question: Question, max_cost: Option<Ratio>, grace: &'p Budget) -> Self {
        Quest {
            question,
            max_cost,
            emitter: None,
            grace,
            takes_census: false,
            survey: Survey::default(),
            scale: None,
            steps: None,
            cost: None,
            is_cheapest: false,
            count: None,
            log_estimate: None,
            stats: Stats::default(),
            tree: None,
        }
    }

    /// Uses the ground form if there is one.
    pub fn run(&mut self, eval: &mut Eval<'p>, packing: &Packing, grounded: Option<Grounded>) -> Valued<()> {
        let (program, budget) = (eval.program, eval.budget);
        if let Some(Grounded { puzzle, labels, scale }) = grounded.filter(|_| !self.question.is_plain()) {
            let space = GroundSpace::new(puzzle);
            self.question.step_cost = space.step_cost();
            self.scale = Some(scale);
            self.stats.used(Method::GroundMoves);
            let (_, ending) = self.search(LabelledSpace { space: &space, labels: &labels, eval }, budget);
            return ending.map(drop);
        }
        self.question.step_cost = program.moves.iter().all(|each| each.item.cost.is_none()).then_some(1);
        let mut space = Interpreter::new(eval, packing);
        space.estimate = program.setting(SolveKey::Estimate).filter(|_| self.question.has_estimate);
        space.scale = (self.question.minimize || self.max_cost.is_some()).then_some(1);
        space.drops_repeats = self.tree.is_some()
            || self.emitter.as_ref().is_some_and(|emitter| emitter.request.want != Want::One);
        loop {
            self.scale = space.scale;
            let (used_space, ending) = self.search(space, budget);
            space = used_space;
            if ending? == Ending::Answered {
                return Ok(());
            }
        }
    }

    fn search<S: Playable<'p>>(&mut self, space: S, budget: &'p Budget) -> (S, Valued<Ending>) {
        let scaled = |most: Ratio| {
            let most = most.times(Ratio::whole(self.scale.unwrap_or(1)));
            most.map_or(u64::MAX, |most| most.floor().clamp(0, u64::MAX.into()) as u64)
        };
        let question = Question { max_cost: self.max_cost.map(scaled), ..self.question.clone() };
        let mut planner = Planner::new(space, question, budget);
        planner.tree = self.tree.take();
        planner.stats = std::mem::take(&mut self.stats);
        let ending = match self.answer(&mut planner) {
            Ok(Ok(())) => Ok(Ending::Answered),
            Ok(Err(Abort::Halt(halt))) => Err(halt.into()),
            Ok(Err(Abort::Full)) => Err(budget.halt(Halt::Memory).into()),
            Ok(Err(Abort::Space)) => planner.space.take_stop().map_or(Ok(Ending::ScaleHasGrown), Err),
            Err(stop) => Err(stop),
        };
        self.tree = planner.tree;
        self.stats = planner.stats;
        self.survey = planner.survey;
        (planner.space, ending)
    }

    /// The outer error comes from checking or showing a plan, and the inner one from the search.
    fn answer<S: Playable<'p>>(&mut self, planner: &mut Planner<S>) -> Valued<Result<(), Abort>> {
        let found = if self.takes_census { planner.take_census() } else { planner.find() };
        let Some(labels) = planner.survey.plan.clone() else { return Ok(found) };
        let Some(emitter) = &self.emitter else {
            self.steps = Some(planner.space.steps(&self.question.start, &labels)?);
            return Ok(found);
        };
        let Request { want, limit, .. } = emitter.request;
        // After a new start, the plans that have been shown come again in the same order.
        let mut shown_before = emitter.seen;
        if planner.survey.cost == u64::MAX {
            return Err(too_costly().into());
        }
        self.is_cheapest = found.is_ok();
        self.check(&mut planner.space, &labels)?;
        if want == Want::One || matches!(found, Err(Abort::Halt(_) | Abort::Full)) {
            return self.emit(&mut planner.space).map(|_| found);
        }
        if found.is_err() {
            return Ok(found);
        }
        if want == Want::Count && limit.is_none() {
            let counted = planner.count();
            // The plan that was found may belong to another shard.
            let known = BigUint::from(self.question.shard.is_none());
            self.count = Some(planner.count.clone().max(known));
            if matches!(counted, Err(Abort::Halt(_) | Abort::Full)) {
                planner.space.eval().switch_to_grace(self.grace);
                self.log_estimate = planner.estimate_count();
            }
            return Ok(counted);
        }
        let mut goes_on = Ok(true);
        let listed = planner.list(|space, labels| {
            if shown_before > 0 {
                shown_before -= 1;
                return true;
            }
            goes_on = self.check(space, labels).and_then(|()| self.emit(space));
            matches!(goes_on, Ok(true))
        });
        goes_on.map(|_| listed)
    }

    /// Holds a plan to the puzzle as it is written, and leaves the evaluator at its end.
    fn check(&mut self, space: &mut impl Playable<'p>, labels: &[u32]) -> Valued<()> {
        let eval = space.eval();
        if eval.budget.halted().is_some() {
            eval.switch_to_grace(self.grace);
        }
        let steps = space.steps(&self.question.start, labels)?;
        self.cost = Some(check_plan(space.eval(), &steps, self.question.has_estimate)?);
        Ok(())
    }

    /// Shows the plan that was checked last. Gives whether more are wanted.
    fn emit(&mut self, space: &mut impl Playable<'p>) -> Valued<bool> {
        self.emitter.as_mut().map_or(Ok(false), |emitter| emitter.emit(space.eval(), false))
    }

    /// What a search that was stopped has proved of all plans, unless that goes without saying.
    fn bound(&self) -> Option<PlanBound> {
        let Survey { fewest_moves, least_cost, .. } = self.survey;
        match self.scale.filter(|_| self.question.step_cost.is_none() && least_cost > 0) {
            Some(scale) => {
                let cost = Value::from(Ratio::new(least_cost.into(), scale).ok()?);
                Some(PlanBound::Cost(cost.to_string(), cost.to_json()))
            }
            None => (fewest_moves > 1).then_some(PlanBound::Moves(fewest_moves)),
        }
    }
}

impl Solving<'_, '_, '_> {
    /// Checks what can be checked in the first state. Gives the packing, unless that state breaks a rule.
    pub(super) fn first_state(&mut self) -> Valued<Option<Packing>> {
        let packing = packing(self.eval)?;
        self.eval.set_start();
        let mut broken = None;
        for rule in 0..self.eval.program.rules.len() {
            let result = self.eval.each_pass(rule, &mut |eval, fact| {
                broken = broken.take().or((fact != crate::model::Fact::TRUE).then(|| eval.pass(rule, fact)));
                true
            });
            self.eval.note(result)?;
        }
        let mut space = Interpreter::new(self.eval, &packing);
        let is_goal = if self.options.census { Ok(false) } else { space.has_reached_goal() };
        if space.eval.note(is_goal)? != Some(true) && broken.is_none() {
            let (mut outcome, eval) = (crate::eval::MoveOutcome::default(), space.eval);
            for action in 0..eval.program.moves.len() {
                let result = eval.each_parameters(action, &mut |eval, _| {
                    eval.try_move(action, &mut outcome).map(|_| true)
                });
                eval.note(result)?;
            }
        }
        if self.emitter.sink.wants_blank() {
            let blank = picture::blank(self.eval);
            *self.blank = self.eval.note(blank)?.flatten();
        }
        if self.options.distinct {
            Classes::new(self.eval)?;
        }
        stop_on_errors(self.eval)?;
        let Some(pass) = broken.filter(|_| !self.options.check_only) else { return Ok(Some(packing)) };
        self.verdict.reasons.push("The first state already breaks a rule.".into());
        self.diagnose(Impasse::StartBreaks(&pass)).map(|()| None)
    }

    pub(super) fn plans(&mut self) -> Valued<()> {
        let limits = [SolveKey::MaxMoves, SolveKey::MaxCost].map(|name| limit(self.eval, name));
        let [max_moves, max_cost] = limits.map(|limit| self.eval.note(limit).ok().flatten().flatten());
        let Some(packing) = self.first_state()? else { return Ok(()) };
        let has_estimate = self.eval.program.setting(SolveKey::Estimate).is_some();
        let grounded = ground(self.eval, &packing, has_estimate)?;
        self.verdict.compile_time = self.eval.budget.end_preparation();
        if self.options.check_only {
            return Ok(());
        }
        if max_moves.into_iter().chain(max_cost).any(|most| most.num < 0) {
            self.verdict.reasons.push("A limit is negative, which not even the empty plan meets.".into());
            return Ok(());
        }
        if self.options.plain {
            return self.plan_plainly(&packing, max_moves, max_cost);
        }
        let question = Question {
            start: packing.start.clone(),
            minimize: self.request().has_objective,
            max_moves: max_moves.map(|most| most.floor().min(u64::MAX.into()) as u64),
            has_estimate,
            strategy: if self.options.tree { Strategy::Backtracking } else { self.options.learning },
            shard: self.options.shard.map(|shard| (shard.index, shard.count)),
            threads: self.options.threads,
            ..Question::default()
        };
        let mut quest = Quest {
            emitter: Some(self.emitter),
            tree: self.options.tree.then(Tree::default),
            ..Quest::new(question, max_cost, self.grace)
        };
        let result = quest.run(self.eval, &packing, grounded);
        if matches!(result, Err(Stop::Halt(_))) && !quest.is_cheapest {
            self.found.plan_bound = quest.bound();
        }
        self.found.log_estimate = quest.log_estimate;
        let Quest { survey, cost, is_cheapest, count, stats, tree, .. } = quest;
        self.verdict.stats = stats;
        self.found.count = count;
        if let Some(cost) = cost.filter(|_| self.request().has_objective) {
            self.verdict.set_objective(&cost.into());
            self.verdict.optimal = is_cheapest;
        }
        if let Some(tree) = tree.filter(|_| !matches!(result, Err(Stop::Fault(_)))) {
            self.switch_to_grace();
            *self.tree = Some(tree::label_moves(&mut Interpreter::new(self.eval, &packing), &tree)?);
        }
        result?;
        if survey.plan.is_none() {
            self.diagnose(Impasse::GoalOutOfReach {
                packing: &packing,
                survey: &survey,
                max_moves,
                max_cost,
            })?;
        } else if survey.plan.is_some() && cost.is_none() {
            return Err(internal("a plan was found but not checked"));
        }
        Ok(())
    }
}
