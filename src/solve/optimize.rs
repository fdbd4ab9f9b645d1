//! Finds the best value of an objective, and proves it best.

use super::find::{accept, model};
use super::internal;
use crate::circuit::Gate;
use crate::compile::{Lowering, Objective};
use crate::engine::{Engine, Goal, ObjectiveBounds, Race};
use crate::eval::{Eval, Valued};
use crate::limits::Budget;
use crate::model::{Domains, Fact, Model, Sum, Var};
use crate::value::{Ratio, Value};
use std::sync::Arc;

/// A longer list is compared as a whole.
const MOST_ITEMS: u128 = 64;
/// The objective variable holds a range up to this.
const WIDEST_RANGE: i128 = 1 << 60;

/// A checked solution, and the value that it gives the whole objective.
pub struct BestSolution {
    pub solution: Domains,
    pub value: Value,
}

pub struct Optimizer<'o, 'p, 'b> {
    pub eval: &'o mut Eval<'p>,
    pub engine: &'o mut Engine<'b>,
    pub unknowns: &'o [Var],
    /// In the end these also say that the objective has its best value.
    pub demands: Vec<Fact>,
    pub may_break_symmetry: bool,
    pub best: Option<BestSolution>,
    /// If the objective is a number: no solution is better than this.
    pub bound: Option<Ratio>,
}

/// The part of the objective that is being optimised.
#[derive(Clone, Copy)]
enum Aim {
    Whole,
    Item(u128),
}

/// A number to be made small: the aim times `scale`, which is negative for a maximum.
struct Cost {
    sum: Sum,
    scale: i128,
    aim: Aim,
}

impl Cost {
    /// What the aim is where the cost is this.
    fn unscaled(&self, cost: i128) -> Option<Ratio> {
        Ratio::new(cost, self.scale).ok()
    }
}

/// A search for any solution within a bound.
struct BoundProbe<'b> {
    bound: i128,
    race: Race<'b>,
}

impl<'b> Optimizer<'_, '_, 'b> {
    /// A list is optimised item by item.
    pub fn run(&mut self, objective: &Objective) -> Valued<()> {
        let Some(list) = objective.value.as_list().filter(|list| (1..=MOST_ITEMS).contains(&list.len)) else {
            return self.optimize(&objective.value, Aim::Whole, objective.maximize);
        };
        for (item, at) in list.iter().zip(0..) {
            self.optimize(&item, Aim::Item(at), objective.maximize)?;
            if self.best.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn best_value(&self, aim: Aim) -> Option<Value> {
        let value = &self.best.as_ref()?.value;
        Some(match (aim, value.as_list()) {
            (Aim::Item(at), Some(list)) => list.item(at),
            _ => value.clone(),
        })
    }

    fn best_cost(&self, cost: &Cost) -> Option<i128> {
        Some(self.best_value(cost.aim)?.as_ratio()?.times(Ratio::whole(cost.scale)).ok()?.num)
    }

    /// Finds the best value of one aim, and demands it from then on.
    fn optimize(&mut self, item: &Value, aim: Aim, maximize: bool) -> Valued<()> {
        match self.cost(item, aim, maximize)? {
            Some(cost) if self.is_greatest_unknown(&cost.sum) && self.engine.tree.is_none() => {
                self.narrow_down(&cost)?
            }
            Some(cost) => self.minimize(&cost)?,
            None => self.improve_repeatedly(item, aim, maximize)?,
        }
        if let Some(best) = self.best_value(aim) {
            let is_best = self.eval.equal(item, &best)?;
            self.demands.push(is_best);
        }
        Ok(())
    }

    /// `None` unless the aim is a number with a known denominator, in a range that one variable can hold.
    fn cost(&mut self, item: &Value, aim: Aim, maximize: bool) -> Valued<Option<Cost>> {
        if !item.is_number() {
            return Ok(None);
        }
        let (numerator, denominator) = self.eval.fraction(item)?;
        let numerator = self.eval.circuit.on_windows(&numerator).unwrap_or(numerator);
        let (low, high) = self.eval.circuit.bounds(&numerator);
        let Some(scale) = denominator.known().filter(|_| high - low < WIDEST_RANGE) else { return Ok(None) };
        Ok(Some(match maximize {
            true => Cost { sum: numerator.negated(), scale: -scale, aim },
            false => Cost { sum: numerator, scale, aim },
        }))
    }

    /// Whether a cost is the greatest of some plain unknowns, such as colours, so that a bound on it takes the same
    /// values from all. Any other gets better by many small steps, which one search should take without forgetting
    /// what it has learned.
    fn is_greatest_unknown(&self, sum: &Sum) -> bool {
        let [term] = sum.terms[..] else { return false };
        let Some((Gate::Maximum(parts), _)) = self.eval.circuit.gate_of(term.var) else { return false };
        let mut unknown = parts.iter().filter(|part| part.known().is_none());
        let offset = unknown.clone().next().map(|part| part.constant);
        term.scale > 0 && unknown.all(|part| part.terms.len() == 1 && Some(part.constant) == offset)
    }

    fn model(&mut self, extra: Fact, minimize: Option<&Sum>) -> Valued<Arc<Model>> {
        let demands = [&self.demands[..], &[extra]].concat();
        let lowering = Lowering {
            unknowns: self.unknowns,
            demands: &demands,
            minimize,
            break_symmetry: self.may_break_symmetry,
            ..Lowering::default()
        };
        model(self.eval, &lowering)
    }

    /// Records what is proved, and shows it in the progress. The items of a list have no bounds of their own to show.
    fn report(&mut self, cost: &Cost, floor: i128, best: Option<i128>) {
        if let Aim::Whole = cost.aim {
            let budget: &Budget = self.engine.budget;
            let approximate = |ratio: Ratio| ratio.num as f64 / ratio.den as f64;
            self.bound = cost.unscaled(floor);
            budget.note_objective(
                best.and_then(|best| cost.unscaled(best)).map(approximate),
                self.bound.map(approximate),
            );
        }
    }

    fn minimize(&mut self, cost: &Cost) -> Valued<()> {
        let model = self.model(Fact::TRUE, Some(&cost.sum))?;
        if self.engine.tree.is_some() || model.impossible {
            let (mut found, result) = self.engine.solve(model, Goal::Minimize);
            self.keep(found.pop())?;
            return Ok(result?);
        }
        // The objective variable counts from the least that the cost can be.
        let offset = cost.sum.constant - model.objective_sum.constant;
        let mut race = Race::new(model, Goal::Minimize, self.engine);
        let mut result = Ok(());
        while result.is_ok() && !race.is_finished() {
            result = race.run(race.spent() + 1);
            let ObjectiveBounds { floor, best } = race.bounds();
            self.report(cost, offset + i128::from(floor), best.map(|best| offset + i128::from(best)));
        }
        let found = race.finish(self.engine).pop();
        self.keep(found)?;
        Ok(result?)
    }

    /// For what is no plain number: asks for any solution that is better than the last, until there is none.
    fn improve_repeatedly(&mut self, item: &Value, aim: Aim, maximize: bool) -> Valued<()> {
        loop {
            let is_better = match self.best_value(aim) {
                Some(best) if maximize => self.eval.less(&best, item)?,
                Some(best) => self.eval.less(item, &best)?,
                None => Fact::TRUE,
            };
            let model = self.model(is_better, None)?;
            let (mut found, result) = self.engine.solve(model, Goal::Collect(1));
            let has_found = self.keep(found.pop())?;
            result?;
            if !has_found {
                return Ok(());
            }
        }
    }

    /// Checks a solution and makes it the best. This must not be cut short by the limit that ended the search.
    fn keep(&mut self, solution: Option<Domains>) -> Valued<bool> {
        let Some(solution) = solution else { return Ok(false) };
        let entry = self.eval.program.objective().ok_or_else(|| internal("the objective is missing"))?;
        let value = self.eval.without_limits(|eval| {
            accept(eval, &solution).and_then(|()| eval.checking(|eval| eval.known_entry(entry)))
        })?;
        self.best = Some(BestSolution { solution, value });
        Ok(true)
    }

    /// A bound on a maximum bounds every part of it, so the model is lowered again for each bound: that
    /// shows cliques and symmetries which a moving bound would hide.
    fn narrow_down(&mut self, cost: &Cost) -> Valued<()> {
        let mut probes = [None, None];
        let result = self.run_probes(cost, &mut probes);
        for probe in probes.into_iter().flatten() {
            probe.race.finish(self.engine);
        }
        result
    }

    /// One probe tries to beat the best solution, while the other tries a much lower bound, which can be easier
    /// either way.
    fn run_probes(&mut self, cost: &Cost, probes: &mut [Option<BoundProbe<'b>>; 2]) -> Valued<()> {
        let tuning = &self.engine.learning.tuning().race;
        let (mut floor, top) = self.eval.circuit.bounds(&cost.sum);
        let mut reach = tuning.first_reach;
        let mut work = tuning.probe_work;
        loop {
            let best = self.best_cost(cost);
            self.report(cost, floor, best);
            let high = best.map_or(top.min(floor + reach), |best| best - 1);
            if floor > high {
                return Ok(());
            }
            let low = if high - floor > tuning.longest_climb { floor + (high - floor) / 2 } else { floor };
            let turns = [(high, work), (low, work / 4)];
            let mut has_news = false;
            for (probe, (bound, share)) in probes.iter_mut().zip(turns).take(1 + usize::from(low < high)) {
                if let Some(is_met) = self.run_probe(probe, cost, bound, share)? {
                    floor = if is_met { floor } else { bound + 1 };
                    has_news = true;
                    break;
                }
            }
            reach = (2 * reach).min(WIDEST_RANGE);
            work += if has_news { 0 } else { work / 2 };
        }
    }

    /// If the probe ends within `work`: whether the bound can be met.
    fn run_probe(
        &mut self,
        slot: &mut Option<BoundProbe<'b>>,
        cost: &Cost,
        bound: i128,
        work: u64,
    ) -> Valued<Option<bool>> {
        if let Some(stale) = slot.take_if(|probe| probe.bound != bound) {
            stale.race.finish(self.engine);
        }
        let probe = match slot {
            Some(probe) => probe,
            None => {
                let within = self.eval.circuit.at_most_zero(cost.sum.clone().plus(-bound));
                let race = Race::new(self.model(within, None)?, Goal::Collect(1), self.engine);
                slot.insert(BoundProbe { bound, race })
            }
        };
        probe.race.run(probe.race.spent() + work)?;
        let Some(done) = slot.take_if(|probe| probe.race.is_finished()) else { return Ok(None) };
        let found = done.race.finish(self.engine).pop();
        self.keep(found).map(Some)
    }
}
