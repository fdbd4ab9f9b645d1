//! Finds the best value of an objective, and proves it best.

use super::find::{accept, model};
use super::internal;
use crate::compile::{Lowering, Objective};
use crate::engine::{Engine, Goal, Race};
use crate::eval::{Eval, Valued};
use crate::model::{Domains, Fact, Sum, Var};
use crate::value::{Ratio, Value};

pub struct Optimizer<'o, 'p, 'b> {
    pub eval: &'o mut Eval<'p>,
    pub engine: &'o mut Engine<'b>,
    pub unknowns: &'o [Var],
    /// In the end these also say that the objective has its best value.
    pub demands: Vec<Fact>,
    pub may_break_symmetry: bool,
    pub best: Option<(Domains, Value)>,
}

/// Reads what is being optimised now from the best solution, if there is one.
type Reading<'r, T> = &'r dyn Fn(&Option<(Domains, Value)>) -> Option<T>;

/// A search for any solution within a bound.
struct Probe<'b> {
    bound: i128,
    race: Race<'b>,
}

impl Optimizer<'_, '_, '_> {
    /// A list is optimised item by item.
    pub fn run(&mut self, objective: &Objective) -> Valued<()> {
        let list = objective.value.as_list().filter(|list| (1..=64).contains(&list.len));
        let items = list.as_ref().map_or(vec![objective.value.clone()], |list| list.iter().collect());
        for (item, at) in items.iter().zip(0..) {
            let current = |best: &Option<(Domains, Value)>| {
                best.as_ref().map(|(_, value)| {
                    value.as_list().filter(|_| list.is_some()).map_or(value.clone(), |list| list.item(at))
                })
            };
            self.optimize(item, objective.maximize, &current)?;
            let Some(best) = current(&self.best) else { break };
            let is_best = self.eval.equal(item, &best)?;
            self.demands.push(is_best);
        }
        Ok(())
    }

    fn optimize(&mut self, item: &Value, maximize: bool, current: Reading<Value>) -> Valued<()> {
        let fraction = if item.is_number() { Some(self.eval.fraction(item)?) } else { None };
        let linear = fraction.and_then(|(num, den)| {
            Some((if maximize { num.negated() } else { num }, den.known()? * if maximize { -1 } else { 1 }))
        });
        match linear.filter(|(sum, _)| {
            Some(self.eval.circuit.bounds(sum)).is_some_and(|(low, high)| high - low < 1 << 60)
        }) {
            Some((sum, scale))
                if self.eval.circuit.reads_maximum(&sum)
                    && sum.terms[0].scale > 0
                    && self.engine.tree.is_none() =>
            {
                self.narrow_down(&sum, &|best| {
                    Some(current(best)?.as_ratio()?.times(Ratio::whole(scale)).ok()?.num)
                })
            }
            Some((sum, _)) => self.solve(Fact::TRUE, Some(&sum)).map(drop),
            None => loop {
                let better = match current(&self.best) {
                    Some(best) if maximize => self.eval.less(&best, item)?,
                    Some(best) => self.eval.less(item, &best)?,
                    None => Fact::TRUE,
                };
                if !self.solve(better, None)? {
                    return Ok(());
                }
            },
        }
    }

    fn model(&mut self, extra: Fact, minimize: Option<&Sum>) -> Valued<std::sync::Arc<crate::model::Model>> {
        let demands = [&self.demands[..], &[extra]].concat();
        model(
            self.eval,
            &Lowering {
                unknowns: self.unknowns,
                demands: &demands,
                minimize,
                break_symmetry: self.may_break_symmetry,
                ..Lowering::default()
            },
        )
    }

    fn solve(&mut self, extra: Fact, minimize: Option<&Sum>) -> Valued<bool> {
        let model = self.model(extra, minimize)?;
        let (mut found, result) =
            self.engine.solve(model, if minimize.is_some() { Goal::Minimize } else { Goal::Collect(1) });
        let has_found = self.keep(found.pop())?;
        Ok(result.map(|()| has_found)?)
    }

    /// Checks a solution and makes it the best. This must not be cut short by the limit that ended the search.
    fn keep(&mut self, solution: Option<Domains>) -> Valued<bool> {
        let Some(solution) = solution else { return Ok(false) };
        let entry = self.eval.program.objective().ok_or_else(|| internal("the objective is missing"))?;
        let value = self.eval.without_limits(|eval| {
            accept(eval, &solution).and_then(|()| eval.checking(|eval| eval.known_entry(entry)))
        })?;
        self.best = Some((solution, value));
        Ok(true)
    }

    /// A bound on a maximum bounds every part of it, so the model is lowered again for each bound: that
    /// shows cliques and symmetries which a moving bound would hide. One search tries to beat the best
    /// solution, while another tries a much lower bound, which can be easier either way.
    fn narrow_down(&mut self, sum: &Sum, current: Reading<i128>) -> Valued<()> {
        let (mut floor, top) = self.eval.circuit.bounds(sum);
        let (mut probes, mut reach, mut work): ([Option<Probe>; 2], _, _) = ([None, None], 15, 1_000_000);
        loop {
            let best = current(&self.best);
            let ceiling = best.map_or(top, |best| best - 1);
            if floor > ceiling {
                probes.into_iter().flatten().for_each(|probe| drop(probe.race.finish(self.engine)));
                return Ok(());
            }
            let high = if best.is_some() { ceiling } else { top.min(floor + reach) };
            let low = if high - floor > 8 { floor + (high - floor) / 2 } else { floor };
            let mut has_news = false;
            for (probe, bound, share) in probes
                .iter_mut()
                .zip([(high, work), (low, work / 4)])
                .map(|(probe, (bound, share))| (probe, bound, share))
                .take(1 + usize::from(low < high))
            {
                if let Some(stale) = probe.take_if(|probe| probe.bound != bound) {
                    stale.race.finish(self.engine);
                }
                if probe.is_none() {
                    let within = self.eval.circuit.at_most_zero(sum.clone().plus(-bound));
                    *probe = Some(Probe {
                        bound,
                        race: Race::new(self.model(within, None)?, Goal::Collect(1), self.engine),
                    });
                }
                probe.iter_mut().try_for_each(|probe| probe.race.run(probe.race.spent() + share))?;
                if let Some(done) = probe.take_if(|probe| probe.race.is_finished()) {
                    let found = done.race.finish(self.engine).pop();
                    floor = if self.keep(found)? { floor } else { bound + 1 };
                    has_news = true;
                    break;
                }
            }
            (reach, work) =
                (reach.saturating_mul(2).min(1 << 60), if has_news { work } else { work + work / 2 });
        }
    }
}
