//! Solves puzzles with unknowns.

use super::optimize::{BestSolution, Optimizer};
use super::{Impasse, Solving, Want, distinct::Classes, internal, stop_on_errors, tree};
use crate::compile::{Compiled, Lowering, compile, lower};
use crate::engine::{CountShard, Engine, Goal, Tree, shard_cubes};
use crate::eval::{Eval, Stop, Valued};
use crate::file::SolveKey;
use crate::limits::Halt;
use crate::model::{Domains, Fact, Model};
use crate::picture;
use crate::value::Value;
use crate::value::number::too_large;
use std::sync::Arc;

pub fn model(eval: &mut Eval, lowering: &Lowering) -> Valued<Arc<Model>> {
    // A loop of small searches would never get as far as a look at the limits.
    eval.budget.poll()?;
    let model = lower(&mut eval.circuit, lowering, eval.budget)?;
    eval.circuit.grow(0)?;
    if model.overflowed { Err(too_large().into()) } else { Ok(Arc::new(model)) }
}

/// Gives the evaluator a solution, and holds it to the rules as they are written.
pub fn accept(eval: &mut Eval, solution: &Domains) -> Valued<()> {
    eval.set_solution(solution);
    match eval.checking(Eval::broken_rule)? {
        Some(pass) => {
            let (rule, _) = eval.name_and_place(&pass)?;
            Err(internal(&format!("the search found an answer that breaks \"{rule}\"")))
        }
        None => Ok(()),
    }
}

impl<'p> Solving<'_, 'p, '_> {
    pub(super) fn find(&mut self) -> Valued<()> {
        let compiled = compile(self.eval, self.emitter.request.has_objective)?;
        let guess = self.guess()?;
        if self.emitter.sink.wants_blank() {
            let blank = picture::blank(self.eval);
            *self.blank = self.eval.note(blank)?.flatten();
        }
        stop_on_errors(self.eval)?;
        self.verdict.compile_time = self.eval.budget.end_preparation();
        if self.options.check_only {
            return Ok(());
        }
        if let Some(slot) = compiled.empty_slot {
            return self.diagnose(Impasse::EmptyDomain { slot });
        }
        if self.options.plain {
            self.find_plainly(&compiled)?;
        } else {
            self.find_with_engine(&compiled, guess)?;
        }
        let is_unsolvable =
            self.emitter.seen == 0 && self.found.count.as_ref().is_none_or(|count| *count == 0u8.into());
        if is_unsolvable && self.options.shard.is_none() {
            self.diagnose(Impasse::RulesClash(&compiled))?;
        }
        Ok(())
    }

    fn find_with_engine(&mut self, compiled: &Compiled, guess: Option<Fact>) -> Valued<()> {
        let mut engine = Engine::new(self.eval.budget, self.options.threads);
        engine.learning = self.options.learning;
        engine.tree = self.options.tree.then(Tree::default);
        let result = self.search(compiled, guess, &mut engine);
        self.verdict.stats = engine.stats;
        if let Some(tree) = engine.tree.filter(|_| !matches!(result, Err(Stop::Fault(_)))) {
            // The answer is there by now, and no limit may take it back.
            self.eval.switch_to_grace(self.grace);
            *self.tree = tree::label_decisions(self.eval, compiled, &tree, result.is_err())?;
        }
        result
    }

    /// The condition of `[solve] guess`, if there is one that can help with the question.
    fn guess(&mut self) -> Valued<Option<Fact>> {
        let can_help =
            matches!(self.request().want, Want::One | Want::Unique) && self.options.shard.is_none();
        let entry = self.eval.program.setting(SolveKey::Guess);
        let Some(entry) = entry.filter(|_| can_help || self.options.check_only) else { return Ok(None) };
        let fact = self.eval.within(entry.document, &[], |eval| eval.condition(entry.item));
        Ok(self.eval.note(fact)?.filter(|fact| fact.constant().is_none()))
    }

    fn search(&mut self, compiled: &Compiled, guess: Option<Fact>, engine: &mut Engine<'p>) -> Valued<()> {
        let (mut demands, unknowns, want) = (compiled.demands(), &compiled.unknowns[..], self.request().want);
        // With an objective, a shard must count in the same cubes in which it has found its best value.
        let only_counts = want == Want::Count
            && self.request().enough().is_none()
            && compiled.objective.is_none()
            && !self.options.tree;
        if let Some(super::Shard { index, count }) = self.options.shard.filter(|_| !only_counts) {
            let whole = model(self.eval, &Lowering { unknowns, demands: &demands, ..Lowering::default() })?;
            engine.cubes = shard_cubes(&whole, index, count, self.eval.budget)?;
        }
        let may_break_symmetry = self.options.shard.is_none() && !self.options.tree;
        if let Some(objective) = &compiled.objective {
            let mut optimizer = Optimizer {
                eval: self.eval,
                engine,
                unknowns,
                demands,
                may_break_symmetry,
                best: None,
                bound: None,
            };
            let result = optimizer.run(objective);
            let best = optimizer.best;
            demands = optimizer.demands;
            self.verdict.maximizes = objective.maximize;
            self.verdict.bound = optimizer
                .bound
                .filter(|_| result.is_err() && self.options.shard.is_none())
                .map(Value::from)
                .map(|bound| (bound.to_string(), bound.to_json()));
            let Some(BestSolution { solution, value }) = best else { return result };
            self.verdict.set_objective(&value);
            self.verdict.optimal = result.is_ok();
            if want == Want::One || result.is_err() {
                // An unproved best solution may not be one of the best, so it is shown but not counted.
                self.found.count = Some(0u8.into()).filter(|_| result.is_err() && want != Want::One);
                return self.emit_all(&[solution], Ok(())).and(result);
            }
        }
        let break_symmetry = may_break_symmetry && want == Want::One;
        let model = model(
            self.eval,
            &Lowering { unknowns, demands: &demands, break_symmetry, ..Lowering::default() },
        )?;
        if self.options.distinct {
            return self.find_distinct(model, engine);
        }
        match (want, self.request().enough()) {
            (Want::One | Want::Unique, Some(enough)) => {
                let (found, result) = match guess {
                    None => engine.solve(model, Goal::Collect(enough as usize)),
                    Some(guess) => {
                        demands.push(guess);
                        let lowering =
                            Lowering { unknowns, demands: &demands, break_symmetry, ..Lowering::default() };
                        engine.solve_guessing(model, self::model(self.eval, &lowering)?, enough as usize)
                    }
                };
                self.emit_all(&found, result)
            }
            (Want::Count, None) => {
                let counted = match self.options.shard.filter(|_| only_counts) {
                    Some(super::Shard { index, count }) => {
                        engine.count_shard(model, CountShard { index, count })
                    }
                    None => engine.count(model),
                };
                self.found.count = Some(counted.solutions);
                self.found.log_estimate = counted.estimate.map(|bits| bits * std::f64::consts::LN_2);
                Ok(counted.ending?)
            }
            (_, enough) => each_solution(engine, model, enough, |solution| {
                self.switch_to_grace();
                accept(self.eval, solution)?;
                self.emitter.emit(self.eval, false)
            }),
        }
    }

    fn emit_all(&mut self, found: &[Domains], result: Result<(), Halt>) -> Valued<()> {
        self.switch_to_grace();
        for solution in found {
            accept(self.eval, solution)?;
            self.emitter.emit(self.eval, false)?;
        }
        Ok(result?)
    }

    fn find_distinct(&mut self, model: Arc<Model>, engine: &mut Engine) -> Valued<()> {
        let mut classes = Classes::new(self.eval)?;
        each_solution(engine, model.clone(), None, |solution| {
            accept(self.eval, solution).and_then(|()| classes.add(self.eval)).map(|()| true)
        })?;
        classes.settle();
        self.found.symmetries = Some(classes.symmetries());
        if self.request().want == Want::Count {
            self.found.count = Some(classes.count().into());
            return Ok(());
        }
        each_solution(engine, model, None, |solution| {
            accept(self.eval, solution)?;
            if classes.is_first_of_its_class(self.eval)? {
                self.emitter.emit(self.eval, false)
            } else {
                Ok(true)
            }
        })
    }
}

/// Calls `visit` with each solution until it says to stop or fails.
pub fn each_solution(
    engine: &mut Engine,
    model: Arc<Model>,
    most: Option<u64>,
    mut visit: impl FnMut(&Domains) -> Valued<bool>,
) -> Valued<()> {
    let mut goes_on = Ok(true);
    let mut at_solution = |solution: &Domains| {
        goes_on = visit(solution);
        matches!(goes_on, Ok(true))
    };
    let (_, result) = engine.enumerate(model, most, Some(&mut at_solution));
    if goes_on? { Ok(result?) } else { Ok(()) }
}
